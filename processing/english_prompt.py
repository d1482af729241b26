"""What the English poet is told, and how its lines are laid out in tokens. Writing and training both come here.

The prompt is `# occasion: topic | word, word | word START`. Every word of a line has a space before it, the first too,
so that a word has the same tokens wherever it stands, and a name can be copied from the prompt.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .layout import Example, Line
from .pronouncing import words_of
from .spelling import Speller

_LONGEST_TOPIC = 24  # words


class Told(NamedTuple):
    """`pictures` and `texts` hold each step's words."""

    occasion: str
    topic: str
    keywords: Sequence[str]
    pictures: Sequence[Sequence[str]]
    texts: Sequence[Sequence[str]]


def spaced(texts: Sequence[str], speller: Speller) -> list[list[int]]:
    return speller.as_typed([f" {text}" for text in texts])


def line_ids(line: str, is_cued: bool, speller: Speller) -> list[int]:
    """The cue is the first token of the line's last word."""
    tokens, ending = spaced([line, (words_of(line) or [line])[-1]], speller)
    return ending[:is_cued] + tokens


def passage_ids(lines: Sequence[str], rhymes: Sequence[int], speller: Speller) -> list[int]:
    """A line has a cue if its rhyme is given, or was chosen by an earlier line."""
    cued = [rhyme > 0 or (rhyme < 0 and rhyme in rhymes[:at]) for at, rhyme in enumerate(rhymes)]
    return [token for own in zip(lines, cued) for token in (*line_ids(*own, speller), speller.line_break)]


def example_of(told: Told, lines: list[Line], speller: Speller, embedding_size: int) -> Example:
    steps = [", ".join(dict.fromkeys([*own, *more])) for own, more in zip(told.pictures, told.texts)]
    parts = [
        f"# {told.occasion}:",
        *told.topic.split()[:_LONGEST_TOPIC],
        *(f"| {one}".strip() for one in steps * any(steps)),
    ]
    words = [spaced(part, speller) for part in (told.keywords, *told.pictures, *told.texts)]
    blank = np.zeros((len(steps), embedding_size), np.float32)
    return Example([*speller.as_typed([" ".join(parts)])[0], speller.start], blank[0], blank, blank, lines, words=words)
