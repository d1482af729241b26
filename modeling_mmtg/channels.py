"""The multi-channel sequence processor of sections 3.1 and 3.6."""

import torch
from torch import nn


class TopicChannel(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(input_size, hidden_size)
        self.norm = nn.LayerNorm(hidden_size)

    def forward(self, topic: torch.Tensor) -> torch.Tensor:
        """Equation 12: `(batch, input)` to `(batch, hidden)`."""
        return self.norm(self.linear(topic))


class GRUChannel(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(input_size, hidden_size, batch_first=True)
        self.norm = nn.LayerNorm(hidden_size)

    def forward(self, sequence: torch.Tensor) -> torch.Tensor:
        """Equations 1, 2 and 13: `(batch, steps, input)` to `(batch, steps, hidden)`.

        A missing part enters as zeros, so that later steps keep their place. Padding comes last and reaches no step.
        """
        return self.norm(self.gru(sequence)[0])
