"""The prosody tables of Mandarin, by the fourteen rhymes of 中华新韵 and the readings of pypinyin."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import yaml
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
_FORMS = Path(__file__).with_name("mandarin_forms.yaml")
_SIBILANTS = ("zh", "ch", "sh", "r", "z", "c", "s")


def mandarin_prosody(vocabulary: Iterable[str]) -> ProsodyTables:
    """The tables for the vocabulary's characters and those of GB 2312, any of which a user may ask to rhyme with.

    The dictionary gives most characters some obscure reading. Only one that a phrase uses counts as a second reading.
    """
    common = (chr(code) for code in range(0x4E00, 0x9FA6) if chr(code).encode("gb2312", "ignore"))
    characters = sorted(token for token in {*vocabulary, *common} if len(token) == 1 and ord(token) in PINYIN_DICT)
    in_phrases = defaultdict(set)
    for phrase, syllables in PHRASES_DICT.items():
        for character, readings in zip(phrase, syllables):
            in_phrases[character].add(readings[0])

    tables = yaml.safe_load(_FORMS.read_bytes()) | {"system": "中华新韵（十四韵）"}
    for name, classify, size in (("rhymes", rhyme_class, len(RHYMES)), ("tones", _tone, 2)):
        usual, others = [""] * (size + 1), [""] * (size + 1)
        for character in characters:
            first = classify(PINYIN_DICT[ord(character)].split(",")[0])
            usual[first] += character
            for other in {classify(reading) for reading in in_phrases[character] if _tone(reading)} - {first}:
                others[other] += character
        tables |= {name: usual[1:], f"other_{name}": others[1:]}
    tables["other_tones"][OBLIQUE - 1] += tables.pop("once_oblique")
    return tables


def rhyme_class(reading: str) -> int:
    final = to_finals(reading, strict=True)
    return _CLASSES.get("-i" if final == "i" and to_initials(reading) in _SIBILANTS else final, 0)


def _tone(reading: str) -> int:
    """The neutral tone is 0."""
    return {"1": LEVEL, "2": LEVEL, "3": OBLIQUE, "4": OBLIQUE}.get(to_tone3(reading)[-1], 0)
