"""The words that a model of subwords may write, as the processor lists them for one stanza.

A row is one spelling of a word with one way to say it, or a mark: first its `Facts`, then its tokens, padded with -1.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

WORD, PAUSE, STOP = range(3)  # kinds
ENDS, ANSWERS, LEADS = range(1, 4)  # a word may end an unrhymed line, also answer a rhyme, or also choose one
WORDS_OF_A_PART = 4


class Facts(NamedTuple):
    """Each `(rows,)`."""

    kind: np.ndarray
    syllables: np.ndarray
    stresses: np.ndarray  # a bit for each syllable that must stand on the beat
    trails: np.ndarray  # whether its last syllable may hang over the end of a line
    rhyme: np.ndarray
    sound: np.ndarray  # words that share it, as sea and see do, are no rhyme for each other
    stem: np.ndarray  # 0 for a word that may come twice
    opens: np.ndarray  # a bit for each line that it may begin
    is_inner: np.ndarray  # whether it may follow another word
    closes: np.ndarray
    owed: np.ndarray  # a number that the spellings of a word to include share, or 0
    due: np.ndarray  # and the last line that may hold it
    names: np.ndarray  # a bit for each word that it says of the topic, each picture and each text, in that order


class Lexicon:
    def __init__(self, table: torch.Tensor) -> None:
        rows = table[table[:, 0] >= 0].cpu().numpy()
        self.facts = Facts(*rows[:, : len(Facts._fields)].T.copy())
        self.tokens = np.pad(rows[:, len(Facts._fields) :], ((0, 0), (0, 1)), constant_values=-1)
        self.beginning_with: dict[int, list[int]] = {}
        for row, token in enumerate(self.tokens[:, 0].tolist()):
            self.beginning_with.setdefault(token, []).append(row)
        self._found: dict[tuple[int, ...], np.ndarray] = {}

    def asked_tokens(self) -> list[int]:
        """Those of the words that are asked for, which the corpus may never have had in their place."""
        tokens = self.tokens[(self.facts.names > 0) | (self.facts.owed > 0)]
        return np.unique(tokens[tokens >= 0]).tolist()

    def split(self, tokens: Sequence[int]) -> list[tuple[int, ...]]:
        """A line's words and marks. No token that begins one is ever inside another."""
        starts = [at for at, token in enumerate(tokens) if token in self.beginning_with or not at]
        return [tuple(tokens[start:stop]) for start, stop in pairwise([*starts, len(tokens)])]

    def going_on(self, tokens: tuple[int, ...]) -> np.ndarray:
        """The rows that begin so."""
        if tokens not in self._found:
            rows = np.array(self.beginning_with.get(tokens[0], ()), int)
            given = tokens[: self.tokens.shape[1]]
            self._found[tokens] = rows[(self.tokens[rows, : len(given)] == given).all(1)]
        return self._found[tokens]

    def spelt(self, tokens: tuple[int, ...]) -> np.ndarray:
        """The rows that are just these tokens. A line that a revision keeps may have words that have none."""
        rows = self.going_on(tokens)
        return rows[self.tokens[rows, len(tokens)] < 0] if len(rows) else rows

    def words(self, tokens: Sequence[int]) -> list[int]:
        """A row for each known word of a line."""
        found = (self.spelt(word) for word in self.split(tokens))
        return [int(rows[0]) for rows in found if len(rows) and self.facts.kind[rows[0]] == WORD]
