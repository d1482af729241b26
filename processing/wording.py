"""Words that a poem must have, and words that it must not."""

from collections.abc import Sequence
from dataclasses import replace

from .fitting import TemplateLine, tone_faults
from .prosody import Book
from .texts import normalize_text


def place_words(words: Sequence[str], lines: list[TemplateLine], book: Book) -> list[int]:
    """Pin each word, and return its line. The model is told the pins, so it writes towards them.

    A word opens a couplet if it can. It stands on a beat, and keeps the line's tones and its rhyme.
    """
    placed = []
    for word in words:
        if holding := [index for index, line in enumerate(lines) if normalize_text(word) in pinned_text(line)]:
            placed.append(holding[0])
            continue
        places = [
            (start % 2, index in placed, index % 2, start, index)
            for index, line in enumerate(lines)
            for start in range((line.length or len(line.pins) + len(word) + 1) - len(word) + (not line.rhyme))
            if _fits(word, line, start, book)
        ]
        if not places:
            raise ValueError(f"No line has room for {word}. Shorten it, or ask for more lines or a freer form.")
        *_, start, index = min(places)
        lines[index].pins |= dict(enumerate(word, start))
        placed.append(index)
    return placed


def check_avoided(words: Sequence[str], lines: Sequence[TemplateLine]) -> None:
    for word in words:
        for number, line in enumerate(lines, 1):
            if normalize_text(word) in pinned_text(line):
                raise ValueError(f"Line {number} must have {word}, which is to be avoided. Leave one of them out.")


def pinned_text(line: TemplateLine) -> str:
    return normalize_text("".join(line.pins.get(place, "_") for place in range(max(line.pins, default=-1) + 1)))


def _fits(word: str, line: TemplateLine, start: int, book: Book) -> bool:
    pins = dict(enumerate(word, start))
    agrees = all(line.pins.get(place, character) == character for place, character in pins.items())
    return agrees and not tone_faults([replace(line, pins=pins)], book)
