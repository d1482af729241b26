"""The scorers that read whole words, for a model that writes from a lexicon. For any other they give 0."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

import numpy as np
import torch

from .lexicon import WORDS_OF_A_PART
from .scores import Evidence, scorer
from .syllable_plan import cued_lines, lines_of

_PART = 2**WORDS_OF_A_PART - 1
_THE_SAME_RHYME = 0.5
_ANYWHERE = 0.6  # what a step's word is worth in another step's lines


@scorer(0.0)
def named_steps(evidence: Evidence) -> torch.Tensor:
    """The mean over the pictures and the texts of how fully their words have come, best in their own lines."""
    if evidence.lexicon is None:
        return evidence.nothing
    names, steps = evidence.lexicon.facts.names, evidence.plan.line_steps[0].tolist()
    asked, count = int(np.bitwise_or.reduce(names)), max(steps) + 1
    parts = [part for part in range(1, 1 + 2 * count) if asked >> part * WORDS_OF_A_PART & _PART]

    def named(lines: list[list[int]], part: int) -> float:
        own = [row for step, line in zip(steps, lines) if step == (part - 1) % count for row in line]
        anywhere = _arrival(names[[row for line in lines for row in line]].tolist(), asked, part)
        return max(_arrival(names[own].tolist(), asked, part), _ANYWHERE * anywhere)

    totals = [sum(named(lines, part) for part in parts) for lines in _words(evidence)]
    return evidence.nothing.new_tensor(totals) / max(len(parts), 1)


@scorer(0.0)
def named_topic(evidence: Evidence) -> torch.Tensor:
    """How fully the topic's names and facts have come."""
    if evidence.lexicon is None:
        return evidence.nothing
    names = evidence.lexicon.facts.names
    asked = int(np.bitwise_or.reduce(names))
    said = (names[[row for line in lines for row in line]].tolist() for lines in _words(evidence))
    return evidence.nothing.new_tensor([_arrival(own, asked, 0) for own in said])


@scorer(0.0)
def repeated_words(evidence: Evidence) -> torch.Tensor:
    """For each line, the words that the passage has had before, other than function words."""
    if evidence.lexicon is None:
        return evidence.nothing
    stems = evidence.lexicon.facts.stem
    poems = [([stems[row] for line in lines for row in line if stems[row]], len(lines)) for lines in _words(evidence)]
    return evidence.nothing.new_tensor([(len(own) - len(set(own))) / max(count, 1) for own, count in poems])


def spread_rhymes(evidence: Evidence, totals: torch.Tensor) -> torch.Tensor:
    """The totals, less a little for each beginning that leaves the same rhymes open as a better one.

    So the line that must answer them has several to choose from.
    """
    if evidence.lexicon is None:
        return totals
    groups, poems = evidence.plan.line_rhymes[0].tolist(), _words(evidence)
    spread, seen = totals.clone(), set[tuple[int, ...]]()
    for at in totals.argsort(descending=True, stable=True).tolist():
        later = groups[len(poems[at]) :]
        endings = [line[-1] for group, line in zip(groups, poems[at]) if group < 0 and group in later]
        if endings:
            spread[at] -= _THE_SAME_RHYME * ((rhymes := tuple(evidence.lexicon.facts.rhyme[endings].tolist())) in seen)
            seen.add(rhymes)
    return spread


def _words(evidence: Evidence) -> list[list[list[int]]]:
    """Each candidate's lines, as rows of the lexicon."""
    assert evidence.lexicon
    is_cued = cued_lines(evidence.plan.line_rhymes)[0].tolist()
    passages = (lines_of(tokens, evidence.model.config)[:-1] for tokens in evidence.token_ids.tolist())
    return [[evidence.lexicon.words(line[cue:]) for line, cue in zip(lines, is_cued)] for lines in passages]


def _arrival(said: Iterable[int], asked: int, part: int) -> float:
    """Half for any of the part's words, and half for their share."""
    came, wanted = ((bits >> part * WORDS_OF_A_PART & _PART).bit_count() for bits in (reduce(or_, said, 0), asked))
    return (1 + came / wanted) / 2 if came else 0.0
