"""The fields that `MMTGTrainer` adds to transformers' training arguments."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from transformers import TrainingArguments

from mmtg.data.embedding_cache import fastest_device

NEGATIVE_LOSSES = ("bce", "pairwise")

A = TypeVar("A", bound=TrainingArguments)


@dataclass
class Objective:
    """Under plain `TrainingArguments`, the trainer takes these defaults.

    Args:
        kl_weight: Weight of equation 5 in the loss.
        critic_weight: Weight of the critic's loss on judged poems.
        negative_loss: `bce` is equation 10 as the authors compute it. With `pairwise`, a passage must be likelier
            under a higher level than under a lower one.
        muon_learning_rate: If set, Muon trains the decoder's inner matrices at this rate, and AdamW the rest.
    """

    kl_weight: float = 0.2
    critic_weight: float = 1.0
    negative_loss: str = "bce"
    muon_learning_rate: float | None = None


@dataclass
class MMTGTrainingArguments(Objective, TrainingArguments):
    remove_unused_columns: bool = False

    def __post_init__(self) -> None:
        if self.negative_loss not in NEGATIVE_LOSSES:
            raise ValueError(f"negative_loss is {self.negative_loss}. Choose {' or '.join(NEGATIVE_LOSSES)}.")
        super().__post_init__()


def make_arguments(kind: type[A], values: dict[str, object], checkpoints: Path) -> A:
    """A recipe's values as `kind`. `bf16: auto` is on where the hardware computes in bfloat16."""
    has_accelerator = torch.accelerator.is_available()
    values = {"dataloader_pin_memory": torch.cuda.is_available(), "use_cpu": not has_accelerator} | values
    if values.get("bf16") == "auto":
        values["bf16"] = fastest_device()[1] == torch.bfloat16
    # cuDNN's attention plans anew for every batch length, which takes far longer than the step itself.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return kind(**values | {"output_dir": str(checkpoints)})
