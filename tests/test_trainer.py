import math

import pytest
import torch
from parts import batch_of, random_example, random_model
from torch.testing import assert_close

from mmtg import load_pipeline
from mmtg.data.folder import EPassages
from mmtg.training import MMTGTrainer, MMTGTrainingArguments
from mmtg.training.examples.curriculum import Schedule
from mmtg.training.examples.epochs import LevelledDataset
from mmtg.training.examples.items import Collator, ExampleMaker, Item
from mmtg.training.poet.losses import bce_loss, pairwise_loss


def arguments(folder, **changes):
    quiet = {"save_strategy": "no", "disable_tqdm": True, "use_cpu": True}
    return MMTGTrainingArguments(str(folder), **quiet | changes)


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


def test_each_epoch_sees_exactly_its_levels(tmp_path, dataset, trained):
    pipe, seen = load_pipeline(trained), {}

    class Watched(MMTGTrainer):
        def compute_loss(self, model, inputs, *args, **kwargs):
            seen.setdefault(int(self.state.epoch), set()).update(inputs["levels"].tolist())
            return super().compute_loss(model, inputs, *args, **kwargs)

    data = LevelledDataset(EPassages(dataset), "train", Schedule(), ExampleMaker(pipe.processor, pipe.model.config))
    Watched(
        pipe.model, arguments(tmp_path, num_train_epochs=5, per_device_train_batch_size=32), train_dataset=data
    ).train()
    assert seen == {0: {5, 1}, 1: {5, 4, 2, 1}, 2: {5, 4, 2, 1}, 3: {5, 4, 3, 2, 1}, 4: {5, 4, 3, 2, 1}}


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
