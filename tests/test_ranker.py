import csv

import pytest
import torch

from mmtg.data.folder import EPassages
from mmtg.data.ranker import Ranker, Ratings, agreement, train_ranker


def test_the_ranker_learns_a_taste_that_the_encoder_lacks():
    """The raters like a picture whose embedding is the couplet's, reversed."""
    torch.manual_seed(0)
    queries, images, texts = torch.randn(3000, 16), torch.randn(3000, 3, 16), torch.randn(3000, 3, 16)
    liking = (queries.flip(-1)[:, None] * images).sum(-1)
    rated = Ratings(queries, images, texts, 1.0 + liking.argsort().argsort())
    training, held_out = map(rated.take, torch.arange(3000).split(2500))
    assert agreement(train_ranker("e", training, 0), held_out) < 0.5
    assert agreement(train_ranker("e", training, 5, 0.003), held_out) > 0.8


@pytest.fixture
def sheet(run, dataset, tmp_path):
    run("dataset", "sheet", dataset, "--out", tmp_path / "sheet.csv")
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def fill(path, rows, rate):
    with path.open("w", encoding="gbk", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *((row | {"rating": rate(row)}).values() for row in rows)])
    return path


def test_a_filled_sheet_trains_a_ranker_that_reorders_a_build(run, refusal, sheet, dataset, encoder, pool, tmp_path):
    assert len(sheet) == 16 * 5 * 3
    assert "give --overwrite" in refusal("dataset", "sheet", dataset, "--out", tmp_path / "sheet.csv")
    before = torch.tensor(list(EPassages(dataset).rows(5, "train")["candidate_ids"]))
    liked = int(before[..., 2].flatten().mode().values)
    filled = fill(
        tmp_path / "filled.csv", sheet, lambda row: "4,5" if row["picture"].endswith(f"/{liked}.png") else "1"
    )
    ranker = tmp_path / "ranker.safetensors"
    assert "held-out couplets" in run("dataset", "train-ranker", dataset, filled, "--out", ranker, "--epochs", 200)
    corpus = dataset.parent / "corpus.jsonl"
    run(
        "dataset",
        "build",
        "--corpus",
        corpus,
        "--pool",
        pool,
        "--encoder",
        encoder,
        "--ranker",
        ranker,
        "--out",
        tmp_path / "d",
    )

    after = torch.tensor(list(EPassages(tmp_path / "d").rows(5, "train")["candidate_ids"]))
    assert torch.equal(before.sort().values, after.sort().values)
    assert (after[..., 0] == liked).sum() > (before[..., 0] == liked).sum()
    with pytest.raises(ValueError, match="the ranker is for"):
        Ranker.load(ranker, "another")


@pytest.mark.parametrize(("rating", "message"), [("", "0 couplets"), ("3", "0 couplets"), ("6", "row 2: rating is 6")])
def test_a_sheet_that_teaches_nothing_is_refused(refusal, sheet, dataset, tmp_path, rating, message):
    filled = fill(tmp_path / "filled.csv", sheet, lambda _: rating)
    assert message in refusal("dataset", "train-ranker", dataset, filled, "--out", tmp_path / "ranker.safetensors")
