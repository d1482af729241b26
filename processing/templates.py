"""The template: each line's length, its pinned characters, its tones and its rhyme.

A form, a tune, an acrostic, a line count and a revision are shorthand for one, and combine where they agree.
"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from .fitting import TemplateLine, make_safe, tone_faults
from .patterns import Pattern, PatternLine, find_variants, fixes_tones, read_pattern, recut, size
from .prosody import OWN_BOOK, Book, Prosody
from .texts import normalize_text, split_verse, stanzas_of, tidy_spaces, without_punctuation

_LINE_END = re.compile(r"[/／\r\n]+")
_SPARE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_BREATH = re.compile(r"(?<=[\u4e00-\u9fff])\s(?=[\u4e00-\u9fff])")
_PARALLEL_LINES = {8: (3, 5)}  # by a regulated form's number of lines, those that answer the one before
MOST_LINES = 1000


@dataclass(frozen=True)
class Shape:
    """What a user asks of a poem's form.

    Args:
        lines: The number of lines, or their lengths as in `"3,3,7,9"`.
        template: `_` is a free character, `/` ends a line, and anything else is kept, as in `春____/_____`.
        form: The name of a form, such as 五言 or 七言绝句, perhaps with its pattern, as in 七绝仄起入韵.
        tune: The name of a tune, such as 浣溪沙, perhaps with its variant, as in 江城子:2.
        acrostic: The characters that begin the lines.
        rhyme: A character that the even lines, or a tune's first rhyme, rhyme with, or `False` for no rhyme.
            By default the model chooses.
        poem: A poem to revise or, without `rewrite`, the first lines of one to go on with.
        rewrite: The lines of `poem` to write again, counted from 1. The others are kept.
        rhyme_book: `xinyun`, `pingshui` or `cilin`, which decides both rhymes and tones.
        scheme: `AABB`, `ABAB` or `ABCB`: which lines of an English poem rhyme.
    """

    lines: int | str | None = None
    template: str | None = None
    form: str | None = None
    tune: str | None = None
    acrostic: str | None = None
    rhyme: str | bool | None = None
    poem: str | Sequence[str] | None = None
    rewrite: int | Sequence[int] | None = None
    rhyme_book: str | None = None
    scheme: str | None = None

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
        return stanzas_of(self.poem) if isinstance(self.poem, str) else []

    @property
    def rewritten(self) -> set[int]:
        return set(
            self.rewrite if isinstance(self.rewrite, Sequence) else [self.rewrite] if self.rewrite is not None else []
        )

    @property
    def initials(self) -> str:
        return without_punctuation(self.acrostic or "")


def make_template(
    shape: Shape, prosody: Prosody, usual_lines: int, usual_length: int, regulated: bool = True
) -> list[TemplateLine]:
    """The usual number and length of lines hold where `shape` fixes none, and the usual tones if `regulated`."""
    book, patterns = prosody.book(shape.rhyme_book), _patterns(shape, prosody)
    is_form = not shape.tune and fixes_tones(patterns[0])
    layers = {"the template": parse_template(shape.template_rows)} if shape.template is not None else {}
    if isinstance(shape.lines, str):
        layers["the lengths"] = _lengths(shape.lines)
    if shape.rewrite is not None:
        layers["the poem"] = _revision(shape)
    if shape.tune and (lengths := [len(row) for row in shape.poem_lines]) and shape.rewrite is not None:
        patterns += [recut(pattern, lengths) for pattern in patterns if size(pattern) == sum(lengths)]

    candidates, refusals = [], []
    for pattern in patterns:
        try:
            candidates.append(_lay_out(shape, pattern, layers, usual_lines, is_form))
        except ValueError as refusal:  # another variant may have the lengths that were asked for
            refusals.append(refusal)
    if not candidates:
        raise refusals[0]
    if shape.tune and shape.poem is None:  # a few pins are no reason to take a rare variant of other lengths
        candidates = [one for one in candidates if _sizes(one) == _sizes(candidates[0])]
    lines = min(candidates, key=lambda one: _misfit(one, book, is_form))
    if faults := tone_faults(lines, book, is_form, lenient=True):
        fault = f"{faults[0]} for {shape.form or shape.tune}."
        if is_form and shape.poem is None:
            raise ValueError(f"{fault} Change it, or leave the form out.")
        warnings.warn(f"{fault} It is kept.", stacklevel=1)

    if shape.poem is not None and shape.rewrite is None:
        usual_length = usual_length and len(shape.poem_lines[-1])
    for line in lines:
        line.length = line.length or usual_length
    if regulated and shape == Shape(lines=shape.lines, rhyme_book=shape.rhyme_book) and "the lengths" not in layers:
        for line, usual in zip(lines, cycle(read_pattern(prosody.usual_tones))):
            line.tones, is_form = usual.tones if len(usual.tones) == line.length else (), True
    if is_form and prosody.old_books:
        make_safe(lines, book)
    return lines


def _lay_out(
    shape: Shape, pattern: Pattern, layers: dict[str, list[TemplateLine]], usual_lines: int, is_form: bool
) -> list[TemplateLine]:
    initials = shape.initials
    usual_lines = max(usual_lines, len(initials) + len(initials) % 2, len(shape.poem_lines) // 2 * 2 + 2)
    count = _count_lines(shape, pattern, layers, usual_lines)
    if len(initials) > count:
        raise ValueError(f"The acrostic has {len(initials)} characters, and the poem {count} lines. Shorten it.")
    if shape.poem is not None and shape.rewrite is None:
        layers = layers | {"the poem": _beginning(shape, count)}
    lines = [
        TemplateLine(len(own.tones), {}, own.tones, -own.group, "", own.group, own.pauses, own.opens)
        for own, _ in zip(cycle(pattern), range(count))
    ]
    for index in _PARALLEL_LINES.get(count, ()) if is_form else ():
        lines[index].is_parallel = True
    for name, layer in (*layers.items(), ("the acrostic", [TemplateLine(pins={0: one}) for one in initials])):
        _lay_over(lines, layer, name)
    return lines


def _sizes(lines: list[TemplateLine]) -> list[int]:
    return [line.length for line in lines]


def _misfit(lines: list[TemplateLine], book: Book, is_form: bool) -> tuple[int, ...]:
    return tuple(len(tone_faults(lines, book, is_form, lenient)) for lenient in (True, False))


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
    return bool(shape.tune) or fixes_tones(_patterns(shape, prosody)[0])


def is_classical(shape: Shape, prosody: Prosody) -> bool:
    return is_regulated(shape, prosody) or prosody.book(shape.rhyme_book).name != OWN_BOOK


def _patterns(shape: Shape, prosody: Prosody) -> list[Pattern]:
    return [variant.lines for variant in find_variants(shape.form, shape.tune, prosody)] or [(PatternLine(()),)]


def _lengths(typed: str) -> list[TemplateLine]:
    parts = [part.strip() for part in re.split("[,，、]", typed)]
    if len(parts) < 2 or not all(part.isdecimal() and len(part) < 4 and int(part) for part in parts):
        raise ValueError(f"A poem cannot have {typed!r} lines. Give their number, or their lengths as in 3,3,7,9.")
    return [TemplateLine(int(part)) for part in parts]


def _revision(shape: Shape) -> list[TemplateLine]:
    if shape.poem is None or shape.rewrite is None or shape.rewrite == []:
        raise ValueError("A revision needs both the poem and the numbers of the lines to rewrite. Give both.")
    rows, numbers = shape.poem_lines, shape.rewritten
    for number in numbers:
        if number not in range(1, len(rows) + 1):
            raise ValueError(f"There is no line {number} to rewrite: the poem has {len(rows)}. Count from 1.")
    return [
        TemplateLine(len(row), _breaths(row), former=row[-1])
        if number in numbers
        else TemplateLine(len(row), dict(enumerate(row)))
        for number, row in enumerate(rows, 1)
    ]


def kept_lines(shape: Shape, count: int) -> list[str]:
    """Each line that `poem` fixes, and "" for each that is to be written."""
    if shape.poem is None and shape.rewrite is None:
        return [""] * count
    lines = _beginning(shape, count) if shape.rewrite is None else _revision(shape)
    kept = ["" if line.former else row for line, row in zip(lines, shape.poem_lines)]
    return kept + [""] * (count - len(kept))


def _breaths(row: str) -> dict[int, str]:
    return {found.start(): found[0] for found in _BREATH.finditer(row)}


def _beginning(shape: Shape, count: int) -> list[TemplateLine]:
    if not 0 < len(shape.poem_lines) < count:
        raise ValueError(
            f"The poem has {len(shape.poem_lines)} of {count} lines, so there is nothing to go on with. "
            "Give some lines and ask for more, or name those to rewrite."
        )
    return [TemplateLine(len(row), dict(enumerate(row))) for row in shape.poem_lines]


def _count_lines(shape: Shape, pattern: Pattern, layers: dict[str, list[TemplateLine]], usual: int) -> int:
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
