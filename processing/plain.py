"""The plain and lyric styles, in which the model is told the occasion and each couplet's words.

The prompt is `<|occasion|> topic <|step|> word,word <|step|> word START`, after `<|lyric|>` for a lyric. The same words
are what the topic, the pictures and the texts read as, so they reach the channels in the place of embeddings.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypedDict

import numpy as np

from .occasions import Occasions, OccasionTable
from .packing import Packed, unpack
from .subjects import Subjects, SubjectTable
from .texts import HAN_CHARACTER, spell_numbers

PLAIN, LYRIC, CLASSICAL = "plain", "lyric", "classical"
STEP_TOKEN, LYRIC_TOKEN = "<|step|>", "<|lyric|>"
LONGEST_TOPIC = 20
_LONGEST_WORD = 4
_A_NAME = 0.5  # the worth of a word that the tables lack
_WORDS_OF_A_TEXT = 2
_READ_OF_A_TEXT = 200
_NAMED = 3.0  # nats for a subject that the topic names
_TAKEN = -4.0  # and for one that an earlier picture reads as


class PlainTables(TypedDict):
    styles: list[str]  # those that it was taught in this way
    subjects: SubjectTable
    fewest_uses: int  # of a subject that the model is asked to write
    occasions: OccasionTable
    suited: Packed  # (occasions by name, subjects): nats for how well the two go together
    keywords: dict[str, float]  # the words of the corpus's titles, with what each is worth in a poem
    function_characters: str


def occasion_token(occasion: str) -> str:
    return f"<|{occasion}|>"


def han_only(text: str) -> str:
    return "".join(HAN_CHARACTER.findall(spell_numbers(text)))


class PlainStyle:
    def __init__(self, tables: PlainTables) -> None:
        self.tables = tables
        self.occasions = Occasions(tables["occasions"])
        # A thing that can be seen counts before any other word.
        self._worth = tables["keywords"] | {word: float(len(word)) for word in tables["subjects"]["words"]}

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self.tables["subjects"], self.tables["fewest_uses"])

    def read_pictures(
        self, pictures: np.ndarray, occasion: str, topic: str, allowed: Callable[[str], bool]
    ) -> list[list[str]]:
        """Each one's words, the best first. Of close readings, one that suits the poem and is new to it wins."""
        words, readings = self.subjects.words, list[list[str]]()
        prior = unpack(self.tables["suited"])[self.occasions.names.index(occasion)]
        prior += _NAMED * np.array([word in topic for word in words])
        for picture in pictures:
            taken = {reading[0] for reading in readings if reading}
            own = prior + _TAKEN * np.array([word in taken for word in words])
            readings.append(self.subjects.read_picture(picture, allowed, own) if picture.any() else [])
        return readings

    def words_of(self, text: str) -> list[str]:
        """The words of a simplified text that should arrive in the poem, the weightiest first.

        The longest known words are taken out first. Short stretches between function words are left, such as names.
        """
        rest, words = spell_numbers(text[:_READ_OF_A_TEXT]), dict[str, float]()
        pieces = [rest[at : at + size] for size in range(2, _LONGEST_WORD + 1) for at in range(len(rest) - size + 1)]
        for piece in sorted(filter(self._worth.__contains__, pieces), key=lambda one: (-len(one), -self._worth[one])):
            if piece in rest:
                word = max(piece, piece[:2], key=lambda one: self._worth.get(one, 0))  # poems say 元宵 for 元宵节
                words[word], rest = self._worth[word], rest.replace(piece, " ")
        stretches = self._stretches(rest)
        words |= {
            one: self._worth.get(one, _A_NAME)
            for one in stretches
            if 1 < len(one) < _LONGEST_WORD or one in self._worth
        }
        best = sorted(filter(words.get, words), key=lambda one: -words[one])
        return (best or [*words] or [one[-2:] for one in reversed(stretches)])[:_WORDS_OF_A_TEXT]

    def prompt(self, style: str, occasion: str, topic: str, steps: Sequence[Sequence[str]]) -> list[str]:
        """The tokens before START."""
        tokens = [*[LYRIC_TOKEN] * (style == LYRIC), occasion_token(occasion), *han_only(topic)[:LONGEST_TOPIC]]
        return tokens + [token for words in steps for token in (STEP_TOKEN, *",".join(dict.fromkeys(words)))]

    def _stretches(self, text: str) -> list[str]:
        kept = (
            one if HAN_CHARACTER.match(one) and one not in self.tables["function_characters"] else " " for one in text
        )
        return re.findall(r"\S+", "".join(kept))
