"""The English poet's tables, and the words that it takes from what the user typed."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TypedDict

from .occasions import Occasions, OccasionTable
from .pronouncing import Dictionary, words_of
from .subjects import Subjects, SubjectTable

WORDS_OF_A_PART = 4
_READ_OF_A_TEXT = 400
_A_NAME, _A_NEW_WORD = 2.0, 0.8  # the worth of a keyword that the tables lack
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ɏ']+")
_COMMON_ENDING = re.compile("...(ing|ly|ed|ions?|ments?|ness|ship|ful|est)$")
_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
)
_NUMBERS = [*_ONES.split(), "eighteen", "nineteen"]
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = {1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth", 12: "twelfth"}


class EnglishTables(TypedDict):
    dictionary: str  # as `pronouncing.py` packs it
    vocabulary: str  # the words that any poem may use, with spaces between them
    proper: str  # those that the corpus capitalises, which a poem may use if they are asked for
    function_words: str
    dangling: str  # those that end no line
    endings: dict[str, tuple[str, str]]  # the corpus's rhyme words, each with its rhyme and the sound before that
    keywords: dict[str, float]  # the words of its titles and subjects, with what each is worth in a poem
    subjects: SubjectTable
    occasions: OccasionTable
    precedence: str  # the occasions, of which a later one's sign goes before an earlier one's; saving sorts a dict


def is_latin(word: str) -> bool:
    return bool(_LATIN.fullmatch(word))


def spell_number(word: str) -> str:
    """25 as twenty-five and 60th as sixtieth, up to a hundred. Any other word stays as it is."""
    if not (found := re.fullmatch("(100|[1-9][0-9]?)(st|nd|rd|th)?", word)):
        return word
    tens, ones = divmod(number := int(found[1]), 10)
    first, last = (f"{_TENS[tens - 2]}-", ones) if tens > 1 and ones else ("", number)
    spelt = "hundred" if last == 100 else _NUMBERS[last] if last < 20 else _TENS[tens - 2]
    return first + (_ORDINALS.get(last, re.sub("y$", "ie", spelt) + "th") if found[2] else spelt)


def typed_words(text: str) -> list[str]:
    """The words that the poet could write, without a possessive's ending."""
    words = (spell_number(word).removesuffix("'s") for word in words_of(text[:_READ_OF_A_TEXT]))
    return [word for word in words if is_latin(word.replace("-", ""))]


def forms_of(word: str) -> set[str]:
    """In small letters, with its likely inflections. Some of them are no words."""
    word = word.lower()
    bases = {word, re.sub("ies$", "y", word), re.sub("(?<=[sxh])es$|(?<=[^s]{3})s$", "", word)}
    forms = {re.sub("ieth$", "y", word), re.sub("ves$", "f", word), re.sub("(?<=.{3})ing$", "", word)}
    for base in bases:
        stem = re.sub("(?<=[^aeiou])y$", "i", base)
        plural = stem + "es" if re.search("(i|s|x|ch|sh)$", stem) else base + "s"
        forms |= {base, plural, f"{base}'s", stem.removesuffix("e") + "ed", base.removesuffix("e") + "ing"}
    return forms


def as_searched(text: str) -> str:
    """With a space around each word, as the words of the table of occasions have, so that they match only whole."""
    return f" {' '.join(typed_words(text)).replace('-', ' ').lower()} "


def word_cues(text: str) -> Iterator[str]:
    words = text.split()
    return (" ".join(words[start : start + size]) for size in (1, 2) for start in range(len(words) - size + 1))


class English:
    def __init__(self, tables: EnglishTables) -> None:
        self.tables = tables
        ordered = {name: tables["occasions"]["occasions"][name] for name in tables["precedence"].split()}
        self.occasions = Occasions({**tables["occasions"], "occasions": ordered}, word_cues)
        self.vocabulary, self.function_words = set(tables["vocabulary"].split()), set(tables["function_words"].split())

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.tables["dictionary"])

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self.tables["subjects"], 1)

    def names_in(self, text: str) -> list[str]:
        """Words with a capital that is not there for a title's or a sentence's sake."""
        words = [word for word in typed_words(text) if word.lower() not in self.function_words]
        is_title = all(word[0].isupper() for word in words)
        inner = set() if is_title else set(re.findall(r"[^.!?\s]\s+([A-Z]\w*)", text[:_READ_OF_A_TEXT]))
        names = (word for word in words if word[0].isupper())
        return [word for word in names if word in inner or not self._is_common(word)]

    def _is_common(self, word: str) -> bool:
        is_likely = word.lower() in self.tables["keywords"] or bool(_COMMON_ENDING.search(word))
        return bool(forms_of(word) & self.vocabulary) or (is_likely and word not in self.tables["proper"].split())

    def keywords(self, text: str, most: int = WORDS_OF_A_PART) -> list[str]:
        """The words that should arrive in the poem, the weightiest first."""
        names, known = self.names_in(text), self.tables["keywords"]
        words = [word if word in names else word.lower() for word in typed_words(text)]
        worth = {word: _A_NAME if word in names else known.get(word, _A_NEW_WORD) for word in words}
        content = sorted(
            (word for word in worth if word.lower() not in self.function_words), key=lambda one: -worth[one]
        )
        return ([word for word in content if worth[word]] or content)[:most]

    def rhyme_of(self, word: str) -> str:
        """As the corpus rhymes it, or else as it is usually said. A word that the dictionary lacks has none."""
        rhymes = self.tables["endings"].get(word.lower()) or self.dictionary[word].rhymes
        return rhymes[0] if rhymes else ""
