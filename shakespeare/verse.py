"""Which lines of a text are verse, and so must keep their last words."""

import re
from itertools import pairwise

from .prose import words_of

_STANZA = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_LAST_SYLLABLE = re.compile(r"[aeiouy]+[^aeiouy]*(?:e[sd]?)?$")
_MAY_RHYME_WITH_YOU = re.compile(r"(?:o|u|ue|oe|ew|ewe|ough|oux|oup|ooh)$")
_REACH = 3  # lines between one and its rhyme


def rhyme_ends(text: str, is_verse: bool | None = None) -> dict[int, bool]:
    """Where each line of verse has the end of its last word, and whether that word must stay.

    Every last word must, but for a `you` with nothing near it that could be its rhyme.
    """
    ends = {}
    for stanza in _STANZA.finditer(text):
        lines = [line for line in re.finditer(".+", stanza[0]) if words_of(line[0])]
        lasts = [words_of(line[0])[-1] for line in lines]
        if _is_verse([line[0].strip() for line in lines], lasts) if is_verse is None else is_verse:
            for at, line in enumerate(lines):
                end = line.start() + max(word.end() for word in re.finditer(r"[^\W_]+", line[0]))
                near = set(lasts[max(at - _REACH, 0) : at + _REACH + 1]) - {"you"}
                ends[stanza.start() + end] = lasts[at] != "you" or any(map(_MAY_RHYME_WITH_YOU.search, near))
    return ends


def _is_verse(lines: list[str], lasts: list[str]) -> bool:
    """A quarter of the lines run on into a capital, or end in the spelling of a line just above."""
    runs_on = sum(
        not re.search(r"[.!?]\W*$", line) and bool(re.match(r"\W*[A-Z]", following))
        for line, following in pairwise(lines)
    )
    is_wrapped = 2 * sum(line[0].islower() for line in lines) >= len(lines)
    rhymes = sum(
        any(_spelt_alike(word, other) for other in lasts[max(at - 2, 0) : at]) for at, word in enumerate(lasts)
    )
    return 4 * max(0 if is_wrapped else runs_on, rhymes) >= len(lines) > 1


def _spelt_alike(word: str, other: str) -> bool:
    if "you" in (word, other):
        return word != other and all(re.search("(ue|oo|ew|ou|through|two|do)$", one) for one in (word, other))
    return word != other and _LAST_SYLLABLE.findall(word) == _LAST_SYLLABLE.findall(other) != []
