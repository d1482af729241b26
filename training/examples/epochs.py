"""The datasets of the two phases, and the order in which an epoch visits them.

Every random choice is seeded by the epoch and the item, so a resumed run and a run on several ranks see the same items.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import datasets
import numpy as np
from torch.utils.data import Dataset, Sampler

from mmtg.data.levels import LOWEST_POSITIVE_LEVEL
from mmtg.data.passages import Work
from mmtg.data.tables import Row

from .curriculum import Schedule
from .items import Embeds, ExampleMaker, Item

BATCHES_SORTED_TOGETHER = 50


class EpochDataset(Dataset[Item]):
    """A dataset of constant length whose items depend on `epoch`, which `CurriculumCallback` sets."""

    epoch = 0
    seed = 0

    def __len__(self) -> int:
        raise NotImplementedError

    def lengths(self) -> np.ndarray:
        """Each item's rough length in this epoch."""
        raise NotImplementedError

    def rng(self, index: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.epoch, index])


class TextDataset(EpochDataset):
    """Passages without real experiences. With `size`, each epoch is a fresh sample of that many."""

    def __init__(self, works: Sequence[Work], maker: ExampleMaker, seed: int = 0, size: int | None = None) -> None:
        self.works, self.maker, self.seed = works, maker, seed
        self.size = len(works) if size is None else size
        self.order = np.random.default_rng(seed).permutation(len(works))

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Item:
        return Item(self.maker.from_text(self._work(index), self.rng(index)))

    def lengths(self) -> np.ndarray:
        return np.array([_length(self._work(index).lines) for index in range(self.size)], dtype=int)

    def _work(self, index: int) -> Work:
        return self.works[self.order[(self.epoch * self.size + index) % len(self.works)]]


class LevelledDataset(EpochDataset):
    """One split of a dataset under a curriculum, followed by the items of `extra`.

    A passage has as many items as the widest stage has levels, and they take the levels of the epoch in turn.
    With `rivals`, each negative comes with its passage under a higher level of the epoch.
    With `size`, an epoch has that many levelled items, and the next goes on where it stopped. Every passage comes once
    before any comes again, in an order that the seed alone decides, so a short run sees the same under any curriculum.
    If there is one dataset of rows, each keeps its own `level`.
    """

    def __init__(
        self,
        levels: Mapping[int, datasets.Dataset],
        embeds_of: Callable[[Row], Embeds],
        schedule: Schedule,
        maker: ExampleMaker,
        rivals: bool = False,
        extra: TextDataset | None = None,
        seed: int = 0,
        size: int | None = None,
    ) -> None:
        self.embeds_of, self.schedule, self.maker = embeds_of, schedule, maker
        self.rivals, self.extra, self.seed = rivals, extra, seed
        self.rows = {level: levels[level] for level in schedule.all_levels}
        first, *others = self.rows.values()
        passages = first["lines"][:]
        if any(len(rows) != len(first) or (rivals and rows["lines"][:] != passages) for rows in others):
            raise ValueError("The levels hold different passages. Select and shuffle the same rows of each.")
        self.has_own_levels = len(levels) == 1 and "level" in first.column_names
        self.all_levels = set(first["level"][:] if self.has_own_levels else self.rows)
        self.passage_lengths = np.array([_length(lines) for lines in passages])
        self.order = np.random.default_rng(seed).permutation(len(passages)) if size else np.arange(len(passages))
        self.num_levelled = size or len(self.passage_lengths) * schedule.width

    def __len__(self) -> int:
        return self.num_levelled + len(self.extra or ())

    def __getitem__(self, index: int) -> Item:
        if self.extra is not None and index >= self.num_levelled:
            self.extra.epoch = self.epoch
            return self.extra[index - self.num_levelled]
        levels, rng = self.schedule.levels(self.epoch), self.rng(index)
        passage = int(self._passage(np.array(index)))
        level = levels[sum(divmod(self.epoch * self.num_levelled + index, len(self.order))) % len(levels)]
        row = self.rows[level][passage]
        example = self.maker.with_experiences(Work(row["topic"], row["lines"]), self.embeds_of(row), rng)
        higher = [other for other in levels if other > level]
        if not (self.rivals and higher and level < LOWEST_POSITIVE_LEVEL):
            return Item(example, row["level"] if self.has_own_levels else level)
        _, images, texts = self.embeds_of(self.rows[higher[rng.integers(len(higher))]][passage])
        return Item(example, level, replace(example, image_embeds=images, text_embeds=texts))

    def lengths(self) -> np.ndarray:
        lengths = self.passage_lengths[self._passage(np.arange(self.num_levelled))]
        if self.extra is None:
            return lengths
        self.extra.epoch = self.epoch
        return np.concatenate([lengths, self.extra.lengths()])

    def _passage(self, index: np.ndarray) -> np.ndarray:
        return self.order[(self.epoch * self.num_levelled + index) % len(self.order)]


class LengthGroupedSampler(Sampler[int]):
    """A shuffle in which each global batch holds items of similar length, however it is shared among devices."""

    def __init__(self, dataset: EpochDataset, global_batch_size: int) -> None:
        self.dataset, self.batch_size = dataset, global_batch_size

    def __len__(self) -> int:
        return len(self.dataset)

    def __iter__(self) -> Iterator[int]:
        rng = self.dataset.rng(len(self.dataset))
        order, lengths = rng.permutation(len(self.dataset)), self.dataset.lengths()
        whole = len(order) // self.batch_size * self.batch_size
        groups = np.arange(whole) // (self.batch_size * BATCHES_SORTED_TOGETHER)
        batches = order[np.lexsort((lengths[order[:whole]], groups))].reshape(-1, self.batch_size)
        yield from rng.permutation(batches).ravel().tolist() + order[whole:].tolist()


def _length(lines: Sequence[str]) -> int:
    return sum(map(len, lines)) + len(lines)
