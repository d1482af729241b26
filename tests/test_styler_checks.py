"""What a styler with checks may show, whatever its model proposes."""

import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from parts import ROOT, save_rows

from mmtg.data.pairs import Pair
from mmtg.shakespeare.checked_styler import CheckedStyler
from mmtg.shakespeare.checks import VERSE, Checks, Task
from mmtg.training.recipe import StyleRecipe
from mmtg.training.styler.checked_pairs import checked_pairs, read_poems, read_wordings

CHECKS = Checks(**read_wordings(ROOT / "corpora" / "en-shakespeare" / "wordings.yaml"))


class Scripted(CheckedStyler):
    """Its model is a function from a text to candidates, of which greedy decoding finds the first."""

    def __init__(self, propose):
        super().__init__(torch.nn.Identity(), None, CHECKS, "cpu")
        self.propose = propose

    def _candidates(self, sentences, beams):
        return [self.propose(sentence.removeprefix(VERSE))[:beams] for sentence in sentences]


def thou(text):
    text = re.sub(r"\b[Yy]ou are\b", "thou art", text).replace("your", "thy").replace("has", "hath")
    return [re.sub(r"\byou\b", "thee", text)]


@pytest.mark.parametrize(
    ("modern", "right", "wrongs"),
    [
        ("You are late.", "Thou art late.", ["Thou are late.", "You art late.", "Thee are late.", "Thou wert late."]),
        ("I love you.", "I do love thee.", ["I love thou.", "I doth love thee.", "I did love thee."]),
        ("If you sing, I dance.", "If thou dost sing, I dance.", ["If thou sing, I dance.", "If thee sing, I dance."]),
        ("You gave it.", "Thou didst give it.", ["Thou dost give it.", "Thou didst gave it.", "Thou dost gave it."]),
        ("The dog runs.", "The dog doth run.", ["The dog runeth.", "The dog doth runs.", "The dog do run."]),
        ("The dogs run.", "The dogs do run.", ["The dogs runneth.", "The dogs doth run.", "The dog doth run."]),
        ("She sings and plays.", "She doth sing and play.", ["She sing and doth play.", "She doth sing."]),
        ("It is raining.", "It doth rain.", ["It do rain.", "It did rain.", "It doth raining."]),
        ("There are many things.", "There be many things.", ["There is many things."]),
        ("This pizza is really good.", "This pizza is right good.", ["This pizza is good.", "This pie is right good."]),
        ("I don't know.", "I know not.", ["I know.", "I do know."]),
        ("He has 12 cats.", "He hath 12 cats.", ["He hath 21 cats.", "He hath cats.", "He hath not 12 cats."]),
        ("Ann loves Tom.", "Ann doth love Tom.", ["Tom doth love Ann.", "Anne doth love Tom."]),
        ("Ask Will, and he will.", "Ask Will, and he shall.", ["Ask Shall, and he will."]),
        ("You wrapped it.", "Thou didst wrap it.", ["Thou didst wrapp it.", "Ye did wrap it."]),
        ("You two sing.", "Ye two do sing.", ["Thou dost two sing."]),
        ("Peach blossoms fall.", "Peach blossoms do fall.", ["Peach blossometh fall."]),
        ("I go to see it.", "I do go to see it.", ["I do go unto see it."]),
        ("Where is Tom's hat?", "Where is Tom's hat?", ["Whither is Tom's hat?", "Where is Tom is hat?"]),
        ("May joy come soon.", "May joy come anon.", ["May joy do come anon.", "May joy cometh anon."]),
    ],
)
def test_only_a_candidate_with_right_grammar_and_the_whole_meaning_passes(modern, right, wrongs):
    assert [one for one in (*wrongs, right) if CHECKS.passed(Task(modern), one)] == [right]


def test_thine_and_mine_stand_before_a_vowel_and_only_there():
    task = Task("Your eyes, your unit, my hour.")
    assert CHECKS.passed(task, "Thy eyes, thine unit, my hour.") == "Thine eyes, thy unit, mine hour."
    assert CHECKS.passed(Task("It is yours to keep."), "'Tis thine to keep.") == "'Tis thine to keep."


