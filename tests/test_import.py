"""The authors' release, against numbers that their own code computed."""

import json
import os
import pickle

import pytest
import torch
from datasets import load_dataset
from parts import ORACLE, authors_record, save_authors_model
from safetensors.torch import load_file
from torch.testing import assert_close

from mmtg import MMTGModel, load_pipeline
from mmtg.cli import main
from mmtg.training.poet.losses import bce_loss

SETTINGS = json.loads((ORACLE / "oracle.json").read_text())
BATCH, EXPECTED = (load_file(ORACLE / f"{name}.safetensors") for name in ("batch", "outputs"))
EMBEDS = {"topic_embeds": BATCH["topic_emb"], "image_embeds": BATCH["img_embs"], "text_embeds": BATCH["r_embs"]}
PADDED = torch.cat([BATCH["topic_ids"], BATCH["targets"]], 1)
MASK = torch.cat([BATCH["tpw_attention_mask"], BATCH["attention_mask"]], 1)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The oracle in the released formats, and the arguments that import it."""
    folder = tmp_path_factory.mktemp("release")
    save_authors_model(folder)
    files = [folder / "ckpt.pth", "--token-table", folder / "table.pkl", "--vocab", folder / "vocab.txt"]
    return ["import", "model", *map(str, files), "--decoder-heads", "4", "--out", str(folder / "model")]


@pytest.fixture(scope="module")
def imported(release):
    assert main(release) == 0
    return release[-1]


def test_the_oracle_is_matched(imported):
    model = MMTGModel.from_pretrained(imported)
    labels = PADDED.clone()
    labels[:, :16] = -100
    outputs = model(PADDED, MASK, **EMBEDS, labels=labels)
    loss = torch.where(BATCH["rating"] > 3, outputs.cross_entropy, bce_loss(outputs.cross_entropy)).mean()
    found = {
        "e_k": model.encode_experiences(**EMBEDS)[0].embeds,
        "kl": outputs.kl.mean(),
        "logits": outputs.logits,
        "loss_stage3": loss,
    }
    for name, value in found.items():
        assert_close(value, EXPECTED[name].view_as(value), atol=1e-4, rtol=0)


def test_the_same_logits_come_without_their_padding(imported):
    model = MMTGModel.from_pretrained(imported)
    for row, real in enumerate(MASK.bool()):
        logits = model(PADDED[row, real][None], **{name: part[row, None] for name, part in EMBEDS.items()}).logits
        assert_close(logits[0], EXPECTED["logits"][row, real], atol=1e-4, rtol=0)


def test_cached_writing_keeps_their_layout(imported):
    model = MMTGModel.from_pretrained(imported)
    embeds = {name: part[:1] for name, part in EMBEDS.items()}
    written = model.generate(torch.tensor([[104, 105, 1]]), **embeds, output_logits=True, return_dict_in_generate=True)
    marks = [token for token in written.sequences[0].tolist() if token < 104]
    assert marks == [1, 2] * 10 + [102]
    assert_close(torch.cat(written.logits), model(written.sequences, **embeds).logits[0, 2:-1], atol=1e-4, rtol=0)


def test_their_model_writes_from_their_rows_and_refuses_photos(imported, run, refusal, tmp_path, pool):
    (tmp_path / "train.pkl").write_bytes(
        pickle.dumps([authors_record(0, rating=1), authors_record(0, rating=5, img_0="x")], 2)
    )
    (tmp_path / "test.pkl").write_bytes(
        pickle.dumps([authors_record(1), authors_record(2, score_0={"img_rel": [1, 2]})], 5)
    )
    run(
        "import", "dataset", "--train", tmp_path / "train.pkl", "--test", tmp_path / "test.pkl", "--out", tmp_path / "d"
    )
    assert load_dataset(str(tmp_path / "d"), "level_5", cache_dir=tmp_path).num_rows == {"train": 1, "test": 2}
    assert len(load_dataset(str(tmp_path / "d"), "pool", split="train", cache_dir=tmp_path)) == 15

    poems = run("write", "--model", imported, "--dataset", tmp_path / "d", "--json").splitlines()
    assert [len(json.loads(poem)["lines"]) for poem in poems] == [10, 10]
    assert "NNR-2" in run(
        "evaluate", "--model", imported, "--dataset", tmp_path / "d", "--no-bertscore", "--out", tmp_path / "e"
    )
    assert "WenLan is not public" in refusal("write", "--model", imported, "--images", pool / "0.png")
    assert "embedded by WenLan" in refusal("write", "--dataset", tmp_path / "d")
    assert load_pipeline(imported).model.generation_config.top_p == 0.7


def test_a_file_that_would_run_code_is_refused(release, refusal, tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "bad.pkl").write_bytes(pickle.dumps([MakesFolder()]))
    torch.save({"model": MakesFolder()}, tmp_path / "bad.pth")
    assert "would run code" in refusal("import", "dataset", "--test", tmp_path / "bad.pkl", "--out", tmp_path / "out")
    assert "would run code" in refusal(*release[:2], tmp_path / "bad.pth", *release[3:])
    assert "would run code" in refusal(*release, "--token-table", tmp_path / "bad.pkl")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.pkl", "bad.pth"]


def test_damaged_files_are_refused(release, refusal, tmp_path):
    (tmp_path / "short.pkl").write_bytes(pickle.dumps([authors_record(0)])[:500])
    (tmp_path / "bare.pkl").write_bytes(pickle.dumps([{"topic": "故乡"}]))
    torch.save({"wte": torch.zeros(2)}, tmp_path / "other.pth")
    args = ["import", "dataset", "--out", tmp_path / "out", "--test"]
    assert "not a whole pickle" in refusal(*args, tmp_path / "short.pkl")
    assert "row 1: there is no img_0_emb" in refusal(*args, tmp_path / "bare.pkl")
    assert "not the authors' whole model" in refusal(*release[:2], tmp_path / "other.pth", *release[3:])
