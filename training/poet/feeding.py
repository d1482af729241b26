"""From the rows that `load_dataset` returns to the trainer's items."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from accelerate import PartialState
from datasets import Dataset, IterableDataset

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.folder import embeddings_of
from mmtg.data.levels import LOWEST_POSITIVE_LEVEL
from mmtg.data.passages import SPLITS, Work
from mmtg.data.tables import Row
from mmtg.modeling import MMTGModel
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.examples.curriculum import PAPER_STAGES, Schedule
from mmtg.training.examples.epochs import LevelledDataset, TextDataset
from mmtg.training.examples.imagination import Imagination, sample_photos
from mmtg.training.examples.items import Embeds, ExampleMaker
from mmtg.training.examples.texts import training_pieces

Stages = Mapping[int, Sequence[int]]


@dataclass
class Feeder:
    """Anything but rows of `datasets` is taken to hold items already, and is left as it is."""

    model: MMTGModel
    processor: MMTGProcessor | None
    pool: Dataset | None
    topics: Dataset | None
    seed: int

    def for_training(
        self, given: object, stages: Stages | None, rivals: bool, size: int | None, extra: TextDataset | None
    ) -> object:
        if isinstance(given, Dataset) and "experience_ids" not in given.column_names:
            return self._poems(given, size)
        if (levels := _by_level(given)) is None:
            if isinstance(given, Mapping):
                raise ValueError(f"train_dataset has the keys {list(given)}. Give one split, or levels from 1 to 5.")
            return given
        schedule = Schedule(stages or _paper_stages(levels))
        if missing := set(schedule.all_levels) - levels.keys():
            raise ValueError(f"The curriculum uses level {min(missing)}, and train_dataset lacks it. Add it.")
        dataset = self._levelled(levels, schedule, rivals, extra, size)
        if max(dataset.all_levels) < LOWEST_POSITIVE_LEVEL:
            raise ValueError("train_dataset holds only negative samples. Add level 4 or 5.")
        if rivals and len(levels) == 1 and min(dataset.all_levels) < LOWEST_POSITIVE_LEVEL:
            raise ValueError("The pairwise loss compares a passage's levels. Give train_dataset as a dict of levels.")
        return dataset

    def for_evaluation(self, given: object) -> object:
        """Levels are one dataset, in which each negative has a rival. Any other dict holds several datasets."""
        if isinstance(given, Dataset) and "experience_ids" not in given.column_names:
            return self._poems(given, None)
        if (levels := _by_level(given)) is not None:
            return self._levelled(levels, Schedule({0: sorted(levels, reverse=True)}), True, None, None)
        return {name: self.for_evaluation(one) for name, one in given.items()} if isinstance(given, dict) else given

    def _levelled(
        self, levels: dict[int, Dataset], schedule: Schedule, rivals: bool, extra: TextDataset | None, size: int | None
    ) -> LevelledDataset:
        maker, (images, texts) = ExampleMaker(self._processor, self.model), self._experiences
        for rows in levels.values():
            _require(rows, "topic", "lines", "experience_ids")
            if (most := max(map(max, rows["experience_ids"][:]))) >= len(images):
                raise ValueError(f"A passage has experience {most}, and the pool has {len(images)}. Give all of it.")
        topics = self._topic_embeds({topic for rows in levels.values() for topic in rows["topic"][:]})

        def embeds_of(row: Row) -> Embeds:
            return topics[row["topic"]], images[row["experience_ids"]], texts[row["experience_ids"]]

        return LevelledDataset(levels, embeds_of, schedule, maker, rivals, extra, self.seed, size)

    def _poems(self, rows: Dataset, size: int | None) -> TextDataset:
        """A model with the bridge gets imagined experiences, so that it goes on following pictures."""
        _require(rows := rows.with_format(None), "lines")
        if any(isinstance(row["lines"], str) for row in rows):
            raise ValueError("A poem's `lines` is one string. Give a list of lines.")
        works = [Work(row.get("topic") or "", row["lines"]) for row in rows]
        works, imagination = training_pieces(works, self.model.config.max_lines, False, None), None
        if self.model.bridge:
            tokens = [one for work in works for line in self._processor.tokenize(work.lines) for one in line]
            photos = None if self.pool is None else sample_photos(self._experiences[0])
            imagination = Imagination(self.model, photos, np.bincount(tokens, minlength=len(self.model.bridge.prior)))
        return TextDataset(works, ExampleMaker(self._processor, self.model, imagination), self.seed, size)

    @property
    def _processor(self) -> MMTGProcessor:
        if self.processor is None:
            raise ValueError("Rows of text need the model's processor. Give it as processing_class.")
        return self.processor

    @cached_property
    def _experiences(self) -> tuple[np.ndarray, np.ndarray]:
        if not isinstance(self.pool, Dataset):
            raise ValueError('The rows name experiences. Give pool=load_dataset(folder, "pool", split="train").')
        _require(self.pool, "image_embeds", "text_embeds")
        return embeddings_of(self.pool, "image_embeds"), embeddings_of(self.pool, "text_embeds")

    def _topic_embeds(self, wanted: set[str]) -> dict[str, np.ndarray]:
        """Those that `topics` lacks are embedded now, through the cache."""
        known: dict[str, np.ndarray] = {}
        if self.topics is not None:
            _require(self.topics, "topic", "topic_embeds")
            known.update(zip(self.topics["topic"][:], embeddings_of(self.topics, "topic_embeds")))
        if new := sorted(wanted - known.keys()):
            with PartialState().main_process_first():
                known.update(zip(new, CachedEncoder(self._processor.clip).embed_texts(new, "Embedding topics")))
        return known


def _by_level(given: object) -> dict[int, Dataset] | None:
    """A key is a level or its config's name. One dataset stands under level 5, and its rows keep their own."""
    if isinstance(given, IterableDataset):
        raise ValueError("The curriculum takes rows by their index. Load the dataset without streaming.")
    if isinstance(given, Dataset):
        return {5: given.with_format(None)}
    if not (isinstance(given, Mapping) and given and all(re.fullmatch("(level_)?[1-5]", str(key)) for key in given)):
        return None
    if not all(isinstance(rows, Dataset) for rows in given.values()):
        raise ValueError(f'Each level must be one split. Load it with split="{SPLITS[0]}" or another.')
    return {int(str(key)[-1]): rows.with_format(None) for key, rows in given.items()}


def _paper_stages(levels: Mapping[int, object]) -> Stages:
    """The paper's stages, of the levels that there are. A stage that is left without a positive takes them all."""
    stages = {epoch: [level for level in stage if level in levels] for epoch, stage in PAPER_STAGES.items()}
    every = sorted(levels, reverse=True)
    return {epoch: own if max(own, default=0) >= LOWEST_POSITIVE_LEVEL else every for epoch, own in stages.items()}


def _require(rows: Dataset, *columns: str) -> None:
    if missing := [name for name in columns if name not in rows.column_names]:
        raise ValueError(f"A dataset has no column {missing[0]}. It has: {', '.join(rows.column_names)}.")
    if not len(rows):
        raise ValueError(f"The dataset of {columns[-1]} has no rows.")
