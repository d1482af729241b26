"""Writing by the rhyme books and to the tunes, with the starter's vocabulary, and a poem's title and text."""

import json
import sys

import pytest
import torch

from mmtg import load_pipeline
from mmtg.loading import load_prosody
from mmtg.modeling.candidates import Search
from mmtg.modeling.line_plan import OTHER_BOOK
from mmtg.modeling.scores import parallelism
from mmtg.processing.checker import Checker
from mmtg.training.assembling.mandarin import mandarin_prosody

check = Checker(load_prosody())
NIGHT = "床前明月光，疑是地上霜？举头望明月，低头思故乡。"


@pytest.fixture(scope="module")
def starter():
    return load_pipeline(device="cpu")


@pytest.fixture(scope="module")
def blank(starter):
    """A step without a picture, which needs no encoder."""
    steps = torch.zeros(1, starter.model.config.embedding_size).numpy()
    return {"embeds": (steps[0], steps, steps), "seed": 0, "candidates": 1}


def test_the_starter_has_the_tables_that_training_gives(starter, pipe):
    assert starter.processor.prosody == mandarin_prosody(starter.processor.token_texts())
    assert len(pipe.processor.prosody["tunes"]) == 817


def test_poems_of_every_book_pass_the_check_even_when_sampled_wildly(starter, blank):
    shapes = [{"form": f"五绝{tone}起{rhyme}入韵"} for tone in "平仄" for rhyme in ("", "不")]
    shapes += [{"form": "七绝"}, {"form": "五言"}, {"tune": "西江月"}, {"tune": "菩萨蛮"}]
    asked = [shape | {"rhyme_book": book} for shape in shapes for book in ("xinyun", "平水韵", "cilin")]
    for shape, (poem,) in zip(asked, starter(asked, **blank, top_k=0, temperature=3.0, search="stanza")):
        report = check(poem["text"], **shape)
        assert report["faults"] == []
        assert report["variant"].endswith(shape.get("form", "")[2:])


def test_a_chosen_rhyme_is_a_tunes_first_and_the_others_change(starter, blank):
    (poem,) = starter(tune="菩萨蛮", rhyme="月", rhyme_book="pingshui", **blank)
    rhymes = [line["rhyme"] for line in check(poem["text"], tune="菩萨蛮", rhyme_book="pingshui")["lines"]]
    assert rhymes[::2] == rhymes[1::2]
    assert (rhymes[0], len(set(rhymes))) == ("入声六月", 4)


def test_the_model_is_told_the_nearest_rhyme_that_it_knows(pipe):
    east, winter, modern = (
        int(pipe.processor(topic="春", form="五绝", rhyme=rhyme, rhyme_book=book)["line_rhymes"][0, 1])
        for rhyme, book in (("东", "pingshui"), ("冬", "pingshui"), ("东", "xinyun"))
    )
    assert east != winter
    assert east % OTHER_BOOK == winter % OTHER_BOOK == modern


def test_the_model_is_told_only_the_tones_that_training_shows(pipe):
    assert pipe.processor(topic="春", form="五绝")["line_tones"][0, 1].tolist() == [-1, 1, 0, 2, 1]
    assert pipe.processor(topic="春", tune="长相思")["line_tones"].unique().tolist() == [-2, -1, 0]


def test_a_long_tune_is_written_whole_from_one_picture(starter, blank):
    shown = []
    (poem,) = starter(tune="兰陵王", rhyme_book="cilin", on_lines=shown.append, **blank)
    assert len(poem["lines"]) > starter.processor.max_lines
    assert check(poem["text"], tune="兰陵王", rhyme_book="cilin")["ok"]
    assert poem["text"].count("\n\n") == 2
    assert [(one["step"], line) for one in poem["couplets"] for line in one["lines"]] == shown[-1]
    assert "breaks" not in poem


def test_every_tune_can_be_planned(pipe):
    for tune, (pattern, *_) in pipe.processor.prosody["tunes"].items():
        plan = pipe.processor.plan({"topic": "春", "tune": tune, "rhyme_book": "pingshui"})
        if tune not in pipe.processor.prosody["tune_names"]:
            assert sum(line.length for lines in plan.stanzas for line in lines) == sum(map(pattern.count, "_-|"))


def test_a_pinned_oblique_is_made_up_for(pipe):
    def second_line(**options):
        return list(pipe.processor.plan({"topic": "春", "form": "五绝仄起不入韵", **options}).template[1].tones)

    assert second_line() == [1, 1, 0, 2, 1]
    assert second_line(acrostic="春夜") == [0, 1, 1, 2, 1]
    assert second_line(poem="向晚意未适") == [0, 1, 1, 2, 1]
    with pytest.raises(ValueError, match="孤平"):
        second_line(template="_____/夜_月__/_____/_____")


