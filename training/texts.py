"""The passages that a recipe trains on without real experiences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from mmtg.data.corpus import Corpus
from mmtg.data.folder import EPassages
from mmtg.data.passages import SPLITS, Work, couplet_keys
from mmtg.processing.texts import normalize_text

from .recipe import Recipe

WORKS_AT_ONCE = 1000


class Works(list[Work]):
    """A corpus. Counting its characters takes a while, so runs that share it share the count."""

    @cached_property
    def character_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for start in range(0, len(self), WORKS_AT_ONCE):
            counts.update(normalize_text(joined(self[start : start + WORKS_AT_ONCE])))
        return counts


def joined(works: Sequence[Work]) -> str:
    return " ".join(line for work in works for line in work.lines)


def split_works(data: EPassages, split: str) -> list[Work]:
    rows = data.rows(5, split)
    return [Work(topic, lines) for topic, lines in zip(rows["topic"], rows["lines"])]


def read_works(recipe: Recipe, data: EPassages) -> Works:
    """The recipe's corpus without anything that the dataset holds out, or else the dataset's own training passages."""
    if not recipe.corpus:
        return Works(split_works(data, "train"))
    held_out = {key for split in SPLITS[1:] for work in split_works(data, split) for key in couplet_keys(work.lines)}
    works = Works()
    for entry in recipe.corpus:
        options = {"path": entry} if isinstance(entry, str) else dict(entry)
        corpus = Corpus([options.pop("path")], **options)
        works += [work for work in corpus.read(Counter()) if held_out.isdisjoint(couplet_keys(work.lines))]
    return works


def windows(work: Work, max_lines: int) -> Iterator[Work]:
    """The work in pieces that the model can take. Each starts on a couplet and holds at least one."""
    size = len(work.lines) if len(work.lines) <= max_lines else max_lines // 2 * 2
    for start in range(0, len(work.lines) - 1, max(size, 1)):
        yield work._replace(lines=work.lines[start : start + size])
