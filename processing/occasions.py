"""The day that a poem is for: inferred from what the user typed, and with the words that it rules out."""

from collections.abc import Callable, Iterator
from typing import TypedDict

import numpy as np

from .packing import Packed, unpack
from .texts import normalize_text

USUAL_OCCASION = "everyday"
_LEAST_PROBABILITY = 0.35
_MOURNING, _LEAST_FOR_MOURNING = "remembrance", 0.5  # to mourn the living is the worst mistake


class Occasion(TypedDict):
    names: list[str]
    signs: list[str]  # words that settle it
    avoid: list[str]


class OccasionTable(TypedDict):
    occasions: dict[str, Occasion]
    only_if_asked: list[tuple[list[str], list[str]]]  # words, and others that ask for them
    hints_of_loss: list[str]  # without one of them, the cues infer no remembrance
    cues: list[str]
    weights: Packed  # (cues, occasions by name): a logistic regression on the corpus's titles


def cues_of(text: str) -> Iterator[str]:
    return (text[start : start + size] for size in (1, 2, 3) for start in range(len(text) - size + 1))


class Occasions:
    def __init__(self, table: OccasionTable, cues: Callable[[str], Iterator[str]] = cues_of) -> None:
        self._cues_of = cues
        self._table, self.names = table, sorted(table["occasions"])
        self._weights = dict(zip(table["cues"], unpack(table["weights"])))

    def named(self, name: str) -> str:
        for english, occasion in self._table["occasions"].items():
            if normalize_text(name).lower() in (english, *occasion["names"]):
                return english
        raise ValueError(f"There is no occasion {name}. Choose one of: {', '.join(self.names)}.")

    def infer(self, text: str) -> str:
        for name, occasion in reversed(self._table["occasions"].items()):
            if name in text.lower().split() or any(sign in text for sign in occasion["signs"]):
                return name
        found = [self._weights[cue] for cue in sorted(set(self._cues_of(text))) if cue in self._weights]
        logits = np.sum([np.zeros(len(self.names)), *found], 0)
        odds = np.exp(logits - logits.max())
        least = _LEAST_FOR_MOURNING if any(hint in text for hint in self._table["hints_of_loss"]) else np.inf
        if _MOURNING in self.names and odds[self.names.index(_MOURNING)] < least * odds.sum():
            odds[self.names.index(_MOURNING)] = 0
        return self.names[odds.argmax()] if odds.max() >= _LEAST_PROBABILITY * odds.sum() else USUAL_OCCASION

    def ruled_out(self, occasion: str, typed: str) -> list[str]:
        """The words of the wrong mood, and those for people, feasts and ages that the user did not speak of."""
        said = f"{typed} {occasion}"
        unasked = [
            words for words, more in self._table["only_if_asked"] if not any(one in said for one in (*words, *more))
        ]
        wrong = [word for word in self._table["occasions"][occasion]["avoid"] if word not in typed]
        return wrong + [word for words in unasked for word in words]
