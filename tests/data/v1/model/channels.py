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


class TransformerChannel(nn.Module):
    """Section 3.1's alternative to the GRU. It is causal, so that here too padding reaches no step."""

    def __init__(self, input_size: int, hidden_size: int, num_heads: int, max_steps: int) -> None:
        super().__init__()
        self.linear = nn.Linear(input_size, hidden_size)
        self.positions = nn.Embedding(max_steps, hidden_size)
        self.query_key_value = nn.Linear(hidden_size, 3 * hidden_size)
        self.attention_output = nn.Linear(hidden_size, hidden_size)
        self.feed_forward = nn.Sequential(
            nn.Linear(hidden_size, 2 * hidden_size), nn.GELU(), nn.Linear(2 * hidden_size, hidden_size)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(hidden_size) for _ in range(2))
        self.num_heads = num_heads

    def forward(self, sequence: torch.Tensor) -> torch.Tensor:
        hidden = self.linear(sequence) + self.positions.weight[: sequence.shape[1]]
        query, key, value = self.query_key_value(hidden).unflatten(-1, (3, self.num_heads, -1)).permute(2, 0, 3, 1, 4)
        context = (
            nn.functional.scaled_dot_product_attention(query, key, value, is_causal=True).transpose(1, 2).flatten(2)
        )
        hidden = self.norms[0](hidden + self.attention_output(context))
        return self.norms[1](hidden + self.feed_forward(hidden))
