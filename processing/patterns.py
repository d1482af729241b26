"""The patterns of forms and tunes, and finding them by name.

A pattern is lines joined by `/`, with `//` between stanzas. A line has one of `_` (free), `-` (level) and `|` (oblique)
for each character, `,` where it pauses, and then perhaps a letter, which it shares with the lines it rhymes with.
A form of one line is repeated to any length.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from .prosody import LEVEL, OBLIQUE, Prosody
from .texts import normalize_text

TONE_NAMES = "中平仄"
_MARKS = "_-|"
_OPENING = re.compile(r"(.*?)[ ·:：,，-]?(?:([平仄])起式?)?[ ·,，-]?(?:(?:首句)?(不?)[入押]韵式?)?")
_VARIANT = re.compile(r"(.*?)(?: ?[:：] ?([0-9]{1,4}))?")
_LONGEST_NAME = 40
_NAMES_SUGGESTED = 5


class PatternLine(NamedTuple):
    tones: tuple[int, ...]
    group: int = 0  # counted from 1, for a line that rhymes
    pauses: tuple[int, ...] = ()  # the number of characters before each
    opens: bool = False  # a stanza after the first


Pattern = tuple[PatternLine, ...]


class Variant(NamedTuple):
    name: str  # of its form or tune
    label: str  # which of that one's patterns it is, as it would be asked for
    lines: Pattern


@cache
def read_pattern(pattern: str) -> Pattern:
    lines = []
    for number, stanza in enumerate(pattern.split("//")):
        for index, row in enumerate(stanza.split("/")):
            group = ord(row[-1]) - ord("a") + 1 if row[-1:].isalpha() else 0
            phrases = (row[:-1] if group else row).split(",")
            tones = tuple(map(_MARKS.index, "".join(phrases)))
            lines.append(PatternLine(tones, group, tuple(accumulate(map(len, phrases[:-1]))), number > 0 == index))
    return tuple(lines)


def write_pattern(lines: Sequence[PatternLine]) -> str:
    return "/".join(
        "/" * line.opens
        + "".join("," * (at in line.pauses) + _MARKS[tone] for at, tone in enumerate(line.tones))
        + (chr(ord("a") + line.group - 1) if line.group else "")
        for line in lines
    )


def recut(pattern: Pattern, lengths: Sequence[int]) -> Pattern:
    """The same characters in lines of other lengths, since editions punctuate a tune in several ways."""
    tones = [tone for line in pattern for tone in line.tones]
    ends = dict(zip(accumulate(len(line.tones) for line in pattern), pattern))
    starts = {end - len(line.tones): line for end, line in ends.items()}
    pauses = [start + pause for start, line in starts.items() for pause in line.pauses]
    return tuple(
        PatternLine(
            tuple(tones[end - length : end]),
            ends[end].group if end in ends else 0,
            tuple(pause - end + length for pause in pauses if end - length < pause < end),
            end - length in starts and starts[end - length].opens,
        )
        for end, length in zip(accumulate(lengths), lengths)
    )


def size(pattern: Pattern) -> int:
    return sum(len(line.tones) for line in pattern)


def fixes_tones(pattern: Pattern) -> bool:
    return any(any(line.tones) for line in pattern)


def find_variants(form: str | None, tune: str | None, prosody: Prosody) -> list[Variant]:
    """The patterns that a request allows, the usual one first."""
    if form and tune:
        raise ValueError(f"A poem cannot have both the form {form} and the tune {tune}. Choose one.")
    if len(name := normalize_text(str(form or tune or ""))) > _LONGEST_NAME:
        raise ValueError(f"The name of the {'form' if form else 'tune'} has {len(name):,} characters. Check it.")
    return _tune(name, prosody) if tune else _form(name, prosody) if form else []


def tune_name(typed: str) -> str:
    """Without the number of a variant."""
    return re.split("[:：]", typed)[0].strip()


def form_variants(name: str, prosody: Prosody) -> list[Variant]:
    patterns = [read_pattern(pattern) for pattern in prosody.forms[name]]
    name = max((one for one, own in prosody.forms.items() if own == prosody.forms[name]), key=len)
    return [Variant(name, name + _opening(pattern), pattern) for pattern in patterns]


def tune_variants(name: str, prosody: Prosody) -> list[Variant]:
    """A name that several tunes share, as 浪淘沙 is, has the variants of all."""
    patterns = [(own, one) for own in prosody.tune_names.get(name, [name]) for one in prosody.tunes[own]]
    return [Variant(own, f"{name}:{number}", read_pattern(one)) for number, (own, one) in enumerate(patterns, 1)]


def _opening(pattern: Pattern) -> str:
    if not fixes_tones(pattern):
        return ""
    return {LEVEL: "平起", OBLIQUE: "仄起"}[pattern[0].tones[1]] + ("入韵" if pattern[0].group else "不入韵")


def _form(typed: str, prosody: Prosody) -> list[Variant]:
    name, tone, unrhymed = parts.groups() if (parts := _OPENING.fullmatch(typed)) else (typed, None, None)
    variants = [
        one
        for one in (form_variants(name, prosody) if name in prosody.forms else ())
        if (tone is None or f"{tone}起" in one.label)
        and (unrhymed is None or (fixes_tones(one.lines) and bool(unrhymed) != bool(one.lines[0].group)))
    ]
    if not variants:
        choices = f"Choose one of: {', '.join(prosody.forms)}." if prosody.forms else "Give a template instead."
        raise ValueError(f"This model knows no form {typed}. {choices}")
    return variants


def _tune(typed: str, prosody: Prosody) -> list[Variant]:
    name, number = parts.groups() if (parts := _VARIANT.fullmatch(typed)) else (typed, None)
    if name not in prosody.tunes and name not in prosody.tune_names:
        choices = f"The nearest are {', '.join(_nearest(name, prosody))}. `mmtg tunes` lists them."
        raise ValueError(f"This model knows no tune {name}. {choices if prosody.tunes else 'Give a template instead.'}")
    variants = tune_variants(name, prosody)
    if number is not None and not 1 <= int(number) <= len(variants):
        raise ValueError(f"{name} has no variant {number}. Give a number from 1 to {len(variants)}.")
    return variants if number is None else [variants[int(number) - 1]]


def _nearest(name: str, prosody: Prosody) -> list[str]:
    """Of equally near ones, the commonest."""
    known = dict.fromkeys([*prosody.tunes, *prosody.tune_names])
    ranks = {one: (SequenceMatcher(None, name, one).ratio(), prosody.tune_uses.get(one, 0)) for one in known}
    return sorted(ranks, key=ranks.__getitem__, reverse=True)[:_NAMES_SUGGESTED]
