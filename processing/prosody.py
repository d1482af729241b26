"""Rhyme books, forms and tunes, as the JSON that is saved with a processor.

The tables' own book is the one that the model was taught. `rhymes` holds one string of characters for each class, and
`tones` one for the level and one for the oblique tone, all by a character's usual reading. `other_rhymes` and
`other_tones` list the characters that can also be read that way. `books` holds the books that it was not taught.

`forms` and `tunes` map a name to its patterns, which `patterns.py` describes. `usual_tones` is a pattern that is
repeated over a poem of which no form is asked, if its lines have the usual length.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypedDict

from .texts import normalize_text

LEVEL, OBLIQUE = 1, 2
OWN_BOOK = "xinyun"


class BookTables(TypedDict):
    """The lists have one entry for each class, but for `two_tones`."""

    title: str
    names: list[str]
    class_tones: list[int]
    families: list[int]  # classes that differ only in tone share a number
    nearest: list[int]  # the class of the model's own book that it is told in this one's place
    rhymes: list[str]
    other_rhymes: list[str]
    unsure: str  # the characters that poets rhyme in more than one class
    two_tones: list[str]  # of those that have both: the mostly level, the mostly oblique, and the rest
    neighbours: str  # the book by which a regulated poem's first line may rhyme


class ProsodyTables(TypedDict, total=False):
    system: str
    rhyme_names: list[str]
    rhymes: list[str]
    other_rhymes: list[str]
    tones: list[str]
    other_tones: list[str]
    unsure_rhymes: str  # those whose other readings are in common use; without it, all that have one
    unsure_tones: str
    once_oblique: str  # level today, and oblique in the verse that the model learnt
    books: dict[str, BookTables]
    book_names: dict[str, str]
    forms: dict[str, list[str]]
    tunes: dict[str, list[str]]  # the commonest variant first
    tune_names: dict[str, list[str]]  # the tunes that a name stands for, unless that is just the one so called
    tune_uses: dict[str, int]  # how many Song lyrics have each
    usual_tones: str


class Classes:
    """Characters sorted into classes, which count from 1. A character that is not listed has class 0.

    `unsure` are those whose other readings are in use. By default all are.
    """

    def __init__(self, usual: Sequence[str], others: Sequence[str], unsure: str | None = None) -> None:
        self._members = usual
        self._unsure = set("".join(others) if unsure is None else unsure)
        self._readings: dict[str, tuple[int, ...]] = {}
        for number, members in (*enumerate(usual, 1), *enumerate(others, 1)):
            for character in members:
                if number not in (known := self._readings.get(character, ())):
                    self._readings[character] = (*known, number)

    def usual(self, character: str) -> int:
        return self._readings.get(character, (0,))[0]

    def sure(self, character: str) -> int:
        """The class, if every reading in use has it."""
        return 0 if character in self._unsure else self.usual(character)

    def readings(self, character: str) -> tuple[int, ...]:
        """Its classes, the usual one first."""
        return self._readings.get(character, ())

    def examples(self, number: int) -> list[str]:
        """The class's first few characters that have no other reading."""
        return [character for character in self._members[number - 1] if self.sure(character)][:3]

    def allows(self, character: str, number: int) -> bool:
        """Whether some reading has the class. Any character fits class 0."""
        return number == 0 or number in self.readings(character)


