import shutil

import numpy as np
import pytest
from datasets import load_dataset
from parts import ROOT, random_works, save_rows

from mmtg.data import retrieval
from mmtg.data.folder import EPassages
from mmtg.processing.encoders import Encoder

# Section 5.1. Rank 0 is a random experience.
COMPOSITION = {5: [1, 1, 1, 1, 1], 4: [0, 1, 1, 1, 3], 3: [3, 3, 3, 3, 3], 2: [0, 0, 0, 1, 3], 1: [0, 0, 0, 0, 0]}


@pytest.mark.parametrize("level", COMPOSITION)
def test_the_sample_and_a_new_dataset_have_the_papers_levels(dataset, tmp_path, level):
    for folder in (ROOT / "e-passages", dataset):
        splits = load_dataset(str(folder), f"level_{level}", cache_dir=tmp_path)
        assert list(splits) == ["train", "validation", "test"]
        for row in (row for split in splits.values() for row in split):
            found = [
                [*own, chosen].index(chosen) + 1 for chosen, own in zip(row["experience_ids"], row["candidate_ids"])
            ]
            assert sorted(rank % 4 for rank in found) == COMPOSITION[level]


def test_the_pool_holds_each_picture_and_caption_embedded(dataset, encoder, pool, tmp_path):
    rows = load_dataset(str(dataset), "pool", split="train", cache_dir=tmp_path)
    expected = Encoder(encoder).embed_pictures([pool / f"{index}.png" for index in range(24)])
    assert np.allclose(rows["image_embeds"], expected, atol=0.03)
    assert [any(row["text_embeds"]) for row in rows] == [True, False] * 12


def test_a_search_in_blocks_finds_what_one_search_finds(monkeypatch):
    images, texts, queries = np.random.default_rng(0).standard_normal((3, 50, 64)).astype(np.float16)
    whole = retrieval.Retriever(images, 0 * texts, queries)
    monkeypatch.setattr(retrieval, "BLOCK_SIZE", 7)
    assert (retrieval.Retriever(images, 0 * texts, queries).search(images) == whole.search(images)).all()
    assert whole.search(images)[:, 0].tolist() == list(range(50))


@pytest.fixture
def build(tmp_path, dataset, encoder, pool):
    """Arguments that rebuild a copy of the dataset from a new corpus."""
    shutil.copytree(dataset, tmp_path / "out")
    corpus = save_rows(tmp_path / "corpus.jsonl", random_works(9, seed=1))
    return ["dataset", "build", "--corpus", corpus, "--pool", pool, "--encoder", encoder, "--out", tmp_path / "out"]


def test_a_rebuilt_folder_is_not_served_from_a_stale_cache(run, build, tmp_path):
    def count():
        return sum(map(len, load_dataset(str(build[-1]), "level_5", cache_dir=tmp_path / "cache").values()))

    assert count() == 18
    run(*build, "--limit", 6)
    assert count() == 6


def test_an_interrupted_build_keeps_the_old_dataset_and_resumes(run, build, monkeypatch):
    from mmtg.cli import main

    def interrupt(*_):
        raise KeyboardInterrupt

    before = EPassages(build[-1]).manifest
    with monkeypatch.context() as patch:
        patch.setattr(retrieval.Retriever, "search", interrupt)
        assert main(list(map(str, build))) == 130
    assert EPassages(build[-1]).manifest == before
    assert len(EPassages(build[-1]).rows(1, "train")) == 16

    monkeypatch.setattr(Encoder, "_embed", interrupt)  # everything was embedded before the interruption
    run(*build)
    assert EPassages(build[-1]).manifest != before


def test_a_folder_of_other_files_is_not_replaced(refusal, build, pool):
    assert "holds something else" in refusal(*build[:-1], pool)
