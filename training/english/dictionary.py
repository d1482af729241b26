"""From the CMU Pronouncing Dictionary's `cmudict.dict` to the tables that ship."""

import re
from pathlib import Path

from mmtg.data.text_files import read_text
from mmtg.processing.pronouncing import Dictionary, Sounds, guess_syllables
from mmtg.processing.spelling import Speller

_ENTRY = re.compile(r"([a-z]+(?:'[a-z]+)*)(?:\(\d\))? ([A-Z0-2 ]+)")
_SILENT_PIECES = ("e", "es", "ed")

Phones = list[str]


def read_phones(path: Path) -> dict[str, list[Phones]]:
    """The ways to say each word. One without a vowel, such as `shh`, is left out."""
    ways: dict[str, list[Phones]] = {}
    for entry in filter(None, map(_ENTRY.match, read_text(path).splitlines())):
        if _stresses(phones := entry[2].split()):
            ways.setdefault(entry[1], []).append(phones)
    if not ways:
        raise ValueError(f"{path} has no line such as `day D EY1`. Give cmudict.dict, of github.com/cmusphinx/cmudict.")
    return ways


def sounds_of(ways: list[Phones]) -> Sounds:
    return Sounds([*dict.fromkeys(map(_stresses, ways))], [*dict.fromkeys(map(_rhyme, ways))])


def onset(ways: list[Phones], rhyme: str) -> str:
    """The consonants before the rhyme, as far as they begin its syllable: D for both day and today."""
    phones = next(one for one in ways if _rhyme(one) == rhyme)
    before = phones[: _rhyme_start(phones)]
    return "".join(before[-1:] if _stresses(before) else before)


def _stresses(phones: Phones) -> str:
    return "".join(phone[-1] for phone in phones if phone[-1].isdigit())


def _rhyme(phones: Phones) -> str:
    return "".join(phone.rstrip("012") for phone in phones[_rhyme_start(phones) :])


def _rhyme_start(phones: Phones) -> int:
    return max((at for at, phone in enumerate(phones) if phone[-1] in "12"), default=0)


def token_syllables(speller: Speller, dictionary: Dictionary) -> list[int]:
    """A word's fewest, and for a piece of a word a guess."""

    def count(text: str) -> int:
        if text in _SILENT_PIECES or not re.search("[aeiouy]", text.lower()):
            return 0
        is_word = text.startswith(" ") and text[1:] in dictionary
        return min(map(len, dictionary[text[1:]].stresses)) if is_word else guess_syllables(text)

    tokenizer = speller.tokenizer
    return [*map(count, tokenizer.batch_decode([[at] for at in range(len(tokenizer))], skip_special_tokens=True))]