def test_the_beams_replace_a_result_that_is_wrong_or_not_heard_and_a_sentence_with_none_is_kept():
    proposals = {
        "He runs.": ["He runs.", "He doth runs.", "He doth run.", "He runneth."],
        "They have 2.": ["They hath 2.", "They have 3."],
    }
    assert Scripted(proposals.get)("He runs. They have 2.") == "He doth run. They have 2."


def test_a_candidate_with_one_wrong_change_is_shown_without_it():
    assert CHECKS.best(Task("You have my phone."), ["Thou hast my lute."]) == "Thou hast my phone."


def test_only_a_paragraphs_first_sentence_gains_an_opening():
    styler = Scripted(lambda text: [f"Verily, {text[0].lower()}{text[1:]}"])
    assert styler("Menu\n\nThe soup is hot. The tea is cold.") == "Menu\n\nVerily, the soup is hot. The tea is cold."
    assert styler("The soup is hot.", verse=True) == "The soup is hot."


@pytest.mark.parametrize(
    ("text", "styled"),
    [
        ("The sky is blue,\nAnd I love you.", "The sky is blue,\nAnd I love you."),
        ("The sky is blue.\nI love you.", "The sky is blue.\nI love you."),
        ("I love you,\nAnd your face.", "I love thee,\nAnd thy face."),
        ("He has jazz,\nIt's all he has.", "He hath jazz,\nIt's all he has."),
        ("The bus is late.\nIt's all he has.", "The bus is late.\nIt's all he hath."),
        (
            "I have been told by all of the neighbours that you\nare late, and that your 2 dogs are here.",
            "I have been told by all of the neighbours that thou\nart late, and that thy 2 dogs are here.",
        ),
    ],
)
def test_verse_keeps_its_rhymes_and_wrapped_prose_its_breaks(text, styled):
    assert Scripted(thou)(text) == styled


@given(st.lists(st.sampled_from([*"\n\n ,.?“’$1é", " you", " are", "You", " has", "a long line " * 4]), max_size=20))
def test_no_line_or_number_is_lost_and_copying_changes_nothing(parts):
    text = "".join(parts)
    assert Scripted(lambda one: [one])(text) == text
    assert re.findall(r"[\n\d]", Scripted(thou)(text)) == re.findall(r"[\n\d]", text)


def test_training_takes_only_those_lines_of_a_corpus_that_pass_and_keep_to_the_style(tmp_path):
    lines = {
        "Your cat is here,": "Thy cat is here,",
        "Your dog is here,": "Thy hound is here,",
        "I sing for you,": "I sing for thee,",
        "Your cat runs by,": "Thy cat runs by,",
        "The cat is here,": "The cat is here,",
    }
    held_out = {"lines": ["Your hat"], "shakespeare": ["Thy hat"]}
    save_rows(tmp_path / "poems.jsonl", [held_out, {"lines": [*lines], "shakespeare": [*lines.values()]}])
    own = [Pair(f"{who} runs off .", f"{who} doth run off .") for who in ("He", "She")]
    recipe = StyleRecipe(pairs=str(tmp_path), poems=str(tmp_path / "poems.jsonl"), repeats=2)
    assert checked_pairs(recipe, own, CHECKS) == [*own, *own, (f"{VERSE}Your cat is here .", "Thy cat is here .")]


@pytest.mark.parametrize("text", ["", "[", "wordings: {a: b}\narchaic: c", "wordings: {a: ['']}\narchaic: c"])
def test_bad_wordings_are_refused(tmp_path, text):
    (tmp_path / "words.yaml").write_text(text)
    with pytest.raises(ValueError, match=r"^[^\n]*words\.yaml: [^\n]*$"):
        read_wordings(tmp_path / "words.yaml")


def test_a_poem_with_a_styled_line_missing_is_refused(tmp_path):
    save_rows(tmp_path / "poems.jsonl", [{"lines": ["a", "b"], "shakespeare": ["a"]}])
    with pytest.raises(ValueError, match="row 1: give `lines` and `shakespeare`"):
        list(read_poems(tmp_path / "poems.jsonl"))
