"""Templates and their shorthands, on a model that has learnt nothing, so that only enforcement can keep them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypinyin import Style, pinyin

from mmtg import load_pipeline
from mmtg.processing.prosody import Prosody
from mmtg.processing.templates import Shape


@pytest.fixture(scope="module", params=["stanza", "line"])
def pipe(request, trained):
    """Every form must hold under both searches."""
    loaded = load_pipeline(trained)
    loaded.model.generation_config.update(search=request.param, candidates=3, allow_custom_entries=True)
    return loaded


def write(pipe, **options):
    return pipe(topic="春", seed=0, **options)[0]["lines"]


def reading(character, style):
    return pinyin(character, style=style)[0][0]


@given(st.lists(st.text("___春江𠮷鄉，a😃", min_size=1, max_size=9), min_size=1, max_size=5))
def test_any_template_is_kept_as_typed(pipe, rows):
    assert re.fullmatch("\n".join(rows).replace("_", r"\w"), "\n".join(write(pipe, template="/".join(rows))))


def test_a_template_may_be_typed_with_a_chinese_keyboard():
    assert Shape(template=" 春＿＿ ／ _ _ _\r\n").template_rows == ["春＿＿", "___"]


def test_a_chosen_rhyme_ends_the_even_lines_without_repeating(pipe):
    for poem in pipe(topic="春", lines=12, rhyme="江", samples=8, seed=0):
        endings = [line[-1] for line in poem["lines"][1::2]]
        assert all(reading(ending, Style.FINALS).endswith("ang") for ending in endings)
        assert len(set(endings)) == 6


def test_stanzas_share_no_rhyme_word(pipe):
    endings = [line[-1] for line in write(pipe, text=["江"] * 12, rhyme="江")[1::2]]
    assert len(set(endings)) == 12


def test_poems_rhyme_by_default_and_follow_a_pinned_ending(pipe):
    lines = write(pipe, template="___/___/___/__霜")
    assert reading(lines[1][-1], Style.FINALS).endswith("ang")
    assert lines[1][-1] != "霜"
    assert pipe.processor(topic="春")["line_rhymes"].tolist() == [[0, -1, 0, -1]]
    assert not pipe.processor(topic="春", rhyme=False)["line_rhymes"].any()


def test_a_regulated_form_keeps_its_tones(pipe):
    lines = write(pipe, form="五言絕句", rhyme="江")
    tones = ["".join("-|"[reading(line[at], Style.TONE3)[-1] in "34"] for at in (1, 3, 4)) for line in lines]
    assert tones == ["|-|", "-|-", "-||", "|--"]


def test_shorthands_fix_lengths_and_initials(pipe):
    assert list(map(len, write(pipe, form="五言", lines=6))) == [5] * 6
    assert list(map(len, write(pipe, tune="菩萨蛮", rhyme="江"))) == [7, 7, 5, 5, 5, 5, 5, 5]
    assert [line[0] for line in write(pipe, acrostic="生日快樂")] == list("生日快樂")


def test_a_rhyme_with_several_readings_warns(pipe):
    with pytest.warns(UserWarning, match="行 has several readings"):
        pipe.processor(topic="春", rhyme="行")


def test_a_revision_changes_only_its_lines(pipe):
    poem = ["床前明月光", "疑是地上霜", "舉頭望明月", "低头思故乡"]
    revisions = [one["lines"] for one in pipe(topic="春", poem=poem, rewrite=[2], samples=3, seed=0)]
    assert len({lines[1] for lines in revisions} - {poem[1]}) == 3
    for lines in revisions:
        assert [lines[0], *lines[2:]] == [poem[0], *poem[2:]]
        assert re.fullmatch("[iu]?ang", reading(lines[1][4], Style.FINALS))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--template", "/"], "template is empty"),
        (["--template", "_" * 21], "21 characters"),
        (["--template", "___/__月", "--rhyme", "江"], "does not rhyme with 江"),
        (["--template", "___/__霜/___/__霜", "--rhyme", "江"], "no rhyme word may repeat"),
        (["--template", "春__/___", "--acrostic", "江山"], "must have 春"),
        (["--template", "___/___", "--form", "五言"], "must have 5 characters"),
        (["--template", "_春_江春/_____/_____/_____", "--form", "五绝"], "wrong tone"),
        (["--form", "七绝", "--lines", "6"], "disagree"),
        (["--form", "七绝", "--acrostic", "春江花月夜"], "5 characters, and the poem 4 lines"),
        (["--form", "ballad"], "五言绝句"),
        (["--form", "七绝", "--tune", "浣溪沙"], "Choose one"),
        (["--rhyme", "江山"], "not one character"),
        (["--lines", "999999999"], "1 to 1000"),
        (["--poem", "春江/花月", "--rewrite", "3"], "no line 3"),
        (["--rewrite", "1"], "needs both"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_with_the_reason(trained, refusal, options, message):
    assert message in refusal("write", "--model", trained, "--topic", "春", *options)


def test_a_poem_of_no_form_is_regulated_and_any_request_lifts_that(pipe):
    tones = Prosody(pipe.processor.prosody).tones
    for poem in pipe("春", lines=6, samples=4, seed=0):
        assert [tones.sure(line[-1]) for line in poem["lines"]] == [2, 1] * 3
    (lines,) = pipe.processor.plan({"topic": "春", "form": "七言"}).stanzas
    assert not any(line.tones for line in lines)
