"""Keeping a plan in syllables: whole words of the lexicon, on the beat, to the line's length and its rhyme.

A word may begin only if the line can still be finished after it, so no sample ever comes to a dead end.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from transformers import LogitsProcessor

from .configuration_mmtg import MMTGConfig
from .lexicon import ANSWERS, ENDS, LEADS, PAUSE, STOP, WORD, Lexicon
from .line_plan import PlanTensors
from .syllable_plan import cued_lines, lines_of


class Goal(NamedTuple):
    """What a line must do, given the lines before it."""

    line: int
    rhyme: int  # a class; below 0 if the line chooses one
    heard: frozenset[int]  # the sounds of the earlier lines' last words
    owed: frozenset[int]
    cue: int = -1


class WordEnforcer(LogitsProcessor):
    """There is a lexicon for each input, and a plan for each of its samples or beams."""

    def __init__(self, plan: PlanTensors, lexicons: Sequence[Lexicon], config: MMTGConfig) -> None:
        self.config, self.rows_each = config, len(plan.line_steps) // len(lexicons)
        self.rules = [
            StanzaRules(PlanTensors(*(part[at * self.rows_each] for part in plan)), lexicon, config)
            for at, lexicon in enumerate(lexicons)
        ]

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        barred = np.ones(scores.shape, bool)
        for row, tokens in enumerate(input_ids.tolist()):
            barred[row, self.rules[row // self.rows_each].next_tokens(lines_of(tokens, self.config))] = False
        is_barred = torch.from_numpy(barred).to(scores.device)
        if (scores := scores.masked_fill(is_barred, -torch.inf)).amax(-1).isneginf().any():
            raise ValueError("The vocabulary has no word left for this line. Avoid or include fewer words.")
        return scores


class StanzaRules:
    """`plan` has no batch axis. In its tones, a syllable off the beat is not 0."""

    def __init__(self, plan: PlanTensors, lexicon: Lexicon, config: MMTGConfig) -> None:
        count = int(plan.num_lines)
        self.lexicon, self.facts, self.line_break, self.end = (
            lexicon,
            lexicon.facts,
            config.line_token_id,
            config.eos_token_id,
        )
        self.lengths, self.rhymes = plan.line_lengths[:count].tolist(), plan.line_rhymes[:count].tolist()
        self.is_cued = cued_lines(plan.line_rhymes[None])[0].tolist()
        self.pins = [[token for token in row if token >= 0] for row in plan.line_pins.tolist()]
        self.offbeats = [sum(1 << at for at, tone in enumerate(row) if tone) for row in plan.line_tones.tolist()]
        self.marks = {kind: lexicon.tokens[self.facts.kind == kind, 0].tolist() for kind in (PAUSE, STOP)}
        # The samples of a search mostly stand at the same few places.
        self._goal, self._fitting = cache(self._find_goal), cache(self._find_fitting)
        self._next_tokens = cache(self._find_next_tokens)

    def next_tokens(self, lines: tuple[tuple[int, ...], ...]) -> np.ndarray:
        """`lines` are those so far, of which the last is still being written."""
        line, tokens = len(lines) - 1, lines[-1]
        if line >= len(self.lengths):
            return np.array([self.end])
        if pins := self.pins[line]:
            return np.array([*pins, self.line_break][len(tokens) :][:1])
        goal = self._goal(lines[:-1])
        if self.is_cued[line] and not tokens:
            return self.lexicon.tokens[self._cues(goal), 0]
        cue, tokens = (tokens[0], tokens[1:]) if self.is_cued[line] else (-1, tokens)
        return self._next_tokens(goal._replace(cue=cue), tokens)

    def _find_goal(self, before: tuple[tuple[int, ...], ...]) -> Goal:
        facts, line = self.facts, len(before)
        words = [self.lexicon.words(tokens[is_cued:]) for tokens, is_cued in zip(before, self.is_cued)]
        endings = [(rhyme, own[-1]) for rhyme, own in zip(self.rhymes, words) if own]
        rhyme = self.rhymes[line]
        rhyme = next((int(facts.rhyme[last]) for group, last in endings if group == rhyme < 0), rhyme)
        owed = {*facts.owed[facts.due == line].tolist()} - {int(facts.owed[row]) for own in words for row in own}
        return Goal(line, rhyme, frozenset(int(facts.sound[last]) for _, last in endings), frozenset(owed - {0}))

    def _endings(self, goal: Goal) -> np.ndarray:
        """Whether each row may be the line's last word. A new rhyme is one that the stanza has not had."""
        facts, is_heard = self.facts, np.isin(self.facts.sound, [*goal.heard])
        if goal.rhyme < 0:
            fits = (facts.closes >= LEADS) & ~np.isin(facts.rhyme, facts.rhyme[is_heard])
        else:
            fits = (facts.closes >= ANSWERS) & (facts.rhyme == goal.rhyme) if goal.rhyme else facts.closes >= ENDS
        fits &= ~is_heard & (facts.is_inner > 0)
        return fits if goal.cue < 0 else fits & (self.lexicon.tokens[:, 0] == goal.cue)

    def _ending_starts(self, line: int) -> np.ndarray:
        """The syllables before each row, if it is the last word."""
        return self.lengths[line] - self.facts.syllables + self.facts.trails * (self.offbeats[line] > 0)

    def _on_beat(self, line: int, start: np.ndarray | int) -> np.ndarray:
        return (self.facts.stresses << np.maximum(start, 0)) & self.offbeats[line] == 0

    def _cues(self, goal: Goal) -> np.ndarray:
        """The last words that leave room for the line's first, and for what it owes."""
        facts, starts = self.facts, self._ending_starts(goal.line)
        openers = facts.syllables[(facts.opens >> goal.line) & 1 > 0]
        room = starts >= openers.min(initial=1) + self._owed_syllables(goal.owed)
        return self._endings(goal) & room & self._on_beat(goal.line, starts)

    def _owed_syllables(self, owed: frozenset[int]) -> np.ndarray:
        """What is still owed after each row."""
        left = np.zeros_like(self.facts.owed)
        for number in owed:
            left += self.facts.syllables[self.facts.owed == number].max() * (self.facts.owed != number)
        return left

    def _find_fitting(self, goal: Goal, said: int) -> tuple[np.ndarray, np.ndarray]:
        """Whether each row may come after so many syllables: with more words to follow, and as the last."""
        facts, length, starts = self.facts, self.lengths[goal.line], self._ending_starts(goal.line)
        placed = (facts.is_inner if said else (facts.opens >> goal.line) & 1) > 0
        placed &= (facts.kind == WORD) & self._on_beat(goal.line, said)
        endings, owed = self._cues(goal), self._owed_syllables(goal.owed)
        # An ending that is owed needs no room of its own, and any other needs what is owed to come before it.
        latest = np.where(np.isin(facts.owed, [*goal.owed]), length, starts)[endings & (starts > said)].max(initial=0)
        goes_on = placed & (said + facts.syllables + owed <= latest) & (said + facts.syllables < length)
        if goal.cue >= 0:
            goes_on &= ~endings
        return goes_on, placed & endings & (starts == said) & (owed == 0)

    def _find_next_tokens(self, goal: Goal, tokens: tuple[int, ...]) -> np.ndarray:
        """A word may be said in several ways, so the line may have come to several `counts` of syllables."""
        facts, counts, is_whole, kind = self.facts, {0}, False, PAUSE
        allowed: list[Sequence[int] | np.ndarray] = []
        for word in self.lexicon.split(tokens):
            rows, spelt = self.lexicon.going_on(word), self.lexicon.spelt(word)
            if len(spelt) and (kind := facts.kind[spelt[0]]) != WORD:
                allowed, counts = [], counts if kind == PAUSE else set()
                continue
            fitting = {said: self._fitting(goal, said) for said in counts}
            longer = [self.lexicon.tokens[rows[(on | last)[rows]], len(word)] for on, last in fitting.values()]
            allowed, kind = [own[own >= 0] for own in longer], WORD
            counts = {said + int(facts.syllables[row]) for said in counts for row in spelt if fitting[said][0][row]}
            is_whole = any(last[spelt].any() for _, last in fitting.values())
            goal = goal._replace(owed=goal.owed - {*facts.owed[spelt].tolist()})

        allowed += [self.lexicon.tokens[np.logical_or(*self._fitting(goal, said)), 0] for said in counts]
        is_last = goal.line == len(self.lengths) - 1
        if kind == WORD:
            allowed += [self.marks[PAUSE]] * bool(counts or (is_whole and not is_last)) + [self.marks[STOP]] * is_whole
        allowed += [[self.line_break]] * bool(is_whole and (kind == STOP or not is_last))
        return np.concatenate([np.zeros(0, int), *allowed])
