"""`mmtg check` and `mmtg tunes`, on poems whose tones and faults the handbooks give."""

import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtg.cli import main
from mmtg.loading import load_prosody
from mmtg.processing.alignment import align
from mmtg.processing.checker import Checker, read_poem
from mmtg.processing.patterns import PatternLine, find_variants, read_pattern, recut, size, write_pattern

STORK = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
SOUTH = "红豆生南国，春来发几枝。愿君多采撷，此物最相思。"
SHU = "城阙辅三秦，风烟望五津。与君离别意，同是宦游人。海内存知己，天涯若比邻。无为在歧路，儿女共沾巾。"
GRASS = "离离原上草，一岁一枯荣。野火烧不尽，春风吹又生。远芳侵古道，晴翠接荒城。又送王孙去，萋萋满别情。"
DREAM = "常记溪亭日暮，沉醉不知归路。兴尽晚回舟，误入藕花深处。争渡，争渡，惊起一滩鸥鹭。"
WOODS = "平林漠漠烟如织，寒山一带伤心碧。暝色入高楼，有人楼上愁。玉阶空伫立，宿鸟归飞急。何处是归程？长亭更短亭。"
MOON = "明月别枝惊鹊，清风半夜鸣蝉。稻花香里说丰年，听取蛙声一片。"
MOON += "七八个星天外，两三点雨山前。旧时茅店社林边，路转溪桥忽见。"
HUNT = (
    "老夫聊发少年狂，左牵黄，右擎苍，锦帽貂裘，千骑卷平冈。为报倾城随太守，亲射虎，看孙郎。\n\n"
    "酒酣胸胆尚开张，鬓微霜，又何妨！持节云中，何日遣冯唐？会挽雕弓如满月，西北望，射天狼。"
)
PROSODY = load_prosody()
check = Checker(PROSODY)


def faults(poem, book="pingshui", **options):
    return [(one["line"], one["position"], one["kind"]) for one in check(poem, rhyme_book=book, **options)["faults"]]


@pytest.mark.parametrize(
    ("poem", "variant"),
    [
        (STORK, "五言绝句仄起不入韵"),
        ("鸣筝金粟柱，素手玉房前。欲得周郎顾，时时误拂弦。", "五言绝句平起不入韵"),
        ("朝辭白帝彩雲間，千里江陵一日還。兩岸猿聲啼不住，輕舟已過萬重山。", "七言绝句平起入韵"),
        ("清明时节雨纷纷，路上行人欲断魂。借问酒家何处有，牧童遥指杏花村。", "七言绝句平起入韵"),  # a borrowed rhyme
        (SHU, "五言律诗仄起入韵"),  # 平平仄平仄
        (GRASS, "五言律诗平起不入韵"),  # 吹 makes up for 不
        (STORK.replace("，", "").replace("。", ""), "五言绝句仄起不入韵"),
        (f"登鹳雀楼\n唐 王之涣\n\n{STORK}", "五言绝句仄起不入韵"),
    ],
)
def test_a_famous_poem_passes_and_its_pattern_is_found(poem, variant):
    report = check(poem, rhyme_book="平水韻")
    assert (report["faults"], report["variant"], report["tune"]) == ([], variant, None)


@pytest.mark.parametrize(
    ("poem", "old", "new", "expected"),
    [
        (STORK, "黄河", "大河", [(2, 2, "孤平")]),
        (STORK, "黄河入", "大河归", []),
        (STORK, "一层", "高层", [(4, 3, "三平尾")]),
        (STORK, "白日", "白云", [(1, 2, "tone")]),
        (STORK, "层楼", "层台", [(4, 5, "rhyme")]),
        (STORK, "层楼", "江流", [(4, 5, "repeat")]),
        (STORK, "入海", "入大海", [(2, 6, "length")]),
        (GRASS.replace("烧不", "烧未"), "吹又", "却又", [(3, 4, "tone")]),
        (SHU, "无为在", "莫为在", [(7, 4, "tone")]),
    ],
)
def test_each_fault_is_found_in_its_place(poem, old, new, expected):
    assert faults(poem.replace(old, new)) == expected


def test_the_book_decides_both_tones_and_rhymes():
    neighbours = STORK.replace("海流", "海东").replace("层楼", "层峰")
    assert faults(SOUTH) == []
    assert faults(SOUTH, "xinyun", form="五绝仄起不入韵") == [(1, 5, "tone"), (3, 5, "tone")]
    assert [faults(neighbours, book) for book in ("pingshui", "cilin", "xinyun")] == [[(4, 5, "rhyme")], [], []]


@pytest.mark.parametrize(("poem", "tune"), [(DREAM, "如梦令"), (WOODS, "菩萨蛮"), (MOON, "西江月"), (HUNT, "江城子")])
def test_a_tune_is_named_by_any_book_and_even_with_a_character_lost(poem, tune):
    assert faults(poem, "cilin") == []
    assert check(poem)["tune"] == check(poem[1:])["tune"] == tune
    assert [kind for *_, kind in faults(poem[1:], "cilin", tune=tune)] == ["length"]


def test_a_tune_keeps_each_of_its_rhymes_and_breaks():
    assert faults(WOODS.replace("短亭", "短桥"), "cilin") == [(8, 5, "rhyme")]
    assert faults(MOON.replace("一片", "一夜"), "cilin") == [(4, 6, "rhyme")]
    assert faults(WOODS.replace("高楼，有人", "高楼有，人"), "cilin", tune="重叠金") == [
        (3, 5, "break"),
        (3, 6, "break"),
    ]


