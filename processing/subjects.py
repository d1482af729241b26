"""What a photo shows, as a word that today's people use.

Subjects form a tree, from 小狗 down to its breeds. A picture reads as its likeliest subject, or as a wider one where
the encoder cannot tell that from its siblings. Between readings that are about as likely, a prior may decide.
"""

from collections.abc import Callable, Iterator
from typing import TypedDict

import numpy as np

from .packing import Packed, unpack

_SHARPNESS = 130.0  # from a picture's cosines to logits
_SURE_SHARE = 0.4  # of the wider subject's probability
_TRIED = 24


class SubjectTable(TypedDict):
    words: list[str]
    wider: list[int]  # each subject's parent, or -1
    glosses: list[list[str]]  # the English phrases that its row embeds
    uses: list[int]  # how many couplets of the corpus were written for it
    rows: Packed  # the phrases' mean embedding, less that of all subjects
    offsets: list[float]  # added to a picture's product with each row


class Subjects:
    def __init__(self, table: SubjectTable, fewest_uses: int) -> None:
        self.words, self._wider = table["words"], table["wider"]
        self._rows, self._offsets = unpack(table["rows"]), np.array(table["offsets"], np.float32)
        self._is_taught = [count >= fewest_uses for count in table["uses"]]

    def read_picture(
        self, embedding: np.ndarray, allowed: Callable[[str], bool], prior: np.ndarray | None = None
    ) -> list[str]:
        """Words that the model was taught, the best first. `prior` is in nats, for each subject."""
        return self._read(_SHARPNESS * (self._rows @ embedding + self._offsets), allowed, prior)

    def read_text(self, embedding: np.ndarray, allowed: Callable[[str], bool]) -> list[str]:
        similarity = self._rows @ embedding / np.linalg.norm(self._rows, axis=1).clip(1e-6)
        return self._read(4 * similarity / similarity.std().clip(1e-6), allowed)

    def _read(self, logits: np.ndarray, allowed: Callable[[str], bool], prior: np.ndarray | None = None) -> list[str]:
        best = np.argsort(-logits)[:_TRIED].tolist()
        mass = dict.fromkeys([-1, *(wider for one in best for wider in self._lineage(one))], 0.0)
        for one in best:
            for wider in self._lineage(one):
                mass[wider] += float(np.exp(logits[one] - logits[best[0]]))

        def serves(one: int) -> bool:
            is_sure = self._wider[one] < 0 or mass[one] >= _SURE_SHARE * mass[self._wider[one]]
            return is_sure and self._is_taught[one] and allowed(self.words[one])

        worth: dict[int, float] = {}
        for one in best:
            if (word := next(filter(serves, self._lineage(one)), None)) is not None:
                worth.setdefault(word, logits[one] + (0 if prior is None else prior[word]))
        return [self.words[one] for one in sorted(worth, key=lambda one: -worth[one])]

    def _lineage(self, subject: int) -> Iterator[int]:
        while subject >= 0:
            yield subject
            subject = self._wider[subject]
