"""The plain style, on a tiny model that has learnt next to nothing, so that only the rules can keep its promises."""

import json
import re
from itertools import islice

import numpy as np
import parts
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmtg import load_pipeline
from mmtg.cli import main
from mmtg.modeling import scores
from mmtg.modeling.candidates import Search
from mmtg.modeling.recital import BYTES_A_LINE, LearntLines
from mmtg.processing.encoders import Encoder
from mmtg.processing.packing import pack, unpack
from mmtg.processing.plain import PlainStyle
from mmtg.processing.subjects import Subjects
from mmtg.processing.texts import spell_numbers
from mmtg.training.examples.curriculum import Schedule
from mmtg.training.plain.corpus import PlainPoem, epoch_of, read_plain_poems
from mmtg.training.plain.examples import PlainDataset
from mmtg.training.plain.levels import LevelledLyrics
from mmtg.training.poet.phases import train
from mmtg.training.recipe import Plain

CORPORA = parts.ROOT / "corpora"
POEMS = 1500
FILES = {"plain_corpus": "occasions", "judged_corpus": "judged"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, dataset, trained):
    settings = {
        "start_from": trained,
        "plain_corpus": CORPORA / "zh-occasions.jsonl.gz",
        "subjects": CORPORA / "zh-subjects.yaml",
        "occasions": CORPORA / "zh-occasions.yaml",
        "plain_poems": POEMS,
        "lyric_corpus": CORPORA / "zh-lyrics.jsonl.gz",
        "lyric_poems": 100,
        "judged_corpus": CORPORA / "zh-judged.jsonl.gz",
        "judged_poems": 200,
        "model.critic_size": 4,
        "fewest_uses": 3,
        "curriculum.max_steps": 2,
        "curriculum.negative_loss": "bce",
        "pretraining.max_steps": 8,
        "generation": "{search: line, candidates: 4, guidance_scale: 1.0, styles: {classical: {search: stanza}}}",
    }
    settings = [f"{name}={value}" for name, value in settings.items()]
    return train(parts.tiny_recipe(dataset, tmp_path_factory.mktemp("plain"), *settings))


@pytest.fixture(scope="module")
def plain(folder):
    return load_pipeline(folder)


def prompt(plain, **request):
    return plain.processor.decode(plain.processor(**request)["input_ids"][0], skip_special_tokens=False)


def test_the_prompt_holds_the_occasion_the_topic_and_each_steps_words(plain):
    assert prompt(plain, topic="媽媽60歲生日!", text=["妈妈包的饺子", ""], include="小雨") == (
        "<|birthday|>妈妈六十岁生日<|step|>饺子,妈妈,小雨<|step|><|poem|>"
    )


def test_a_tune_or_a_regulated_form_is_classical_unless_told_otherwise(plain):
    asked = [{}, {"form": "五言"}, {"form": "七绝"}, {"tune": "浣溪沙"}, {"form": "七绝", "style": "plain"}]
    poems = [poems[0] for poems in plain([{"topic": "春天", **one} for one in asked])]
    assert [poem["style"] for poem in poems] == ["plain", "plain", "classical", "classical", "plain"]
    assert [poem.get("occasion") for poem in poems] == ["season", "season", None, None, "season"]
    assert prompt(plain, topic="春天", style="classical") == "春天<|poem|>"


def test_a_time_limit_that_is_not_reached_leaves_the_poem_as_it_is(plain):
    assert plain("春天", max_time=600, seed=0) == plain("春天", seed=0)


def test_each_style_has_its_own_settings_and_a_call_overrules_them(plain, monkeypatch):
    searches, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda self, *args: searches.append(self.settings.search) or run(self, *args))
    plain([{"topic": "春"}, {"topic": "春", "style": "classical"}])
    plain("春", style="classical", search="line")
    assert searches == ["line", "stanza", "line"]


