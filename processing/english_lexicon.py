"""The words that the English poet may write in one stanza, as the table that `modeling_mmtg/lexicon.py` reads.

They are the corpus's and the request's own, less those to avoid. So it invents no word, and no name.
"""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .english import WORDS_OF_A_PART, English, forms_of, spell_number
from .english_prompt import spaced
from .pronouncing import words_of
from .spelling import Speller

WORD, PAUSE, STOP = range(3)
ENDS, ANSWERS, LEADS = range(1, 4)
_MARKS = {",": PAUSE, ";": PAUSE, ".": STOP, "!": STOP, "?": STOP}
_FEWEST_TO_LEAD = 5  # sounds of one rhyme
_EVERY_LINE = -1
_LONGEST_WORD = 30  # letters


class Facts(NamedTuple):
    """The columns before a row's tokens. `modeling_mmtg/lexicon.py` describes them."""

    kind: int
    syllables: int = 0
    stresses: int = 0
    trails: bool = False
    rhyme: int = 0
    sound: int = 0
    stem: int = 0
    opens: int = 0
    is_inner: bool = False
    closes: int = 0
    owed: int = 0
    due: int = -1
    names: int = 0


class Entry(NamedTuple):
    text: str
    facts: Facts
    tokens: list[int]


class Wanted(NamedTuple):
    """What one stanza asks of its words."""

    asked: Collection[str]  # may be written, as they are spelt here
    banned: Collection[str]  # in small letters
    parts: Sequence[Sequence[str]]  # the keywords of the topic, each picture and each text
    owed: Sequence[tuple[int, str]]  # each word to include, with its last line
    initials: str
    rhymes: Collection[str]  # those that are given
    taken: Collection[str]  # the last words of the lines that are kept


def number_of(text: str) -> int:
    return zlib.crc32(text.encode()) + 1 if text else 0


def capitalised(word: str) -> str:
    return word[0].upper() + word[1:]


