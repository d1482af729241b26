"""Choosing which lines rhyme, and with what."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from .prosody import Prosody
from .templates import Shape, TemplateLine, is_regulated
from .texts import normalize_text


def choose_rhymes(lines: list[TemplateLine], stanzas: Sequence[int], shape: Shape, prosody: Prosody) -> None:
    """A pattern's own scheme holds, and otherwise the even lines rhyme. A chosen rhyme goes to both.

    `stanzas` holds each line's stanza. Outside a fixed form, each stanza chooses its own rhyme.
    """
    rhyme = shape.rhyme
    if isinstance(rhyme, str) and rhyme.strip():
        number = _rhyme_class(rhyme.strip(), prosody)
        main = Counter(line.rhyme for line in lines if line.rhyme).most_common(1)
        groups = {line.rhyme for line in lines[1::2] if line.rhyme} | {group for group, _ in main}
        for index, line in enumerate(lines):
            if index % 2 or line.rhyme in groups or len(lines) == 1:
                line.rhyme = number
        _check_endings(lines, number, rhyme.strip(), prosody)
    elif rhyme is False or not prosody.has_rhymes:
        for line in lines:
            line.rhyme = 0
    elif not any(line.rhyme for line in lines):
        for line in lines[1::2]:
            line.rhyme = -1
    if is_regulated(shape, prosody):
        stanzas = [0] * len(lines)
    elif len(pasted := shape.poem_stanzas) == len(lines):
        stanzas = pasted
    for _, part in groupby(zip(stanzas, lines), itemgetter(0)):
        stanza = [line for _, line in part]
        for group in {line.rhyme for line in stanza if line.rhyme < 0}:
            _follow_endings([line for line in stanza if line.rhyme == group], stanza, prosody)
    for line, number in zip(lines, stanzas):
        line.rhyme -= number * (line.rhyme < 0)


def _rhyme_class(character: str, prosody: Prosody) -> int:
    if not prosody.has_rhymes:
        raise ValueError("This model was not trained with rhymes. Leave the rhyme out.")
    plain = normalize_text(character)
    number = prosody.rhymes.usual(plain)
    if not number:
        raise ValueError(f"The rhyme {character} is not one character with a known reading. Give one, such as 江.")
    if not prosody.rhymes.sure(plain):
        alike = "".join(prosody.rhymes.examples(number))
        warnings.warn(
            f"{character} has several readings. The poem takes the one that rhymes with {alike}.", stacklevel=1
        )
    return number


def _ending(line: TemplateLine) -> str:
    return normalize_text(line.pins.get(line.length - 1, ""))


def _check_endings(lines: list[TemplateLine], number: int, rhyme: str, prosody: Prosody) -> None:
    seen = set()
    for index, line in enumerate(lines, 1):
        if line.rhyme == number and (ending := _ending(line)):
            if not prosody.rhymes.allows(ending, number):
                raise ValueError(f"Line {index} must end with {ending}, which does not rhyme with {rhyme}. Change one.")
            if ending in seen:
                raise ValueError(f"Line {index} must end with {ending}, and no rhyme word may repeat. Change it.")
            seen.add(ending)


def _follow_endings(group: list[TemplateLine], stanza: list[TemplateLine], prosody: Prosody) -> None:
    """The group takes the class that most of its pinned endings allow. A line whose ending differs leaves it.

    The stanza's other lines decide between the readings of one ending. A line that is written again keeps its former
    rhyme, if a kept line shares it.
    """
    readings = prosody.rhymes.readings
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
