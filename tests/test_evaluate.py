"""`mmtg evaluate`, `mmtg variants` and `mmtg rating`."""

import csv
import json
import shutil

import pytest
import torch
from huggingface_hub import ModelCard
from parts import LLAMA, PHOTOS, ROOT, random_works, save_rows
from safetensors.torch import load_file

from mmtg import MMTGConfig
from mmtg.cli import main
from mmtg.data.folder import EPassages
from mmtg.data.picture_ids import locate
from mmtg.evaluation.report import EXAMPLES_SHOWN, write_report
from mmtg.evaluation.tables import TITLES
from mmtg.training import MMTGTrainer

MARKUP = "<script>=1"


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory, trained, encoder, pool):
    folder = tmp_path_factory.mktemp("evaluated")
    corpus = save_rows(folder / "corpus.jsonl", [work | {"title": f"={MARKUP}"} for work in random_works(50)])
    kinds = {word: {"characters": word, "photos": [f"{index}.png"]} for index, word in enumerate("春江花月夜山")}
    (folder / "kinds.json").write_text(json.dumps({"kinds": kinds}))
    models = [shutil.copytree(trained, folder / name) for name in ("first", "second")]
    build = ["dataset", "build", "--encoder", encoder, "--out", folder / "data"]
    evaluate = ["evaluate", "--model", *models, "--dataset", folder / "data", "--out", folder / "out", "--no-bertscore"]
    evaluate += ["--kinds", folder / "kinds.json", "--photos", pool, "--poems", 4, "--samples", 3]
    evaluate += ["--reordered", 2]
    for command in (build, evaluate):
        assert main(list(map(str, [*command, "--corpus", corpus, "--pool", pool]))) == 0
    return folder


def test_equal_models_get_equal_results_in_every_file(evaluated):
    first, second = json.loads((evaluated / "out" / "results.json").read_text("utf-8")).values()
    assert first["metrics"].keys() == TITLES.keys() - {"bertscore", "naming_covered", "naming_uncovered"}
    assert second["metrics"] == {name: metric | {"p_value": 1} for name, metric in first["metrics"].items()}
    assert all(metric["low"] <= metric["value"] <= metric["high"] for metric in first["metrics"].values())
    assert [len(example["samples"]) for example in first["examples"]] == [3, 3, 3]
    assert [len(first["metrics"][name]["inputs"]) for name in ("nnr2", "order")] == [2, 3]
    assert f"{first['metrics']['bleu2']['value']:.3f}"[1:] in (evaluated / "out" / "results.md").read_text("utf-8")
    recorded = {
        one.metric_type: one.metric_value for one in ModelCard.load(evaluated / "first" / "README.md").data.eval_results
    }
    assert recorded.pop("validation_loss") > 0  # from its training
    assert recorded == pytest.approx({name: metric["value"] for name, metric in first["metrics"].items()}, abs=1e-4)


def test_the_report_holds_its_pictures_and_no_markup_of_the_data(evaluated):
    page = (evaluated / "out" / "report.html").read_text("utf-8")
    assert page.count('src="data:image/jpeg') == page.count("src=") == 2 * 3 * 5
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_the_sample_dataset_brings_the_pictures_of_its_report():
    """If it was built again, run `scripts/report_pictures.py`."""
    data = EPassages(ROOT / "e-passages")
    pool, rows = data.describe_pool(), data.rows(5, "test").to_list()[:EXAMPLES_SHOWN]
    shown = {pool[index]["file_name"] for row in rows for index in row["experience_ids"]}
    assert locate(shown, [ROOT / "e-passages" / "pictures"]).keys() == shown


def test_a_report_takes_a_datasets_own_pictures_and_names_a_wrong_pool(
    trained, dataset, pool, run, refusal, v1, caplog
):
    shutil.copytree(pool, shutil.copytree(dataset, v1 / "data") / "pictures")
    (v1 / "data" / "pictures" / "credits.json").write_text(json.dumps({one.name: "By Ann" for one in pool.iterdir()}))
    args = ["evaluate", "--model", trained, "--no-card", "--dataset", "data", "--no-bertscore", "--inputs", 1]
    run(*args, "--samples", 1, "--out", "own")
    assert (v1 / "own" / "report.html").read_text("utf-8").count("By Ann") == 5
    run(*args, "--samples", 1, "--shuffle-pictures", "--pool", PHOTOS, "--out", "wrong")
    assert f"not found in {PHOTOS}" in caplog.text
    assert "| model 1 (control) |" in (v1 / "wrong" / "results.md").read_text("utf-8")
    (v1 / "empty").mkdir()
    assert "holds no pictures" in refusal(*args, "--pool", "empty")


def test_a_broken_picture_costs_a_report_only_that_picture(evaluated, pool, tmp_path, caplog):
    results = json.loads((evaluated / "out" / "results.json").read_text("utf-8"))
    steps = results["model 1"]["examples"][0]["experiences"]
    (broken := tmp_path / "pool" / "broken.png").parent.mkdir()
    broken.write_bytes((pool / "0.png").read_bytes()[:60])
    steps[0]["file_name"] = "pool/broken.png"
    write_report(tmp_path, results, [pool, broken.parent])
    assert "broken.png is left out" in caplog.text
    assert (tmp_path / "report.html").read_text("utf-8").count("<img") == 2 * 3 * 5 - 1


def test_a_model_of_another_encoder_is_refused(refusal, trained, tmp_path):
    message = refusal("evaluate", "--model", trained, "--dataset", ROOT / "e-passages", "--out", tmp_path)
    assert "embedded by google/siglip2" in message


