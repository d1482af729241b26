"""How a Chinese poem is read: each line's pinyin, and each word's English."""

from collections.abc import Sequence
from typing import TypedDict

from .words import Word, read_words

__all__ = ["Word", "annotate", "read_words", "syllables", "with_notes"]

Gloss = dict[str, str]  # a word, its pinyin and its english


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
            [{"word": one.text, "pinyin": _spoken(one), "english": one.english} for one in row if one.syllables]
            for row in rows
        ]
    return notes


def with_notes(text: str, pinyin: Sequence[str], gloss: Sequence[Sequence[Gloss]]) -> str:
    """The text with each line's notes beneath it. An empty row is no line."""
    rows, readings, words = [], iter(pinyin), iter(gloss)
    for row in text.split("\n"):
        rows.append(row)
        if row:
            rows += filter(None, [next(readings, "")])
            rows += [f"  {one['word']} {one['pinyin']}: {one['english'] or '?'}" for one in next(words, ())]
    return "\n".join(rows)


def _spoken(word: Word) -> str:
    return " ".join(word.syllables) or "".join(one for one in word.text if one.isalnum() or one == " ").strip()