def test_a_pasted_poem_that_breaks_its_form_is_kept_with_a_warning(pipe):
    with pytest.warns(UserWarning, match="wrong tone for 五绝. It is kept"):
        (poem,) = pipe(poem=NIGHT, rewrite=4, form="五绝", seed=0)
    assert poem["text"] == f"床前明月光，\n疑是地上霜？\n举头望明月，\n{poem['lines'][3]}。"


def test_a_pasted_lyric_chooses_its_variant_and_may_be_cut_otherwise(pipe):
    poem = "晚日金陵岸草平，落霞明，水无情。六代繁华，暗逐逝波声。空有姑苏台上月，如西子镜，照江城。"
    plan = pipe.processor.plan({"poem": poem, "rewrite": 8, "tune": "江城子", "rhyme_book": "cilin"})
    assert [line.length for line in plan.template] == [7, 3, 3, 4, 5, 7, 4, 3]
    assert plan.template[7].rhyme == plan.book.written_rhyme("明")


def test_a_couplet_that_is_parallel_outscores_one_that_is_not(starter, blank):
    opening = "国破山河在/城春草木深/"
    poems = [opening + "明月松间照/清泉石上流/", opening + "明月松间照/不知何处人/"]
    processor = starter.processor
    (plan,) = processor.embed([processor.plan({"embeds": blank["embeds"], "form": "五律"})])
    assert [index for index, line in enumerate(plan.template) if line.is_parallel] == [3, 5]
    tokens = [["<|poem|>", *("<|line|>" if one == "/" else one for one in poem)] for poem in poems]
    ids = torch.tensor([processor.speller.look_up(own) for own in tokens])
    search = Search(starter.model, processor.tensors([plan]), {})
    parallel, other = parallelism(search.evidence(0, ids))
    assert parallel > other + 0.05
    assert not parallelism(search.evidence(0, ids[:, :13])).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--form", "七绝", "--rhyme", "月", "--rhyme-book", "pingshui"], "needs the level tone"),
        (["--tune", "西江月", "--rhyme", "月", "--rhyme-book", "cilin"], "needs both tones"),
        (["--tune", "念奴骄"], "nearest are 念奴娇"),
    ],
)
def test_a_rhyme_or_tune_that_cannot_be_is_refused(trained, refusal, options, message):
    assert message in refusal("write", "--model", trained, "--topic", "春", *options)


def test_a_model_without_the_old_books_refuses_them_and_keeps_its_own_tunes(v1):
    processor = load_pipeline("model").processor
    with pytest.raises(ValueError, match="no rhyme book pingshui"):
        processor.plan({"topic": "春", "rhyme_book": "pingshui"})
    lines = processor.plan({"topic": "春", "tune": "菩萨蛮", "rhyme": "江", "rhyme_book": "xinyun"}).template
    assert [line.rhyme for line in lines] == [10, 10, -2, -2, -3, -3, -4, -4]
    assert not any(any(line.tones) for line in lines)


def test_a_terminal_gets_the_title_and_the_text_and_a_pipe_only_the_lines(run, trained, monkeypatch):
    command = ["write", "--model", trained, "--topic", "秋思", "--tune", "长相思", "--no-rhyme", "--seed", 0]
    poem = json.loads(run(*command, "--json"))
    assert run(*command) == "\n".join(poem["lines"]) + "\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run(*command) == "长相思·秋思\n\n{}。\n{}。\n{}。\n{}。\n\n{}。\n{}。\n{}。\n{}。\n".format(*poem["lines"])


@pytest.mark.parametrize(
    ("options", "traditional", "title"),
    [
        ({"topic": "万里故乡"}, True, "萬里故鄉"),
        ({"topic": "赠于岳余", "tune": "忆江南:2"}, True, "憶江南·贈于岳余"),
        ({"topic": "故鄉"}, False, "故鄉"),
        ({"text": "月"}, False, "无题"),
    ],
)
def test_a_title_is_converted_but_for_what_the_script_has_as_typed(pipe, options, traditional, title):
    plan = pipe.processor.plan(options)
    assert plan.present(["春" * line.length for line in plan.template], traditional)[0] == title


def test_an_albums_stanzas_are_parted_and_latin_lines_get_no_marks(pipe):
    plan = pipe.processor.plan({"text": ["江"] * 6})
    assert plan.present(["春", "江"] * 6, False)[1] == "\n\n".join(["\n".join(["春，", "江。"] * 3)] * 2)
    assert pipe.processor.plan({"text": "sea", "lines": 2}).present(["The sea,", "ah"], False) == ("", "The sea,\nah")
