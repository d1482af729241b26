"""The frozen token table, and the bridge that reads an embedding as a few tokens of the vocabulary.

The table holds each token's CLIP text embedding. It is stored less its mean, usually as int8, with a scale a row.
A bridged model depends on its encoder only through this table and the mean picture.
"""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import normalize, pad

TOKENS_READ = 12


class TokenTable(nn.Module):
    rows: torch.Tensor
    scales: torch.Tensor
    mean: torch.Tensor

    def __init__(self, vocab_size: int, embedding_size: int, dtype: str = "int8") -> None:
        super().__init__()
        self.register_buffer("rows", torch.zeros(vocab_size, embedding_size, dtype=getattr(torch, dtype)))
        self.register_buffer("scales", torch.zeros(vocab_size))
        self.register_buffer("mean", torch.zeros(embedding_size))

    def fill(self, embeddings: torch.Tensor) -> None:
        """Store `(vocabulary, embedding)`. A row of zeros marks a token without a text, and reads as the mean."""
        known = embeddings.any(-1)
        mean = embeddings[known].mean(0)
        centred = (embeddings - mean) * known[:, None]
        scales = centred.abs().amax(-1) / 127
        rows = centred / scales.clamp(min=1e-12)[:, None]
        self.rows.copy_(rows if self.rows.is_floating_point() else rows.round())
        self.scales.copy_(scales)
        self.mean.copy_(mean)

    def centred(self) -> torch.Tensor:
        """Every row less the mean, `(vocabulary, embedding)`."""
        return self.rows * self.scales.float()[:, None]

    def forward(self, token_ids: torch.Tensor) -> torch.Tensor:
        return self.rows[token_ids] * self.scales[token_ids][..., None] + self.mean


class Reading(NamedTuple):
    """What an embedding reads as: tokens and their weights, both `(..., top_k)`, the heaviest first."""

    token_ids: torch.Tensor
    weights: torch.Tensor

    def with_words(self, word_ids: torch.Tensor) -> "Reading":
        """Each part that has words, `(..., words, width)`, reads as their tokens in equal shares."""
        width = self.token_ids.shape[-1]
        tokens = pad(word_ids.flatten(-2).sort(descending=True).values, (0, width), value=-1)[..., :width]
        given, count = tokens >= 0, (tokens >= 0).sum(-1, keepdim=True)
        weights = torch.where(count > 0, given / count.clamp(min=1), self.weights).to(self.weights.dtype)
        return Reading(torch.where(given, tokens, self.token_ids), weights)

    def by_step(self) -> "Reading":
        """The bridge's reading as `(batch, steps, 2 * top_k)`, picture then text.

        A step's heaviest token gets the weight 1, and each other one the root of its weight beside that.
        """
        token_ids, weights = (torch.cat(part[:, 1:].chunk(2, dim=1), -1) for part in self)
        return Reading(token_ids, (weights / weights.amax(-1, keepdim=True).clamp(min=1e-6)).sqrt())

    def named(self, written: torch.Tensor) -> torch.Tensor:
        """How fully, from 0 to 1, the `written` tokens of `by_step` name their step. That takes about two."""
        return ((self.weights * written).sum(-1) / 2).clamp(max=1)


class VocabularyBridge(nn.Module):
    """
    Two things keep a reading to words that can be seen and that poets use:

    - A row counts with the square root of its length. Function words and transliterations lie near the mean, and
      scaling them to length 1 would let them match anything.
    - `prior`, which grows with a token's frequency in the corpus, is added to its standardised similarity.
    """

    image_mean: torch.Tensor
    prior: torch.Tensor
    medium: torch.Tensor | None  # the axes along which paintings differ from photos, which a reading ignores

    def __init__(self, vocab_size: int, embedding_size: int, medium_rank: int = 0) -> None:
        super().__init__()
        self.top_k = min(TOKENS_READ, vocab_size)
        self.register_buffer("image_mean", torch.zeros(embedding_size))
        self.register_buffer("prior", torch.zeros(vocab_size))
        self.register_buffer("medium", torch.zeros(medium_rank, embedding_size) if medium_rank else None)

    def forward(
        self, table: TokenTable, topic: torch.Tensor, images: torch.Tensor, texts: torch.Tensor, present: torch.Tensor
    ) -> Reading:
        """Read the topic, the pictures and the texts, in that order: `(batch, 1 + 2 * steps, top_k)`."""
        centred = torch.cat([topic[:, None] - table.mean, self.centre_pictures(images), texts - table.mean], 1)
        token_ids = present.new_zeros((*present.shape, self.top_k), dtype=torch.long)
        weights = topic.new_zeros(token_ids.shape)
        if present.any():
            found = self.read(table, centred[present])
            token_ids[present, : found.weights.shape[-1]] = found.token_ids
            weights[present, : found.weights.shape[-1]] = found.weights.to(weights.dtype)
        return Reading(token_ids, weights)

    @torch.no_grad()
    def read(self, table: TokenTable, centred: torch.Tensor, among: torch.Tensor | None = None) -> Reading:
        """Read `(parts, embedding)`, from which the mean picture or the mean text has been taken.

        `among` limits the reading to some tokens. Being chosen already, they compete without the prior.
        """
        ids = table.scales.nonzero()[:, 0] if among is None else among
        rows = table.rows[ids] * table.scales[ids].float()[:, None]
        similarity = (centred.float() @ rows.T).float() / rows.norm(dim=-1).clamp(min=1e-6).sqrt()
        standardised = normalize(similarity - similarity.mean(-1, keepdim=True), dim=-1) * len(rows) ** 0.5
        best = (standardised + self.prior[ids] * (among is None)).topk(min(self.top_k, len(ids)))
        return Reading(ids[best.indices], best.values.softmax(-1))

    def centre_pictures(self, images: torch.Tensor) -> torch.Tensor:
        centred = images - self.image_mean
        return centred if self.medium is None else centred - centred @ self.medium.T @ self.medium
