"""Cut the card's fonts to size: `python scripts/card_fonts.py LXGWWenKai-Regular.ttf NotoEmoji-Regular.ttf`.

It needs `pip install 'fonttools[woff]'`. The text face keeps GB 2312, the common half of Big5, the bundled model's
characters in both scripts, and Latin letters. Its licence reserves the original's name, so the subset has another.
"""

import json
import sys
from pathlib import Path

import opencc
from fontTools import subset
from fontTools.ttLib import TTFont

PACKAGE = Path(__file__).parents[1] / "src" / "mmtg"
RANGES = [(0x20, 0x180), (0x1CD, 0x1DD), (0x1F8, 0x1FA), (0x1E3E, 0x1E40), (0x2010, 0x2040), (0x3000, 0x3020)]
NAMES = {1: "MMTG Kai", 3: "MMTG Kai", 4: "MMTG Kai", 6: "MMTGKai"}


def encoded(encoding: str, firsts: range) -> str:
    pairs = (bytes([first, second]) for first in firsts for second in range(0x40, 0xFF))
    return "".join(pair.decode(encoding, "ignore") for pair in pairs)


def cut(source: str, name: str, text: str | None = None) -> None:
    font = TTFont(source)
    cutter = subset.Subsetter(subset.Options(hinting=False, notdef_outline=True, name_IDs=[0, 2, 5, 13, 14, *NAMES]))
    cutter.populate(unicodes=map(ord, text) if text else font.getBestCmap())
    cutter.subset(font)
    for record in font["name"].names if text else ():
        record.string = NAMES.get(record.nameID, record.string)
    font.flavor = "woff2"
    font.save(PACKAGE / "card" / "fonts" / name)


if __name__ == "__main__":
    written = "".join(json.loads((PACKAGE / "starter" / "tokenizer.json").read_bytes())["model"]["vocab"])
    wanted = encoded("gb2312", range(0xA1, 0xF8)) + encoded("big5", range(0xA4, 0xC7))
    wanted += written + opencc.OpenCC("s2t").convert(" ".join(written))
    cut(sys.argv[1], "kai.woff2", wanted + "".join(chr(one) for span in RANGES for one in range(*span)))
    cut(sys.argv[2], "emoji.woff2")
