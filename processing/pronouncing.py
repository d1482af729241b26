"""How English words are said: each one's stresses and its rhyme, from a table that is derived from the CMU dictionary.

The table is a compressed text in base64. A line holds some words, their stresses and their rhymes, with tabs between.
A stress is 1, 2 for a secondary one, or 0 for none. A rhyme is the sounds from the last stressed vowel on.
"""

import base64
import lzma
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_END = re.compile(r"(?<=[aeiouy][^aeiouy])e$|(?<=[^aeiouytd])ed$|(?<=[aeiouy][^aeiouyscgzx])es$")
UNKNOWN_STRESS = "2"  # like a secondary stress, it may stand on or off the beat


class Sounds(NamedTuple):
    """For each way to say a word, the usual one first."""

    stresses: list[str]
    rhymes: list[str]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.replace("’", "'"))


def guess_syllables(letters: str) -> int:
    plain = unicodedata.normalize("NFKD", letters.lower()).encode("ascii", "ignore").decode()
    return len(_VOWELS.findall(_SILENT_END.sub("", plain)))


def pack_dictionary(entries: Iterable[tuple[str, Sounds]]) -> str:
    """Words that sound alike are stored together, which makes the table much smaller."""
    alike: dict[str, list[str]] = {}
    for word, sounds in sorted(entries):
        alike.setdefault("\t".join(map(" ".join, sounds)), []).append(word)
    text = "\n".join(f"{' '.join(words)}\t{sounds}" for sounds, words in sorted(alike.items()))
    return base64.b64encode(lzma.compress(text.encode())).decode()


class Dictionary:
    def __init__(self, packed: str) -> None:
        self._rows = [row.split("\t", 1) for row in lzma.decompress(base64.b64decode(packed)).decode().splitlines()]
        self._sounds = {word: sounds for words, sounds in self._rows for word in words.split()}

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._sounds

    def __getitem__(self, word: str) -> Sounds:
        """A word that the dictionary lacks has no rhyme, and its syllables are guessed from its spelling."""
        if found := self._sounds.get(word.lower()):
            return Sounds(*(part.split() for part in found.split("\t")))
        if word.lower().endswith("'s") and not word.lower().endswith(("s's", "x's", "z's", "ce's", "ch's", "sh's")):
            return Sounds(self[word[:-2]].stresses, [])
        return Sounds([UNKNOWN_STRESS * max(guess_syllables(word), 1)], [])

    def counts(self, text: str) -> set[int]:
        """The numbers of syllables that it can be read with."""
        counts = {0}
        for word in words_of(text):
            counts = {count + len(stresses) for count in counts for stresses in self[word].stresses}
        return counts

    def rhyming_with(self, rhyme: str) -> list[str]:
        """The words that have this rhyme however they are said."""
        ending = f"\t{rhyme}"
        return [word for words, sounds in self._rows if sounds.endswith(ending) for word in words.split()]

    def rhyme(self, first: str, second: str) -> set[str]:
        """The rhymes that the last words of two lines share. A word does not rhyme with itself."""
        one, other = ((words_of(line.lower()) or [""])[-1] for line in (first, second))
        return set() if one == other else set(self[one].rhymes) & set(self[other].rhymes)