class Lexicographer:
    def __init__(self, english: English, speller: Speller) -> None:
        self.english, self.speller = english, speller
        self.endings, self._dangling = english.tables["endings"], set(english.tables["dangling"].split())
        self._proper = {word.lower(): word for word in english.tables["proper"].split()}

    def __call__(self, wanted: Wanted) -> np.ndarray:
        asked = {form for word in wanted.asked for form in self._spellings(word)}
        rhyming = {word for rhyme in wanted.rhymes for word in self.rhyming_words(rhyme)}
        owed = {word.lower(): (number, line) for number, (line, word) in enumerate(wanted.owed, 1)}
        fresh = sorted((asked | rhyming | {word for _, word in wanted.owed}) - self.english.vocabulary)
        may_rhyme, taken = {word.lower() for word in asked | rhyming}, {*map(self.sound_of, wanted.taken)}
        names: dict[str, int] = {}
        for part, words in enumerate(wanted.parts):
            for at, word in enumerate(words[:WORDS_OF_A_PART]):
                for form in forms_of(word):
                    names[form] = names.get(form, 0) | 1 << part * WORDS_OF_A_PART + at

        entries = []
        for entry in (*self._entries(fresh), *self._usual):
            word, facts = entry.text.lower(), entry.facts
            if word in wanted.banned:
                continue
            if word in names or word in may_rhyme:
                closes = max(facts.closes, ANSWERS * bool(facts.rhyme and facts.closes and word in may_rhyme))
                facts = facts._replace(names=names.get(word, 0), closes=closes)
            if word in owed:  # it may stand off the beat, or it might fit nowhere
                length = self.syllables_of(word)
                facts = facts._replace(
                    owed=owed[word][0], due=owed[word][1], stresses=0, trails=False, syllables=length
                )
            if facts.sound in taken:
                facts = facts._replace(closes=0)
            if facts.opens and wanted.initials:
                others = sum(
                    1 << line for line, letter in enumerate(wanted.initials.lower()) if letter not in (word[0], "_")
                )
                facts = facts._replace(opens=~others)
            entries.append((*facts, *entry.tokens))
        width = max(map(len, entries))
        return _with_leaders(np.array([entry + (-1,) * (width - len(entry)) for entry in entries], np.int64))

    def syllables_of(self, word: str) -> int:
        return min(map(len, self._stresses(word)))

    def sound_of(self, word: str) -> int:
        return number_of("".join(reversed(self.endings.get(word.lower(), [word.lower()]))))

    def rhyming_words(self, rhyme: str) -> list[str]:
        """The corpus's. Where those are few, also the dictionary's that are common enough to be one token."""
        own = [word for word, (its, _) in self.endings.items() if its == rhyme and word in self.english.vocabulary]
        if len(own) >= _FEWEST_TO_LEAD:
            return own
        more = [word for word in self.english.dictionary.rhyming_with(rhyme) if len(word) > 2 and word not in own]
        return own + [word for word, tokens in zip(more, spaced(more, self.speller)) if len(tokens) == 1]

    @cached_property
    def _usual(self) -> list[Entry]:
        marks = zip(_MARKS.items(), self.speller.as_typed([*_MARKS]))
        words = self._entries(sorted(self.english.vocabulary))
        return words + [Entry(mark, Facts(kind), tokens) for (mark, kind), tokens in marks]

    def _spellings(self, word: str) -> set[str]:
        """A name and its possessive, or a word and those of its forms that the dictionary has."""
        if len(word) > _LONGEST_WORD:
            return set()
        if word != word.lower():
            return {word, f"{word}'s"}
        forms = {word, *filter(self.english.dictionary.__contains__, forms_of(word))}
        own = {form for form in forms if form in self.english.vocabulary or word not in self._proper}
        return own | {self._proper[form] for form in forms if form in self._proper}

    def _stresses(self, word: str) -> list[str]:
        parts = [
            self.english.dictionary[one].stresses for part in words_of(word) for one in words_of(spell_number(part))
        ]
        return parts[0] if len(parts) == 1 else ["".join("2" * len(own[0]) for own in parts) or "2"]

    def _entries(self, words: Iterable[str]) -> list[Entry]:
        """A word has a capital only at the start of a line, unless it has one here."""
        made: list[tuple[str, Facts]] = []
        for word in words:
            small, rhymes = word.lower(), self.english.dictionary[word].rhymes
            is_function_word = small in self.english.function_words
            facts = Facts(
                WORD,
                rhyme=number_of(self.english.rhyme_of(word) if small in self.endings or len(rhymes) == 1 else ""),
                sound=self.sound_of(word),
                stem=0 if is_function_word else number_of(small.removesuffix("'s").removesuffix("s")),
                closes=ANSWERS if small in self.endings else ENDS * (small not in self._dangling and "'" not in small),
            )
            for stresses in dict.fromkeys(self._stresses(word)):
                is_long = len(stresses) > 1
                bits = sum(1 << at for at, stress in enumerate(stresses) if stress == "1" and is_long)
                said = facts._replace(syllables=len(stresses), stresses=bits, trails=stresses.endswith("10"))
                made.append((capitalised(word), said._replace(opens=_EVERY_LINE, is_inner=word == capitalised(word))))
                made += [(word, said._replace(is_inner=True))] * (word != capitalised(word))
        return [Entry(*one, tokens) for one, tokens in zip(made, spaced([text for text, _ in made], self.speller))]


def _with_leaders(table: np.ndarray) -> np.ndarray:
    """A word may choose a rhyme if enough short ones are left to answer it."""
    facts = dict(zip(Facts._fields, table.T))
    answers = (facts["closes"] == ANSWERS) & (facts["is_inner"] > 0)
    is_short = answers & (facts["syllables"] - facts["trails"] == 1)
    sounds = Counter(rhyme for rhyme, _ in set(zip(facts["rhyme"][is_short], facts["sound"][is_short])))
    rich = [rhyme for rhyme, count in sounds.items() if count >= _FEWEST_TO_LEAD]
    facts["closes"][answers & np.isin(facts["rhyme"], rich)] = LEADS
    return table
