"""Works cut into passages, and passages shared out among the splits."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from mmtg.processing.texts import normalize_text

PASSAGE_LINES = 10
SPLITS = ("train", "validation", "test")
HELD_OUT_SHARE = 0.05  # for validation, and as much again for test
MAX_HELD_OUT = 1000


class Work(NamedTuple):
    """A song or a poem."""

    topic: str
    lines: list[str]
    author: str = ""


class Passage(NamedTuple):
    topic: str
    lines: list[str]
    author: str
    work: int  # the work's position in the corpus


def cut_passages(works: Iterable[Work], counts: Counter[str]) -> Iterator[Passage]:
    """Ten lines at a time, as in the paper. A shorter work is one passage, if it has a couplet."""
    for number, work in enumerate(works):
        size = min(PASSAGE_LINES, len(work.lines))
        kept = len(work.lines) // size * size if size >= 2 else 0
        counts.update(works=1, lines_left_over=len(work.lines) - kept)
        for start in range(0, kept, PASSAGE_LINES):
            counts["passages"] += 1
            yield Passage(work.topic, work.lines[start : start + size], work.author, number)


def couplets(lines: Sequence[str]) -> list[str]:
    """Each step's lines as one text. An odd last line joins the last couplet."""
    starts = list(range(0, len(lines) - 1, 2))
    return ["，".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def couplet_keys(lines: Sequence[str]) -> set[int]:
    """A key for every two adjacent lines, since a chorus may come back on an odd line. Only letters count."""
    plain = ["".join(filter(str.isalnum, line)) for line in normalize_text("\ue000".join(lines)).split("\ue000")]
    return {_hash(f"{first}\n{second}".casefold()) for first, second in pairwise(plain)}


def sample_passages(passages: Iterable[Passage], limit: int, seed: int) -> list[Passage]:
    """A seeded sample from the whole corpus, in its order. Ten-line passages are taken first."""
    chosen = heapq.nsmallest(
        limit, passages, key=lambda passage: (len(passage.lines) < PASSAGE_LINES, _hash(f"{seed}{passage.lines}"))
    )
    return sorted(chosen, key=lambda passage: passage.work)


def assign_splits(passages: Iterable[Passage], counts: Counter[str]) -> Iterator[tuple[str, Passage]]:
    """Give each work one split, in one pass.

    A work that shares a couplet with an earlier one joins that work's split. A passage that would still put a couplet
    into two splits is dropped.
    """
    owners: dict[int, str] = {}
    for _, group in groupby(passages, key=lambda passage: passage.work):
        keyed = [(passage, couplet_keys(passage.lines)) for passage in group]
        claims = Counter(owners[key] for _, keys in keyed for key in sorted(keys) if key in owners)
        split = claims.most_common(1)[0][0] if claims else _neediest_split(counts)
        for passage, keys in keyed:
            if any(owners.get(key, split) != split for key in keys):
                counts["overlapping"] += 1
                continue
            owners.update(dict.fromkeys(keys, split))
            counts[split] += 1
            yield split, passage


def _neediest_split(counts: Counter[str]) -> str:
    quota = min(HELD_OUT_SHARE * sum(counts[split] for split in SPLITS), MAX_HELD_OUT)
    neediest = min(SPLITS[1:], key=lambda split: counts[split])
    return neediest if counts[neediest] < quota else "train"


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())
