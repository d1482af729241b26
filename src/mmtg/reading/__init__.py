"""How a Chinese poem is read: each line's pinyin, and each word's English."""

from collections.abc import Sequence
from typing import TypedDict

from .words import Word, read_words

__all__ = ["Word", "annotate", "as_text", "read_words", "syllables"]


class Gloss(TypedDict):
    word: str
    pinyin: str
    english: str


class Notes(TypedDict, total=False):
    pinyin: list[str]  # for each line
    gloss: list[list[Gloss]]


def syllables(line: str) -> list[str]:
    """One for each character, and `""` for what is not Chinese."""
    return [syllable for word in read_words(line) for syllable in word.syllables or [""] * len(word.text)]


def annotate(lines: Sequence[str], pinyin: bool = True, gloss: bool = False) -> Notes:
    """The fields that `--pinyin` and `--gloss` add to a poem."""
    notes, rows = Notes(), [read_words(line) for line in lines] if pinyin or gloss else []
    if pinyin:
        notes["pinyin"] = [" ".join(filter(None, map(_spoken, row))) for row in rows]
    if gloss:
        notes["gloss"] = [
            [Gloss(word=one.text, pinyin=_spoken(one), english=one.english) for one in row if one.syllables]
            for row in rows
        ]
    return notes


def as_text(shown: Sequence[str], notes: Notes) -> list[str]:
    """Each line as it is to be shown, with its notes beneath it."""
    rows = [[line] for line in shown]
    for row, reading in zip(rows, notes.get("pinyin", ())):
        row.append(reading)
    for row, words in zip(rows, notes.get("gloss", ())):
        row += [f"  {one['word']} {one['pinyin']}: {one['english'] or '?'}" for one in words]
    return ["\n".join(row) for row in rows]


def _spoken(word: Word) -> str:
    return " ".join(word.syllables) or "".join(one for one in word.text if one.isalnum() or one == " ").strip()
