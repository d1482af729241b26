"""The Plan: each line's step, length, pins, tones and rhyme; the style, the occasion and the banned words.

Nothing is loaded to make it, so a refusal is quick.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from .album import name_of
from .english_forms import FORMS
from .fitting import TemplateLine
from .layout import Example, Line, count_couplets, spread_steps
from .melody import PAUSE, Melody
from .plain import CLASSICAL, LYRIC, PLAIN, PlainStyle
from .prosody import Book
from .refusals import refusing
from .request import Request
from .rhymes import choose_rhymes
from .spelling import Speller, rhyme_code
from .templates import is_classical, make_template
from .texts import keep_typed, normalize_text, spell_numbers
from .typesetting import make_title, typeset
from .wording import check_avoided, pinned_text, place_words

FEWEST_USUAL_LINES = 4


@dataclass(frozen=True)
class Plan:
    request: Request
    template: list[TemplateLine]
    stanzas: list[list[Line]]  # with steps counted over the whole poem
    style: str | None
    occasion: str | None
    included: list[tuple[int, str]]  # each word with its step
    banned: list[str]
    book: Book
    examples: Sequence[Example] = ()  # one for each stanza, once the experiences are embedded
    readings: Sequence[tuple[list[str], list[str]]] = ()  # in the plain style, each step's picture and text as words
    days: Sequence["Plan"] = ()  # if each day has a poem, all their plans, of which this is the first

    @property
    def seed(self) -> int | None:
        return self.request.seed

    @property
    def date(self) -> str | None:
        return self.request.date

    @property
    def kept(self) -> Sequence[int]:
        return self.request.kept

    @property
    def title(self) -> str:
        return self.request.experiences.topic

    @property
    def is_told_in_words(self) -> bool:
        return self.style in (PLAIN, LYRIC)

    @property
    def steps(self) -> list[tuple[str | None, str | None]]:
        _, images, texts, _ = self.request.experiences
        return [(name_of(picture), text or None) for picture, text in zip(images, texts)]

    @property
    def revised(self) -> list[str]:
        return [] if self.request.shape.rewrite is None else self.request.shape.poem_lines

    @property
    def breaks(self) -> list[int]:
        return self.request.shape.breaks

    @property
    def first_steps(self) -> list[int]:
        return [lines[0].step for lines in self.stanzas]

    def present(self, lines: Sequence[str], traditional: bool) -> tuple[str, str]:
        """The title, and the lines with their punctuation and stanzas."""
        shape, pasted = self.request.shape, self.request.shape.poem_stanzas
        if self.breaks or shape.tune:
            breaks = self.breaks or [at for at, line in enumerate(self.template) if line.opens]
        elif len(pasted) == len(lines):
            breaks = [pasted.index(stanza) for stanza in set(pasted) - {0}]
        else:
            breaks = [*accumulate(map(len, self.stanzas[:-1]))]
        text = typeset(lines, self.template, shape, breaks, punctuate=self.style != LYRIC)
        return make_title(self.title, shape, lines, traditional, self.date), text

    def spell(self, lines: Sequence[str], traditional: bool) -> list[str]:
        """The lines in the script asked for. What the user typed stays as it was typed."""
        spelt = []
        for line, own in zip(lines, self.template):
            characters = keep_typed(line, [self.title, *self.request.experiences.texts], traditional)
            kept = dict(enumerate(line)) if traditional and len(characters) == len(line) else {}
            pins = {at: kept[at] for at in own.pins if at in kept} | _breaths(own, self.style)
            spelt.append("".join(pins.get(at, one) for at, one in enumerate(characters)))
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
    plain: PlainStyle | None
    usually_rhymes: bool = True

    @refusing("bad_form")
    def __call__(self, request: Request) -> Plan:
        if days := [*map(self, request.by_day())]:
            return replace(days[0], days=days)
        style, prosody = self._style(request), self.speller.prosody
        if style == LYRIC:
            request = replace(request, shape=Melody(**vars(request.shape)))
        shape, given = request.shape, request.pick or len(request.experiences.images)
        if shape.scheme is not None or (shape.form or "").strip().lower() in FORMS:
            option = f"--scheme {shape.scheme}" if shape.scheme is not None else f"--form {shape.form}"
            raise ValueError(f"{option} is for the bundled English poet. Leave it out, or give --language en.")
        if self.subwords and shape.template is not None:
            raise ValueError("A template counts characters, and this model writes words. Leave the template out.")
        if self.subwords and (request.include or request.avoid):
            raise ValueError("Only a model that writes characters can include or avoid words. Leave them out.")
        usual = max(2 * given, FEWEST_USUAL_LINES), 0 if style == LYRIC else self.line_length
        template = make_template(shape, prosody, *usual, regulated=style in (None, CLASSICAL))
        num_steps = given or min(count_couplets(len(template)), self.max_steps)
        steps, count = spread_steps(num_steps, len(template)), -(-num_steps // self.max_steps)
        book = prosody.book(shape.rhyme_book).for_scheme((line.group, line.last_tone) for line in template)
        if not self.usually_rhymes and shape.rhyme is None and not any(line.rhyme for line in template):
            shape = replace(shape, rhyme=False)
        choose_rhymes(template, [step * count // num_steps for step in steps], shape, prosody, book)
        placed = place_words(request.include, template, book)
        check_avoided(request.avoid, template)
        sung = (replace(line, pins=line.pins | dict.fromkeys(_breaths(line, style), PAUSE)) for line in template)
        lines = (self._line(step, line, book, bool(shape.tune)) for step, line in zip(steps, sung))
        stanzas = [list(part) for _, part in groupby(lines, lambda line: line.step * count // num_steps)]
        if shape.tune:
            stanzas = [part for stanza in stanzas for part in _in_parts(stanza, self.max_lines)]
        if (most := max(map(len, stanzas))) > self.max_lines:
            raise ValueError(f"That is {most} lines at once, and the model writes {self.max_lines}. Ask for fewer.")
        included = [(steps[line], normalize_text(word)) for line, word in zip(placed, request.include)]
        occasion, ruled_out = self._occasion(request, style, template)
        banned = [*map(normalize_text, request.avoid), *ruled_out]
        return Plan(request, template, stanzas, style, occasion, included, banned, book)

    @refusing("unknown_style")
    def _style(self, request: Request) -> str | None:
        if self.plain is None:
            if asked := request.style or request.occasion:
                raise ValueError(f"This model has no styles or occasions, and {asked} was asked for. Leave it out.")
            return None
        if request.style not in (None, *(styles := [*self.plain.tables["styles"], CLASSICAL])):
            raise ValueError(f"This model has no style {request.style}. Choose one of: {', '.join(styles)}.")
        return request.style or (CLASSICAL if is_classical(request.shape, self.speller.prosody) else PLAIN)

    @refusing("unknown_occasion")
    def _occasion(
        self, request: Request, style: str | None, template: list[TemplateLine]
    ) -> tuple[str | None, list[str]]:
        """The occasion, and the words that it rules out. Classical verse has one only if the user names it."""
        if self.plain is None or (style == CLASSICAL and not request.occasion):
            return None, []
        occasions, (topic, _, texts, _) = self.plain.occasions, request.experiences
        heading = spell_numbers(normalize_text(f"{topic} {request.shape.acrostic or ''}"))
        rest = " ".join([*(spell_numbers(normalize_text(text)) for text in texts), *map(pinned_text, template)])
        occasion = occasions.named(request.occasion) if request.occasion else occasions.infer(heading or rest)
        return occasion, occasions.ruled_out(occasion, f"{heading} {rest}")

    def _line(self, step: int, line: TemplateLine, book: Book, is_tune: bool) -> Line:
        if self.subwords and len(line.pins) == line.length > 0:  # a line that a revision keeps
            pins = self.speller.as_typed(["".join(character for _, character in sorted(line.pins.items()))])[0]
            planned, unit = Line(step, len(pins), pins=pins), "tokens"
        else:
            width = max(line.pins, default=-1) + 1
            pins = [self.speller.pin(line.pins[place]) if place in line.pins else -1 for place in range(width)]
            tones = _as_told(line.tones, is_tune) if any(line.tones) else ()
            length, rhyme = 0 if self.subwords else line.length, rhyme_code(line.rhyme, book)
            planned, unit = Line(step, length, rhyme, pins, tones, line.is_parallel), "characters"
        if planned.length > self.max_line_length:
            raise ValueError(
                f"A line has {planned.length} {unit}, and the model writes {self.max_line_length}. Shorten it."
            )
        return planned


def _as_told(tones: Sequence[int], is_tune: bool) -> list[int]:
    """Training shows the tones of all the even and last places, or none. The others are enforced in silence.

    A tune leaves some of those places free, which the model would take for a neutral tone, and fill with 了 or 的.
    """
    return [tone if not is_tune and (at % 2 or at == len(tones) - 1) else -tone for at, tone in enumerate(tones)]


def _in_parts(lines: list[Line], most: int) -> list[list[Line]]:
    """A tune of more lines than the model writes at once, in nearly equal runs of whole couplets."""
    count = -(-len(lines) // max(most // 2 * 2, 2))
    size = 2 * -(-len(lines) // (2 * count))
    return [lines] if len(lines) <= most else [lines[start : start + size] for start in range(0, len(lines), size)]


def _breaths(line: TemplateLine, style: str | None) -> dict[int, str]:
    return {place: pin for place, pin in line.pins.items() if pin.isspace() and style == LYRIC}
