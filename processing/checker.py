"""The report of `mmtg check`: a poem's form, found if need be, each character's tone, and each fault."""

import heapq
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf, log
from typing import NamedTuple, TypedDict

from .checking import Comparison, Verse
from .patterns import TONE_NAMES, PatternLine, Variant, find_variants, fixes_tones, form_variants, read_pattern, size
from .prosody import OWN_BOOK, Book, Prosody
from .texts import HAN_CHARACTER, split_verse, stanzas_of, without_punctuation

MOST_CHECKED_LINES, MOST_CHECKED_CHARACTERS = 200, 5000
UNKNOWN = "？"
_TUNES_TRIED, _LEAD = 24, 0.25  # no tune is tried whose outline is that much less like the poem's than another's
_MOST_DRIFT = 0.1  # of a tune's size, by which a poem's may differ and still be taken for it
# In the unit of `Comparison.evidence`: the start that a form has over a tune that nobody wrote, and what either needs.
_REGULATED_PRIOR, _FORM_PRIOR, _LEAST_EVIDENCE = 14.0, 4.0, 5.0
_BOOK_OF_TUNES = "cilin"
_HEADING = re.compile(r"\s*(?:[^\n，。！？；,.!?;/／]+\n\s*){1,3}(?=[^\n]*[，。！？；,.!?;])")


class CheckedLine(TypedDict):
    text: str
    tones: str  # 平, 仄, 中 for a character that has both, or ？
    pattern: str  # 中 is free
    rhyme: str | None  # the class of its last character, if it is to rhyme


class ReportedFault(TypedDict):
    line: int
    position: int
    kind: str
    message: str


class Report(TypedDict):
    ok: bool
    form: str | None
    tune: str | None
    variant: str | None  # as `--form` or `--tune` takes it
    rhyme_book: str
    lines: list[CheckedLine]
    faults: list[ReportedFault]


class _Match(NamedTuple):
    variant: Variant
    comparison: Comparison


class _Outline(NamedTuple):
    """Where lines end, as bits."""

    size: int
    ends: int

    @classmethod
    def of(cls, lengths: Sequence[int]) -> "_Outline":
        return cls(sum(lengths), sum(1 << end for end in accumulate(lengths)))

    def likeness(self, other: "_Outline") -> float:
        """An end may agree as counted from the first character or from the last. Each character's difference costs."""
        longer, shorter = (self, other) if self.size > other.size else (other, self)
        drift = longer.size - shorter.size
        shared = (shorter.ends & (longer.ends | longer.ends >> drift)).bit_count()
        return (2 * shared - drift) / (self.ends.bit_count() + other.ends.bit_count())


