"""Perplexity of the test passages, given their topics and experiences."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch

from mmtg.data.tables import Row
from mmtg.processing.layout import IGNORED_LABEL

from .poem_metrics import Share
from .statistics import summarise

if TYPE_CHECKING:
    from mmtg.loading import LoadedPipeline


def has_perplexity(pipe: "LoadedPipeline") -> bool:
    """The authors' model takes its lines in slots, and Plan's keywords would give the references away.

    A folder's own code may be too old to take a target.
    """
    config = pipe.model.config
    return hasattr(pipe.processor, "with_target") and not config.authors_variant and config.baseline != "plan"


@torch.no_grad()
def perplexity(pipe: "LoadedPipeline", inputs: Sequence[Row], references: Sequence[Sequence[str]]) -> Row:
    """Over all the tokens and line breaks of the references, with its interval and each input's own."""
    processor, shares = pipe.processor, []
    for plan, lines in zip(processor.embed([processor.plan(one) for one in inputs]), references, strict=True):
        batch = processor.pad(processor.with_target(plan, lines), plan.book)
        losses = pipe.model(**{name: value.to(pipe.device) for name, value in batch.items()}).cross_entropy.cpu()
        counts = (batch["labels"] != IGNORED_LABEL).sum(-1)
        shares.append(Share(float((losses * counts).sum()), int(counts.sum())))
    logs = summarise(shares) | {"inputs": [loss / count for loss, count in shares]}
    return {name: np.exp(value).tolist() for name, value in logs.items()}