def test_blind_sheets_come_back_as_table_4(evaluated, run, refusal, tmp_path):
    sheet, key = run("rating", "sheet", evaluated / "out" / "results.json", "--out", tmp_path / "sheet.csv").split()
    text = (tmp_path / "sheet.csv").read_text("utf-8-sig")
    assert "model" not in text
    rows, items = (
        list(csv.DictReader(text.splitlines(True))),
        json.loads((tmp_path / "sheet.key.json").read_text())["items"],
    )
    assert rows[0]["topic"] == f"'={MARKUP}"
    assert len({items[row["item"]]["model"] for row in rows[::2]}) == 2
    assert "has no ratings" in refusal("rating", "table", sheet, "--key", key)

    for rater, offset in (("a.csv", 0), ("b.csv", 1)):
        with (tmp_path / rater).open("w", encoding="utf-16", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="\t")
            writer.writeheader()
            for row in reversed(rows):
                rating = 4 if items[row["item"]]["model"] == "model 1" else 2
                writer.writerow(row | {"Relevance": rating, "Overall": rating + offset})
    table = run("rating", "table", tmp_path / "a.csv", tmp_path / "b.csv", "--key", key).splitlines()
    cells = [[cell.strip() for cell in line.split("|")[2:-1]] for line in table[2:]]
    assert cells == [["4.00", "", "", "4.50"], ["2.00†", "", "", "2.50†"], ["1.00", "", "", "0.63"]]

    again = [tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / ".." / tmp_path.name / "a.csv"]
    assert run("rating", "table", *again, "--key", key).splitlines() == table
    copy = shutil.copy(tmp_path / "a.csv", tmp_path / "a (1).csv")
    assert "is a copy of" in refusal("rating", "table", tmp_path / "a.csv", copy, "--key", key)
    other = run("rating", "sheet", evaluated / "out" / "results.json", "--seed", 1, "--out", tmp_path / "other.csv")
    assert "Give this sheet's key" in refusal("rating", "table", tmp_path / "a.csv", "--key", other.split()[1])


def test_copying_is_not_measured_against_part_of_a_corpus(refusal, v1):
    (v1 / "broken.jsonl").write_text("{")
    args = ["--model", "model", "--dataset", "dataset", "--corpus", "corpus.jsonl", "broken.jsonl"]
    assert "broken.jsonl, line 1" in refusal("evaluate", *args)


def test_every_variant_trains_the_same_steps_and_a_second_run_trains_nothing(run, dataset, tmp_path, monkeypatch):
    small = [f"decoder={json.dumps(LLAMA)}", "vocabulary=characters", "model.hidden_size=8", "epoch_size=20"]
    small += ["pretraining.max_steps=2", "training={bf16: false, per_device_train_batch_size: 32}"]
    small += ["processor.line_length=1"]
    args = ["variants", "--dataset", dataset, "--out", tmp_path, "--samples", 1, "--no-bertscore", "--no-grounding"]
    args += ["--set", *small]
    args += [f"actor_critic.{one}" for one in ("steps=1", "batch_size=2", "warmup_batches=1", "discriminator_steps=1")]
    run(*args)
    results = json.loads((tmp_path / "report" / "results.json").read_text("utf-8"))
    assert len(results) == 19
    assert [results[name]["reference"] for name in ("paper", "no-alpha", "no-bridge")] == ["full", "paper", "full"]
    assert "grounding" not in (metrics := results["full"]["metrics"])
    assert abs(metrics["order"]["value"] - 1) > 1e-5 > abs(results["images2poem"]["metrics"]["order"]["value"] - 1)
    assert {path.name for path in tmp_path.glob("*/checkpoints/curriculum/*-*")} == {"checkpoint-5"}
    assert results["gpt2"]["metrics"]["nnr2"]["value"] == results["images2poem"]["metrics"]["nnr2"]["value"] == 0
    assert MMTGConfig.from_pretrained(tmp_path / "transformer").channel == "transformer"
    assert all(weights[1] == 0 for weights in results["no-image"]["examples"][0]["beta"])

    assert all(results[name]["metrics"]["nnr2"]["value"] == 0 for name in ("plan", "wm", "iprompt"))
    assert results["iprompt"]["examples"][0]["samples"] != results["gpt2"]["examples"][0]["samples"]
    assert "perplexity" not in results["plan"]["metrics"]
    before, after = (load_file(tmp_path / name / "model.safetensors") for name in ("i2p-gan-generator", "i2p-gan"))
    assert not torch.equal(before["decoder.model.norm.weight"], after["decoder.model.norm.weight"])

    assert "training seeds: paper (2)." in run(*args, "--only", "paper", "gpt2", "--seeds", 2, "--one-seed", "gpt2")
    paper = json.loads((tmp_path / "report" / "results.json").read_text("utf-8"))["paper"]["metrics"]["perplexity"]
    assert paper["seeds"][0] == results["paper"]["metrics"]["perplexity"]["value"] != paper["seeds"][1]
    assert paper["low"] < min(paper["seeds"]) < max(paper["seeds"]) < paper["high"]
    one, other = (load_file(tmp_path / name / "model.safetensors") for name in ("paper", "paper-seed-2"))
    gru = "experience_encoder.text_channel.gru.weight_ih_l0"
    assert (one[gru] - other[gru]).abs().max() > 0.1  # more than five steps can move it
    assert one["image_mean"].any()

    monkeypatch.setattr(MMTGTrainer, "train", None)
    monkeypatch.setattr("mmtg.variants.train_actor_critic", None)
    assert run(*args).strip() == (tmp_path / "report" / "results.md").read_text("utf-8").strip()
