"""Rhyme classes and tones, as the JSON that is saved with a processor.

`rhymes` holds one string of characters for each class, and `tones` one for the level and one for the oblique tone, all
by a character's usual reading. `other_rhymes` and `other_tones` list the characters that can also be read that way.

`forms` and `tunes` map a name to its patterns. A pattern is lines joined by `/`. A line has one of `_` (free), `-`
(level) and `|` (oblique) for each character, and then perhaps a letter, which it shares with the lines it rhymes with.
A form of one line is repeated to any length. `usual_tones` is a pattern that is repeated over a poem of which no form
is asked, if its lines have the usual length.
"""

from collections.abc import Sequence
from typing import TypedDict

LEVEL, OBLIQUE = 1, 2


class ProsodyTables(TypedDict, total=False):
    rhymes: list[str]
    other_rhymes: list[str]
    tones: list[str]
    other_tones: list[str]
    forms: dict[str, list[str]]
    tunes: dict[str, list[str]]
    usual_tones: str


class Classes:
    """Characters sorted into classes, which count from 1. A character that is not listed has class 0."""

    def __init__(self, usual: Sequence[str], others: Sequence[str]) -> None:
        self._usual = {character: number for number, members in enumerate(usual, 1) for character in members}
        self._members = usual
        self._others = [set(members) for members in others]
        self._ambiguous = set("".join(others))

    def usual(self, character: str) -> int:
        return self._usual.get(character, 0)

    def sure(self, character: str) -> int:
        """The class, if every reading has it."""
        return 0 if character in self._ambiguous else self.usual(character)

    def readings(self, character: str) -> list[int]:
        """Its classes, the usual one first."""
        others = [number for number, members in enumerate(self._others, 1) if character in members]
        return [number for number in (self.usual(character), *others) if number]

    def examples(self, number: int) -> list[str]:
        """The class's first few characters that have no other reading."""
        return [character for character in self._members[number - 1] if self.sure(character)][:3]

    def allows(self, character: str, number: int) -> bool:
        """Whether some reading has the class. Any character fits class 0."""
        return number in (0, self.usual(character)) or character in self._others[number - 1]


class Prosody:
    def __init__(self, tables: ProsodyTables | None) -> None:
        self.tables, tables = tables, tables or {}
        self.rhymes = Classes(tables.get("rhymes", ()), tables.get("other_rhymes", ()))
        self.tones = Classes(tables.get("tones", ()), tables.get("other_tones", ()))
        self.forms = tables.get("forms", {})
        self.tunes = tables.get("tunes", {})
        self.usual_tones = tables.get("usual_tones", "")
        self.has_rhymes = bool(tables.get("rhymes"))
