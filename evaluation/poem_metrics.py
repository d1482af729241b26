"""The project's metrics. A poem is a list of lines, and each function returns its hits and its chances."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mmtg.data.passages import couplets
from mmtg.processing.texts import normalize_text

from .ngram_metrics import ngrams

Lines = Sequence[str]


class Share(NamedTuple):
    hits: float
    chances: float = 1


def pooled(shares: Iterable[Share]) -> float:
    """All hits over all chances, or 0 without a chance."""
    hits, chances = np.array([Share(0, 0), *shares], float).sum(0)
    return float(hits / chances) if chances else 0.0


class CorpusIndex:
    """The lines of a corpus, and the character bigrams within them."""

    def __init__(self, works: Iterable[Lines]) -> None:
        self.lines: set[str] = set()
        self.bigrams: set[str] = set()
        for work in works:
            for line in _plain(work):
                self.lines.add(line)
                self.bigrams.update(ngrams(line, 2))

    def fluency(self, poem: Lines) -> Share:
        bigrams = [bigram for line in _plain(poem) for bigram in ngrams(line, 2)]
        return Share(sum(bigram in self.bigrams for bigram in bigrams), len(bigrams))

    def copying(self, poem: Lines) -> Share:
        return Share(sum(line in self.lines for line in _plain(poem)), len(poem))


def repetition(poem: Lines) -> Share:
    characters = "".join(poem)
    return Share(len(characters) - len(set(characters)), len(characters))


def variety(poems: Iterable[Lines]) -> list[Share]:
    """Each poem's lines that no earlier line equals."""
    seen: set[str] = set()
    shares = []
    for poem in poems:
        shares.append(Share(len(set(poem) - seen), len(poem)))
        seen.update(poem)
    return shares


def naming(poem: Lines, kinds: Sequence[str | Sequence[str]]) -> tuple[Share, Share]:
    """How often a picture's kind is named in its own couplet, and in each other couplet."""
    named = np.array([[names(couplet, kind) for couplet in _one_each(poem, len(kinds))] for kind in kinds])
    own = int(named.trace())
    return Share(own, len(kinds)), Share(int(named.sum()) - own, named.size - len(kinds))


def naming_among(poem: Lines, kinds: Sequence[str | Sequence[str]], counted: Sequence[bool]) -> Share:
    """Naming, over the couplets that are `counted`."""
    own = zip(_one_each(poem, len(kinds)), kinds, counted)
    return Share(sum(names(couplet, kind) for couplet, kind, counts in own if counts), sum(counted))


def grounding(couplet_embeds: np.ndarray, image_embeds: np.ndarray) -> Share:
    """Couplets that are nearer to their own picture than to the input's others. Equal pictures share the hit."""
    if len(couplet_embeds) != len(image_embeds):
        raise ValueError(f"There are {len(couplet_embeds)} couplets for {len(image_embeds)} pictures. Give one each.")
    similarity = (couplet_embeds[:, None].astype(np.float32) * image_embeds).sum(-1)
    best = similarity == similarity.max(-1, keepdims=True)
    return Share(float((best.diagonal() / best.sum(-1)).sum()), len(image_embeds))


def _one_each(poem: Lines, count: int) -> list[str]:
    found = couplets(poem)
    if len(found) != count:
        raise ValueError(f"There are {len(found)} couplets for {count} pictures. Give two lines for each.")
    return found


def names(couplet: str, kind: str | Sequence[str]) -> bool:
    """A kind is a string of characters or a list of words. Words match whole, and in the plural."""
    if isinstance(kind, str):
        return not set(kind).isdisjoint(normalize_text(couplet))
    return any(re.search(rf"(?<![a-z]){re.escape(word.lower())}(e?s)?(?![a-z])", couplet.lower()) for word in kind)


def _plain(lines: Lines) -> list[str]:
    """One conversion for the whole poem, which is several times faster than one for each line."""
    return [line.strip() for line in normalize_text("\ue000".join(lines)).split("\ue000")] if lines else []
