"""The one spelling in which topics, texts and lines are looked up."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import opencc

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_CHINESE_PUNCTUATION = "，。！？：；、（）…"
_SPACE_BETWEEN_CHINESE = re.compile(f"(?<=[{_HAN}{_CHINESE_PUNCTUATION}]) (?=[{_HAN}{_CHINESE_PUNCTUATION}])")
_ALL_BUT_CHINESE_PUNCTUATION = re.compile(f"[^{_CHINESE_PUNCTUATION}]+")
# Zero-width marks, control characters other than white space, and the halves of a broken surrogate pair.
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_SHORTEST_STANZA = 4
_DIGITS = "零一二三四五六七八九"
_PAUSES = rf"[\s{_CHINESE_PUNCTUATION},.!?;:()．｡“”‘’「」『』《》\"'—~～|｜-]"
# In Latin script, spaces and punctuation belong to the line.
_VERSE_END = re.compile(rf"(?:(?<=[{_HAN}])|^){_PAUSES}++(?=[{_HAN}]|$)|[，。！？；]")
# OpenCC's phrases are those of prose. In verse 征 is a journey, and these are a railing, a place and a distance.
_VERSE_SPELLINGS = (
    (re.compile("(?<![象特表體應病])徵(?![兆求集收婚文稿詢召稅信])"), "征"),
    (re.compile("(?<=[闌欄])[幹乾]|(?<=[長江河])幹(?![線道流部活])"), "干"),
    (re.compile("(?<=[十百千萬])[裏裡]"), "里"),
)
HAN_CHARACTER = re.compile(f"[{_HAN}]")


@cache
def converter(direction: str) -> opencc.OpenCC:
    """OpenCC's converter: `t2s` simplifies, and `s2t` does the reverse."""
    return opencc.OpenCC(direction)


def to_traditional(text: str) -> str:
    text = converter("s2t").convert(text)
    for wrong, right in _VERSE_SPELLINGS:
        text = wrong.sub(right, text)
    return text


def split_verse(poem: str) -> list[str]:
    """The lines of a pasted poem. `/` and a line break end one, and in Chinese so do punctuation and spaces."""
    rows = (row for line in re.split("[/／\r\n]", _INVISIBLE.sub("", poem)) for row in _VERSE_END.split(line))
    return [row for row in map(tidy_spaces, rows) if row]


def stanzas_of(poem: str) -> list[int]:
    """The stanza of each line, if blank lines part the poem into quatrains or longer stanzas."""
    sizes = [size for part in re.split(r"\n[^\S\n]*\n", poem) if (size := len(split_verse(part)))]
    if len(sizes) < 2 or min(sizes) < _SHORTEST_STANZA:
        return []
    return [number for number, size in enumerate(sizes) for _ in range(size)]


def without_punctuation(text: str) -> str:
    return "".join(one for one in text if unicodedata.category(one)[0] not in "PZC" and one not in "~～")


def tidy_spaces(text: str) -> str:
    """Single spaces, none at the ends and none between Chinese characters."""
    return _SPACE_BETWEEN_CHINESE.sub("", " ".join(text.split()))


def tidy_text(text: str) -> str:
    """One line, without what cannot be seen."""
    return tidy_spaces(_INVISIBLE.sub("", text))


def normalize_text(text: str) -> str:
    """Simplified characters and half-width letters on one line. Chinese punctuation keeps its width."""
    text = _ALL_BUT_CHINESE_PUNCTUATION.sub(lambda run: unicodedata.normalize("NFKC", run[0]), _INVISIBLE.sub("", text))
    return converter("t2s").convert(tidy_spaces(text))


def spell_numbers(text: str) -> str:
    """60 as 六十. A number of four digits or more, such as a year, is read digit by digit."""

    def spell(found: re.Match[str]) -> str:
        digits = [_DIGITS[int(digit)] for digit in found[0]]
        if len(digits) > 3 or digits[0] == "零":
            return "".join(digits)
        places = "".join(
            one if one == "零" else one + unit for one, unit in zip(digits, ("百", "十", "")[-len(digits) :])
        )
        return re.sub("^一十", "十", places.rstrip("零"))

    return re.sub("[0-9]+", spell, text)


def keep_typed(line: str, typed: Iterable[str], traditional: bool) -> str:
    """A simplified line in the script asked for, with the words that it takes from the `typed` texts spelt as there.

    A name such as 王乾 or 范小云 has characters that conversion would change, though the script has them too.
    """
    spelt = list(to_traditional(line) if traditional else line)
    for text in typed:
        plain = converter("t2s").convert(text)
        if len(plain) == len(text) and len(spelt) == len(line):
            for start in range(len(line) - 1):
                if (found := plain.find(line[start : start + 2])) >= 0:
                    for place, character in enumerate(text[found : found + 2], start):
                        if _is_of_script(character, traditional):
                            spelt[place] = character
    return "".join(spelt)


def keep_spelling(typed: str) -> str:
    """In traditional characters, but for those that the script has as they were typed, such as the surname 于."""
    spelt = to_traditional(typed)
    return "".join(one if _is_of_script(one, True) else other for one, other in zip(typed, spelt))


def _is_of_script(character: str, traditional: bool) -> bool:
    """Only the first half of Big5 counts. The second has 万 and 与 among its rare characters."""
    return b"" < character.encode("big5" if traditional else "gb2312", "ignore") < (b"\xc9" if traditional else b"\xff")