def test_a_long_poem_gets_fewer_candidates_unless_the_call_gives_their_number(plain, monkeypatch):
    widths, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda self, *args: widths.append(self.settings.candidates) or run(self, *args))
    monkeypatch.setitem(plain.model.generation_config.styles, "plain", {"wide_lines": 4})
    for options in ({"lines": 2}, {"lines": 8}, {"lines": 8, "candidates": 3}):
        plain("春", **options)
    assert widths == [4, 2, 3]


@pytest.mark.parametrize(
    ("request_", "occasion"),
    [
        ({"topic": "祝同桌生日快乐"}, "birthday"),
        ({"acrostic": "生日快乐"}, "birthday"),
        ({"topic": "my birthday"}, "birthday"),
        ({"topic": "嗯"}, "everyday"),
        ({"topic": "生日", "occasion": "悼念"}, "remembrance"),
    ],
)
def test_the_occasion_is_inferred_or_given(plain, request_, occasion):
    assert plain(**request_)[0]["occasion"] == occasion


def test_a_poem_for_a_father_may_not_speak_to_a_grandmother_or_be_gloomy(plain):
    banned = set(plain.processor.plan("老爸生日").banned)
    assert {"奶奶", "妈", "愁", "六十", "中秋"} <= banned
    assert not {"爸", "父亲", "生日"} & banned
    assert not {"奶奶", "六十", "愁"} & set(plain.processor.plan("奶奶60岁生日不发愁").banned)
    assert "快乐" in plain.processor.plan({"topic": "爷爷", "occasion": "remembrance"}).banned


@pytest.mark.parametrize("search", ["stanza", "line"])
def test_an_avoided_word_is_not_written_even_towards_a_pin(plain, search):
    ids = plain.processor.tokenize(["老人家"])[0]
    push = {"sequence_bias": [[[token], 20.0] for token in ids], "reuse_penalty": 0, "rhyme": False, "seed": 0}
    request = {"topic": "春", "template": "__人___/______/______/______", "search": search, "samples": 3, **push}

    def text(**more):
        return "/".join(line for poem in plain(**request, **more) for line in poem["lines"])

    assert re.search("老人", text()) and "家" in text()
    avoided = text(avoid="老人 家")
    assert "老" in avoided and not re.search("老人|家", avoided)


@given(st.lists(st.text("王乾𠮷小雨饺子", min_size=1, max_size=4), min_size=1, max_size=3), st.booleans())
def test_included_words_appear_as_typed(plain, words, traditional):
    lines = plain("春", include=words, acrostic="生日", traditional=traditional, candidates=1, search="stanza")[0][
        "lines"
    ]
    assert all(any(word in line for line in lines) for word in words)
    assert [line[0] for line in lines[:2]] == ["生", "日"]


def test_a_model_without_styles_includes_and_avoids_but_refuses_the_rest(pipe):
    (poem,) = pipe("春", include=["明月"], avoid=["江"], form="七绝")
    assert "明月" in "/".join(poem["lines"])
    assert not poem.keys() & {"style", "occasion"}
    for asked in ({"style": "plain"}, {"occasion": "birthday"}):
        with pytest.raises(ValueError, match="no styles or occasions"):
            pipe("春", **asked)


def test_a_poem_goes_on_from_the_users_own_line(run, folder):
    lines = run("write", "--model", folder, "--poem", "窗前一夜雨", "--lines", 4).split()
    assert lines[0] == "窗前一夜雨"
    assert list(map(len, lines)) == [5] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--style", "gothic"], "plain, lyric, classical"),
        (["--occasion", "tuesday"], "birthday, child"),
        (["--include", "老师", "--avoid", "老"], "to be avoided"),
        (["--include", "一二三四五六七八"], "No line has room"),
        (["--poem", "春/江", "--lines", "2"], "nothing to go on with"),
    ],
)
def test_what_cannot_be_met_is_refused(refusal, folder, options, message):
    assert message in refusal("write", "--model", folder, "--topic", "春", *options)


