"""The prosody tables of a Chinese model: the three rhyme books, the forms and the tunes."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

import yaml

from mmtg.processing.prosody import LEVEL, OBLIQUE, Book, ProsodyTables

from .pinyin import modern_book

OLD_TABLES = Path(__file__).with_name("old_prosody.json.gz")  # made by scripts/build_prosody.py


def mandarin_prosody(vocabulary: Iterable[str]) -> ProsodyTables:
    """The modern book has the vocabulary's characters, and all that a user is likely to paste or to rhyme with."""
    old: ProsodyTables = json.loads(gzip.decompress(OLD_TABLES.read_bytes()))
    pingshui = Book.read("pingshui", old["books"]["pingshui"])
    modern = modern_book([*vocabulary, *common_characters(), *"".join(old["books"]["pingshui"]["rhymes"])])
    modern["once_oblique"] = "".join(one for one in modern["tones"][LEVEL - 1] if pingshui.tones.sure(one) == OBLIQUE)
    forms: ProsodyTables = yaml.safe_load(Path(__file__).with_name("mandarin_forms.yaml").read_bytes())
    return forms | modern | old


def common_characters() -> list[str]:
    return [chr(code) for code in range(0x4E00, 0x9FA6) if chr(code).encode("gb2312", "ignore")]
