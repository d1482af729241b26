"""Spanning influence, section 3.2: each experience shares itself out among the steps of the passage.

A head weights its own slice of the hidden embedding. With one head, this is the paper's equations to the letter.
"""

import torch
from torch import nn


def masked_log_softmax(scores: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Log-softmax over the last axis, among the entries in `mask`. It stays finite where a row has none."""
    return scores.float().masked_fill(~mask, -1e9).log_softmax(-1)


def log_gaussian_prior(step_mask: torch.Tensor) -> torch.Tensor:
    """log γ(j) of equation 5, `(batch, 1, j, k)`: a unit Gaussian around j, normalised over the steps."""
    steps = torch.arange(step_mask.shape[1], device=step_mask.device)
    return masked_log_softmax(-((steps[:, None] - steps) ** 2) / 2, step_mask[:, None, None])


def gaussian_kl(log_alpha: torch.Tensor, present: torch.Tensor, step_mask: torch.Tensor) -> torch.Tensor:
    """Equation 5: KL(α_j ‖ γ(j)), summed over the heads and averaged over the steps j that are present.

    `log_alpha` is `(batch, heads, j, k)`, and the result `(batch,)`.
    """
    divergence = (log_alpha.exp() * (log_alpha - log_gaussian_prior(step_mask))).sum(-1).sum(1)  # (batch, j)
    return (divergence * present).sum(-1) / present.sum(-1).clamp(min=1)


class SpanningInfluence(nn.Module):
    def __init__(self, hidden_size: int, num_heads: int, max_steps: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.scores = nn.Linear(hidden_size, num_heads * max_steps, bias=False)

    def forward(self, hidden: torch.Tensor, step_mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Equations 3 and 4.

        Takes h_j `(batch, j, hidden)`. Returns h_{j,k} `(batch, j, k, hidden)` and log α `(batch, heads, j, k)`.
        """
        batch, steps, _ = hidden.shape
        scores = self.scores(hidden).view(batch, steps, self.num_heads, -1)[..., :steps].transpose(1, 2)
        log_alpha = masked_log_softmax(scores, step_mask[:, None, None])
        heads = hidden.view(batch, steps, 1, self.num_heads, -1)
        parts = log_alpha.exp().permute(0, 2, 3, 1)[..., None].to(hidden.dtype) * heads
        return parts.flatten(-2), log_alpha
