"""`MMTGTrainer`: transformers' `Trainer` with the paper's loss."""

import math
from collections import defaultdict

import torch
from datasets import Dataset
from torch import nn
from torch.utils.data import DataLoader, Sampler
from transformers import EvalPrediction, PreTrainedModel, Trainer, TrainingArguments

from mmtg.data.levels import LOWEST_POSITIVE_LEVEL
from mmtg.modeling.line_plan import locate
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.arguments import Objective
from mmtg.training.examples.curriculum import CurriculumCallback
from mmtg.training.examples.epochs import EpochDataset, LengthGroupedSampler, LevelledDataset, TextDataset
from mmtg.training.examples.items import Collator

from .feeding import Feeder, Stages
from .losses import bce_loss, critic_loss, pairwise_loss
from .muon import MuonWithAdamW

_ONLY_FOR_THE_LOSS = ("levels", "rivals", "faults")


class MMTGTrainer(Trainer):
    """Takes `Trainer`'s arguments, and a model that may be wrapped by peft.

    The logs add `cross_entropy` of the positives, `negative_loss`, `kl`, `critic_loss` and `curriculum_stage`.
    Validation reports `cross_entropy`, its `perplexity` and, where negatives have rivals, `preference`: how often the
    rival is likelier.

    Args:
        train_dataset: A split of one level, a dict of such splits by level, or poems with `lines` and perhaps `topic`.
        eval_dataset: The same, or a dict of those by name.
        pool: The dataset's `pool`.
        topics: The dataset's `topics`. The processor's encoder embeds any that are not there.
        curriculum: From which epoch which levels are used. The default is the paper's.
        epoch_size: Rows in an epoch. The default is every passage at every level.
        extra_dataset: Items that follow those in each epoch, such as a recipe's imagined ones.
    """

    def __init__(
        self,
        model: PreTrainedModel,
        args: TrainingArguments | None = None,
        *,
        train_dataset: object = None,
        eval_dataset: object = None,
        processing_class: MMTGProcessor | None = None,
        pool: Dataset | None = None,
        topics: Dataset | None = None,
        curriculum: Stages | None = None,
        epoch_size: int | None = None,
        extra_dataset: TextDataset | None = None,
        **kwargs: object,
    ) -> None:
        args = args or TrainingArguments()
        if args.dataloader_persistent_workers:
            raise ValueError("Persistent workers would stay in the first epoch. Unset dataloader_persistent_workers.")
        self.own_args = args if isinstance(args, Objective) else Objective()
        self.feeder = Feeder(model, processing_class, pool, topics, args.seed)
        rivals = self.own_args.negative_loss == "pairwise"
        kwargs["train_dataset"] = self.feeder.for_training(train_dataset, curriculum, rivals, epoch_size, extra_dataset)
        kwargs["eval_dataset"] = self.feeder.for_evaluation(eval_dataset)
        kwargs.setdefault("data_collator", Collator(model.config.pad_token_id))
        kwargs.setdefault("compute_metrics", _summarise)
        if self.own_args.muon_learning_rate:
            kwargs.setdefault("optimizer_cls_and_kwargs", (MuonWithAdamW, _muon_arguments(model, args)))
        super().__init__(model, args, processing_class=processing_class, **kwargs)
        self.loss_is_scaled_for_ga = False
        self._terms: dict[str, torch.Tensor] = defaultdict(lambda: torch.zeros(2, device=args.device))  # sum, count
        if isinstance(self.train_dataset, EpochDataset):
            self.add_callback(CurriculumCallback(self.train_dataset))

    def compute_loss(
        self,
        model: nn.Module,
        inputs: dict[str, torch.Tensor],
        return_outputs: bool = False,
        num_items_in_batch: object = None,
    ) -> torch.Tensor | tuple[torch.Tensor, torch.Tensor]:
        """Equation 10 and the KL term, as a mean over the items. A judged poem teaches the critic alone."""
        levels, rivals = inputs["levels"], inputs["rivals"]
        outputs = model(**{name: value for name, value in inputs.items() if name not in _ONLY_FOR_THE_LOSS})
        own, kl = outputs.cross_entropy[: len(levels)], outputs.kl[: len(levels)]
        rival = outputs.cross_entropy[rivals]
        negative = pairwise_loss(own, rival) if self.own_args.negative_loss == "pairwise" else bce_loss(own)
        positive = levels >= LOWEST_POSITIVE_LEVEL
        faults = inputs.get("faults", -torch.ones_like(levels[:, None]))
        is_learnt, criticism = faults[:, 0] < 0, torch.zeros_like(own)
        if outputs.fault_logits is not None:  # also where nothing is judged, since DDP wants each weight's gradient
            places = locate(inputs["input_ids"][: len(levels)], self.model.config)
            criticism = critic_loss(outputs.fault_logits[: len(levels)], places, faults)
        learning = torch.where(positive, own * is_learnt, negative)
        loss = (learning + self.own_args.kl_weight * kl + self.own_args.critic_weight * criticism).mean()
        if model.training:
            terms = {"cross_entropy": own[positive & is_learnt], "negative_loss": negative[~positive], "kl": kl}
            for name, values in (terms | {"critic_loss": criticism[~is_learnt]}).items():
                self._terms[name] += torch.stack([values.detach().sum(), values.new_tensor(len(values))])
        return (loss, torch.stack([own, rival], 1)) if return_outputs else loss

    def evaluate(self, eval_dataset: object = None, *args: object, **kwargs: object) -> dict[str, float]:
        return super().evaluate(self.feeder.for_evaluation(eval_dataset), *args, **kwargs)

    def get_test_dataloader(self, test_dataset: object) -> DataLoader:
        return super().get_test_dataloader(self.feeder.for_evaluation(test_dataset))

    def prediction_step(
        self, model: nn.Module, inputs: dict[str, torch.Tensor], prediction_loss_only: bool, ignore_keys: object = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        with torch.no_grad(), self.compute_loss_context_manager():
            loss, cross_entropies = self.compute_loss(model, inputs, return_outputs=True)
        return loss, cross_entropies, inputs["levels"]

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for name, term in self._terms.items():
                total, count = self.accelerator.reduce(term).tolist()
                if count:
                    logs[name] = total / count
            self._terms.clear()
            if isinstance(self.train_dataset, LevelledDataset):
                logs["curriculum_stage"] = self.train_dataset.schedule.stage(self.train_dataset.epoch)
        super().log(logs, start_time)

    def _get_train_sampler(self, train_dataset: object = None) -> Sampler[int] | None:
        dataset = self.train_dataset if train_dataset is None else train_dataset
        if not isinstance(dataset, EpochDataset):
            return super()._get_train_sampler(dataset)
        return LengthGroupedSampler(dataset, self.get_total_train_batch_size(self.args))


def _summarise(prediction: EvalPrediction) -> dict[str, float]:
    own, rival = prediction.predictions.T
    positive = prediction.label_ids >= LOWEST_POSITIVE_LEVEL
    summary = {"cross_entropy": float(own[positive].mean())}
    summary["perplexity"] = math.exp(summary["cross_entropy"])
    if not positive.all():
        summary["preference"] = float(((rival < own) + (rival == own) / 2)[~positive].mean())
    return summary


def _muon_arguments(model: PreTrainedModel, args: TrainingArguments) -> dict[str, object]:
    head = model.get_output_embeddings()
    inner = {
        module.weight for module in model.decoder.modules() if isinstance(module, nn.Linear) and module is not head
    }
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in trained if p in inner], "muon": True, "lr": args.muon_learning_rate},
        {"params": [p for p in trained if p not in inner], "weight_decay": 0.0},
    ]
    betas = (args.adam_beta1, args.adam_beta2)
    return {"params": groups, "lr": args.learning_rate, "betas": betas, "weight_decay": args.weight_decay}
