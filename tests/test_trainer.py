import math
import runpy
import sys

import pytest
import torch
from datasets import Dataset, concatenate_datasets, load_dataset
from parts import ROOT, batch_of, random_example, random_model, random_works, save_rows
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch.testing import assert_close
from transformers import TrainingArguments

from mmtg import load_pipeline
from mmtg.training import MMTGTrainer, MMTGTrainingArguments
from mmtg.training.examples.items import Collator, Item
from mmtg.training.poet.losses import bce_loss, pairwise_loss


def arguments(folder, **changes):
    quiet = {"save_strategy": "no", "disable_tqdm": True, "use_cpu": True}
    return MMTGTrainingArguments(str(folder), **quiet | changes)


@pytest.fixture(scope="module")
def rows(dataset, tmp_path_factory):
    names, cache = ["pool", "topics", *(f"level_{level}" for level in range(1, 6))], tmp_path_factory.mktemp("arrow")
    return {name: load_dataset(str(dataset), name, split="train", cache_dir=cache) for name in names}


def items(count):
    levels = [5, 1, 4, 2, 3]
    return [
        Item(
            random_example(seed, 5 - seed % 4), levels[seed % 5], random_example(99, 5 - seed % 4) if seed % 2 else None
        )
        for seed in range(count)
    ]


@pytest.mark.parametrize(("bridge", "muon"), [(False, None), (True, None), (True, 0.01)])
def test_every_trainable_parameter_moves(tmp_path, bridge, muon):
    model = random_model(bridge)
    before = {name: value.clone() for name, value in model.state_dict().items()}
    args = arguments(tmp_path, max_steps=2, learning_rate=0.01, muon_learning_rate=muon)
    MMTGTrainer(model, args, train_dataset=items(8)).train()
    after = model.state_dict()
    trainable = [name for name, parameter in model.named_parameters() if parameter.requires_grad]
    assert [name for name in trainable if torch.equal(before[name], after[name])] == []
    assert all(torch.equal(before[name], after[name]) for name, _ in model.named_buffers() if name in before)


@pytest.mark.parametrize("negative_loss", ["bce", "pairwise"])
def test_gradient_accumulation_equals_one_large_batch(tmp_path, negative_loss):
    def weights(size, steps):
        model = random_model(bridge=True)
        sgd = {"optim": "sgd", "learning_rate": 0.1, "max_grad_norm": 0, "negative_loss": negative_loss}
        args = arguments(
            tmp_path, max_steps=2, per_device_train_batch_size=size, gradient_accumulation_steps=steps, **sgd
        )
        MMTGTrainer(model, args, train_dataset=items(8)).train()
        return model.state_dict()

    assert_close(weights(2, 4), weights(8, 1), atol=1e-5, rtol=1e-4)


def test_each_epoch_sees_exactly_its_levels(tmp_path, rows, trained):
    pipe, seen = load_pipeline(trained), {}

    class Watched(MMTGTrainer):
        def compute_loss(self, model, inputs, *args, **kwargs):
            seen.setdefault(int(self.state.epoch), set()).update(inputs["levels"].tolist())
            return super().compute_loss(model, inputs, *args, **kwargs)

    args = TrainingArguments(tmp_path, num_train_epochs=5, per_device_train_batch_size=32, save_strategy="no")
    levels = {level: rows[f"level_{level}"] for level in range(1, 6)}
    Watched(pipe.model, args, processing_class=pipe.processor, train_dataset=levels, pool=rows["pool"]).train()
    assert seen == {0: {5, 1}, 1: {5, 4, 2, 1}, 2: {5, 4, 2, 1}, 3: {5, 4, 3, 2, 1}, 4: {5, 4, 3, 2, 1}}


def test_a_short_run_sees_the_same_passages_under_any_curriculum(tmp_path, rows, pipe):
    levels = {level: rows[f"level_{level}"].take(6) for level in (5, 1)}
    given = {
        "processing_class": pipe.processor,
        "train_dataset": levels,
        "pool": rows["pool"],
        "topics": rows["topics"],
    }

    def seen(stages, size, seed=0):
        trainer = MMTGTrainer(pipe.model, arguments(tmp_path, seed=seed), curriculum=stages, epoch_size=size, **given)
        items = map(trainer.train_dataset.__getitem__, range(size))
        return [(tuple(item.example.passage_ids), item.level) for item in items]

    both, positives, other_seed = map(dict, (seen({0: [5, 1]}, 4), seen({0: [5]}, 4), seen({0: [5]}, 4, seed=1)))
    assert [*both] == [*positives] != [*other_seed]
    assert [*both.values()] == [5, 1, 5, 1]
    assert len({*seen({0: [5, 1]}, 12)}) == 12


