"""The lines that a model learnt, and their short runs of tokens, as a Bloom filter.

Scorers ask it whether a line is recited, and whether any poet has put its neighbouring tokens together.
"""

import torch
from torch import nn
from torch.nn.functional import pad

RUN_SIZES = (2, 4)
BYTES_A_LINE = 5  # a few runs in a hundred that were not learnt then pass
_BASES = (1_000_003, 7_368_787, 15_485_863)
_MODULUS = 2**31 - 1
_EDGE = 2**19  # stands before and after a line


class LearntLines(nn.Module):
    """Lines are `(..., width)`, padded on the right with -1."""

    bits: torch.Tensor

    def __init__(self, num_bytes: int) -> None:
        super().__init__()
        self.register_buffer("bits", torch.zeros(num_bytes, dtype=torch.uint8))

    def add(self, lines: torch.Tensor, run_sizes: tuple[int, ...] = RUN_SIZES) -> None:
        flags = torch.zeros(8 * len(self.bits), dtype=torch.uint8)
        for part in map(_with_edges, lines.split(10_000)):
            flags[self._slots(part)] = 1
            for runs in (part.unfold(-1, size, 1) for size in run_sizes):
                flags[self._slots(runs[runs[..., -1] >= 0])] = 1
        self.bits |= (flags.view(-1, 8) << torch.arange(8, dtype=torch.uint8)).sum(-1, dtype=torch.uint8)

    def holds(self, lines: torch.Tensor) -> torch.Tensor:
        return self._has(_with_edges(lines))

    def new_runs(self, lines: torch.Tensor, size: int, typed: torch.Tensor | None = None) -> torch.Tensor:
        """How many of each line's runs of `size` tokens no learnt line has, nor the row of tokens that is `typed`.

        A line's two edges count as tokens.
        """
        runs = _with_edges(lines).unfold(-1, size, 1)
        is_new = ~self._has(runs) & (runs[..., -1] >= 0)
        if typed is not None:
            is_new &= ~(runs[..., None, :] == _with_edges(typed).unfold(-1, size, 1)).all(-1).any(-1)
        return is_new.sum(-1)

    def makes_new_runs(
        self, so_far: torch.Tensor, tokens: torch.Tensor, line_break: int, spared: torch.Tensor
    ) -> torch.Tensor:
        """How many runs that no learnt line has each next token would end, `(rows, tokens)`.

        `so_far` is each row's last tokens. Those before its line are -1. A run with a `spared` token does not count.
        """
        before = pad(so_far, (max(RUN_SIZES), 0), value=-1)
        before = torch.where((before < 0) & (pad(before[:, 1:], (0, 1)) >= 0), _EDGE, before)[:, 1 - max(RUN_SIZES) :]
        last = torch.where(tokens == line_break, _EDGE, tokens)[..., None]
        runs = torch.cat([before[:, None].expand(-1, tokens.shape[1], -1), last], -1)
        counts = (runs >= 0) & ~torch.isin(runs, spared)
        is_new = [~self._has(runs[..., -size:]) & counts[..., -size:].all(-1) for size in RUN_SIZES]
        return torch.stack(is_new).sum(0)

    def _has(self, runs: torch.Tensor) -> torch.Tensor:
        slots = self._slots(runs)
        return ((self.bits[slots // 8] >> slots % 8) & 1).bool().all(-1)

    def _slots(self, runs: torch.Tensor) -> torch.Tensor:
        powers = [[pow(base, place + 1, _MODULUS) for base in _BASES] for place in range(runs.shape[-1])]
        return ((runs[..., None] + 1) * runs.new_tensor(powers)).sum(-2) % _MODULUS % (8 * len(self.bits))


def _with_edges(lines: torch.Tensor) -> torch.Tensor:
    edged = pad(pad(lines, (1, 0), value=_EDGE), (0, max(RUN_SIZES)), value=-1)
    return edged.scatter(-1, (edged >= 0).sum(-1, keepdim=True), _EDGE)
