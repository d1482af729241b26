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


def follows_experiences(pipe: "LoadedPipeline") -> bool:
    return not {"image", "text"}.isdisjoint(pipe.model.config.inputs)


def perplexities(pipe: "LoadedPipeline", inputs: Sequence[Row], references: Sequence[Sequence[str]]) -> Row:
    """`perplexity`, over the references' tokens and line breaks, and `order`: the factor by which it rises when the
    experiences are rotated by half the passage. Each has its interval, and each input's own value."""
    shares = _losses(pipe, inputs, references)
    metrics = {"perplexity": _exponentiated(shares)}
    moved = [one | {"embeds": _rotated(*one["embeds"])} for one in inputs]
    if follows_experiences(pipe) and any(len(one["embeds"][1]) > 1 for one in inputs):
        rises = zip(_losses(pipe, moved, references), shares)
        metrics["order"] = _exponentiated([Share(wrong.hits - right.hits, right.chances) for wrong, right in rises])
    return metrics


def _rotated(topic: np.ndarray, *parts: np.ndarray) -> tuple[np.ndarray, ...]:
    return topic, *(np.roll(part, len(part) // 2, 0) for part in parts)


@torch.no_grad()
def _losses(pipe: "LoadedPipeline", inputs: Sequence[Row], references: Sequence[Sequence[str]]) -> list[Share]:
    processor, shares = pipe.processor, []
    for plan, lines in zip(processor.embed([processor.plan(one) for one in inputs]), references, strict=True):
        batch = processor.pad(processor.with_target(plan, lines), plan.book)
        losses = pipe.model(**{name: value.to(pipe.device) for name, value in batch.items()}).cross_entropy.cpu()
        counts = (batch["labels"] != IGNORED_LABEL).sum(-1)
        shares.append(Share(float((losses * counts).sum()), int(counts.sum())))
    return shares


def _exponentiated(shares: Sequence[Share]) -> Row:
    logs = summarise(shares) | {"inputs": [loss / count for loss, count in shares]}
    return {name: np.exp(value).tolist() for name, value in logs.items()}
