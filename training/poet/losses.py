"""The negative-sampling loss of section 3.5, on each passage's mean cross-entropy."""

import torch
from torch.nn.functional import softplus

# The pairwise loss lets go once a passage is about 1 / PAIRWISE_SHARPNESS nats a token likelier under the higher level.
PAIRWISE_SHARPNESS = 10.0


def bce_loss(cross_entropy: torch.Tensor) -> torch.Tensor:
    """Equation 10 for a negative: -log(1 - p), where p = exp(-cross-entropy)."""
    return -torch.log(-torch.expm1(-cross_entropy.clamp(min=1e-6)))


def pairwise_loss(lower: torch.Tensor, higher: torch.Tensor) -> torch.Tensor:
    """A smooth hinge on one passage's cross-entropies under a lower and a higher level."""
    return softplus(higher - lower, beta=PAIRWISE_SHARPNESS)
