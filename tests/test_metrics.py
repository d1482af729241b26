import json

import evaluate
import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from hypothesis import given
from hypothesis import strategies as st
from parts import ROOT

from mmtg.evaluation import bertscore
from mmtg.evaluation.ngram_metrics import bleu2, distinct2, nnr
from mmtg.evaluation.poem_metrics import Share, grounding, naming
from mmtg.evaluation.statistics import krippendorff_alpha, paired_t_test, summarise

VECTORS = json.loads((ROOT / "tests" / "data" / "metric-vectors.json").read_text("utf-8"))["vectors"]
TEXTS = st.text("春江花月，", max_size=12)


def save_lines(path, lines, encoding="utf-8", newline="\n"):
    path.write_text("".join(f"{line}\n" for line in lines), encoding, newline=newline)
    return path


def score_args(folder, case):
    files = {name: case[name] for name in ("samples", "disordered")}
    files |= {"references": [case["reference"]], "ordered": [case["ordered"]]}
    return ["score", *(arg for name, lines in files.items() for arg in (f"--{name}", save_lines(folder / name, lines)))]


@pytest.mark.parametrize("case", VECTORS, ids=lambda case: case["name"])
def test_the_vectors(run, tmp_path, case):
    scores = json.loads(run(*score_args(tmp_path, case), "--json", "--no-bertscore"))
    for name in ("bleu2", "distinct2", "nnr1", "nnr2"):
        assert scores[name] == pytest.approx(case["expected"][name], abs=1e-12)


@pytest.mark.skipif(not try_to_load_from_cache(bertscore.MODEL, "config.json"), reason="Chinese BERT is not downloaded")
def test_the_vectors_bertscore(run, tmp_path):
    for case in VECTORS:
        score = json.loads(run(*score_args(tmp_path, case), "--json"))["bertscore"]
        assert score == pytest.approx(case["expected"]["bertscore_f1"], abs=1e-5)
    assert bertscore.bertscore(["", "春"], ["春", ""]) == [0, 0]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("gbk", "\r\n")])
def test_an_empty_sample_scores_zero_however_the_file_is_saved(run, tmp_path, encoding, newline):
    samples = save_lines(tmp_path / "s", ["春江花月夜", "", "故乡的云", "", ""], encoding, newline)
    references = save_lines(tmp_path / "r", ["春江花月夜", "故乡的云", ""], encoding, newline)
    printed = run("score", "--samples", samples, "--references", references, "--no-bertscore")
    assert printed.split() == ["bleu2", "0.500", "distinct2", "1.000"]


def test_line_counts_that_do_not_fit_are_refused(refusal, tmp_path):
    files = ["--samples", save_lines(tmp_path / "s", "春江花"), "--references", save_lines(tmp_path / "r", "春江")]
    assert "3 lines, which is not a multiple of the 2" in refusal("score", *files)
    assert "both --ordered and --disordered" in refusal("score", *files, "--ordered", tmp_path / "r")


@given(TEXTS, TEXTS)
def test_ngram_metrics_keep_their_bounds(first, second):
    assert 0 <= bleu2(first, second) <= 1
    assert len(first) < 2 or bleu2(first, first) == pytest.approx(1)
    assert distinct2([first, first]) == distinct2([first]) / 2
    assert nnr(first, first, 2) == nnr(first + second, second, 2) == 0
    assert nnr(first, second, 1) + nnr(second, first, 1) <= 1


POEM = ["明月照", "故乡云", "海上舟", "月光光"]
CORPUS = [["明月照", "海上花"]]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("bleu2", {"predictions": ["春江", "花"], "references": ["春江", "月"]}, {"bleu2": 0.5}),
        ("distinct2", {"predictions": [["春江花", "春江月"]]}, {"distinct2": 0.75}),
        ("nnr", {"predictions": [["江春"]], "references": ["春江"]}, {"nnr1": 0, "nnr2": 0.5}),
        ("naming", {"predictions": [POEM], "references": [["月星", "船舟"]]}, {"naming": 1, "naming_others": 0.5}),
        ("fluency", {"predictions": [POEM], "corpus": CORPUS}, {"fluency": 3 / 8}),
        ("copying", {"predictions": [POEM], "corpus": CORPUS}, {"copying": 1 / 4}),
        ("repetition", {"predictions": [POEM]}, {"repetition": 2 / 12}),
        ("variety", {"predictions": [POEM, POEM[:1]]}, {"variety": 4 / 5}),
    ],
)
def test_evaluate_opens_each_metric(name, arguments, expected, tmp_path):
    assert load(name, tmp_path).compute(**arguments) == pytest.approx(expected)


def load(name, cache):
    return evaluate.load(str(ROOT / "evaluation" / "metrics" / name), cache_dir=str(cache))


def test_evaluate_opens_the_metrics_that_need_a_model(tmp_path, encoder, pool):
    from parts import bert_tokenizer
    from transformers import BertConfig, BertModel

    BertModel(BertConfig(vocab_size=100, hidden_size=16, num_hidden_layers=2, num_attention_heads=2)).save_pretrained(
        tmp_path / "bert"
    )
    bert_tokenizer().save_pretrained(tmp_path / "bert")
    same = {"predictions": ["春江花"], "references": ["春江花"], "model": str(tmp_path / "bert"), "layer": 1}
    assert load("bertscore", tmp_path).compute(**same) == pytest.approx({"bertscore": 1})
    twins = {"predictions": [["春", "江"] * 2], "references": [[str(pool / "0.png"), str(pool / "1.png")]]}
    assert load("grounding", tmp_path).compute(**twins, encoder=encoder) == {"grounding": 0.5}


def test_grounding_counts_own_pictures_and_shares_ties():
    pictures = np.eye(3)
    assert grounding(pictures, pictures) == (3, 3)
    assert grounding(pictures[[1, 0, 2]], pictures) == (1, 3)
    assert grounding(pictures, pictures[[0, 0, 0]]) == (1, 3)


def test_english_words_are_named_whole():
    poem = ["The Seas were calm", "that year,", "in the season", "of roses"]
    assert naming(poem, [["sea"], ["rose"]]) == (Share(2, 2), Share(0, 2))


def test_the_interval_is_that_of_the_binomial():
    summary = summarise([Share(index % 2) for index in range(400)])
    assert [summary[part] for part in ("low", "value", "high")] == pytest.approx([0.451, 0.5, 0.549], abs=0.005)


def test_the_t_test_is_paired():
    assert paired_t_test([11, 22, 33], [10, 20, 30]) == pytest.approx(1 - (12 / 14) ** 0.5)  # t² = 12, two degrees
    assert paired_t_test([1, 2], [1, 2]) == 1


def test_agreement_is_krippendorffs_own_example():
    """Example C of his "Computing Krippendorff's Alpha-Reliability" (2011)."""
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    assert krippendorff_alpha([list(map(int, unit)) for unit in units]) == pytest.approx(0.849, abs=5e-4)
