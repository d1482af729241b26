"""The Plan: each line's step, length, pins, tones and rhyme. Nothing is loaded to make it, so a refusal is quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from .album import name_of
from .layout import Example, Line, count_couplets, spread_steps
from .request import Request
from .rhymes import choose_rhymes
from .spelling import Speller
from .templates import TemplateLine, make_template
from .texts import keep_typed

FEWEST_USUAL_LINES = 4


@dataclass(frozen=True)
class Plan:
    request: Request
    template: list[TemplateLine]
    stanzas: list[list[Line]]  # with steps counted over the whole poem
    examples: Sequence[Example] = ()  # one for each stanza, once the experiences are embedded

    @property
    def title(self) -> str:
        return self.request.experiences.topic

    @property
    def steps(self) -> list[tuple[str | None, str | None]]:
        _, images, texts, _ = self.request.experiences
        return [(name_of(picture), text or None) for picture, text in zip(images, texts)]

    @property
    def revised(self) -> list[str]:
        return self.request.shape.poem_lines

    def spell(self, lines: Sequence[str], traditional: bool) -> list[str]:
        """The lines in the script asked for. What the user typed stays as it was typed."""
        spelt = []
        for line, own in zip(lines, self.template):
            characters = keep_typed(line, [self.title, *self.request.experiences.texts], traditional)
            pins = own.pins if traditional and len(characters) == len(line) else {}
            spelt.append("".join(line[at] if at in pins else one for at, one in enumerate(characters)))
        return spelt


@dataclass(frozen=True)
class Planner:
    """The fields are the processor's."""

    speller: Speller
    max_steps: int
    max_lines: int
    max_line_length: int
    line_length: int
    subwords: bool

    def __call__(self, request: Request) -> Plan:
        shape, given = request.shape, request.pick or len(request.experiences.images)
        if self.subwords and shape.template is not None:
            raise ValueError("A template counts characters, and this model writes words. Leave the template out.")
        template = make_template(shape, self.speller.prosody, max(2 * given, FEWEST_USUAL_LINES), self.line_length)
        num_steps = given or min(count_couplets(len(template)), self.max_steps)
        steps, count = spread_steps(num_steps, len(template)), -(-num_steps // self.max_steps)
        choose_rhymes(template, [step * count // num_steps for step in steps], shape, self.speller.prosody)
        lines = map(self._line, steps, template)
        stanzas = [list(part) for _, part in groupby(lines, lambda line: line.step * count // num_steps)]
        if (most := max(map(len, stanzas))) > self.max_lines:
            raise ValueError(f"That is {most} lines at once, and the model writes {self.max_lines}. Ask for fewer.")
        return Plan(request, template, stanzas)

    def _line(self, step: int, line: TemplateLine) -> Line:
        if self.subwords and len(line.pins) == line.length > 0:  # a line that a revision keeps
            pins = self.speller.as_typed(["".join(character for _, character in sorted(line.pins.items()))])[0]
            planned, unit = Line(step, len(pins), pins=pins), "tokens"
        else:
            width = max(line.pins, default=-1) + 1
            pins = [self.speller.pin(line.pins[place]) if place in line.pins else -1 for place in range(width)]
            tones = line.tones if any(line.tones) else ()
            planned, unit = Line(step, 0 if self.subwords else line.length, line.rhyme, pins, tones), "characters"
        if planned.length > self.max_line_length:
            raise ValueError(
                f"A line has {planned.length} {unit}, and the model writes {self.max_line_length}. Shorten it."
            )
        return planned