@dataclass(frozen=True, eq=False)
class Book:
    """Which characters rhyme, and their tones. A reader may take any reading, and the model only a sure one.

    In the old books a class has one tone, and in the model's own it has both.
    """

    name: str
    title: str
    classes: Classes
    tones: Classes
    tables: BookTables | None = None
    once_oblique: str = ""
    names: Sequence[str] = ()  # of its classes
    by_family: bool = False

    @classmethod
    def read(cls, name: str, tables: BookTables) -> "Book":
        level, oblique, either = tables["two_tones"]
        both = level + oblique + either
        tones = [level + either, oblique]
        for members, tone in zip(tables["rhymes"], tables["class_tones"]):
            tones[tone - 1] += members.translate(dict.fromkeys(map(ord, both)))
        classes = Classes(tables["rhymes"], tables["other_rhymes"], tables["unsure"])
        return cls(name, tables["title"], classes, Classes(tones, [both, both], either), tables, names=tables["names"])

    def for_scheme(self, endings: Iterable[tuple[int, int]]) -> "Book":
        """The book for lines with these groups and last tones. A tune such as 西江月 rhymes level with oblique."""
        pairs = {(group, tone) for group, tone in endings if group and tone}
        return self._by_family if self.tables and len(pairs) > len(dict(pairs)) else self

    def rhymes(self, character: str, tone: int = 0) -> list[int]:
        """The character's rhymes, the usual one first. With `tone`, only those of readings that may have it."""
        numbers = (one for one in self.classes.readings(character) if not tone or self._tone_of(one) in (0, tone))
        return list(dict.fromkeys(map(self._rhyme_of, numbers)))

    def has_tone(self, rhyme: int, tone: int) -> bool:
        """Whether a line that ends with this tone can have the rhyme."""
        if not self.tables or not tone:
            return True
        return any(own == tone and self._rhyme_of(at) == rhyme for at, own in enumerate(self.tables["class_tones"], 1))

    def rhyme_name(self, rhyme: int) -> str:
        return self.names[rhyme - 1] if self.names else "".join(self.classes.examples(rhyme))

    def told(self, rhyme: int) -> int:
        return self.tables["nearest"][rhyme - 1] if self.tables else rhyme

    def written_rhyme(self, character: str) -> int:
        return self._rhyme_of(self.classes.sure(character))

    def written_tone(self, character: str) -> int:
        return 0 if character in self._shunned else self.tones.sure(character)

    def rhyming_tone(self, character: str) -> int:
        """看 has either tone within a line, and the level one as a rhyme."""
        return self._tone_of(self.classes.sure(character)) or self.written_tone(character)

    @cached_property
    def _shunned(self) -> set[str]:
        return set(self.once_oblique)

    @cached_property
    def _by_family(self) -> "Book":
        return replace(self, by_family=True)

    def _rhyme_of(self, number: int) -> int:
        return self.tables["families"][number - 1] if self.tables and self.by_family and number else number

    def _tone_of(self, number: int) -> int:
        return self.tables["class_tones"][number - 1] if self.tables and number else 0


class Prosody:
    def __init__(self, tables: ProsodyTables | None) -> None:
        self.tables, tables = tables, tables or {}
        self.rhymes = Classes(tables.get("rhymes", ()), tables.get("other_rhymes", ()), tables.get("unsure_rhymes"))
        self.tones = Classes(tables.get("tones", ()), tables.get("other_tones", ()), tables.get("unsure_tones"))
        self.forms = tables.get("forms", {})
        self.tunes = tables.get("tunes", {})
        self.tune_names = tables.get("tune_names", {})
        self.tune_uses = tables.get("tune_uses", {})
        self.usual_tones = tables.get("usual_tones", "")
        self.has_rhymes = bool(tables.get("rhymes"))
        # The strictest comes first, whatever order the JSON was saved in.
        self.old_books = dict(sorted(tables.get("books", {}).items(), key=lambda book: -len(book[1]["names"])))
        self._book_names = tables.get("book_names", {})
        own = Book(OWN_BOOK, tables.get("system", ""), self.rhymes, self.tones, names=tables.get("rhyme_names", ()))
        self._books = {OWN_BOOK: replace(own, once_oblique=tables.get("once_oblique", ""))}

    def book(self, typed: str | None = None) -> Book:
        """By any of its names. Without one, the model's own."""
        if not typed:
            return self._books[OWN_BOOK]
        name = normalize_text(str(typed)).lower()
        name = self._book_names.get(name, name)
        if name not in (known := [OWN_BOOK, *self.old_books] * self.has_rhymes):
            choices = f"Choose one of: {', '.join(known)}." if known else "Leave it out."
            raise ValueError(f"This model has no rhyme book {typed}. {choices}")
        if name not in self._books:
            self._books[name] = Book.read(name, self.old_books[name])
        return self._books[name]
