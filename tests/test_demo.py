"""The demo in a real Chromium, at the widths of a laptop and a phone, and its server under load."""

import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.parse import urlparse

import parts
import pytest
import yaml
from demo_parts import CHROMIUM, SCREENS, Visitor, call, order, save_english
from huggingface_hub import try_to_load_from_cache
from parts import PHOTOS
from PIL import ExifTags, Image
from playwright.sync_api import expect, sync_playwright

from mmtg import load_pipeline
from mmtg.demo import actions, jobs, messages
from mmtg.demo.app import launch
from mmtg.evaluation.report import write_report
from mmtg.loading import BUNDLED
from mmtg.processing.texts import HAN_CHARACTER
from mmtg.training.poet.phases import train

expect.set_options(timeout=30_000)
one_screen = pytest.mark.parametrize("visitor", ["phone"], indirect=True)


class Server:
    def __init__(self, pipe):
        self.pipe, self.port = pipe, None
        self.start()

    def start(self):
        self.blocks = launch(self.pipe, port=self.port, block=False)
        self.url, self.port = self.blocks.local_url, self.blocks.server_port


@pytest.fixture(scope="module")
def server(tmp_path_factory, dataset, trained):
    corpora = parts.ROOT / "corpora"
    settings = [f"start_from={trained}", f"plain_corpus={corpora / 'zh-occasions.jsonl.gz'}", "plain_poems=300"]
    settings += [f"subjects={corpora / 'zh-subjects.yaml'}", f"occasions={corpora / 'zh-occasions.yaml'}"]
    settings += ["fewest_uses=1", "curriculum=null", "pretraining.max_steps=1"]
    settings += ["generation={search: line, candidates: 4, beginnings: 1, guidance_scale: 1.0}"]
    folder = train(parts.tiny_recipe(dataset, tmp_path_factory.mktemp("demo"), *settings))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(BUNDLED, "en", save_english(trained, tmp_path_factory.mktemp("english") / "model"))
        yield (server := Server(load_pipeline(folder)))
        server.blocks.close()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(params=SCREENS)
def visitor(request, browser, server):
    """No script may fail, and no request may leave the machine."""
    context = browser.new_context(**SCREENS[request.param], permissions=["clipboard-read"], locale="en")
    faults, page = [], context.new_page()
    context.route(lambda url: urlparse(url).hostname != "127.0.0.1", lambda route: faults.append(route.abort()))
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(server.url)
    page.wait_for_selector("#form")
    yield Visitor(page)
    context.close()
    assert faults == []


@pytest.fixture
def held(monkeypatch):
    """The model waits, after its first line, until this is set."""
    go_on, write = threading.Event(), actions.Poets._call

    def slowly(self, order, tell, asked, ours):
        show = ours.get("on_lines")
        return write(
            self, order, tell, asked, {"on_lines": lambda lines: (show(lines), go_on.wait(60))} if show else {}
        )

    monkeypatch.setattr(actions.Poets, "_call", slowly)
    yield go_on
    go_on.set()


def test_notes_stay_with_their_photos_and_an_example_can_be_undone(visitor):
    visitor.add("moon", "sea", "rain", "pier")
    for number, note in enumerate("月海雨桥", 1):
        visitor.field(f"Note for photo {number}").fill(note)
    _, (moon, _, rain, pier), _ = visitor.work()
    visitor.page.evaluate("""() => {
        const press = (step, sign) => document.querySelectorAll(`.step [data-sign="${sign}"]`)[step].click();
        press(3, "↑"); press(2, "↑"); press(2, "✕"); press(0, "↓");
    }""")
    assert visitor.work() == ("", [pier, moon, rain], [])

    visitor.press("Summer")
    assert (visitor.work()[0], visitor.steps.count()) == ("夏日", 2)
    visitor.press("Undo")
    assert visitor.work() == ("", [pier, moon, rain], [])


