"""The template: each line's length, its pinned characters, its tones and its rhyme.

A form, a tune, an acrostic, a line count and a revision are shorthand for one, and combine where they agree.
"""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from .prosody import LEVEL, OBLIQUE, Prosody
from .texts import normalize_text, tidy_spaces

_TONES = {"_": 0, "-": LEVEL, "|": OBLIQUE}
_LINE_END = re.compile(r"[/／\r\n]+")
_SPARE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
MOST_LINES = 1000


@dataclass(frozen=True)
class Shape:
    """What a user asks of a poem's form.

    Args:
        lines: The number of lines.
        template: `_` is a free character, `/` ends a line, and anything else is kept, as in `春____/_____`.
        form: The name of a form, such as 五言 or 七言绝句.
        tune: The name of a tune, such as 浣溪沙.
        acrostic: The characters that begin the lines.
        rhyme: A character that the even lines rhyme with, or `False` for no rhyme. By default the model chooses.
        poem: A poem to revise, as lines.
        rewrite: The lines of `poem` to write again, counted from 1. The others are kept.
    """

    lines: int | None = None
    template: str | None = None
    form: str | None = None
    tune: str | None = None
    acrostic: str | None = None
    rhyme: str | bool | None = None
    poem: str | Sequence[str] | None = None
    rewrite: int | Sequence[int] | None = None


@dataclass
class TemplateLine:
    length: int = 0  # 0 is any
    pins: dict[int, str] = field(default_factory=dict)
    tones: Sequence[int] = ()
    rhyme: int = 0  # a class, or below 0 a group whose first line chooses the class


def make_template(shape: Shape, prosody: Prosody, usual_lines: int, usual_length: int) -> list[TemplateLine]:
    """The usual number and length of lines hold where `shape` fixes none."""
    patterns = [_read_pattern(pattern) for pattern in _patterns(shape, prosody)]
    layers = {"the template": parse_template(shape.template)} if shape.template is not None else {}
    if shape.poem is not None or shape.rewrite is not None:
        layers["the poem"] = _revision(shape)
    initials = "".join((shape.acrostic or "").split())
    count = _count_lines(shape, patterns[0], layers, max(usual_lines, len(initials) + len(initials) % 2))
    if len(initials) > count:
        raise ValueError(f"The acrostic has {len(initials)} characters, and the poem {count} lines. Shorten it.")
    layers["the acrostic"] = [TemplateLine(pins={0: character}) for character in initials]

    candidates = []
    for pattern in patterns:
        lines = [replace(pattern[index % len(pattern)], pins={}) for index in range(count)]
        for name, layer in layers.items():
            _lay_over(lines, layer, name)
        candidates.append(lines)
    lines = min(candidates, key=lambda lines: len(_tone_faults(lines, prosody)))
    if faults := _tone_faults(lines, prosody):
        raise ValueError(f"{faults[0]} has the wrong tone for {shape.form}. Change it, or leave the form out.")
    for line in lines:
        line.length = line.length or usual_length
    if shape == Shape(lines=shape.lines):
        for line, usual in zip(lines, cycle(_read_pattern(prosody.usual_tones))):
            line.tones = usual.tones if usual.length == line.length else ()
    _set_rhymes(lines, shape.rhyme, prosody)
    return lines


def parse_template(template: str) -> list[TemplateLine]:
    """Spaces count only between Latin letters and digits."""
    rows = [_SPARE_SPACE.sub("", tidy_spaces(row)) for row in _LINE_END.split(template)]
    lines = [
        TemplateLine(len(row), {place: character for place, character in enumerate(row) if character not in "_＿"})
        for row in rows
        if row
    ]
    if not lines:
        raise ValueError("The template is empty. Write _ for a free character and / between lines: 春____/_____.")
    return lines


def _patterns(shape: Shape, prosody: Prosody) -> list[str]:
    if shape.form and shape.tune:
        raise ValueError(f"A poem cannot have both the form {shape.form} and the tune {shape.tune}. Choose one.")
    kind, name, known = ("tune", shape.tune, prosody.tunes) if shape.tune else ("form", shape.form, prosody.forms)
    if not name:
        return [""]
    if normalize_text(name) not in known:
        choices = f"Choose one of: {', '.join(known)}." if known else "Give a template instead."
        raise ValueError(f"This model knows no {kind} {name}. {choices}")
    return known[normalize_text(name)]


def _read_pattern(pattern: str) -> list[TemplateLine]:
    lines = []
    for row in pattern.split("/"):
        tones = [_TONES[mark] for mark in row if mark in _TONES]
        group = ord("a") - 1 - ord(row[-1]) if row[-1:].isalpha() else 0
        lines.append(TemplateLine(len(tones), tones=tones, rhyme=group))
    return lines


def _revision(shape: Shape) -> list[TemplateLine]:
    if shape.poem is None or shape.rewrite is None or shape.rewrite == []:
        raise ValueError("A revision needs both the poem and the numbers of the lines to rewrite. Give both.")
    given = _LINE_END.split(shape.poem) if isinstance(shape.poem, str) else shape.poem
    rows = [row for row in map(tidy_spaces, given) if row]
    numbers = set(shape.rewrite if isinstance(shape.rewrite, Sequence) else [shape.rewrite])
    for number in numbers:
        if number not in range(1, len(rows) + 1):
            raise ValueError(f"There is no line {number} to rewrite: the poem has {len(rows)}. Count from 1.")
    return [
        TemplateLine(len(row), {} if number in numbers else dict(enumerate(row))) for number, row in enumerate(rows, 1)
    ]


def _count_lines(shape: Shape, pattern: list[TemplateLine], layers: dict[str, list[TemplateLine]], usual: int) -> int:
    counts = {name: len(layer) for name, layer in layers.items()}
    if len(pattern) > 1:
        counts[str(shape.tune or shape.form)] = len(pattern)
    if shape.lines is not None:
        counts["the line count"] = shape.lines
    if len(set(counts.values())) > 1:
        found = ", ".join(f"{count} by {name}" for name, count in counts.items())
        raise ValueError(f"The numbers of lines disagree: {found}. Leave one out.")
    count = next(iter(counts.values()), usual)
    if not isinstance(count, int) or not 1 <= count <= MOST_LINES:
        raise ValueError(f"A poem cannot have {count!r} lines. Ask for a whole number from 1 to {MOST_LINES}.")
    return count


def _lay_over(lines: list[TemplateLine], layer: list[TemplateLine], name: str) -> None:
    for number, (line, over) in enumerate(zip(lines, layer), 1):
        if line.length and over.length not in (0, line.length):
            raise ValueError(
                f"Line {number} must have {line.length} characters, and {name} gives it {over.length}. Make them agree."
            )
        line.length = line.length or over.length
        for place, character in over.pins.items():
            if normalize_text(line.pins.get(place, character)) != normalize_text(character):
                raise ValueError(
                    f"Line {number} must have {line.pins[place]} where {name} puts {character}. Make them agree."
                )
            line.pins.setdefault(place, character)


def _tone_faults(lines: list[TemplateLine], prosody: Prosody) -> list[str]:
    """A character without a known reading fits any tone."""
    return [
        f"{character} in line {number}"
        for number, line in enumerate(lines, 1)
        for place, character in line.pins.items()
        if line.tones
        and prosody.tones.usual(normalize_text(character))
        and not prosody.tones.allows(normalize_text(character), line.tones[place])
    ]


def _set_rhymes(lines: list[TemplateLine], rhyme: str | bool | None, prosody: Prosody) -> None:
    """A pattern's own scheme holds, and otherwise the even lines rhyme. A chosen rhyme goes to both."""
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
