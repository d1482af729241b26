"""The critic: from the decoder's own states, how likely a reader is to find fault with the poem so far.

It shares the decoder's pass, so a search can ask it about every candidate after every token.
"""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.functional import gelu, rms_norm

THIS_LINE, LATER_LINES = 0, 1


class Critic(nn.Module):
    def __init__(self, layers: int, width: int, size: int) -> None:
        super().__init__()
        self.inner, self.output = nn.Linear(layers * width, size), nn.Linear(size, 2)

    def forward(self, hidden_states: Sequence[torch.Tensor]) -> torch.Tensor:
        """From each layer's states to the logits of a fault in a token's own line, and in a later one."""
        states = torch.stack(list(hidden_states), -2)
        return self.output(gelu(self.inner(rms_norm(states, states.shape[-1:]).flatten(-2))))


def doubt_of(logits: torch.Tensor, fault_logits: torch.Tensor | None) -> torch.Tensor:
    """The log-odds of a fault, `(batch, tokens, 2)`, from a model's output. Without a critic, 0."""
    return logits.new_zeros(*logits.shape[:2], 2).float() if fault_logits is None else fault_logits.float()
