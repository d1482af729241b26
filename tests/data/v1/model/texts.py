"""The one spelling in which topics, texts and lines are looked up."""

import re
import unicodedata
from functools import cache

import opencc

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_CHINESE_PUNCTUATION = "，。！？：；、（）…"
_SPACE_BETWEEN_CHINESE = re.compile(f"(?<=[{_HAN}{_CHINESE_PUNCTUATION}]) (?=[{_HAN}{_CHINESE_PUNCTUATION}])")
_ALL_BUT_CHINESE_PUNCTUATION = re.compile(f"[^{_CHINESE_PUNCTUATION}]+")
# Zero-width marks, control characters other than white space, and the halves of a broken surrogate pair.
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
HAN_CHARACTER = re.compile(f"[{_HAN}]")


@cache
def converter(direction: str) -> opencc.OpenCC:
    """OpenCC's converter: `t2s` simplifies, and `s2t` does the reverse."""
    return opencc.OpenCC(direction)


def tidy_spaces(text: str) -> str:
    """Single spaces, none at the ends and none between Chinese characters."""
    return _SPACE_BETWEEN_CHINESE.sub("", " ".join(text.split()))


def normalize_text(text: str) -> str:
    """Simplified characters and half-width letters on one line. Chinese punctuation keeps its width."""
    text = _ALL_BUT_CHINESE_PUNCTUATION.sub(lambda run: unicodedata.normalize("NFKC", run[0]), _INVISIBLE.sub("", text))
    return converter("t2s").convert(tidy_spaces(text))
