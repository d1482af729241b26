"""The multi-modal fusion network of section 3.3.

Equation 8 is read as a softmax with one weight vector for each modality, and with s_T = h_{j',k}, as in equation 7.
The sum over the pairs (j, j') is taken on the weights, so no tensor holds a vector for every pair.
"""

import torch
from torch import nn

from .spanning_influence import masked_log_softmax


class Fusion(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.topic_score = nn.Linear(hidden_size, 1, bias=False)
        self.image_score = nn.Linear(hidden_size, 1, bias=False)
        self.text_score = nn.Linear(hidden_size, 1, bias=False)

    def forward(
        self,
        topic: torch.Tensor,  # (batch, hidden)
        image_parts: torch.Tensor,  # (batch, j, k, hidden)
        text_parts: torch.Tensor,  # (batch, j', k, hidden)
        topic_mask: torch.Tensor,  # (batch,)
        image_mask: torch.Tensor,  # (batch, j)
        text_mask: torch.Tensor,  # (batch, j')
        step_mask: torch.Tensor,  # (batch, steps)
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Equations 6 to 8. A missing part gets no weight.

        Returns e_k `(batch, k, hidden)` and β `(batch, j, j', k, 3)`, whose last axis is topic, picture, text.
        """
        scores = torch.broadcast_tensors(
            self.topic_score(topic)[:, None, None],
            self.image_score(image_parts)[:, :, None, :, 0],
            self.text_score(text_parts)[:, None, :, :, 0],
        )
        masks = torch.broadcast_tensors(topic_mask[:, None, None], image_mask[:, :, None], text_mask[:, None])
        pairs = step_mask[:, :, None] & step_mask[:, None]
        present = (torch.stack(masks, -1) & pairs[..., None])[:, :, :, None]
        beta = (masked_log_softmax(torch.stack(scores, -1), present).exp() * present).to(topic.dtype)
        fused = (
            beta[..., 0].sum((1, 2))[..., None] * topic[:, None]
            + (beta[..., 1].sum(2)[..., None] * image_parts).sum(1)
            + (beta[..., 2].sum(1)[..., None] * text_parts).sum(1)
        )
        return fused, beta
