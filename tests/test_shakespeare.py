import json
import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from parts import NOUNS, save_style_parts

from mmtg import load_styler
from mmtg.shakespeare.configuration_styler import SPECIAL_WORDS, UNKNOWN, LSTMStylerConfig
from mmtg.shakespeare.modeling_styler import LSTMStyler
from mmtg.shakespeare.prose import LONGEST_PIECE, join_marks, restyle, split_marks
from mmtg.training.styler.word_embeddings import retrofit


def thou(sentences):
    return [
        re.sub(r"\bare\b", "art", re.sub(r"\byou\b", "thou", one.lower())).replace("it is", "'tis") for one in sentences
    ]


@pytest.mark.parametrize(
    ("text", "styled"),
    [
        ("“You are late,” said Mr. Brown.\n\n  And you?\n", "“Thou art late,” said Mr. Brown.\n\n  And thou?\n"),
        ("YOU ARE MINE!", "THOU ART MINE!"),
        ("It is late — it’s you, I know…", "’Tis late — it’s thou, I know…"),
        ("you are at a café 😃 <b>you.example/you</b> 3.5", "thou art at a café 😃 <b>you.example/you</b> 3.5"),
    ],
)
def test_ordinary_text_comes_back_as_ordinary_text(text, styled):
    assert restyle(text, thou) == styled


@given(st.text("aI B'’-,.;?!\n\"é1", max_size=40))
def test_a_model_that_copies_changes_nothing(text):
    assert restyle(text, list) == text


@given(st.lists(st.sampled_from(["o'er", "I", "'t", ",", ".", "?", "can"]), min_size=1))
def test_the_corpus_tokenisation_survives_the_model(tokens):
    assert split_marks(join_marks(" ".join(tokens))) == " ".join(tokens)


def test_a_long_paragraph_is_styled_whole_in_short_pieces():
    seen, text = [], "You are here. " + "and you are there, " * 60 + "and you " * 60
    styled = restyle(text, lambda sentences: seen.extend(sentences) or thou(sentences))
    assert styled == text.replace("You", "Thou").replace("you", "thou").replace(" are", " art")
    assert max(len(re.findall(r"\w+", one)) for one in seen) <= LONGEST_PIECE


def test_retrofitting_moves_only_the_dictionarys_words_together():
    fitted = retrofit(torch.eye(3), ["thou", "you", "sea"], [("thou", "you"), ("hie", "go")])
    assert torch.allclose(fitted, torch.tensor([[2, 1, 0], [1, 2, 0], [0, 0, 3]]) / 3, atol=1e-3)


@pytest.mark.parametrize("options", [{}, {"attention": "bahdanau"}, {"pointer": True}])
def test_an_lstm_scores_a_padded_batch_as_its_single_sentences(options):
    torch.manual_seed(0)
    model = LSTMStyler(
        LSTMStylerConfig(words=[*SPECIAL_WORDS, *NOUNS], embedding_size=8, hidden_size=8, **options)
    ).eval()
    sources, targets = ["king fool lord Zed", "friend"], ["lord", "fool king"]
    together = model(model.to_ids(sources), model.to_ids(targets)).logits
    assert torch.allclose(together.exp().sum(-1), torch.ones(2, 3), atol=1e-4)
    assert torch.allclose(together[1], model(model.to_ids(sources[1:]), model.to_ids(targets[1:])).logits[0], atol=1e-5)
    model.word_bias.data[UNKNOWN] = 100
    assert set(model.translate(["Zed"])[0].split()) == {"Zed"}


def test_a_pointer_model_trains_exports_and_styles(run, tmp_path):
    save_style_parts(tmp_path)
    settings = [f"pairs={tmp_path / 'pairs'}", f"embeddings={tmp_path / 'bert'}", f"output_dir={tmp_path / 'run'}"]
    settings += ["model={embedding_size: 16, hidden_size: 32}", "training={learning_rate: 0.02, num_train_epochs: 60}"]
    run("train", "style-pointer", *settings)
    run("export", tmp_path / "out", "--style", "shakespeare", "--model", tmp_path / "run")

    (tmp_path / "in.txt").write_text("You are a king!\r\n\r\n“You are a fool.”\r\n", "utf-8-sig", newline="")
    args = ["shakespeare", "--model", tmp_path / "out"]
    assert run(*args, "--input", tmp_path / "in.txt") == "Thou art a king!\n\n“Thou art a fool.”\n"
    assert run(*args, "--tokenized", "You are a lord .\n") == "thou art a lord .\n\n"

    settings_file = tmp_path / "out" / "styler.json"
    settings_file.write_text(json.dumps(json.loads(settings_file.read_text()) | {"known_words": "are a king"}))
    assert load_styler(tmp_path / "out")("You are a king.") == "You are a king."  # the unknown `you` would be lost


def test_tis_gets_back_the_apostrophe_that_the_corpus_drops():
    assert restyle("It is over.", lambda _: ["Tis o'er ."]) == "'Tis o'er."
