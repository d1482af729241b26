"""The negative-sampling loss of section 3.5, on each passage's mean cross-entropy, and the critic's loss."""

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, pad, softplus

from mmtg.modeling.line_plan import Places, at_lines

# The pairwise loss lets go once a passage is about 1 / PAIRWISE_SHARPNESS nats a token likelier under the higher level.
PAIRWISE_SHARPNESS = 10.0
_UNFINISHED_LINE = 0.1  # the weight of each verdict before a line's last token


def bce_loss(cross_entropy: torch.Tensor) -> torch.Tensor:
    """Equation 10 for a negative: -log(1 - p), where p = exp(-cross-entropy)."""
    return -torch.log(-torch.expm1(-cross_entropy.clamp(min=1e-6)))


def pairwise_loss(lower: torch.Tensor, higher: torch.Tensor) -> torch.Tensor:
    """A smooth hinge on one passage's cross-entropies under a lower and a higher level."""
    return softplus(higher - lower, beta=PAIRWISE_SHARPNESS)


def critic_loss(fault_logits: torch.Tensor, places: Places, faults: torch.Tensor) -> torch.Tensor:
    """Each passage's binary cross-entropy for a line. `faults` is the collator's, and an unjudged passage has 0."""
    is_faulty = faults == 1
    is_faulty_later = is_faulty.sum(-1, keepdim=True) > is_faulty.cumsum(-1)
    targets = at_lines(torch.stack([is_faulty, is_faulty_later], -1), places.line).to(fault_logits.dtype)
    lines = (faults >= 0).sum(-1, keepdim=True)
    is_last = pad(places.line.diff() > 0, (0, 1))
    weights = torch.where(is_last, 1, _UNFINISHED_LINE) * ((places.line >= 0) & (places.line < lines))
    losses = binary_cross_entropy_with_logits(fault_logits, targets, reduction="none").sum(-1)
    return (losses * weights).sum(-1) / lines[:, 0].clamp(min=1)
