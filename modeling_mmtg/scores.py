"""Scores: one named number for each scorer, for each candidate. To add a scorer, write one function here."""

from collections.abc import Callable
from typing import NamedTuple

import torch

from .configuration_mmtg import MMTGConfig
from .line_plan import SPELLING, PlanTensors, at_lines, locate
from .options import Settings
from .vocabulary_bridge import Reading


class Evidence(NamedTuple):
    """What a scorer sees of a stanza's candidates, which are whole passages or their first lines."""

    token_ids: torch.Tensor  # (candidates, tokens), with the prompt
    written: torch.Tensor  # (candidates, tokens): the tokens of the lines, and their breaks
    likelihood: torch.Tensor  # (candidates,): the mean log-probability of those
    plan: PlanTensors  # of one row, as is `reading`, which is by step
    reading: Reading | None
    settings: Settings
    config: MMTGConfig


Scorer = Callable[[Evidence], torch.Tensor]
Scores = dict[str, torch.Tensor]
SCORERS: dict[str, tuple[Scorer, float]] = {}


def scorer(weight: float) -> Callable[[Scorer], Scorer]:
    """Weights are in nats a token. `score_weights` in the generation config overrides one by the function's name."""
    return lambda function: SCORERS.setdefault(function.__name__, (function, weight))[0]


def score(evidence: Evidence) -> Scores:
    """Each scorer's values times its weight. Their sum ranks the candidates."""
    if unknown := evidence.settings.score_weights.keys() - SCORERS.keys():
        raise ValueError(f"There is no scorer {min(unknown)}. Choose among: {', '.join(SCORERS)}.")
    weights = {name: evidence.settings.score_weights.get(name, usual) for name, (_, usual) in SCORERS.items()}
    return {name: weight * SCORERS[name][0](evidence) for name, weight in weights.items() if weight}


def total(evidence: Evidence) -> torch.Tensor:
    return sum(score(evidence).values(), torch.zeros_like(evidence.likelihood))


@scorer(1.0)
def likelihood(evidence: Evidence) -> torch.Tensor:
    return evidence.likelihood


@scorer(3.0)
def fit(evidence: Evidence) -> torch.Tensor:
    """The mean over steps of how fully a step's own lines name it."""
    reading, ids = evidence.reading, evidence.token_ids % SPELLING
    if reading is None:
        return torch.zeros_like(evidence.likelihood)
    token_steps = at_lines(evidence.plan.line_steps.expand(len(ids), -1), locate(ids, evidence.config).line)
    steps = torch.arange(reading.weights.shape[1], device=ids.device)[:, None]
    own = (token_steps[:, None] == steps) & evidence.written[:, None]  # (candidates, steps, tokens)
    written = ((ids[:, None, None] == reading.token_ids[..., None]) & own[:, :, None]).any(-1)
    return reading.named(written).sum(-1) / (evidence.plan.line_steps.max() + 1)


@scorer(-1.0)
def repetition(evidence: Evidence) -> torch.Tensor:
    """The share of tokens that were used before, times the reuse penalty."""
    ordered = evidence.token_ids.masked_fill(~evidence.written, -1).sort(-1).values
    repeats = ((ordered.diff() == 0) & (ordered[:, 1:] >= 0)).sum(-1)
    return evidence.settings.reuse_penalty * repeats / evidence.written.sum(-1).clamp(min=1)
