"""Rhymes and tones of Mandarin, by the fourteen rhymes of 中华新韵 and the readings of pypinyin."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from pypinyin.constants import PHRASES_DICT, PINYIN_DICT
from pypinyin.contrib.tone_convert import to_finals, to_initials, to_tone3

from mmtg.processing.prosody import LEVEL, OBLIQUE, ProsodyTables

RHYMES = {
    "麻": ("a", "ia", "ua"),
    "波": ("o", "e", "uo", "io"),
    "皆": ("ie", "ve"),
    "开": ("ai", "uai"),
    "微": ("ei", "uei"),
    "豪": ("ao", "iao"),
    "尤": ("ou", "iou"),
    "寒": ("an", "ian", "uan", "van"),
    "文": ("en", "in", "uen", "vn"),
    "唐": ("ang", "iang", "uang"),
    "庚": ("eng", "ing", "ueng", "ong", "iong"),
    "齐": ("i", "er", "v"),
    "支": ("-i",),
    "姑": ("u",),
}
_CLASSES = {final: number for number, finals in enumerate(RHYMES.values(), 1) for final in finals}
_NUMERALS = (*"一二三四五六七八九十", "十一", "十二", "十三", "十四")
_SIBILANTS = ("zh", "ch", "sh", "r", "z", "c", "s")
_FEWEST_PHRASES, _LEAST_SHARE, _SHARE_IN_USE = 3, 0.01, 0.06


@cache
def _readings_in_phrases() -> dict[str, Counter[str]]:
    in_phrases: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, syllables in PHRASES_DICT.items():
        for character, readings in zip(phrase, syllables):
            in_phrases[character][readings[0]] += 1
    return in_phrases


def modern_book(tokens: Iterable[str]) -> ProsodyTables:
    """The dictionary gives most characters some obscure reading, so a second reading is judged by its phrases.

    One that only a phrase or two have, as 思 has in 于思, does not count. One that few have, as 落 has in 落枕, may be
    read into a poem, but does not keep the model from the usual one.
    """
    in_phrases = _readings_in_phrases()
    known = {token for token in tokens if len(token) == 1 and ord(token) in PINYIN_DICT}
    characters = sorted(known, key=lambda one: (-in_phrases[one].total(), one))  # a class's first are its examples
    tables = ProsodyTables(system="中华新韵", rhyme_names=[*map(str.__add__, _NUMERALS, RHYMES)])
    tables["rhymes"], tables["other_rhymes"], tables["unsure_rhymes"] = _sort(
        characters, in_phrases, rhyme_class, len(RHYMES)
    )
    tables["tones"], tables["other_tones"], tables["unsure_tones"] = _sort(characters, in_phrases, _tone, 2)
    return tables


def _sort(
    characters: Sequence[str], in_phrases: dict[str, Counter[str]], classify: Callable[[str], int], size: int
) -> tuple[list[str], list[str], str]:
    usual, others, unsure = [""] * (size + 1), [""] * (size + 1), ""
    for character in characters:
        first, counts = classify(PINYIN_DICT[ord(character)].split(",")[0]), Counter[int]()
        usual[first] += character
        for reading, count in in_phrases[character].items():
            counts[classify(reading) if _tone(reading) else first] += count
        in_use = {other for other, count in counts.items() if count >= _SHARE_IN_USE * counts.total()} - {first}
        fewest = max(_FEWEST_PHRASES, _LEAST_SHARE * counts.total())
        for other in in_use | {other for other, count in counts.items() if count >= fewest} - {first}:
            others[other] += character
        unsure += character * bool(in_use)
    return usual[1:], others[1:], unsure


@cache
def rhyme_class(reading: str) -> int:
    final = to_finals(reading, strict=True)
    return _CLASSES.get("-i" if final == "i" and to_initials(reading) in _SIBILANTS else final, 0)


@cache
def _tone(reading: str) -> int:
    """The neutral tone is 0."""
    return {"1": LEVEL, "2": LEVEL, "3": OBLIQUE, "4": OBLIQUE}.get(to_tone3(reading)[-1], 0)
