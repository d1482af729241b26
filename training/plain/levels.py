"""The curriculum of section 3.5 for lyrics, whose experiences are subjects.

A couplet's candidates are its own subject and the two nearest to it. Section 5.1's levels are composed from those.
"""

import numpy as np

from mmtg.data.levels import NUM_CANDIDATES, compose_level
from mmtg.processing.packing import unpack
from mmtg.processing.plain import LYRIC
from mmtg.training.examples.curriculum import Schedule
from mmtg.training.examples.epochs import EpochDataset
from mmtg.training.examples.items import Item

from .examples import PlainDataset


class LevelledLyrics(EpochDataset):
    """Each epoch is a fresh sample of `plain`. Its lyrics take the levels of the epoch, and nothing else changes."""

    def __init__(self, plain: PlainDataset, schedule: Schedule, size: int | None) -> None:
        self.plain, self.schedule, self.size, self.seed = plain, schedule, size or len(plain), plain.seed
        self.order = np.random.default_rng(self.seed).permutation(len(plain))
        table, used = plain.style.tables["subjects"], {word for poem in plain.poems for word in poem.subjects}
        kept = [number for number, word in enumerate(table["words"]) if word in used]
        rows = unpack(table["rows"])[kept]
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        self.pool = [table["words"][number] for number in kept]
        nearest = np.argsort(-(rows @ rows.T + np.eye(len(rows))), kind="stable")[:, :NUM_CANDIDATES]
        self.candidates = dict(zip(self.pool, nearest.tolist()))

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Item:
        at, rng = int(self._sample(np.array(index))), self.rng(index)
        poem = self.plain.poems[at] if at < len(self.plain.poems) else None
        if not (poem and poem.kind == LYRIC and poem.subjects and self.candidates.keys() >= set(poem.subjects)):
            return self.plain[at]
        level = int(rng.choice(self.schedule.levels(self.epoch)))
        ids, _ = compose_level(level, [self.candidates[word] for word in poem.subjects], len(self.pool), rng)
        return Item(self.plain.example(poem._replace(subjects=[self.pool[number] for number in ids]), rng), level)

    def lengths(self) -> np.ndarray:
        return self.plain.lengths()[self._sample(np.arange(self.size))]

    def _sample(self, index: np.ndarray) -> np.ndarray:
        return self.order[(self.epoch * self.size + index) % len(self.order)]
