"""The lines that a model learnt, as a Bloom filter over their tokens, so that a scorer can tell when it recites."""

import torch
from torch import nn

_BASES = (1_000_003, 7_368_787)
_MODULUS = 2**31 - 1


class LearntLines(nn.Module):
    bits: torch.Tensor

    def __init__(self, num_bytes: int) -> None:
        super().__init__()
        self.register_buffer("bits", torch.zeros(num_bytes, dtype=torch.uint8))

    def add(self, lines: torch.Tensor) -> None:
        """`lines` is `(lines, width)`, padded on the right with -1."""
        flags = torch.zeros(8 * len(self.bits), dtype=torch.uint8)
        flags[self._slots(lines)] = 1
        self.bits |= (flags.view(-1, 8) << torch.arange(8, dtype=torch.uint8)).sum(-1, dtype=torch.uint8)

    def holds(self, lines: torch.Tensor) -> torch.Tensor:
        """`(..., width)` to `(...)`. With two bytes for each line learnt, about one other line in seventy passes."""
        slots = self._slots(lines)
        return ((self.bits[slots // 8] >> slots % 8) & 1).bool().all(-1)

    def _slots(self, lines: torch.Tensor) -> torch.Tensor:
        powers = [[pow(base, place + 1, _MODULUS) for base in _BASES] for place in range(lines.shape[-1])]
        return ((lines[..., None] + 1) * lines.new_tensor(powers)).sum(-2) % _MODULUS % (8 * len(self.bits))
