"""Muon (Jordan et al., 2024) for the decoder's inner matrices, with AdamW for every other parameter.

torch's own Muon always orthogonalises in bfloat16, which a CPU without that type emulates many times more slowly.
"""

from collections.abc import Callable
from typing import Any

import torch

from mmtg.data.embedding_cache import fastest_device

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_MOMENTUM = 0.95


class MuonWithAdamW(torch.optim.AdamW):
    """Groups marked `"muon": True` take Muon's step."""

    @torch.no_grad()
    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        groups = self.param_groups
        self.param_groups = [group for group in groups if not group.get("muon")]
        try:
            loss = super().step(closure)
        finally:
            self.param_groups = groups
        for group in groups:
            for matrix in group["params"] if group.get("muon") else ():
                if matrix.grad is not None:
                    self._muon_step(matrix, group["lr"], group["weight_decay"])
        return loss

    def _muon_step(self, matrix: torch.Tensor, rate: float, decay: float) -> None:
        state = self.state[matrix]
        if not state:
            state.update(step=torch.tensor(0.0), momentum=torch.zeros_like(matrix))  # AdamW's loader expects a step
        assert matrix.grad is not None
        direction = matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
        direction = direction.to(fastest_device()[1])
        rows, columns = matrix.shape
        matrix.mul_(1 - rate * decay).sub_(orthogonalise(direction), alpha=rate * max(1, rows / columns) ** 0.5)


def orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with every singular value brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-12)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
