"""Plans for training: a random part of the truth about a passage, of the kinds that users ask for when they write."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mmtg.processing.layout import Line
from mmtg.processing.processing_mmtg import MMTGProcessor


class PlanSampler:
    def __init__(self, processor: MMTGProcessor) -> None:
        prosody = processor.speller.prosody
        self.rhymes = [prosody.rhymes.usual(text[-1:]) for text in processor.token_texts()]
        self.tones = [prosody.tones.usual(text) for text in processor.token_texts()]
        self.max_line_length = processor.max_line_length
        self.subwords = processor.subwords
        self.unknown = processor.tokenizer.unk_token_id

    def __call__(self, lines: Sequence[list[int]], steps: Sequence[int], rng: np.random.Generator) -> list[Line]:
        if self.subwords:  # such a model keeps no template, only the lines that a revision leaves alone
            kept = [rng.random() < 0.03 and len(line) <= self.max_line_length for line in lines]
            return [Line(step, len(line) * keep, pins=line * keep) for step, line, keep in zip(steps, lines, kept)]
        if rng.random() < 0.1:
            return [Line(step, 0, rhyme) for step, rhyme in zip(steps, self._rhymes(lines, rng))]
        parts = zip(steps, lines, self._rhymes(lines, rng), self._pins(lines, rng), self._tones(lines, rng))
        return [
            Line(step, len(line), rhyme, pins, tones) if len(line) <= self.max_line_length else Line(step)
            for step, line, rhyme, pins, tones in parts
        ]

    def _rhymes(self, lines: Sequence[list[int]], rng: np.random.Generator) -> list[int]:
        classes = np.array([self.rhymes[line[-1]] if line else 0 for line in lines])
        draw = rng.random()
        if draw < 0.45:
            given = np.arange(len(lines)) % 2 == 1
        elif draw < 0.7:
            given = classes == Counter(classes.tolist()).most_common(1)[0][0]
        else:
            given = rng.random(len(lines)) < (0.5 if draw < 0.8 else 0)
        if rng.random() < 0.5:  # the writer's first rhyming line chooses the class
            given[given.argmax()] = False
        return (classes * given).tolist()

    def _pins(self, lines: Sequence[list[int]], rng: np.random.Generator) -> list[list[int]]:
        draw = rng.random()
        if draw < 0.2:  # scattered characters
            share = rng.uniform(0.03, 0.25)
            kept = [rng.random(len(line)) < share for line in lines]
        elif draw < 0.25:  # an acrostic
            kept = [np.arange(len(line)) == 0 for line in lines]
        elif draw < 0.27:  # whole lines, as in a revision
            kept = [np.full(len(line), rng.random() < 0.3) for line in lines]
        else:
            return [[] for _ in lines]
        return [
            [token if keep and token != self.unknown else -1 for token, keep in zip(line, keeps)]
            for line, keeps in zip(lines, kept)
        ]

    def _tones(self, lines: Sequence[list[int]], rng: np.random.Generator) -> list[list[int]]:
        """The positions that count in regulated verse: the even ones and the last."""
        if rng.random() >= 0.25:
            return [[] for _ in lines]
        return [
            [self.tones[token] if index % 2 or index == len(line) - 1 else 0 for index, token in enumerate(line)]
            for line in lines
        ]
