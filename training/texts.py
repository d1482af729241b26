"""The passages that a recipe trains on without real experiences."""

from collections import Counter
from collections.abc import Iterator

from mmtg.data.corpus import Corpus
from mmtg.data.folder import EPassages
from mmtg.data.passages import SPLITS, Work, couplet_keys

from .recipe import Recipe


def split_works(data: EPassages, split: str) -> list[Work]:
    rows = data.rows(5, split)
    return [Work(topic, lines) for topic, lines in zip(rows["topic"], rows["lines"])]


def read_works(recipe: Recipe, data: EPassages) -> list[Work]:
    """The recipe's corpus without anything that the dataset holds out, or else the dataset's own training passages."""
    if not recipe.corpus:
        return split_works(data, "train")
    held_out = {key for split in SPLITS[1:] for work in split_works(data, split) for key in couplet_keys(work.lines)}
    works = []
    for entry in [recipe.corpus] if isinstance(recipe.corpus, str) else recipe.corpus:
        options = {"path": entry} if isinstance(entry, str) else dict(entry)
        corpus = Corpus([options.pop("path")], **options)
        works += [work for work in corpus.read(Counter()) if held_out.isdisjoint(couplet_keys(work.lines))]
    return works


def windows(work: Work, max_lines: int) -> Iterator[Work]:
    """The work in pieces that the model can take. Each starts on a couplet and holds at least one."""
    size = len(work.lines) if len(work.lines) <= max_lines else max_lines // 2 * 2
    for start in range(0, len(work.lines) - 1, max(size, 1)):
        yield work._replace(lines=work.lines[start : start + size])
