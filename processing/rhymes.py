"""Choosing which lines rhyme, and with what."""

import warnings
from collections import Counter
from collections.abc import Sequence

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
    for group in {line.rhyme for line in lines if line.rhyme < 0}:
        _follow_endings([line for line in lines if line.rhyme == group], prosody)
    if not is_regulated(shape, prosody):
        for line, stanza in zip(lines, stanzas):
            line.rhyme -= stanza * (line.rhyme < 0)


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


def _follow_endings(group: list[TemplateLine], prosody: Prosody) -> None:
    """The group takes the class that most of its pinned endings allow. A line whose ending differs leaves it."""
    endings = [ending for ending in map(_ending, group) if ending]
    classes = [number for number in map(prosody.rhymes.usual, endings) if number]
    best = max(classes, key=lambda number: sum(prosody.rhymes.allows(one, number) for one in endings), default=0)
    for line in group:
        ending = _ending(line)
        line.rhyme = (best if prosody.rhymes.allows(ending, best) else 0) if ending else best or line.rhyme
