"""What training takes from a corpus: its pieces, and its vocabulary's table."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmtg import load_pipeline
from mmtg.data.passages import Work
from mmtg.training.recipe import load_recipe
from mmtg.training.texts import sentence_windows, training_pieces
from mmtg.training.vocabulary import add_glosses, embed_tokens


@given(st.lists(st.sampled_from([",", "", ".", "?”"]), max_size=40), st.integers(1, 10))
def test_whole_sentences_never_overlap_or_break_off(marks, max_lines):
    lines = [f"{number} line{mark}" for number, mark in enumerate(marks)]
    pieces = [piece.lines for piece in sentence_windows(Work("", lines), max_lines)]
    assert len({line for piece in pieces for line in piece}) == sum(map(len, pieces))
    for piece in pieces:
        start = lines.index(piece[0])
        assert piece == lines[start : start + len(piece)]
        assert min(4, max_lines) <= len(piece) <= max_lines
        assert {piece[-1][-1], lines[start - 1][-1] if start else "."} <= {".", "”"}


@pytest.mark.parametrize("line", ['He said, "Go"', "CANTO ONE", "An' so we went", "When de moon is up", "See page 12"])
def test_the_english_recipe_leaves_out_markup_and_dialect(line):
    plain = ["'Tis night,", "The sailors' boats", "Ride o'er the bay;", "I wait."]
    works = [Work("", plain), Work("", [line, *plain[1:]])]
    assert training_pieces(works, 10, True, load_recipe("english").leave_out) == works[:1]


def test_glosses_turn_their_own_rows_alone(trained):
    pipe = load_pipeline(trained)
    model, processor = pipe.model, pipe.processor
    model.config.token_glosses = {"舟": ["my love"], "江": ["loves"]}
    boat, river = embed_tokens(["my love", "loves"], processor, ["a photo of {}"])
    (glossed, other), table = map(torch.tensor, processor.tokenize(["舟", "春"])), model.token_table
    before = table(other), torch.cosine_similarity(table.centred()[glossed], boat - river)
    add_glosses(model, processor)
    assert torch.allclose(table(other), before[0], atol=0.01)
    assert torch.cosine_similarity(table.centred()[glossed], boat - river) > max(before[1], 0.7)
