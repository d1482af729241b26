"""A line as words of CC-CEDICT. A word decides the reading of its characters, so pinyin and gloss always agree."""

import lzma
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypedDict

import yaml

from mmtg.processing.texts import HAN_CHARACTER, converter

DICTIONARY = Path(__file__).with_name("cedict.tsv.xz")
_LONGEST = 4
_RUN = re.compile(f"({HAN_CHARACTER.pattern}+)")
_ACROSS_A_PAUSE = 1.1  # dearer than one more word


class _Usage(TypedDict):
    readings: dict[str, dict[str, str]]
    english: dict[str, str]


class Word(NamedTuple):
    text: str  # as it stands in the line
    syllables: tuple[str, ...] = ()  # none if it is not Chinese
    english: str = ""


def read_words(line: str) -> list[Word]:
    words: list[Word] = []
    for at, run in enumerate(_RUN.split(line)):
        words += _read_run(run) if at % 2 else [Word(run)] * bool(run)
    return words


def _read_run(run: str) -> list[Word]:
    from pypinyin.contrib.tone_convert import to_tone

    simple = converter("t2s").convert(run)
    simple, words = simple if len(simple) == len(run) else run, []
    for start, end in _split(simple):
        word, reading = simple[start:end], _reading(simple, start, end)
        entries = _dictionary().get(word, {})
        english = (
            _usage()["english"].get(f"{word} {reading}") or entries.get(reading) or next(iter(entries.values()), "")
        )
        words.append(Word(run[start:end], tuple(to_tone(one.rstrip("5")) for one in reading.split()), english))
    return words


def _split(run: str) -> list[tuple[int, int]]:
    """The fewest words. A line of five or seven pauses before its last three characters, and after its first two."""
    pauses = {2, len(run) - 3} if len(run) in (5, 7) else set()
    best = [(0.0, 0)]  # for each end, the cost and where the last word starts
    for end in range(1, len(run) + 1):
        starts = (at for at in range(max(end - _LONGEST, 0), end) if at == end - 1 or run[at:end] in _dictionary())
        best.append(
            min((best[at][0] + 1 + _ACROSS_A_PAUSE * (end - at == 2 and at + 1 in pauses), at) for at in starts)
        )
    spans, end = [], len(run)
    while end:
        spans.append((best[end][1], end))
        end = best[end][1]
    return spans[::-1]


def _reading(run: str, start: int, end: int) -> str:
    from pypinyin import Style, lazy_pinyin

    for pattern, reading in _usage()["readings"].get(word := run[start:end], {}).items():
        if re.compile(pattern).match(run, start):
            return reading
    if len(word) > 1:
        return next(iter(_dictionary()[word]))
    return lazy_pinyin(word, Style.TONE3, errors=lambda _: "?", neutral_tone_with_five=True)[0]


@cache
def _usage() -> _Usage:
    return yaml.safe_load(DICTIONARY.with_name("usage.yaml").read_bytes())


@cache
def _dictionary() -> dict[str, dict[str, str]]:
    """Each word's readings, the commonest first, with their English."""
    words: dict[str, dict[str, str]] = {}
    for row in lzma.decompress(DICTIONARY.read_bytes()).decode().split("\n"):
        word, reading, english = row.split("\t")
        words.setdefault(word, {})[reading] = english
    return words