def test_free_verse_has_no_form_and_an_unknown_character_no_tone():
    report = check("轻轻的我走了\n正如我轻轻的来\n我轻轻的招手𠮷\n作别西天的云彩")
    assert (report["ok"], report["variant"], report["lines"][2]["tones"][-1]) == (True, None, "？")
    assert check(STORK + SOUTH + STORK)["form"] == "五言"


def test_the_command_shows_tones_and_faults_and_fails_on_one(run, capsys, tmp_path, monkeypatch):
    assert "黄河入海流　平平仄仄平　中平中仄平　下平十一尤" in run("check", STORK, "--rhyme-book", "pingshui")
    (tmp_path / "poem.txt").write_text(HUNT, "gb18030")
    assert json.loads(run("check", tmp_path / "poem.txt", "--rhyme-book", "cilin", "--json"))["variant"] == "江城子:1"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SOUTH.encode("utf-8-sig"))))
    assert main(["check", "-"]) == 1
    printed = capsys.readouterr()
    assert "＾ 国 is level, and the place needs oblique." in printed.out
    assert "none with --rhyme-book pingshui" in printed.err


def test_checking_imports_no_model():
    code = (
        f"import sys, mmtg.cli as m; m.main(['check', {STORK!a}]); m.main(['tunes']); assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.count(b"variant") == 817


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["check", "roses are red"], "no Chinese characters"),
        (["check", "静夜思.txt"], "no such file"),
        (["check", "春，" * 201], "limit is 200"),
        (["check", "春" * 5001], "limit is 5,000"),
        (["check", STORK, "--rhyme-book", "guangyun"], "xinyun, pingshui, cilin"),
        (["check", STORK, "--form", "五言平起"], "no form 五言平起"),
        (["check", STORK, "--tune", "浣西沙"], "nearest are 浣溪沙"),
        (["tunes", "江城子:9"], "from 1 to 5"),
    ],
)
def test_what_cannot_be_checked_is_refused(refusal, command, message):
    assert message in refusal(*command)


def test_a_tune_has_its_commonest_variant_and_its_other_names(run):
    assert "江神子:1 (70 characters, the default)" in run("tunes", "江神子")
    sizes = {
        name: size(find_variants(None, name, PROSODY)[0].lines) for name in ("浪淘沙", "釵頭鳳", "殢人娇", "江城子：2")
    }
    assert list(sizes.values()) == [54, 60, 68, 35]


@pytest.mark.parametrize("book", ["xinyun", "pingshui", "cilin"])
def test_a_reading_that_verse_does_not_use_does_not_count(book):
    own = PROSODY.book(book)
    for character, other in ("思", "诗"), ("路", "步"), ("谷", "木"), ("石", "尺"):
        assert own.written_rhyme(character) == own.written_rhyme(other) > 0


LINES = st.lists(st.sampled_from([0, 1, 2]), min_size=1, max_size=9).flatmap(
    lambda tones: st.builds(
        PatternLine,
        st.just(tuple(tones)),
        st.integers(0, 8),
        st.sets(st.integers(1, 8)).map(lambda pauses: tuple(sorted(one for one in pauses if one < len(tones)))),
        st.booleans(),
    )
)
PATTERNS = st.lists(LINES, min_size=1, max_size=8).map(lambda lines: (lines[0]._replace(opens=False), *lines[1:]))
LENGTHS = st.lists(st.integers(1, 9), min_size=1, max_size=12).map(tuple)
ROWS = st.lists(st.text("春江花月夜鄉𠮷看长", min_size=1, max_size=9), min_size=1, max_size=12)
MARKS = st.sampled_from(["，", "。", "。\n", "？”\r\n", " ", "\u3000", "/", ", ", "；\n\n", "、", "\u200b！"])


@given(PATTERNS)
def test_a_pattern_reads_back_as_written_and_can_be_cut_anew(pattern):
    assert read_pattern(write_pattern(pattern)) == pattern == recut(pattern, [len(line.tones) for line in pattern])
    (whole,) = recut(pattern, [size(pattern)])
    assert (whole.tones, whole.group) == (sum((line.tones for line in pattern), ()), pattern[-1].group)


@given(LENGTHS, LENGTHS)
def test_an_alignment_covers_both_sides_in_order(lengths, wanted):
    for side, own in zip(zip(*align(lengths, wanted)), (lengths, wanted)):
        assert [index for part in side for index in part] == list(range(len(own)))


@given(ROWS, st.data())
def test_a_pasted_poem_reads_the_same_however_it_is_punctuated(rows, data):
    assert read_poem("".join(row + data.draw(MARKS) for row in rows))[0] == rows


@given(ROWS, st.sampled_from([{}, {"form": "七律"}, {"form": "五言"}, {"tune": "十六字令"}, {"tune": "西江月"}]))
def test_any_poem_gets_a_report_whose_faults_lie_in_it(rows, options):
    report = check("/".join(rows), rhyme_book="cilin", **options)
    assert [[len(line[part]) for part in ("tones", "pattern")] for line in report["lines"]] == [
        [len(row)] * 2 for row in rows
    ]
    assert all(1 <= fault["position"] <= len(rows[fault["line"] - 1]) for fault in report["faults"])
