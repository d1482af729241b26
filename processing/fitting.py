"""A template's line, and fitting its tones around the characters that it must keep."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .metre import LONE_LEVEL, THREE_LEVEL, WRONG_TONE, regulated_faults, safe_tones, tune_faults
from .prosody import OBLIQUE, Book
from .texts import normalize_text

_FAULTS = {WRONG_TONE: "has the wrong tone", LONE_LEVEL: "is a lone level tone (孤平)", THREE_LEVEL: "makes 三平尾"}


@dataclass
class TemplateLine:
    length: int = 0  # 0 is any
    pins: dict[int, str] = field(default_factory=dict)
    tones: Sequence[int] = ()
    rhyme: int = 0  # a class, or below 0 a group whose first line chooses the class
    former: str = ""  # the last character of a line that is written again
    group: int = 0  # in the pattern's own scheme
    pauses: Sequence[int] = ()
    opens: bool = False  # a tune's later stanza
    is_parallel: bool = False  # to the line before

    @property
    def last_tone(self) -> int:
        return self.tones[-1] if self.tones else 0


def tone_faults(lines: Sequence[TemplateLine], book: Book, is_form: bool = False, lenient: bool = False) -> list[str]:
    """With `lenient`, a character may have the oblique tone that it had for the old poets."""
    heard = [_heard(line, book, lenient) for line in lines]
    return [
        f"{line.pins.get(place, 'A character')} in line {index + 1} {_FAULTS[kind]}"
        for index, (line, own, following) in enumerate(zip(lines, heard, [*heard[1:], []]))
        if any(line.tones)
        for place, kind in (regulated_faults(own, line.tones, following) if is_form else tune_faults(own, line.tones))
    ]


def make_safe(lines: Sequence[TemplateLine], book: Book) -> None:
    """Fix the further tones that keep 孤平 and 三平尾 out of regulated lines."""
    heard = [_heard(line, book, False) for line in lines]
    for line, own, previous in zip(lines, heard, [[], *heard]):
        if any(line.tones):
            line.tones = safe_tones(own, line.tones, previous)


def _heard(line: TemplateLine, book: Book, lenient: bool) -> list[set[int]]:
    heard = [set[int]() for _ in line.tones]
    for place, pin in line.pins.items() if heard else ():
        for character in filter(None, {pin, normalize_text(pin)}):
            heard[place] |= {*book.tones.readings(character), *[OBLIQUE] * (lenient and character in book.once_oblique)}
    return heard
