"""Imagined experiences: embeddings made from a few of a couplet's own tokens, so that any poem is an example.

An imagined picture is the sum of one to three rows of the token table, with noise and half of a real photo, so that
the model learns to pick what matters from a reading as mixed as a real one.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import normalize

from mmtg.modeling import MMTGModel

NOISE = 0.05
PHOTO_SHARE = 0.5
MAX_PHOTOS = 4096
# How often a passage has pictures, texts, both, a mix from step to step, and no experience, which guidance needs.
MODES = {"pictures": 0.5, "both": 0.22, "texts": 0.1, "mixed": 0.05, "topic": 0.05, "none": 0.08}


def typical_picture(photos: torch.Tensor) -> torch.Tensor:
    """The mean of `(photos, embedding)`, in which a crowd of similar photos counts as one."""
    weights = 1 / (photos @ photos.T > 0.7).sum(-1).clamp(min=1)
    return weights @ photos / weights.sum()


def sample_photos(embeddings: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(embeddings[:: len(embeddings) // MAX_PHOTOS + 1].astype(np.float32))


class Imagination:
    """`counts` is each token's frequency in the corpus. Without `photos`, any token's row stands in for one."""

    def __init__(self, model: MMTGModel, photos: torch.Tensor | None, counts: np.ndarray) -> None:
        rows = model.token_table.centred().cpu()
        if model.bridge:
            image_mean = model.bridge.image_mean.cpu()
            centred = rows[rows.any(-1)] if photos is None else model.bridge.centre_pictures(photos.to(model.device))
        elif photos is None:
            raise ValueError("Without photos, only a model with the vocabulary bridge can imagine. Give a dataset.")
        else:
            image_mean = typical_picture(photos)
            centred = photos - image_mean
        self.rows = normalize(rows, dim=-1).numpy()
        self.photos = normalize(centred, dim=-1).cpu().numpy()
        self.text_mean, self.image_mean = model.token_table.mean.float().cpu().numpy(), image_mean.float().numpy()
        lengths = rows.norm(dim=-1).numpy()
        self.text_length, self.image_length = np.median(lengths[lengths > 0]), float(centred.norm(dim=-1).median())

        # Favour tokens that are rare, that can be seen (a long row), and that real photos read as.
        seen_in_photos = np.zeros(len(rows), int)
        if model.bridge and photos is not None:
            read = model.bridge.read(model.token_table, centred).token_ids
            seen_in_photos = np.bincount(read.flatten().cpu().numpy(), minlength=len(rows))
        self.vividness = np.log1p(seen_in_photos)
        self.salience = np.maximum(counts, 1) ** -0.25 * (lengths / self.text_length) ** 3 * (1 + seen_in_photos**0.5)

    def choose(self, tokens: Sequence[int], rng: np.random.Generator) -> list[int]:
        """One to three salient tokens, in their order. There are none if no token has a row."""
        weights = self.salience[list(tokens)]
        race = np.argsort(-weights / rng.exponential(size=len(weights)))[: rng.integers(1, 4)]
        return [tokens[index] for index in sorted(race) if weights[index] > 0]

    def text(self, tokens: Sequence[int], rng: np.random.Generator) -> np.ndarray:
        if not tokens:
            return np.zeros_like(self.text_mean)
        return self.text_mean + self.text_length * _unit(self._noisy(tokens, rng))

    def picture(self, tokens: Sequence[int], rng: np.random.Generator) -> np.ndarray:
        if not tokens:
            return np.zeros_like(self.image_mean)
        photo = self.photos[rng.integers(len(self.photos))]
        return self.image_mean + self.image_length * _unit(self._noisy(tokens, rng) + PHOTO_SHARE * photo)

    def __call__(
        self, topic: Sequence[int], steps: Sequence[Sequence[int]], rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The embeddings of the topic, the pictures and the texts, from the topic's tokens and each step's."""
        mode = rng.choice(list(MODES), p=list(MODES.values()))
        pictures, texts = [], []
        for tokens in steps:
            has = rng.random(2) < 0.6 if mode == "mixed" else (mode in ("pictures", "both"), mode in ("texts", "both"))
            pictures.append(self.picture(self.choose(tokens, rng) if has[0] else [], rng))
            texts.append(self.text(self.choose(tokens, rng) if has[1] else [], rng))
        return self.text([] if mode == "none" else self.choose(topic, rng), rng), np.stack(pictures), np.stack(texts)

    def _noisy(self, tokens: Sequence[int], rng: np.random.Generator) -> np.ndarray:
        return _unit(self.rows[list(tokens)].sum(0)) + NOISE * rng.standard_normal(self.rows.shape[1], np.float32)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)
