"""What training takes from a corpus: its pieces, and its vocabulary's table."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmtg import load_pipeline
from mmtg.data.passages import Work
from mmtg.training.assembling.vocabulary import add_glosses, embed_tokens
from mmtg.training.examples.texts import most_vivid, sentence_windows, training_pieces
from mmtg.training.poet.phases import train
from mmtg.training.recipe import Recipe
from mmtg.training.recipe_file import load_recipe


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
    assert training_pieces(works, 10, True, load_recipe(Recipe, "english").texts.leave_out) == works[:1]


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


def test_the_most_vivid_works_are_kept_in_order(pipe):
    vividness = np.zeros(len(pipe.processor.tokenizer))
    vividness[pipe.processor.tokenize(["月"])[0]] = 1
    works = [Work("", [line, line]) for line in ("春月", "春江花", "月月", "春江花月夜月山")]
    assert most_vivid(works, pipe.processor, vividness, 0.5) == [works[0], works[2]]


def test_the_starter_recipe_glosses_its_base_once(trained, dataset, tmp_path):
    short = [f"dataset={dataset}", "corpus=[]", "model.hidden_size=8", "pretraining.max_steps=1", "curriculum=null"]
    pipe = load_pipeline(
        train(load_recipe(Recipe, "starter", [*short, f"start_from={trained}", f"output_dir={tmp_path / 'a'}"]))
    )
    assert pipe.model.config.token_glosses["猫"]
    assert (pipe.model.bridge.prior[pipe.processor.tokenize(["来月"])[0]] > 0).tolist() == [False, True]
    with pytest.raises(ValueError, match="glossed already"):
        train(load_recipe(Recipe, "starter", [*short, f"start_from={tmp_path / 'a'}", f"output_dir={tmp_path / 'b'}"]))
