"""A plain poem as an example: asked for in one of the ways that users ask."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtg.processing.embedding import PlainExamples
from mmtg.processing.layout import Example, Line, count_couplets, spread_steps
from mmtg.processing.melody import PAUSE
from mmtg.processing.occasions import USUAL_OCCASION
from mmtg.processing.plain import LYRIC
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.examples.epochs import EpochDataset, TextDataset
from mmtg.training.examples.items import Item

from .corpus import PlainPoem

_NEED_NO_TOPIC = (USUAL_OCCASION, "season", "travel", "pet")
_SHORTEST_FREE_LINE = 5


class PlainDataset(EpochDataset):
    """The poems, followed by the items of `extra`."""

    def __init__(
        self,
        poems: Sequence[PlainPoem],
        processor: MMTGProcessor,
        embedding_size: int,
        seed: int,
        extra: TextDataset | None = None,
    ) -> None:
        assert processor.plain_style
        self.poems, self.seed, self.extra, self.embedding_size = poems, seed, extra, embedding_size
        self.style, self.speller = processor.plain_style, processor.speller
        self.unknown = processor.tokenizer.unk_token_id

    def __len__(self) -> int:
        return len(self.poems) + len(self.extra or ())

    def __getitem__(self, index: int) -> Item:
        if self.extra is not None and index >= len(self.poems):
            self.extra.epoch = self.epoch
            return self.extra[index - len(self.poems)]
        poem = self.poems[index]
        return Item(self.example(poem, self.rng(index)), faults=poem.faults)

    def lengths(self) -> np.ndarray:
        own = [len(",".join([poem.title, *poem.subjects, *poem.lines])) for poem in self.poems]
        if self.extra is None:
            return np.array(own)
        self.extra.epoch = self.epoch
        return np.concatenate([own, self.extra.lengths()])

    def example(self, poem: PlainPoem, rng: np.random.Generator) -> Example:
        is_judged = poem.faults is not None  # for just this topic and these subjects
        subjects = poem.subjects if rng.random() > 0.07 or is_judged else []
        steps = spread_steps(len(subjects) or min(count_couplets(len(poem.lines)), 5), len(poem.lines))
        pictures = [[subject] for subject in subjects] or [[] for _ in range(steps[-1] + 1)]
        texts = [
            self._note([line for line, own in zip(poem.lines, steps) if own == step], rng)
            for step in range(len(pictures))
        ]
        if rng.random() < 0.08:  # notes without photos
            pictures, texts = [[] for _ in pictures], [own + more for own, more in zip(pictures, texts)]
        title = poem.title if rng.random() > (0.15 if poem.occasion in _NEED_NO_TOPIC else 0.02) else ""
        if poem.acrostic and rng.random() < 0.2:
            title = ""
        title = poem.title if is_judged else title
        occasion = poem.occasion if rng.random() > 0.05 or not title else USUAL_OCCASION  # as when it is not inferred
        tokens = [(self.speller.look_up(one) or [self.unknown])[0] for line in poem.lines for one in line]
        lines = [
            row.tolist() for row in np.split(tokens, np.cumsum([len(line) for line in poem.lines[:-1]], dtype=int))
        ]
        lengths = [len(line) for line in lines]
        is_melody = min(lengths) < _SHORTEST_FREE_LINE or any(PAUSE in line for line in poem.lines)
        if poem.style == LYRIC and not is_melody and rng.random() < 0.7:
            lengths = [length * (rng.random() < 0.03) for length in lengths]  # it ends its own lines
        plan = [*map(Line, steps, lengths, self._rhymes(poem, rng), self._pins(poem, lines, rng))]
        example = PlainExamples(self.style, self.speller).example(
            poem.style, occasion, title, self.style.words_of(title), pictures, texts, plan, self.embedding_size
        )
        return replace(example, passage_ids=[token for line in lines for token in (*line, self.speller.line_break)])

    def _note(self, lines: Sequence[str], rng: np.random.Generator) -> list[str]:
        """A word of the lines, now and then: one that the tables know, or any stretch that stands on a beat."""
        draw, line = rng.random(), lines[int(rng.integers(len(lines)))]
        if draw < 0.12:
            return self.style.words_of(line)[:1]
        start = 2 * int(rng.integers(max(len(line) // 2, 1)))
        return [line[start : start + (3 if start + 3 == len(line) else 2)]] if draw < 0.18 else []

    def _rhymes(self, poem: PlainPoem, rng: np.random.Generator) -> list[int]:
        """Mostly the first rhyming line chooses the class, as it does in writing."""
        first = 1 if rng.random() < 0.2 else 3
        usual = self.speller.prosody.rhymes.usual
        return [usual(line[-1]) * (index % 2 and index >= first) for index, line in enumerate(poem.lines)]

    def _pins(self, poem: PlainPoem, lines: list[list[int]], rng: np.random.Generator) -> list[list[int]]:
        if any(PAUSE in line for line in poem.lines):
            return [[token if one == PAUSE else -1 for one, token in zip(*own)] for own in zip(poem.lines, lines)]
        draw, chosen = rng.random(), int(rng.integers(len(lines)))
        if poem.acrostic or draw < 0.06:
            return [line[: index < (len(poem.acrostic) or 4)] for index, line in enumerate(lines)]
        if draw < 0.12:  # a word to include
            return [line[: rng.integers(2, 4) * (index == chosen // 2 * 2)] for index, line in enumerate(lines)]
        if draw < 0.15:  # a template
            return [[token if rng.random() < 0.15 else -1 for token in line] for line in lines]
        return [line * (draw < 0.18 and index == chosen) for index, line in enumerate(lines)]  # a line that is kept