def test_a_table_has_the_same_options(run, folder, tmp_path):
    (tmp_path / "rows.csv").write_text("topic,occasion,include,style\n春,生日,小雨|饺子,\n春,,,classical\n", "utf-8")
    first, second = map(
        json.loads, run("write", "--model", folder, "--input", tmp_path / "rows.csv", "--json").splitlines()
    )
    assert (first["occasion"], first["lines"][0][:2], first["lines"][2][:2]) == ("birthday", "小雨", "饺子")
    assert second["style"] == "classical"


def test_chinese_texts_do_not_pass_through_the_text_tower(plain, pool, monkeypatch):
    embedded, embed = [], Encoder.embed_texts
    monkeypatch.setattr(Encoder, "embed_texts", lambda *args: embedded.extend(args[1]) or embed(*args))
    (poem,) = plain("春天", images=[pool / f"{index}.png" for index in range(7)], text=["月光", "my love", *[""] * 5])
    assert embedded == ["my love"]
    subjects = plain.processor.plain["subjects"]["words"]
    assert all(couplet["image_words"][0] in subjects and couplet["weights"]["image"] for couplet in poem["couplets"])
    assert poem["couplets"][0]["text_words"] == ["月光"]


def test_a_picture_reads_as_the_wider_word_when_that_is_all_that_is_sure_taught_or_allowed():
    words, wider = ["小狗", "金毛", "柯基", "柴犬", "小猫"], [-1, 0, 0, 0, -1]
    table = {"words": words, "wider": wider, "uses": [9, 9, 9, 0, 9], "rows": pack(np.eye(5)), "offsets": [0] * 5}

    def read(*cosines, banned=""):
        return Subjects(table, 5).read_picture(np.array(cosines), lambda word: word != banned)[0]

    assert read(0, 0.1, 0, 0, 0) == "金毛"
    assert read(0, 0.1, 0.099, 0.099, 0) == read(0, 0, 0, 0.1, 0) == read(0, 0.1, 0, 0, 0, banned="金毛") == "小狗"


def test_the_poem_decides_between_close_readings_and_not_against_a_clear_one(plain):
    tables, words = plain.processor.plain, plain.processor.plain["subjects"]["words"]
    subjects = tables["subjects"] | {"rows": pack(np.eye(len(words))), "offsets": [0] * len(words)}
    style = PlainStyle(tables | {"subjects": subjects})

    def read(occasion, topic, **cosines):
        pictures = np.array([[cosines.get(word, 0) for word in words]] * 2)
        return [reading[0] for reading in style.read_pictures(pictures, occasion, topic, bool)]

    assert read("pet", "", 小狗=0.1, 蛋糕=0.1)[0] == read("birthday", "小狗生日", 小狗=0.1, 蛋糕=0.1)[0] == "小狗"
    assert read("birthday", "", 小狗=0.1, 蛋糕=0.1) == ["蛋糕", "小狗"]
    assert read("pet", "小狗", 小狗=0.1, 蛋糕=0.2) == ["蛋糕", "蛋糕"]


def test_an_epoch_stresses_the_last_poems_and_rehearses_some_earlier():
    poems = [*islice(read_plain_poems([CORPORA / "zh-occasions.jsonl.gz"]), 800)]
    epoch = epoch_of(Plain(stressed_poems=50, stress=2, rehearsed_share=0.5), poems, seed=0)
    counts = [epoch.count(poem) for poem in poems if not poem.is_held_out]
    assert counts[-50:] == [2] * 50 and 0.4 < np.mean(counts[:-50]) < 0.6
    assert len(epoch) == sum(counts) and len(counts) < len(poems)


def test_an_epoch_repeats_the_acrostics_that_it_would_pass_over():
    poems = [PlainPoem("春", "season", [], ["春江", "花月"], acrostic) for acrostic in ("", "春花")]
    assert epoch_of(Plain(acrostic_stress=2, rehearsed_share=0), poems, seed=0) == [poems[1]] * 2


