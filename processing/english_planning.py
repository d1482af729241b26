"""The Plan of an English poem. Its lengths are in syllables, and its tones are the places off the beat."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from .english import as_searched, forms_of, is_latin
from .english_forms import HAIKU, check_shape, choose_scheme, count_lines, is_haiku, line_lengths, rhyme_groups
from .english_lexicon import Lexicographer, number_of
from .english_prompt import spaced
from .fitting import TemplateLine
from .layout import Line, count_couplets, spread_steps
from .plain import PLAIN
from .planning import Plan
from .pronouncing import words_of
from .refusals import refusing
from .request import Request
from .templates import Shape, kept_lines
from .texts import HAN_CHARACTER

_ROOM_FOR_A_RHYME, _ROOM_FOR_AN_INITIAL = 2, 3  # syllables


@dataclass(frozen=True)
class EnglishPlan(Plan):
    kept_lines: Sequence[str] = ()  # with "" for a line that is to be written
    owed: Sequence[tuple[int, str]] = ()  # each word to include, with the last line that may hold it
    rhymes: Sequence[str] = ()  # those that are given


@dataclass(frozen=True)
class EnglishPlanner:
    words: Lexicographer
    max_steps: int
    max_lines: int
    max_line_length: int

    @refusing("bad_form")
    def __call__(self, request: Request) -> EnglishPlan:
        if days := [*map(self, request.by_day())]:
            return replace(days[0], days=days)
        _check_style(request.style)
        shape, dictionary = self._shape(request.shape), self.words.english.dictionary
        given = request.pick or len(request.experiences.images)
        count = count_lines(shape, given)
        kept, num_steps = kept_lines(shape, count), given or min(count_couplets(count), self.max_steps)
        steps, num_stanzas = spread_steps(num_steps, count), -(-num_steps // self.max_steps)
        sizes = [len([*own]) for _, own in groupby(steps, lambda step: step * num_stanzas // num_steps)]
        if max(sizes) > self.max_lines:
            raise ValueError(
                f"That is {max(sizes)} lines at once, and the model writes {self.max_lines}. Ask for fewer."
            )

        scheme, starts = choose_scheme(shape, count, dictionary), [sum(sizes[:at]) for at in range(len(sizes))]
        lengths = line_lengths(shape, scheme, count, dictionary)
        groups = [one and one + start for start, size in zip(starts, sizes) for one in rhyme_groups(scheme, size)]
        groups = [0] * count if shape.rhyme is False or shape.form == HAIKU else groups
        occasion, banned = self._occasion(request, kept)
        rhymes = self._given_rhymes(shape, groups, kept, banned)
        # The model is told a number of its own for each rhyme: the class if that is given, and else the group.
        told = [0 if text else number_of(rhymes[one]) if one in rhymes else -one for one, text in zip(groups, kept)]
        lines = [*map(self._line, steps, lengths, told, kept)]
        owed = self._owed(request, lines, kept, banned)
        return EnglishPlan(
            request,
            template=[TemplateLine(length) for length in lengths],
            stanzas=[lines[start : start + size] for start, size in zip(starts, sizes)],
            style=None,
            occasion=occasion,
            included=[(steps[line], word) for line, word in owed],
            banned=sorted(banned),
            book=self.words.speller.prosody.book(),
            kept_lines=kept,
            owed=owed,
            rhymes=[*filter(None, rhymes.values())],
        )

    def _shape(self, shape: Shape) -> Shape:
        form, scheme = (shape.form or "").strip().lower() or None, (shape.scheme or "").strip().upper() or None
        check_shape(shape := replace(shape, form=form, scheme=scheme))
        is_free = not (form or scheme or shape.rhyme or shape.rewrite is None)
        return (
            replace(shape, form=HAIKU)
            if is_free and is_haiku(shape.poem_lines, self.words.english.dictionary)
            else shape
        )

    @refusing("unknown_occasion")
    def _occasion(self, request: Request, kept: Sequence[str]) -> tuple[str, set[str]]:
        """The occasion, and all the words that may not be written."""
        occasions, (topic, _, texts, _) = self.words.english.occasions, request.experiences
        heading = as_searched(f"{topic} {request.shape.acrostic or ''}")
        rest = "".join(map(as_searched, (*texts, *request.include, *kept)))
        occasion = (
            occasions.named(request.occasion)
            if request.occasion
            else occasions.infer((heading.strip() and heading) or rest)
        )
        ruled_out = [word.strip() for word in occasions.ruled_out(occasion, f"{heading}{rest} {occasion} ")]
        typed = {form for word in f"{heading} {rest}".split() for form in forms_of(word)}
        unfit = {form for word in ruled_out for form in (word, f"{word}s", f"{word}'s")} - typed
        return occasion, unfit | {form for word in request.avoid for one in words_of(word) for form in forms_of(one)}

    def _given_rhymes(self, shape: Shape, groups: list[int], kept: Sequence[str], banned: set[str]) -> dict[int, str]:
        """By group: the rhyme that is asked for, and those of the kept lines. It is "" where none can be found."""
        english, rhymes = self.words.english, {}
        endings = [(words_of(text) or [""])[-1] for text in kept]
        taken = {self.words.sound_of(word) for word in endings if word}

        def rhyme_of(word: str) -> str:
            """The dictionary gives here and ear another vowel than year and dear, and hardly any word shares it."""
            return english.rhyme_of(word).replace("IYR", "IHR")

        def has_enough(word: str, group: int) -> bool:
            words = (one for one in self.words.rhyming_words(rhyme_of(word)) if one not in banned)
            sounds = {self.words.sound_of(one) for one in words if self.words.syllables_of(one) <= _ROOM_FOR_A_RHYME}
            return len(sounds - taken) >= sum(own == group and not text for own, text in zip(groups, kept))

        for number, (group, word) in enumerate(zip(groups, endings), 1):
            if group and word and group not in rhymes:
                rhymes[group] = rhyme_of(word) * has_enough(word, group)
                if not has_enough(word, group):
                    warnings.warn(f"The model knows no rhyme for {word}, so line {number} gets none.", stacklevel=1)
        if isinstance(shape.rhyme, str) and (word := shape.rhyme.strip()):
            if word not in english.dictionary:
                raise ValueError(f"The rhyme {word} is not an English word of the dictionary. Give one, such as day.")
            if not (first := next(filter(None, groups), 0)):
                raise ValueError("A rhyme needs two lines, and the poem has one. Leave out --rhyme, or ask for more.")
            if rhymes.setdefault(first, rhyme_of(word)) != rhyme_of(word):
                at = next(at for at, group in enumerate(groups) if group == first and kept[at])
                raise ValueError(
                    f"Line {at + 1} must end with {endings[at]}, which does not rhyme with {word}. Change one."
                )
            if not has_enough(word, first):
                raise ValueError(f"The model knows too few words that rhyme with {word}. Choose another.")
        return rhymes

    def _line(self, step: int, length: int, rhyme: int, kept: str) -> Line:
        """A line of whole feet is iambic, and may open on a stress."""
        if not kept:
            return Line(
                step, length, rhyme, tones=[at > 0 and at % 2 == 0 for at in range(length + 1)] * (1 - length % 2)
            )
        if len(pins := spaced([kept], self.words.speller)[0]) > self.max_line_length:
            raise ValueError(f"A line has {len(pins)} tokens, and the model writes {self.max_line_length}. Shorten it.")
        return Line(step, length, pins=pins)

    def _owed(
        self, request: Request, lines: Sequence[Line], kept: Sequence[str], banned: set[str]
    ) -> list[tuple[int, str]]:
        """Each word is due in the line with the most room left, and a couplet's first line has more than its second."""
        initials = request.shape.initials
        for number, text in enumerate(kept, 1):
            if avoided := [word for word in request.avoid if word.lower() in map(str.lower, words_of(text))]:
                raise ValueError(
                    f"Line {number} must have {avoided[0]}, which is to be avoided. Leave one of them out."
                )
            if (
                text
                and number <= len(initials)
                and (words_of(text) or "_")[0][0].lower() != initials[number - 1].lower()
            ):
                raise ValueError(
                    f"Line {number} does not begin with the acrostic's {initials[number - 1]}. Make them agree."
                )
        if chinese := [word for word in (*request.include, *request.avoid) if HAN_CHARACTER.search(word)]:
            raise ValueError(f"{chinese[0]} is Chinese, and this model writes English. Leave it out.")
        room = [
            0
            if text
            else line.length - _ROOM_FOR_A_RHYME * bool(line.rhyme) - _ROOM_FOR_AN_INITIAL * (at < len(initials))
            for at, (line, text) in enumerate(zip(lines, kept))
        ]
        owed, present = [], {word.lower() for text in kept for word in words_of(text)}
        for word in (word.replace("’", "'").strip('.;:!?"“”()') for word in request.include):
            if not all(is_latin(one) or one.isascii() for one in words_of(word)) or not words_of(word):
                raise ValueError(
                    f"{word or 'A mark'} is not a word in Latin letters, so it cannot be included. Leave it out."
                )
            if word.lower() in banned:
                raise ValueError(f"{word} is both to be included and avoided. Leave one of them out.")
            if word.lower() not in present:
                line = max(range(len(room)), key=room.__getitem__)
                room[line] -= self.words.syllables_of(word)
                if room[line] < 1:
                    raise ValueError(f"No line has room for {word}. Shorten it, or ask for more lines or a freer form.")
                owed.append((line, word))
                present.add(word.lower())
        return owed


@refusing("unknown_style")
def _check_style(style: str | None) -> None:
    if style not in (None, PLAIN):
        raise ValueError(f"This model writes plain English, and has no style {style}. Leave --style out.")
