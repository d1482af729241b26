"""The passages that a recipe trains on without real experiences."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import cycle

import numpy as np

from mmtg.data.corpus import Corpus
from mmtg.data.folder import EPassages
from mmtg.data.passages import SPLITS, Work, couplet_keys
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.processing.texts import normalize_text
from mmtg.training.recipe import Texts

WORKS_AT_ONCE = 1000
_SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
_FEWEST_LINES = 4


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


def held_out_couplets(data: EPassages | None) -> set[int]:
    if data is None:
        return set()
    return {key for split in SPLITS[1:] for work in split_works(data, split) for key in couplet_keys(work.lines)}


def read_works(texts: Texts, data: EPassages | None) -> Works:
    """The recipe's corpus without anything that the dataset holds out, or else the dataset's own training passages."""
    if data and not texts.corpus:
        return Works(split_works(data, "train"))
    held_out, works = held_out_couplets(data), Works()
    for entry in texts.corpus:
        options = {"path": entry} if isinstance(entry, str) else dict(entry)
        corpus = Corpus([options.pop("path")], **options)
        works += [work for work in corpus.read(Counter()) if held_out.isdisjoint(couplet_keys(work.lines))]
    return works


def windows(work: Work, max_lines: int) -> Iterator[Work]:
    """The work in pieces that the model can take. Each starts on a couplet and holds at least one."""
    size = len(work.lines) if len(work.lines) <= max_lines else max_lines // 2 * 2
    for start in range(0, len(work.lines) - 1, max(size, 1)):
        yield work._replace(lines=work.lines[start : start + size])


def sentence_windows(work: Work, max_lines: int) -> Iterator[Work]:
    """Pieces that begin and end with a sentence, so that the model learns to close a poem. Every other one is short."""
    ends = [index for index, line in enumerate(work.lines, 1) if _SENTENCE_END.search(line)]
    start, fewest = 0, min(_FEWEST_LINES, max_lines)
    for aim in cycle((fewest, fewest + len(work.lines) % (max_lines - fewest + 1))):
        if not ends or start == ends[-1]:
            return
        fitting = ends[bisect_left(ends, start + fewest) : bisect_right(ends, start + max_lines)]
        end = min(fitting, key=lambda end: abs(end - start - aim), default=ends[bisect_right(ends, start)])
        if fitting:
            yield work._replace(lines=work.lines[start:end])
        start = end


def training_pieces(works: Sequence[Work], max_lines: int, whole_sentences: bool, leave_out: str | None) -> list[Work]:
    """`leave_out` is a regular expression. No piece has a line in which it is found."""
    pieces = [piece for work in works for piece in (sentence_windows if whole_sentences else windows)(work, max_lines)]
    kept = [piece for piece in pieces if not (leave_out and any(re.search(leave_out, line) for line in piece.lines))]
    if not kept:
        raise ValueError("No passage of the corpus is left to train on. Check whole_sentences and leave_out.")
    return kept


def most_vivid(works: Sequence[Work], processor: MMTGProcessor, vividness: np.ndarray, share: float) -> list[Work]:
    """The share of the works whose tokens have the highest mean vividness, in their order."""
    scores = [
        vividness[tokens].mean()
        for start in range(0, len(works), WORKS_AT_ONCE)
        for tokens in processor.tokenize(["".join(work.lines) for work in works[start : start + WORKS_AT_ONCE]])
    ]
    least = np.quantile(scores, 1 - share)
    return [work for work, score in zip(works, scores) if score >= least]