def scored(plain, poems, **request):
    inputs, end = plain.processor(**request), plain.processor.speller.line_break
    rows = [[token for line in plain.processor.tokenize(poem) for token in (*line, end)] for poem in poems]
    token_ids = torch.cat([inputs["input_ids"].expand(len(rows), -1), torch.tensor(rows)], 1)
    return Search(plain.model, inputs, {}).evidence(0, token_ids)


def test_the_scorers_of_words_and_echoes(plain):
    poems = [["饺子", "生日", "月亮", "月亮"], ["子饺", "生山", "江水", "饺子"], ["月亮", "山水", "风云", "花花"]]
    evidence = scored(plain, poems, topic="生日", text=["饺子", "月亮"], template="__/__/__/__")
    assert scores.step_words(evidence).tolist() == [1, 0.25, 0]
    assert scores.topic_words(evidence).tolist() == [1, 0.25, 0]
    assert scores.echo(evidence).tolist() == [0.25, 0, 0]


def test_the_lines_of_the_corpus_are_known_as_recited(plain):
    lines = next(poem.lines for poem in read_plain_poems([CORPORA / "zh-occasions.jsonl.gz"]) if len(poem.lines) == 4)
    poems = [lines, [lines[0], *(line[::-1] for line in lines[1:])]]
    whole, partly = scores.recital(scored(plain, poems, topic="春")).tolist()
    assert whole == 1 > partly >= 0.25


def test_a_run_that_the_user_typed_is_no_invention(plain):
    invented, typed = (scores.new_pairs(scored(plain, [["春猫山饺"]], topic=one, lines=2)) for one in ("春", "猫山饺"))
    assert invented - typed == 2


def test_a_faulty_drafts_lines_count_as_recited_but_not_their_runs(plain):
    poems = islice(read_plain_poems([CORPORA / "zh-judged.jsonl.gz"], judged=True), 200)
    lines = next(poem.lines for poem in poems if len(poem.faults) > 2 and not poem.is_held_out)
    evidence = scored(plain, [lines], topic="春", style="lyric", lines=len(lines))
    assert scores.recital(evidence) == 1 and scores.new_quadruples(evidence) > 1


def test_judged_poems_need_a_critic(folder, dataset, tmp_path):
    settings = [f"{name}={CORPORA}/zh-{file}.jsonl.gz" for name, file in FILES.items()]
    settings += ["plain_poems=9", "judged_poems=9", f"start_from={folder}", "model.critic_size=0"]
    with pytest.raises(ValueError, match="the model has none"):
        train(parts.tiny_recipe(dataset, tmp_path, *settings))


def test_the_filter_knows_every_line_it_was_given_and_few_others():
    given, others = torch.randint(5000, (2, 2000, 7), generator=torch.Generator().manual_seed(0))
    learnt = LearntLines(4 * BYTES_A_LINE * len(given))  # random lines share no runs, unlike real ones
    learnt.add(given)
    assert learnt.holds(torch.nn.functional.pad(given, (0, 3), value=-1)).all()
    assert learnt.holds(others).float().mean() < 0.03
    spliced = torch.cat([given[:-1, :4], given[1:, 4:]], 1)
    assert [int(learnt.new_runs(spliced, size).mode().values) for size in (2, 4)] == [1, 3]


def test_a_model_trained_further_on_other_poems_writes_those_by_default(folder, dataset, tmp_path):
    recipe = parts.tiny_recipe(dataset, tmp_path, f"start_from={folder}", "curriculum=null", "generation={}")
    tuned = load_pipeline(train(recipe))
    assert "style" not in tuned("春")[0]
    assert tuned.model.generation_config.search == "stanza"
    assert tuned.model.critic is None


