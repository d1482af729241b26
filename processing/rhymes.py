"""Choosing which lines rhyme, and with what."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from .fitting import TemplateLine
from .prosody import LEVEL, Book, Prosody
from .templates import Shape, is_regulated
from .texts import normalize_text


def choose_rhymes(
    lines: list[TemplateLine], stanzas: Sequence[int], shape: Shape, prosody: Prosody, book: Book
) -> None:
    """A pattern's own scheme holds, and otherwise the even lines rhyme. A chosen rhyme is the scheme's first.

    `stanzas` holds each line's stanza. Outside a fixed form, each stanza chooses its own rhyme.
    """
    rhyme = shape.rhyme.strip() if isinstance(shape.rhyme, str) else shape.rhyme
    if not any(line.rhyme for line in lines):
        for line in lines[1::2] or (lines if rhyme and isinstance(rhyme, str) else ()):
            line.rhyme = -1
    if rhyme and isinstance(rhyme, str):
        if not prosody.has_rhymes:
            raise ValueError("This model was not trained with rhymes. Leave the rhyme out.")
        first = [line for line in lines if line.rhyme == -1]
        number = _rhyme_class(rhyme, {line.last_tone for line in first}, book)
        for line in first:
            line.rhyme = number
        _check_endings(lines, number, rhyme, book, may_repeat=bool(shape.tune))
    elif rhyme is False or not prosody.has_rhymes:
        for line in lines:
            line.rhyme = 0
    if is_regulated(shape, prosody):
        stanzas = [0] * len(lines)
    elif len(pasted := shape.poem_stanzas) == len(lines):
        stanzas = pasted
    for _, part in groupby(zip(stanzas, lines), itemgetter(0)):
        stanza = [line for _, line in part]
        for group in {line.rhyme for line in stanza if line.rhyme < 0}:
            _follow_endings([line for line in stanza if line.rhyme == group], stanza, book)
    for line, number in zip(lines, stanzas):
        line.rhyme -= number * (line.rhyme < 0)


def _rhyme_class(character: str, tones: set[int], book: Book) -> int:
    """`tones` are those with which the rhyming lines end."""
    plain = normalize_text(character)
    if not book.rhymes(plain):
        raise ValueError(f"The rhyme {character} is not one character with a known reading. Give one, such as 江.")
    fitting = [one for one in book.rhymes(plain) if all(book.has_tone(one, tone) for tone in tones)]
    if not fitting:
        needed = "both tones" if len(tones) > 1 else "the level tone" if LEVEL in tones else "the oblique tone"
        raise ValueError(f"This rhyme needs {needed}, which that of {character} lacks in {book.title}. Choose another.")
    if len(fitting) > 1 and not book.classes.sure(plain):
        alike = "".join(book.classes.examples(fitting[0]))
        warnings.warn(
            f"{character} has several readings. The poem takes the one that rhymes with {alike}.", stacklevel=1
        )
    return fitting[0]


def _ending(line: TemplateLine) -> str:
    return normalize_text(line.pins.get(line.length - 1, ""))


def _check_endings(lines: list[TemplateLine], number: int, rhyme: str, book: Book, may_repeat: bool) -> None:
    seen = set()
    for index, line in enumerate(lines, 1):
        if line.rhyme == number and (ending := _ending(line)):
            if number not in book.rhymes(ending):
                raise ValueError(f"Line {index} must end with {ending}, which does not rhyme with {rhyme}. Change one.")
            if ending in seen and not may_repeat:
                raise ValueError(f"Line {index} must end with {ending}, and no rhyme word may repeat. Change it.")
            seen.add(ending)


def _follow_endings(group: list[TemplateLine], stanza: list[TemplateLine], book: Book) -> None:
    """The group takes the class that most of its pinned endings allow. A line whose ending differs leaves it.

    The stanza's other lines decide between the readings of one ending. A line that is written again keeps its former
    rhyme, if a kept line shares it.
    """
    tones = {line.last_tone for line in group}

    def readings(character: str) -> list[int]:
        return [one for one in book.rhymes(character) if all(book.has_tone(one, tone) for tone in tones)]

    votes = Counter(number for line in group for number in readings(_ending(line)))
    heard = Counter(number for line in stanza for number in readings(_ending(line) or normalize_text(line.former)))
    ranked = sorted(votes, key=lambda number: (-votes[number], -heard[number]))
    if not ranked:
        for line in filter(_ending, group):
            line.rhyme = 0
        return
    for line in (open_lines := [line for line in group if not _ending(line)]):
        former = readings(normalize_text(line.former))
        line.rhyme = next((number for number in ranked if number in former), ranked[0])
    chosen = [*(line.rhyme for line in open_lines), ranked[0]]
    for line in filter(_ending, group):
        line.rhyme = next((number for number in chosen if number in readings(_ending(line))), 0)
