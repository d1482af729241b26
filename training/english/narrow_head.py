"""Training with a softmax over the corpus's own tokens, which spares a fifth of each step."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import nn

from mmtg.modeling import MMTGModel
from mmtg.training.examples.items import Collator, Item


@dataclass
class NarrowCollator(Collator):
    """Its labels are places in `tokens`, which is sorted."""

    tokens: torch.Tensor

    def __call__(self, items: Sequence[Item]) -> dict[str, torch.Tensor]:
        batch = super().__call__(items)
        labels = batch["labels"]
        return batch | {"labels": torch.where(labels < 0, labels, torch.searchsorted(self.tokens, labels))}


@contextmanager
def narrow_head(model: MMTGModel, tokens: torch.Tensor) -> Iterator[NarrowCollator]:
    """The head must be frozen. It is whole again afterwards, so the model can still write any word."""
    whole = model.decoder.get_output_embeddings()
    narrow = nn.Linear(whole.in_features, len(tokens), bias=False)
    narrow.weight = nn.Parameter(whole.weight[tokens], requires_grad=False)
    model.decoder.set_output_embeddings(narrow)
    try:
        yield NarrowCollator(model.config.pad_token_id, tokens)
    finally:
        model.decoder.set_output_embeddings(whole.to(narrow.weight.device))
