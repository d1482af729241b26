"""The ranker of sections 5.1 and 5.2, which orders a couplet's candidates as people's ratings would.

The encoder stays frozen, so every cached embedding remains good. What is trained is a low-rank correction of the
couplet's embedding, one for pictures and one for captions, and the weight of each.
"""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn.functional import normalize

from mmtg.sources import check_format

FORMAT_VERSION = 1
RANK = 64
_SHARPNESS = 20.0  # from cosines to logits


class Ratings(NamedTuple):
    """Rated candidates, in groups of one couplet each. A rating of 0 pads a group."""

    queries: torch.Tensor  # (groups, embedding)
    images: torch.Tensor  # (groups, candidates, embedding)
    texts: torch.Tensor  # (groups, candidates, embedding)
    ratings: torch.Tensor  # (groups, candidates)

    def take(self, groups: torch.Tensor) -> "Ratings":
        return Ratings(*(part[groups] for part in self))


class Ranker(nn.Module):
    means: torch.Tensor  # of the couplets, the pictures and the captions

    def __init__(self, encoder: str, means: torch.Tensor) -> None:
        super().__init__()
        self.encoder, size = encoder, means.shape[1]
        self.register_buffer("means", means)
        self.down = nn.Parameter(torch.randn(2, size, RANK, generator=torch.Generator().manual_seed(0)) * RANK**-0.5)
        self.up = nn.Parameter(torch.zeros(2, RANK, size))
        self.log_weights = nn.Parameter(torch.zeros(2))

    def forward(self, queries: torch.Tensor, images: torch.Tensor, texts: torch.Tensor) -> torch.Tensor:
        """Each candidate's score, `(groups, candidates)`. A missing caption adds nothing."""
        query, *parts = self.centre(queries, images, texts)
        corrected = query * self.log_weights.exp()[:, None, None] + query @ self.down @ self.up
        return _SHARPNESS * torch.einsum("pge,pgce->gc", corrected, torch.stack(parts))

    def centre(self, *parts: torch.Tensor) -> list[torch.Tensor]:
        return [normalize((part - mean) * part.any(-1, keepdim=True), dim=-1) for part, mean in zip(parts, self.means)]

    @torch.no_grad()
    def rank(self, queries: np.ndarray, images: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """The order of each couplet's candidates, the best first."""
        scores = self(*(torch.from_numpy(part.astype(np.float32)) for part in (queries, images, texts)))
        return scores.argsort(dim=-1, descending=True, stable=True).numpy()

    def save(self, path: Path) -> None:
        save_file(self.state_dict(), path, {"encoder": self.encoder, "format_version": str(FORMAT_VERSION)})

    @classmethod
    def load(cls, path: Path, encoder: str) -> Self:
        try:
            with safe_open(path, "pt") as file:
                about = file.metadata()
                check_format(path, int(about["format_version"]), FORMAT_VERSION)
                ranker = cls(encoder, file.get_tensor("means"))
            ranker.load_state_dict(load_file(path))
        except (SafetensorError, RuntimeError, OSError, KeyError, TypeError):
            raise ValueError(f"{path}: this is not a ranker. Make one with `mmtg dataset train-ranker`.") from None
        if about["encoder"] != encoder:
            raise ValueError(f"{path}: the ranker is for {about['encoder']}, not {encoder}. Give that as --encoder.")
        return ranker


def train_ranker(encoder: str, rated: Ratings, epochs: int = 10, learning_rate: float = 3e-4, seed: int = 0) -> Ranker:
    """A group's highest-rated candidates are its positives and the others its negatives, in batches of 32.

    With no epochs, the result ranks as the encoder does.
    """
    flat = [part.flatten(0, -2) for part in rated[:3]]
    ranker = Ranker(encoder, torch.stack([part.sum(0) / part.any(-1).sum().clamp(min=1) for part in flat]))
    queries, *parts = ranker.centre(*(part[:: len(part) // 2048 + 1] for part in flat))
    spreads = torch.stack([(queries @ part[part.any(-1)].T).square().mean().sqrt().nan_to_num(1.0) for part in parts])
    ranker.log_weights.data = (spreads[0] / spreads).clamp(1e-3, 1e3).log()  # on one scale, as in retrieval
    groups: list[dict] = [{"params": [ranker.down, ranker.up]}, {"params": [ranker.log_weights], "lr": 0.05}]
    optimizer, generator = torch.optim.Adam(groups, learning_rate), torch.Generator().manual_seed(seed)
    for _ in range(epochs):
        for indices in torch.randperm(len(rated.ratings), generator=generator).split(32):
            scores, best = _scored(ranker, rated.take(indices))
            loss = (scores.logsumexp(-1) - scores.masked_fill(~best, -torch.inf).logsumexp(-1)).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return ranker


@torch.no_grad()
def agreement(ranker: Ranker, rated: Ratings) -> float:
    """The share of couplets for which the ranker's first candidate has the highest rating."""
    scores, best = _scored(ranker, rated)
    return best.gather(1, scores.argmax(-1, keepdim=True)).float().mean().item()


def _scored(ranker: Ranker, rated: Ratings) -> tuple[torch.Tensor, torch.Tensor]:
    scores = ranker(*rated[:3]).masked_fill(rated.ratings == 0, -torch.inf)
    return scores, rated.ratings == rated.ratings.amax(-1, keepdim=True)
