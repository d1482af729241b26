"""The template: each line's length, its pinned characters, its tones and its rhyme.

A form, a tune, an acrostic, a line count and a revision are shorthand for one, and combine where they agree.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from .prosody import LEVEL, OBLIQUE, Prosody
from .texts import normalize_text, split_verse, tidy_spaces, without_punctuation

_TONES = {"_": 0, "-": LEVEL, "|": OBLIQUE}
_LINE_END = re.compile(r"[/／\r\n]+")
_SPARE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_BREATH = re.compile(r"(?<=[\u4e00-\u9fff])\s(?=[\u4e00-\u9fff])")
_SHORTEST_STANZA = 4
MOST_LINES = 1000


@dataclass(frozen=True)
class Shape:
    """What a user asks of a poem's form.

    Args:
        lines: The number of lines, or their lengths as in `"3,3,7,9"`.
        template: `_` is a free character, `/` ends a line, and anything else is kept, as in `春____/_____`.
        form: The name of a form, such as 五言 or 七言绝句.
        tune: The name of a tune, such as 浣溪沙.
        acrostic: The characters that begin the lines.
        rhyme: A character that the even lines rhyme with, or `False` for no rhyme. By default the model chooses.
        poem: A poem to revise or, without `rewrite`, the first lines of one to go on with.
        rewrite: The lines of `poem` to write again, counted from 1. The others are kept.
    """

    lines: int | str | None = None
    template: str | None = None
    form: str | None = None
    tune: str | None = None
    acrostic: str | None = None
    rhyme: str | bool | None = None
    poem: str | Sequence[str] | None = None
    rewrite: int | Sequence[int] | None = None

    @property
    def template_rows(self) -> list[str]:
        """Spaces count only between Latin letters and digits."""
        return [
            row for typed in _LINE_END.split(self.template or "") if (row := _SPARE_SPACE.sub("", tidy_spaces(typed)))
        ]

    @property
    def breaks(self) -> list[int]:
        """The lines that open a new section, counted from 0."""
        return []

    @property
    def poem_lines(self) -> list[str]:
        if not isinstance(self.poem, str):
            return [row for row in map(tidy_spaces, self.poem or ()) if row]
        return split_verse(self.poem.replace("、", "") if self.tune else self.poem)  # a tune's lines run over a pause

    @property
    def poem_stanzas(self) -> list[int]:
        """The stanza of each line, if blank lines part the poem into quatrains or longer stanzas."""
        parts = re.split(r"\n[^\S\n]*\n", self.poem) if isinstance(self.poem, str) else []
        sizes = [size for part in parts if (size := len(split_verse(part)))]
        if len(sizes) < 2 or min(sizes) < _SHORTEST_STANZA:
            return []
        return [number for number, size in enumerate(sizes) for _ in range(size)]

    @property
    def initials(self) -> str:
        return without_punctuation(self.acrostic or "")


@dataclass
class TemplateLine:
    length: int = 0  # 0 is any
    pins: dict[int, str] = field(default_factory=dict)
    tones: Sequence[int] = ()
    rhyme: int = 0  # a class, or below 0 a group whose first line chooses the class
    former: str = ""  # the last character of a line that is written again


def make_template(
    shape: Shape, prosody: Prosody, usual_lines: int, usual_length: int, regulated: bool = True
) -> list[TemplateLine]:
    """The usual number and length of lines hold where `shape` fixes none, and the usual tones if `regulated`."""
    patterns = [_read_pattern(pattern) for pattern in _patterns(shape, prosody)]
    layers = {"the template": parse_template(shape.template_rows)} if shape.template is not None else {}
    if isinstance(shape.lines, str):
        layers["the lengths"] = _lengths(shape.lines)
    if shape.rewrite is not None:
        layers["the poem"] = _revision(shape)
    initials = shape.initials
    count = _count_lines(
        shape,
        patterns[0],
        layers,
        max(usual_lines, len(initials) + len(initials) % 2, len(shape.poem_lines) // 2 * 2 + 2),
    )
    if len(initials) > count:
        raise ValueError(f"The acrostic has {len(initials)} characters, and the poem {count} lines. Shorten it.")
    if shape.poem is not None and shape.rewrite is None:
        layers["the poem"] = _beginning(shape, count)
        usual_length = usual_length and layers["the poem"][-1].length
    layers["the acrostic"] = [TemplateLine(pins={0: character}) for character in initials]

    candidates = []
    for pattern in patterns:
        lines = [replace(pattern[index % len(pattern)], pins={}) for index in range(count)]
        for name, layer in layers.items():
            _lay_over(lines, layer, name)
        candidates.append(lines)
    lines = min(candidates, key=lambda lines: len(tone_faults(lines, prosody)))
    if faults := tone_faults(lines, prosody):
        raise ValueError(f"{faults[0]} has the wrong tone for {shape.form}. Change it, or leave the form out.")
    for line in lines:
        line.length = line.length or usual_length
    if regulated and shape == Shape(lines=shape.lines) and "the lengths" not in layers:
        for line, usual in zip(lines, cycle(_read_pattern(prosody.usual_tones))):
            line.tones = usual.tones if usual.length == line.length else ()
    return lines


def parse_template(rows: Sequence[str]) -> list[TemplateLine]:
    lines = [
        TemplateLine(len(row), {place: character for place, character in enumerate(row) if character not in "_＿"})
        for row in rows
    ]
    if not lines:
        raise ValueError("The template is empty. Write _ for a free character and / between lines: 春____/_____.")
    return lines


def is_regulated(shape: Shape, prosody: Prosody) -> bool:
    """Whether it asks for a tune, or for a form that fixes tones."""
    return bool(shape.tune) or any("|" in pattern for pattern in _patterns(shape, prosody))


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


def _lengths(typed: str) -> list[TemplateLine]:
    parts = [part.strip() for part in re.split("[,，、]", typed)]
    if len(parts) < 2 or not all(part.isdecimal() and len(part) < 4 and int(part) for part in parts):
        raise ValueError(f"A poem cannot have {typed!r} lines. Give their number, or their lengths as in 3,3,7,9.")
    return [TemplateLine(int(part)) for part in parts]


def _revision(shape: Shape) -> list[TemplateLine]:
    if shape.poem is None or shape.rewrite is None or shape.rewrite == []:
        raise ValueError("A revision needs both the poem and the numbers of the lines to rewrite. Give both.")
    rows = shape.poem_lines
    numbers = set(shape.rewrite if isinstance(shape.rewrite, Sequence) else [shape.rewrite])
    for number in numbers:
        if number not in range(1, len(rows) + 1):
            raise ValueError(f"There is no line {number} to rewrite: the poem has {len(rows)}. Count from 1.")
    return [
        TemplateLine(len(row), _breaths(row), former=row[-1])
        if number in numbers
        else TemplateLine(len(row), dict(enumerate(row)))
        for number, row in enumerate(rows, 1)
    ]


def _breaths(row: str) -> dict[int, str]:
    return {found.start(): found[0] for found in _BREATH.finditer(row)}


def _beginning(shape: Shape, count: int) -> list[TemplateLine]:
    if not 0 < len(shape.poem_lines) < count:
        raise ValueError(
            f"The poem has {len(shape.poem_lines)} of {count} lines, so there is nothing to go on with. "
            "Give some lines and ask for more, or name those to rewrite."
        )
    return [TemplateLine(len(row), dict(enumerate(row))) for row in shape.poem_lines]


def _count_lines(shape: Shape, pattern: list[TemplateLine], layers: dict[str, list[TemplateLine]], usual: int) -> int:
    counts = {name: len(layer) for name, layer in layers.items()}
    if len(pattern) > 1:
        counts[str(shape.tune or shape.form)] = len(pattern)
    if shape.lines is not None and not isinstance(shape.lines, str):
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
        line.length, line.former = line.length or over.length, line.former or over.former
        for place, character in over.pins.items():
            if normalize_text(line.pins.get(place, character)) != normalize_text(character):
                raise ValueError(
                    f"Line {number} must have {line.pins[place]} where {name} puts {character}. Make them agree."
                )
            line.pins.setdefault(place, character)


def tone_faults(lines: list[TemplateLine], prosody: Prosody) -> list[str]:
    """A character without a known reading fits any tone."""
    return [
        f"{character} in line {number}"
        for number, line in enumerate(lines, 1)
        for place, character in line.pins.items()
        if line.tones
        and prosody.tones.usual(normalize_text(character))
        and not prosody.tones.allows(normalize_text(character), line.tones[place])
    ]
