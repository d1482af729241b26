"""Files that version 0.1.0 wrote open whole, and give the numbers that it got. A newer format is refused."""

import csv
import json

import pytest
import torch
from parts import ROOT
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch.testing import assert_close

from mmtg import MMTGProcessor, load_pipeline, load_styler
from mmtg.data.folder import EPassages
from mmtg.data.ranker import Ranker
from mmtg.training import MMTGTrainer

EXPECTED = load_file(ROOT / "tests" / "data" / "v1" / "expected.safetensors")
TENSORS = {name.partition(".")[2]: value for name, value in EXPECTED.items() if name.startswith("processor.")}
GREEDY = {
    "model": ["夜家养养养伤夜", "夜夜夜舟凉往乡", "凉月月乡明月月", "明明明海明人伤"],
    "adapter": ["夜床凉夜凉开月", "开夜夜开开夜开", "开夜夜开凉月月", "开开开夜开开台"],
}
BUILD = ["dataset", "build", "--corpus", "corpus.jsonl", "--pool", "photos", "--encoder", "encoder", "--out", "out"]


def test_the_processor_makes_the_same_tensors(v1):
    given = {"topic": "故乡", "images": ["photos/0.png", "photos/1.png"], "text": ["月光", ""], "rhyme": "江"}
    inputs = MMTGProcessor.from_pretrained("model")(**given, template="春____/_____/_____/_____")
    assert_close({name: inputs[name] for name in TENSORS}, TENSORS, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("name", GREEDY)
def test_a_model_and_an_adapter_give_the_same_logits_and_poem(v1, name):
    pipe = load_pipeline(name, device="cpu")
    assert_close(pipe.model(**TENSORS).logits, EXPECTED[f"{name}.logits"], atol=1e-5, rtol=1e-4)
    assert pipe("故乡", images=["photos/0.png"], do_sample=False, top_k=None)[0]["lines"] == GREEDY[name]


def test_the_dataset_has_the_same_rows(v1):
    data = EPassages("dataset")
    row = data.rows(2, "train")[3]
    assert (row["topic"], row["lines"][0], row["experience_ids"]) == ("空往", "香望芳阳开", [6, 1])
    assert_close(list(map(torch.tensor, data.embeds_of(row))), [EXPECTED[f"dataset.{part}"] for part in range(3)])


def test_the_ranker_gives_the_same_scores(v1):
    rows = torch.tensor(EPassages("dataset").image_embeds).float()
    ranker = Ranker.load(v1 / "ranker.safetensors", "encoder")
    assert_close(ranker(rows[:2], rows[2:].view(2, 3, 16), rows[:6].view(2, 3, 16)), EXPECTED["ranker"])


def test_the_styler_gives_the_same_logits(v1):
    styler = load_styler("styler", "cpu")
    logits = styler.model(styler.model.to_ids(["you are a lord ."]), styler.model.to_ids(["thou art a lord ."])).logits
    assert_close(logits, EXPECTED["styler"], atol=1e-4, rtol=1e-4)
    assert styler("You are a king!") == "Thou art a king!"


def test_a_rating_sheet_is_read_with_its_key(v1, run):
    with (v1 / "sheet.csv").open(encoding="utf-8-sig") as file:
        rows = [row | {"Overall": 4} for row in csv.DictReader(file)]
    with (v1 / "filled.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert "4.00" in run("rating", "table", "filled.csv", "--key", "sheet.key.json")


def test_a_stopped_run_resumes_to_the_same_weights(v1, run, monkeypatch):
    steps, step = [], MMTGTrainer.training_step
    monkeypatch.setattr(MMTGTrainer, "training_step", lambda *args: steps.append(1) or step(*args))
    run("train", "recipe.yaml", "output_dir=run")
    assert len(steps) == 2
    assert_close(load_file("run/model.safetensors"), load_file("resumed.safetensors"), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("model/config.json", ["write", "--model", "model", "--topic", "春"]),
        ("model/processor_config.json", ["write", "--model", "model", "--topic", "春"]),
        ("adapter/config.json", ["write", "--model", "adapter", "--topic", "春"]),
        ("adapter/processor_config.json", ["write", "--model", "adapter", "--topic", "春"]),
        ("dataset/mmtg.json", ["dataset", "sheet", "dataset", "--out", "out.csv"]),
        ("styler/styler.json", ["shakespeare", "--model", "styler", "You"]),
        ("run/checkpoints/recipe.json", ["train", "recipe.yaml", "output_dir=run"]),
        ("sheet.key.json", ["rating", "table", "sheet.csv", "--key", "sheet.key.json"]),
        ("ranker.safetensors", [*BUILD, "--ranker", "ranker.safetensors"]),
    ],
)
def test_a_newer_format_is_refused(v1, refusal, file, command):
    if file.endswith(".json"):
        (v1 / file).write_text(json.dumps(json.loads((v1 / file).read_bytes()) | {"format_version": 99}))
    else:  # whose tensors may be others too
        with safe_open(file, "pt") as saved:
            about = saved.metadata() | {"format_version": "99"}
        save_file({"new": torch.zeros(1)}, file, about)
    message = refusal(*command)
    assert "format 99" in message
    assert "Upgrade mmtg" in message
