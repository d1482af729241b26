"""Poems that were written for an occasion and a row of subjects."""

import random
import sys
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mmtg.data.passages import couplet_keys
from mmtg.data.tables import Row, read_rows
from mmtg.processing.layout import count_couplets
from mmtg.processing.melody import PAUSE
from mmtg.processing.plain import LYRIC, PLAIN
from mmtg.training.recipe import Plain

JUDGED = "judged"
_ONE_HELD_OUT_IN = 100


class PlainPoem(NamedTuple):
    title: str
    occasion: str
    subjects: list[str]
    lines: list[str]
    acrostic: str = ""
    style: str = PLAIN
    faults: list[int] | None = None  # if it was judged, the numbers of the lines that would keep it from being sent

    @property
    def kind(self) -> str:
        return self.style if self.faults is None else JUDGED

    @property
    def is_held_out(self) -> bool:
        """By its first line alone, so that it stays so while the corpus grows."""
        return zlib.crc32(self.lines[0].encode()) % _ONE_HELD_OUT_IN == 0


def read_plain_corpus(recipe: Plain, held_out: set[int]) -> list[PlainPoem]:
    """Without any poem that has a couplet whose key is in `held_out`."""
    parts = {PLAIN: (recipe.plain_corpus, recipe.plain_poems), LYRIC: (recipe.lyric_corpus, recipe.lyric_poems)}
    poems = [
        poem._replace(style=style)
        for style, (paths, stretch) in parts.items()
        for poem in islice(read_plain_poems(paths), *stretch or [sys.maxsize])
    ]
    poems += islice(read_plain_poems(recipe.judged_corpus, judged=True), *recipe.judged_poems or [sys.maxsize])
    return [
        poem._replace(lines=lines)
        for poem in poems
        if held_out.isdisjoint(couplet_keys(lines := [line.replace(" ", PAUSE) for line in poem.lines]))
    ]


def epoch_of(recipe: Plain, poems: Sequence[PlainPoem], seed: int) -> list[PlainPoem]:
    """Each kind's last poems several times, a share of those before them, and acrostics again. None is held out."""
    epoch, rng = [], random.Random(seed)
    counts = {PLAIN: recipe.stressed_poems, LYRIC: recipe.stressed_lyrics, JUDGED: recipe.stressed_judged}
    for kind, stressed in counts.items():
        own = [poem for poem in poems if poem.kind == kind and not poem.is_held_out]
        first = max(len(own) - stressed, 0)
        epoch += [poem for poem in own[:first] if rng.random() < recipe.rehearsed_share] + own[first:] * recipe.stress
        epoch += [poem for poem in own if poem.acrostic and kind != JUDGED] * recipe.acrostic_stress
    return epoch


def read_plain_poems(paths: Sequence[str], judged: bool = False) -> Iterator[PlainPoem]:
    for path in paths:
        for number, row in read_rows(Path(path)):
            if missing := [name for name in PlainPoem._fields[:4] if row.get(name) is None]:
                raise ValueError(f"{path}, row {number}: there is no {missing[0]}. Give it, as in corpora/README.md.")
            poem = PlainPoem(**{name: row[name] for name in PlainPoem._fields[:5] if row.get(name) is not None})
            are_lists = isinstance(poem.lines, list) and isinstance(poem.subjects, list)
            if not (
                are_lists and poem.lines and all(poem.lines) and len(poem.subjects) <= count_couplets(len(poem.lines))
            ):
                raise ValueError(f"{path}, row {number}: give lists of lines and subjects, with two lines a subject.")
            yield _judged(poem, row, f"{path}, row {number}") if judged else poem


def _judged(poem: PlainPoem, row: Row, place: str) -> PlainPoem:
    style, faults = row.get("style") or PLAIN, row.get("faults")
    if style not in (PLAIN, LYRIC):
        raise ValueError(f"{place}: the style is {style}. Choose {PLAIN} or {LYRIC}.")
    if not (isinstance(faults, list) and all(number in range(1, len(poem.lines) + 1) for number in faults)):
        raise ValueError(f"{place}: give `faults`, a list of the faulty lines' numbers from 1. It may be empty.")
    return poem._replace(style=style, faults=[*map(int, faults)])