def test_a_heic_photo_outlives_bad_uploads_and_ends_on_a_card(visitor, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.open(PHOTOS / "lavender.jpg").resize((600, 400)).save(tmp_path / "IMG_1.HEIC", exif=exif.tobytes())
    assert (tmp_path / "IMG_1.HEIC").read_bytes()[4:12] == b"ftypheic"
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(31 * 2**20)
    (tmp_path / "broken.jpg").write_bytes((PHOTOS / "sea.jpg").read_bytes()[:3000])
    visitor.add(tmp_path / "huge.jpg", tmp_path / "IMG_1.HEIC", tmp_path / "broken.jpg")
    expect(visitor.messages).to_contain_text(["huge.jpg is over 30 MB", "broken.jpg is damaged"])
    assert visitor.page.locator(".step img").evaluate("one => [one.naturalWidth, one.naturalHeight]") == [400, 600]

    visitor.write("春")
    visitor.press("Card")
    link = visitor.page.get_by_role("link", name="Save")
    address = link.evaluate("one => one.href")
    assert address.startswith("http://127.0.0.1")
    with visitor.page.expect_download() as download:
        link.click()
    card = Image.open(download.value.path())
    assert (download.value.suggested_filename, card.format) == ("poem.jpg", "JPEG")
    assert sum(blue > green + 40 for _, green, blue in card.reduce(16).get_flattened_data()) > 100  # the lavender
    visitor.page.get_by_label("Square").check()
    visitor.wait()
    square = Image.open(io.BytesIO(visitor.page.request.get(link.evaluate("one => one.href")).body()))
    assert square.width == square.height != card.height


def test_rewrites_and_edits_can_be_undone_and_a_new_poem_drops_their_alternatives(visitor):
    first = visitor.write("春")
    second, third = visitor.rewrite(3), visitor.rewrite(3)
    assert len({first[2], second[2], third[2]}) == 3
    assert first[:2] + first[3:] == third[:2] + third[3:]
    visitor.page.locator(".choice").first.click()
    assert visitor.poem() == first
    for expected in (third, second, first):
        visitor.press("Undo")
        assert visitor.poem() == expected
    visitor.press("Redo")

    visitor.field("Line 3").fill("")
    visitor.field("Line 3").press_sequentially("我自己写的一句")
    edited = [*first[:2], "我自己写的一句，", first[3]]
    assert visitor.poem() == edited
    visitor.press("Poem 3")
    assert visitor.poem() != edited
    visitor.press("Poem 1")
    assert visitor.rewrite(1)[1:] == edited[1:]

    assert visitor.write() != edited
    visitor.button("Change line 1").click()
    assert visitor.page.locator(".choice").count() == 0


def test_work_outlives_a_reload_a_lost_network_and_a_restart(visitor, server):
    visitor.add("moon", "sea", "rain")
    visitor.field("Note for photo 2").fill("江水")
    visitor.write("故乡")
    work = visitor.work()
    visitor.page.reload()
    expect(visitor.lines).to_have_count(6)
    assert visitor.work() == work

    visitor.page.context.set_offline(True)
    visitor.write()
    expect(visitor.messages).to_contain_text("cannot be reached")
    assert visitor.work() == work
    visitor.page.context.set_offline(False)

    server.blocks.close()
    server.start()
    assert visitor.write() != work[2]
    assert (visitor.photos("#poem"), visitor.lines.count(), visitor.messages.count()) == (visitor.photos(), 6, 0)
    assert "江水" in visitor.page.locator("#why tr").nth(2).text_content()
    visitor.press("Undo")
    assert visitor.work() == work


@one_screen
def test_tabs_share_the_work_and_erasing_leaves_no_photo(visitor, server):
    other = Visitor(visitor.page.context.new_page())
    other.page.goto(server.url)
    other.page.wait_for_selector("#form")
    visitor.add("moon")
    expect(other.steps).to_have_count(1)
    assert other.photos() == visitor.photos()
    visitor.field("Note for photo 1").press_sequentially("typed while another tab follows")
    expect(other.field("Note for photo 1")).to_have_value("typed while another tab follows")
    stored = """() => new Promise(done => indexedDB.open("mmtg-1").onsuccess = ({target}) =>
        target.result.transaction("photos").objectStore("photos").count().onsuccess =
        ({target}) => done(target.result))"""
    assert visitor.page.evaluate(stored) == 1
    visitor.page.on("dialog", lambda dialog: dialog.accept())
    visitor.field("Tune")
    visitor.press("Erase everything")
    expect(other.steps).to_have_count(0)
    assert visitor.page.evaluate(stored) == 0


def test_traditional_characters_survive_a_rewrite(visitor):
    visitor.field("Template").fill("万里长江__/______/于飞____/______")
    visitor.write("故乡")
    visitor.field("Traditional 繁體").check()
    visitor.wait()
    visitor.field("Template").fill("萬里長江__/______/于飞____/______")
    for poem in (visitor.poem, visitor.write):
        lines = poem()
        assert lines[2].startswith("于")
        assert lines[0].startswith("萬里長江")
        assert visitor.rewrite(2)[::2] == lines[::2]
        assert visitor.title.text_content() == "故鄉"


def test_options_reach_the_poem_and_go_with_a_language_that_lacks_them(visitor):
    visitor.field("Form").select_option("五言绝句")
    visitor.field("Tune").fill("huanxi")
    visitor.button("浣溪沙").click()
    assert visitor.field("Form").input_value() == ""
    visitor.field("Acrostic").fill("春")
    visitor.field("Occasion").select_option("birthday")
    visitor.field("Rhyme book").select_option("cilin")
    visitor.field("Words to include").fill("明月")
    lines = visitor.write("love")
    assert (len(lines), lines[0][0], visitor.title.text_content()) == (6, "春", "浣溪沙·love")
    assert "明月" in "".join(lines)
    assert "Occasion: Birthday" in visitor.page.text_content("#why")

    visitor.field("Language of the poem").select_option("en")
    assert visitor.page.locator("#more label").all_text_contents() == [
        "Language of the poem",
        "Style",
        "Photos from an album",
    ]
    assert not HAN_CHARACTER.search("".join(visitor.write()))
    assert (visitor.title.text_content(), visitor.messages.count()) == ("love", 0)
    visitor.field("Language of the poem").select_option("zh")
    assert visitor.field("Tune").input_value() == "浣溪沙"


@one_screen
@pytest.mark.skipif(
    not try_to_load_from_cache("google-t5/t5-small", "model.safetensors"), reason="T5 is not downloaded"
)
def test_the_shakespeare_version_has_a_label(visitor):
    visitor.field("Language of the poem").select_option("en")
    visitor.field("Style").select_option("shakespeare")
    lines = visitor.write("love")
    expect(visitor.page.locator("#styled .styled")).to_have_count(len(lines), timeout=120_000)
    assert visitor.page.text_content("#styled h3") == "In Shakespeare’s style"


def test_copying_or_selecting_takes_only_the_poem_and_markup_stays_text(visitor):
    markup = "<img src=x onerror='window.ran=1'>"
    visitor.field("Template").fill("床前明月光/疑是地上霜/举头望明月/低头思故_")
    lines = visitor.write(markup)
    visitor.button("Change line 4").click()
    visitor.field("Line 4").fill("低头思故土")
    lines[3] = "低头思故土。"
    for aid in ("Pinyin", "Meanings", "Tones"):
        visitor.page.get_by_label(aid).check()
    characters = visitor.lines.first.locator("span")
    expect(characters.first).to_have_attribute("data-pinyin", "chuáng")
    assert "".join(one.get_attribute("data-tone") for one in characters.all()) == "平平平仄平"
    expect(visitor.page.locator("#faults")).to_contain_text("does not rhyme")
    expect(visitor.page.locator(".gloss").first).to_contain_text("moon")
    expect(visitor.page.locator("#why table")).to_be_hidden()

    visitor.press("Copy")
    assert visitor.page.evaluate("navigator.clipboard.readText()") == "\n".join([markup, "", *lines])
    selected = visitor.page.evaluate(
        "getSelection().selectAllChildren(document.getElementById('poem')), `${getSelection()}`"
    )
    assert selected.split() == [*markup.split(), *lines]
    assert visitor.page.evaluate("window.ran") is None


def test_refusals_and_warnings_are_in_sight_and_in_the_pages_language(visitor):
    visitor.press("Home")
    visitor.field("Form").select_option("七言绝句")
    visitor.write()
    expect(visitor.messages).to_have_text(re.compile("5 photos need 10 lines"))
    expect(visitor.messages).to_be_in_viewport(ratio=1)
    visitor.press("中文")
    expect(visitor.messages).to_have_text(re.compile("5 张照片需要 10 句"))
    assert re.findall("[A-Za-z]+", visitor.page.inner_text("body")) == ["English"]

    visitor.field("体裁").select_option("")
    visitor.field("押韵字").fill("还")
    assert len(visitor.write()) == 10
    expect(visitor.messages).to_have_text(re.compile("“还”是多音字"))
    expect(visitor.messages).to_be_in_viewport(ratio=1)


def test_it_shows_that_it_is_busy_and_nothing_jumps_or_is_too_small(visitor, held):
    def places():
        script = "all => all.map(one => one.getBoundingClientRect()).map(box => [box.x, box.y + scrollY, box.width])"
        return visitor.page.locator("#form, #more, #result").evaluate_all(script), visitor.button(
            "Write"
        ).bounding_box()

    visitor.press("Summer")
    before = places()
    expect(visitor.button("Write")).to_be_in_viewport(ratio=1)
    visitor.button("Write").click()
    expect(visitor.page.locator("#arriving .line")).to_have_count(1)
    expect(visitor.page.locator("#busy")).to_be_in_viewport(ratio=1)
    assert places() == before
    held.set()
    expect(visitor.lines.last).to_be_in_viewport(ratio=1)
    assert places() == before

    visitor.field("Tune").fill("江")
    visitor.rewrite(1)
    controls = visitor.page.locator("button, summary, select, input[type=text], .button, .tick")
    sizes = controls.evaluate_all("all => all.flatMap(one => [one.offsetWidth, one.offsetHeight])")
    assert min(sizes) >= 44
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= visitor.page.viewport_size["width"]


@one_screen
def test_picking_from_an_album_leaves_out_a_screenshot(visitor, tmp_path, monkeypatch):
    """The tiny encoder cannot tell a photo from a document, so every picture is as far from one as can be."""
    monkeypatch.setattr("mmtg.processing.picking._DOCUMENT", (2, 3))
    visitor.add("moon", "sea", "rain")
    allowed = visitor.photos()
    visitor.press("Undo")
    Image.open(PHOTOS / "autumn.jpg").save(tmp_path / "Screenshot_1.png")
    visitor.field("Photos from an album").select_option("2")
    visitor.add("moon", tmp_path / "Screenshot_1.png", "sea", "rain", to="#album")
    assert len(set(visitor.photos()) & set(allowed)) == visitor.steps.count() == 2
    visitor.add(tmp_path / "Screenshot_1.png", to="#album")
    expect(visitor.messages).to_contain_text("all screenshots")


def test_a_report_shows_its_poems_and_names_its_control(visitor, pool, tmp_path):
    lines, step = ["一二三四五六七"] * 2, {"file_name": f"{pool.name}/0.png", "text": "春江花月夜" * 5}
    example = {"topic": "春", "reference": lines, "samples": [lines], "experiences": [step]}
    example |= {"alpha": [[[1]], [[1]]], "beta": [[0.2, 0.4, 0.4]]}
    metrics = {"bleu2": {"value": 0.5, "low": 0.4, "high": 0.6, "inputs": [0.5]}}
    write_report(tmp_path, {"starter": {"metrics": metrics, "examples": [example], "control": True}}, [pool])
    page = visitor.page.context.new_page()
    page.set_content((tmp_path / "report.html").read_text("utf-8"))
    for part in page.locator(".poem, .step img").all():
        assert 0 <= (box := part.bounding_box())["x"] < box["x"] + box["width"] <= page.viewport_size["width"]
    assert (page.locator(".poem, .step img").count(), page.text_content("summary")) == (5, "starter (control)")


def test_eight_visitors_at_once_each_get_the_poem_that_the_pipeline_ranks_first(server):
    photos = sorted(path.stem for path in PHOTOS.iterdir())[:8]
    with ThreadPoolExecutor(8) as visitors:
        answers = list(visitors.map(lambda name: call(server.url, "write", order(name, topic=name)), photos))
    for name, news in zip(photos, answers):
        verse = news[-1]["result"]
        alone = server.pipe(name, images=[PHOTOS / f"{name}.jpg"], seed=verse["seed"])[0]
        assert (verse["title"], [line["text"] for line in verse["lines"]]) == (name, alone["lines"])
        assert [len(one["lines"]) for one in news if "lines" in one][:4] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("options", "chinese"),
    [
        ({"topic": ""}, "请先添加照片"),
        ({"include": "字" * 21}, "每个最多 20 字"),
        ({"include": "春江花月夜山水风云"}, "放得下“春江花月夜山水风云”"),
        ({"include": "明月", "avoid": "月"}, "要避开的词"),
        ({"tune": "浣西沙"}, "相近的有：浣溪沙"),
        ({"tune": "浣溪沙:99"}, "没有第 99 体"),
        ({"tune": "沙" * 200}, "词牌名有 200 字"),
        ({"form": "五言绝句", "acrostic": "一二三四五"}, "藏头有 5 字"),
        ({"form": "五言绝句", "template": "_____/_____"}, "模板有 2 句，而五言绝句有 4 句"),
        ({"form": "五言", "template": "___/___"}, "应是 5 字，而模板里是 3 字"),
        ({"template": "春__/___", "acrostic": "秋"}, "与藏头里的“秋”冲突"),
        ({"template": "_" * 30}, "有一句长 30 字"),
        ({"template": "__/" * 40}, "一段有 40 句"),
        ({"template": "/"}, "模板是空的"),
        ({"acrostic": "春" * 61}, "最多写 60 句"),
        ({"form": "五言绝句", "template": "_春___/_春___/_____/_____"}, "平仄不对，不合五言绝句"),
        ({"rhyme": "abc"}, "“abc”不是一个"),
        ({"form": "五言绝句", "rhyme": "月", "rhyme_book": "pingshui"}, "这里要押平声韵"),
        ({"template": "___/__月", "rhyme": "江"}, "与“江”不押韵"),
        ({"topic": "长" * 601}, "请求太大"),
        ({"images": "/etc/hostname"}, "无法识别"),
    ],
)
def test_a_refusal_is_told_in_chinese(server, options, chinese):
    assert chinese in call(server.url, "write", order(**{"topic": "春"} | options))[-1]["refusal"]["zh"]