class Checker:
    def __init__(self, prosody: Prosody) -> None:
        self.prosody = prosody

    def __call__(
        self, poem: str, form: str | None = None, tune: str | None = None, rhyme_book: str | None = None
    ) -> Report:
        """Of a form's or a tune's patterns, the poem is held to the one in which it has the fewest faults."""
        book, variants = self.prosody.book(rhyme_book), find_variants(form, tune, self.prosody)
        lines, stanzas = read_poem(poem)
        verse, is_tune = Verse(lines, book), bool(tune)
        if not variants:
            variants, is_tune = self._recognise(verse, stanzas)
        matches = [_Match(one, self._compare(verse, one, is_tune, stanzas)) for one in variants]
        variant, found = min(matches, key=lambda one: _badness(one.comparison))
        return Report(
            ok=not found.faults,
            form=None if is_tune else variant.name or None,
            tune=variant.name if is_tune else None,
            variant=variant.label or None,
            rhyme_book=book.name,
            lines=[
                CheckedLine(
                    text=line,
                    tones="".join(map(_tone_name, verse.tones[start:end])),
                    pattern="".join(TONE_NAMES[tone] for tone in found.wanted[start:end]),
                    rhyme=found.rhymes.get(end - 1),
                )
                for line, start, end in zip(lines, verse.starts, verse.starts[1:])
            ],
            faults=[
                ReportedFault(line=one.line, position=one.position, kind=one.kind, message=one.message)
                for one in found.faults
            ],
        )

    def _compare(self, verse: Verse, variant: Variant, is_tune: bool, stanzas: Sequence[int]) -> Comparison:
        """A form that fixes only the length of a line, or nothing, rhymes the even lines of each stanza."""
        pattern = variant.lines
        if not is_tune and len(pattern) < 2:
            pattern = tuple(
                PatternLine(
                    pattern[0].tones if pattern else (0,) * len(line), (stanza + 1) * ((at - stanzas.index(stanza)) % 2)
                )
                for at, (line, stanza) in enumerate(zip(verse.lines, stanzas))
            )
        return Comparison(verse, pattern, is_tune, self.prosody)

    def _recognise(self, verse: Verse, stanzas: Sequence[int]) -> tuple[list[Variant], bool]:
        """The patterns of the likeliest form or tune, and whether it is a tune. The poet may have used another book."""
        lengths = [len(line) for line in verse.lines]
        verses = [verse, *(Verse(verse.lines, book) for book in self._other_books(verse.book))]
        tried = [(one, False) for one in self._forms_like(lengths)] + [(one, True) for one in self._tunes_like(lengths)]
        exact = [one for one in self._forms if {len(line.tones) for line in one.lines} == set(lengths)]
        exact = [one for one in exact if len(one.lines) in (1, len(lengths))]
        best: tuple[float, Variant | None, bool] = (-inf if exact else _LEAST_EVIDENCE, None, False)
        for variant, is_tune in tried:
            if is_tune:
                prior = log(1 + self.prosody.tune_uses.get(variant.name, 0))
            else:
                prior = _REGULATED_PRIOR if variant in exact and fixes_tones(variant.lines) else _FORM_PRIOR
            evidence = prior + max(self._compare(one, variant, is_tune, stanzas).evidence for one in verses)
            if evidence > best[0]:
                best = evidence, variant, is_tune
        _, found, is_tune = best
        if found is not None and is_tune:
            return [one for one in find_variants(None, found.name, self.prosody) if one.name == found.name], True
        return (form_variants(found.name, self.prosody) if found else [Variant("", "", ())]), False

    def _other_books(self, book: Book) -> list[Book]:
        names = {_BOOK_OF_TUNES if _BOOK_OF_TUNES in self.prosody.old_books else OWN_BOOK} - {book.name}
        return [self.prosody.book(name) for name in names]

    def _forms_like(self, lengths: Sequence[int]) -> Iterable[Variant]:
        """The regulated forms that nearly have these lengths, or else the free one that has."""
        regulated = [
            one
            for one in self._forms
            if fixes_tones(one.lines)
            and (
                [size(one.lines)] == lengths
                or (len(one.lines) == len(lengths) and lengths.count(len(one.lines[0].tones)) >= len(lengths) - 1)
            )
        ]
        return regulated or [one for one in self._forms if len(one.lines) == 1 and {size(one.lines)} == set(lengths)]

    def _tunes_like(self, lengths: Sequence[int]) -> list[Variant]:
        own, uses = _Outline.of(lengths), self.prosody.tune_uses
        near = (
            (outline.likeness(own), uses.get(variant.name, 0), variant)
            for outline, variant in self._outlines
            if abs(outline.size - own.size) <= _MOST_DRIFT * outline.size * (len(lengths) > 1)
        )
        if len(lengths) == 1:
            return [variant for *_, variant in near]
        best = heapq.nlargest(_TUNES_TRIED, near, key=lambda one: one[:2])
        return list(dict.fromkeys(variant for likeness, _, variant in best if likeness >= best[0][0] - _LEAD))

    @cached_property
    def _forms(self) -> list[Variant]:
        return list(dict.fromkeys(one for name in self.prosody.forms for one in form_variants(name, self.prosody)))

    @cached_property
    def _outlines(self) -> list[tuple[_Outline, Variant]]:
        """A variant with pauses has two, since they may be typed as the ends of lines."""
        outlines = []
        for name, patterns in self.prosody.tunes.items():
            for pattern in map(read_pattern, patterns):
                cuts = [(0, *line.pauses, len(line.tones)) for line in pattern]
                phrases = tuple(end - start for own in cuts for start, end in pairwise(own))
                for lengths in dict.fromkeys([tuple(own[-1] for own in cuts), phrases]):
                    outlines.append((_Outline.of(lengths), Variant(name, "", pattern)))
        return outlines


def read_poem(poem: str) -> tuple[list[str], list[int]]:
    """The lines, and the stanza of each. Rows without punctuation above a punctuated poem are its title and author."""
    if len(poem) > MOST_CHECKED_CHARACTERS:
        raise ValueError(f"The poem has {len(poem):,} characters, and the limit is {MOST_CHECKED_CHARACTERS:,}.")
    if heading := _HEADING.match(poem := "\n".join(poem.splitlines())):
        rest = poem[heading.end() :]
        if len(split_verse(rest)) >= max(4, len(rest.split("\n")) - rest.count("\n\n")) and _is_punctuated(rest):
            poem = rest
    rows = split_verse(poem)
    kept = [
        (line, stanza)
        for row, stanza in zip(rows, stanzas_of(poem) or [0] * len(rows))
        if HAN_CHARACTER.search(line := without_punctuation(row))
    ]
    if not kept:
        raise ValueError("The poem has no Chinese characters. Give its text, a file that holds it, or - to pipe it in.")
    if len(kept) > MOST_CHECKED_LINES:
        raise ValueError(f"The poem has {len(kept):,} lines, and the limit is {MOST_CHECKED_LINES}. Check a part.")
    return [line for line, _ in kept], [stanza for _, stanza in kept]


def _is_punctuated(text: str) -> bool:
    return all(without_punctuation(row[-1]) == "" for row in map(str.strip, text.split("\n")[:-1]) if row)


def _badness(comparison: Comparison) -> tuple[bool, bool, float]:
    """A pattern without a fault wins, and then one of the right size."""
    has_wrong_size = size(comparison.pattern) != len(comparison.verse.text)
    return bool(comparison.faults), has_wrong_size, len(comparison.faults) - comparison.evidence / 100


def _tone_name(tones: set[int]) -> str:
    return TONE_NAMES[sum(tones) % 3] if tones else UNKNOWN
