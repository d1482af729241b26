"""From one model to another: LoRA, a continued model, and a new encoder."""

import shutil

import pytest
import torch
from parts import random_works, save_gpt2, save_rows, tiny_recipe
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import ChineseCLIPModel

from mmtg import load_pipeline
from mmtg.publishing.exporting import save_model
from mmtg.training import MMTGTrainer
from mmtg.training.poet.phases import train


@pytest.mark.parametrize("start", ["gpt2", "trained"])
def test_an_adapter_saves_loads_merges_and_exports(start, tmp_path, dataset, trained, run, monkeypatch):
    corpus = save_rows(tmp_path / "new.jsonl", [*random_works(20), {"title": "猫", "lines": ["猫狗猫", "狗猫狗"]}])
    if start == "gpt2":
        origin = [f"decoder={save_gpt2(tmp_path / 'gpt2')}", "vocabulary=decoder"]
    else:
        origin = [f"start_from={trained}"]
    settings = [
        "lora={r: 2}",
        f"corpus={corpus}",
        "curriculum.num_train_epochs=1",
        "training.activation_checkpointing=true",
    ]
    models, evaluate = [], MMTGTrainer.evaluate
    monkeypatch.setattr(MMTGTrainer, "evaluate", lambda self: models.append(self.model) or evaluate(self))
    adapter = train(tiny_recipe(dataset, tmp_path / "adapter", *origin, *settings))
    shutil.rmtree(tmp_path / "gpt2", ignore_errors=True)
    run("export", tmp_path / "merged", "--model", adapter)

    assert all(
        value.any() for name, value in load_file(adapter / "adapter_model.safetensors").items() if "lora_B" in name
    )
    for folder in (adapter, tmp_path / "merged"):
        pipe = load_pipeline(folder)
        inputs = pipe.processor(topic="猫", text=["春", "江"])
        inputs.pop("token_classes")
        assert_close(pipe.model(**inputs).logits, models[-1].eval()(**inputs).logits, atol=1e-4, rtol=1e-4)
        assert len(pipe("故乡")[0]["lines"]) == 4
    assert ("猫" in pipe.processor.token_texts()) == (start == "trained")


def test_under_a_rotated_encoder_the_same_poems_are_written(tmp_path, trained, encoder, pool, run, monkeypatch):
    # Rounding to bfloat16 depends on the axes too, so everything is embedded afresh in float32.
    monkeypatch.setenv("MMTG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("mmtg.data.embedding_cache.fastest_device", lambda: ("cpu", torch.float32))
    rotated = shutil.copytree(encoder, tmp_path / "rotated")
    clip = ChineseCLIPModel.from_pretrained(encoder)
    rotation = torch.linalg.qr(torch.randn(16, 16, generator=torch.Generator().manual_seed(0))).Q
    for projection in (clip.text_projection, clip.visual_projection):
        projection.weight.data = rotation @ projection.weight.data
    clip.save_pretrained(rotated)
    model, trained = load_pipeline(trained), tmp_path / "painter"  # it ignores two axes, as the English model does
    model.model.bridge.medium, model.model.config.medium_rank = torch.eye(16)[:2], 2
    save_model(trained, model.model, model.processor)
    run("export", tmp_path / "moved", "--model", trained, "--encoder", rotated, "--pool", pool)

    before, after = load_pipeline(trained), load_pipeline(tmp_path / "moved")
    assert after.processor.encoder == after.model.config.encoder == str(rotated)
    assert_close(after.model.token_table.centred(), before.model.token_table.centred() @ rotation.T, atol=0.02, rtol=0)
    axes = after.model.bridge.medium @ rotation
    assert_close(axes.T @ axes, torch.diag((torch.arange(16) < 2).float()), atol=0.05, rtol=0)
    inputs = {"topic": "故乡", "images": [pool / "0.png", pool / "1.png"], "text": ["月光", ""], "seed": 0}
    # The trained table is rounded to int8, which can tip a sample, so the poem is compared with an unrounded one's.
    run("export", tmp_path / "unmoved", "--model", trained, "--encoder", encoder, "--pool", pool)
    assert after(**inputs)[0]["lines"] == load_pipeline(tmp_path / "unmoved")(**inputs)[0]["lines"]


def test_no_trained_weight_is_made_random_to_fit(refusal, v1):
    message = refusal("train", "recipe.yaml", "start_from=model", "model.hidden_size=8", "output_dir=out")
    assert "Leave model.hidden_size as it is" in message
    weights = load_file(v1 / "model" / "model.safetensors")
    del weights["decoder.model.norm.weight"]
    save_file(weights, v1 / "cut.safetensors")
    (v1 / "cut.safetensors").replace(v1 / "model" / "model.safetensors")
    assert "decoder.model.norm.weight is missing" in refusal("write", "--model", "model", "--topic", "春")


def test_an_encoder_without_photos_is_refused(refusal, tmp_path):
    assert "both --encoder and --pool" in refusal("export", tmp_path, "--encoder", "other")


def test_the_actor_critic_stage_moves_the_generator_and_saves_it(tmp_path, dataset, trained, run, caplog):
    settings = [f"start_from={trained}", f"dataset={dataset}", f"corpus={dataset.parent / 'corpus.jsonl'}"]
    sizes = ["steps=2", "batch_size=4", "warmup_batches=1", "discriminator_steps=3"]
    run("train", "english-actor-critic", *settings, *sizes, f"output_dir={tmp_path}")
    before, after = (load_file(folder / "model.safetensors") for folder in (trained, tmp_path))
    assert not torch.equal(before["decoder.model.norm.weight"], after["decoder.model.norm.weight"])
    assert "Step 1: reward" in caplog.text
    assert len(load_pipeline(tmp_path)("故乡")[0]["lines"]) == 4