def test_a_row_that_is_no_plain_poem_is_refused(tmp_path):
    row = {"title": "春", "occasion": "season", "subjects": ["花", "月"], "lines": ["春江", "花月"]}
    with pytest.raises(ValueError, match="row 1: give lists"):
        list(read_plain_poems([parts.save_rows(tmp_path / "rows.jsonl", [row])]))


@given(st.integers(1, 999))
def test_a_spelt_number_reads_back(number):
    digits, total, last = "零一二三四五六七八九", 0, 0
    for character in spell_numbers(str(number)):
        if character in "十百":
            total, last = total + (last or 1) * {"十": 10, "百": 100}[character], 0
        else:
            last = digits.index(character)
    assert total + last == number


@given(st.integers(0, 99))
def test_a_packed_table_comes_back_within_its_rounding(seed):
    table = np.random.default_rng(seed).standard_normal((5, 3))
    assert np.abs(unpack(json.loads(json.dumps(pack(table)))) - table).max() <= np.abs(table).max() / 250


def test_a_lyric_ends_its_own_lines_unless_it_has_a_melody(plain):
    assert prompt(plain, topic="春天", style="lyric").startswith("<|lyric|><|season|>春天")
    assert plain.processor(topic="春天", style="lyric")["line_lengths"].tolist() == [[0, 0, 0, 0]]
    assert [*map(len, plain("春天", style="lyric", lines="3,3，7, 9")[0]["lines"])] == [3, 3, 7, 9]
    for wrong in ("3,", "3,0", "3,x", "4"):
        with pytest.raises(ValueError, match="their lengths as in"):
            plain("春天", style="lyric", lines=wrong)


def test_a_lyrics_breaths_and_sections_come_back_as_typed_and_outlast_a_revision(plain, folder, capsys):
    template = "我__ ___\n__\u3000___\n\n_____\n___ ___"
    main(["write", "--model", str(folder), "--style", "lyric", "--topic", "春天", "--template", template])
    written = capsys.readouterr().out.strip()
    assert re.fullmatch(template.replace("_", r"\w"), written)
    poems = plain("春天", style="lyric", poem=written, rewrite=2, samples=4)
    for poem in poems:
        assert poem["lines"][::2] == written.replace("\n\n", "\n").split("\n")[::2]
        assert poem["breaks"] == [2] and poem["lines"][1][2] == "\u3000"
    assert len({poem["lines"][1] for poem in poems}) == 4
    totals = [sum(poem["scores"].values()) for poem in poems]
    assert totals == pytest.approx(sorted(totals, reverse=True), abs=0.01) and totals[0] > totals[-1]


def test_a_lyrics_level_says_how_many_of_its_subjects_are_its_own(plain):
    poems = [*islice(read_plain_poems([CORPORA / "zh-lyrics.jsonl.gz"]), 300)]
    poems = [poem._replace(style="lyric") if at % 3 else poem for at, poem in enumerate(poems)]
    levelled = LevelledLyrics(PlainDataset(poems, plain.processor, 4, seed=0), Schedule(), None)
    for levelled.epoch, levels in ((0, {5, 1}), (3, {5, 4, 3, 2, 1})):
        own = {level: [] for level in levels}
        for index, at in enumerate(levelled.order):
            (example, level, *_), poem = levelled[index], poems[at]
            assert level == 5 or poem.style == "lyric"
            if len(poem.subjects) == 2 and all(pictures := example.words[1:3]):
                own[level] += [
                    words == plain.processor.speller.whole([one]) for words, one in zip(pictures, poem.subjects)
                ]
        assert {level: np.mean(found) for level, found in own.items()} == {
            level: {5: 1, 4: 0.5}.get(level, 0) for level in levels
        }


def test_a_short_poem_can_wait_for_a_long_one_in_its_batch(plain):
    poems = plain([{"topic": "春", "lines": count} for count in (2, 8)], avoid="明月", search="stanza", candidates=1)
    assert [len(own[0]["lines"]) for own in poems] == [2, 8]