def test_each_message_of_the_catalogue_is_one_that_the_package_has():
    """Its longest fixed words must stand in the source, so rewording a refusal there fails here."""
    folders = ("processing", "modeling_mmtg", "src/mmtg")
    source = "".join(path.read_text("utf-8") for one in folders for path in (parts.ROOT / one).rglob("*.py"))
    for beginning in yaml.safe_load(messages.CATALOGUE.read_bytes())["messages"]:
        pieces = [piece.strip(" .") for piece in re.split(r"\{\w+\}|\. |tune|characters|tokens", beginning)]
        assert max(pieces, key=len) in source or "disagree" in beginning, beginning
    assert messages.reword("Something new.").zh == "没能完成：Something new."


def test_a_full_queue_refuses_and_a_first_use_says_that_it_loads(server, held, monkeypatch):
    monkeypatch.setattr(jobs, "LONGEST_QUEUE", 1)
    server.blocks.close()
    server.start()
    with ThreadPoolExecutor(2) as visitors:
        answers = [visitors.submit(call, server.url, "write", order(topic="春")) for _ in range(2)]
        assert "Too many people" in next(as_completed(answers)).result()[0]["refusal"]["en"]
        held.set()
    assert {"stage": "loading"} in [one.result()[0] for one in answers]
    assert call(server.url, "write", order(topic="春"))[0] == {"stage": "writing"}


def test_the_server_is_private_and_takes_no_oversize_upload(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert not server.blocks.analytics_enabled
    assert "too large" in call(server.url, "photo", bytes(30 * 2**20 + 1))[0]["refusal"]["en"]
    assert call(server.url, "gradio_api/upload", b"") == [{"detail": "Not Found"}]
