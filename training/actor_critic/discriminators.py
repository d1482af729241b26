"""The two discriminators whose verdicts reward the actor. Both read tokens, `(batch, tokens)`, and return logits."""

import torch
from torch import nn
from torch.nn.functional import normalize

_BEST_MATCHES = 6


class FitDiscriminator(nn.Module):
    """Whether a poem fits its picture, from how near its nearest words lie to the picture in CLIP's space."""

    rows: torch.Tensor
    image_mean: torch.Tensor

    def __init__(self, rows: torch.Tensor, image_mean: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("rows", normalize(rows, dim=-1))
        self.register_buffer("image_mean", image_mean)
        self.judge = nn.Sequential(nn.Linear(_BEST_MATCHES, 32), nn.GELU(), nn.Linear(32, 1))

    def forward(self, tokens: torch.Tensor, pictures: torch.Tensor) -> torch.Tensor:
        """A word counts once, so that repeating it earns nothing."""
        is_first = ~(tokens[:, :, None] == tokens[:, None]).tril(-1).any(-1)
        cosines = (self.rows[tokens] @ normalize(pictures - self.image_mean, dim=-1)[..., None])[..., 0] * is_first
        best = nn.functional.pad(cosines, (0, _BEST_MATCHES)).topk(_BEST_MATCHES).values
        return self.judge(best * self.rows.shape[1] ** 0.5)[:, 0]


class StyleDiscriminator(nn.Module):
    """Whether a text is poetic: a real poem, and neither a generated one nor one with its words disordered."""

    embeddings: torch.Tensor

    def __init__(self, embeddings: torch.Tensor, pad_token_id: int, hidden_size: int = 64) -> None:
        super().__init__()
        self.pad_token_id = pad_token_id
        self.register_buffer("embeddings", embeddings)
        self.norm = nn.LayerNorm(embeddings.shape[1])
        self.gru = nn.GRU(embeddings.shape[1], hidden_size, batch_first=True)
        self.judge = nn.Linear(hidden_size, 1)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        real = tokens != self.pad_token_id
        scores = self.judge(self.gru(self.norm(self.embeddings[tokens]))[0])[..., 0]
        return (scores * real).sum(-1) / real.sum(-1).clamp(min=1)