def test_the_loss_is_equation_10_and_the_weighted_kl(tmp_path):
    model, examples = random_model(bridge=False), [random_example(0, 2), random_example(1, 3)]
    trainer = MMTGTrainer(model, arguments(tmp_path, kl_weight=0.2))
    loss = trainer.compute_loss(model, Collator(0)([Item(examples[0], 5), Item(examples[1], 1)]))
    outputs = model(**batch_of(*examples))
    positive, negative = (math.exp(-value) for value in outputs.cross_entropy.tolist())
    expected = (-math.log(positive) - math.log(1 - negative)) / 2 + 0.2 * outputs.kl.mean().item()
    assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_negative_losses_fall_as_the_negative_gets_less_likely():
    rising = torch.tensor([0.0, 1.0, 3.0])
    for losses in (bce_loss(rising), pairwise_loss(rising, torch.ones(3))):
        assert losses.isfinite().all()
        assert (losses.diff() < 0).all()


def test_one_level_trains_under_peft_and_the_topics_need_not_be_given(tmp_path, rows, trained):
    pipe = load_pipeline(trained)
    model = get_peft_model(pipe.model, LoraConfig(target_modules=["q_proj"], task_type="CAUSAL_LM"))
    given = {"processing_class": pipe.processor, "train_dataset": rows["level_5"], "pool": rows["pool"]}
    trainer = MMTGTrainer(model, TrainingArguments(tmp_path, max_steps=2, learning_rate=0.01), **given)
    trainer.train()
    saved = load_file(tmp_path / "checkpoint-2" / "adapter_model.safetensors")
    assert [bool(value.any()) for name, value in saved.items() if "lora_B" in name] == [True]
    stored = MMTGTrainer(model, arguments(tmp_path), topics=rows["topics"], **given)
    assert trainer.train_dataset[0].example.topic_embeds == pytest.approx(
        stored.train_dataset[0].example.topic_embeds, abs=0.02
    )
    figures = trainer.evaluate({"level_5": rows["level_5"], "level_1": rows["level_1"]})
    assert figures["eval_perplexity"] == pytest.approx(math.exp(figures["eval_cross_entropy"]))
    assert 0 <= figures["eval_preference"] <= 1
    mixed = concatenate_datasets([rows["level_5"].take(1), rows["level_2"].take(2)])
    assert trainer.predict(mixed).label_ids.tolist() == [5, 2, 2]


def test_rows_that_cannot_train_are_refused(tmp_path, rows, pipe):
    five, one = rows["level_5"], rows["level_1"]
    usual = {"processing_class": pipe.processor, "train_dataset": five, "pool": rows["pool"], "topics": rows["topics"]}
    for changes, message in [
        ({"pool": None}, "Give pool="),
        ({"pool": rows["pool"].take(2)}, "the pool has 2"),
        ({"pool": five}, "no column image_embeds"),
        ({"processing_class": None}, "processing_class"),
        ({"train_dataset": one}, "only negative samples"),
        ({"train_dataset": {"train": five}}, "Give one split"),
        ({"train_dataset": {5: {"train": five}}}, "must be one split"),
        ({"train_dataset": {5: five, 1: one.shuffle(seed=0)}}, "different passages"),
        ({"train_dataset": concatenate_datasets([five, one])}, "dict of levels"),
        ({"train_dataset": five.to_iterable_dataset()}, "without streaming"),
        ({"train_dataset": Dataset.from_dict({"lines": ["春江"]})}, "list of lines"),
        ({"curriculum": {0: [5, 2]}}, "uses level 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            MMTGTrainer(pipe.model, arguments(tmp_path, negative_loss="pairwise"), **usual | changes)


def test_poems_alone_train_with_imagined_pictures(tmp_path, trained, run, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pipe, poems = load_pipeline(trained), Dataset.from_list(random_works(8))
    trainer = MMTGTrainer(pipe.model, arguments(tmp_path), processing_class=pipe.processor, train_dataset=poems)
    assert any(trainer.train_dataset[index].example.image_embeds.any() for index in range(8))

    settings = [f"start_from={trained}", "pretraining.max_steps=2", "pretraining.warmup_steps=0", "training.bf16=false"]
    run("train", "fine-tune", f"corpus={save_rows(tmp_path / 'poems.jsonl', random_works(8))}", *settings)
    tuned = load_pipeline("runs/fine-tune")
    assert not torch.equal(tuned.model.decoder.model.norm.weight, pipe.model.decoder.model.norm.weight)
    assert len(tuned("故乡")[0]["lines"]) == 4


@pytest.mark.parametrize("options", [[], ["--lora"]], ids=["whole", "lora"])
def test_the_example_saves_a_model_that_writes(options, tmp_path, dataset, trained, monkeypatch, capsys):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "arrow")
    words = [dataset, tmp_path / "out", "--model", trained, "--steps", 2, *options]
    monkeypatch.setattr(sys, "argv", ["train.py", *map(str, words)])
    runpy.run_path(str(ROOT / "examples" / "training" / "train.py"), run_name="__main__")
    assert [len(line) for line in capsys.readouterr().out.splitlines()[-4:]] == [7] * 4
    before, after = (load_file(folder / "model.safetensors") for folder in (trained, tmp_path / "out"))
    moved = {name for name in before if not torch.equal(before[name], after[name])}
    assert "decoder.model.layers.0.self_attn.v_proj.weight" in moved
    assert ("decoder.model.norm.weight" in moved) != bool(options)
