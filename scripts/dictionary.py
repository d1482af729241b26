"""Cut CC-CEDICT to what a gloss needs: `python scripts/dictionary.py cedict_1_0_ts_utf-8_mdbg.txt.gz`.

It keeps words of up to four characters and their first senses, without cross-references, surnames and small places.
A row holds a simplified word, its reading and its senses. A word's commonest entry comes first.
"""

import gzip
import lzma
import re
import sys
from collections import Counter
from pathlib import Path

import opencc

OUT = Path(__file__).parents[1] / "src" / "mmtg" / "reading" / "cedict.tsv.xz"
ENTRY = re.compile(r"^(\S+) ([\u4e00-\u9fff]{1,4}) \[([A-Za-z:1-5 ]+)\] /(.*)/$", re.MULTILINE)
NO_SENSE = re.compile(
    r"^(CL:|see |used in |also (pr|written)|Taiwan pr|surname )|variant of|\((surname|vulgar|slang|Internet slang)\)"
)
SMALL_PLACE = re.compile(r"\b(county|district|town|township|banner)\b", re.IGNORECASE)
REFERENCE = re.compile(r"\[[^\]]*\]|[\u3400-\u9fff|]+")
ASIDE = re.compile(r"\([^()]*\)")
LONGEST = 32  # characters, past which no further sense is added


def shorten(senses: list[str], is_name: bool) -> str:
    """Asides are dropped, unless they are all that a particle has."""
    plain = [part for one in senses for part in ASIDE.sub("", ASIDE.sub("", one)).split(";") if part.strip()]
    kept: list[str] = []
    for sense in senses[:1] if not ASIDE.sub("", senses[0]).strip() else plain:
        if len(kept) == 3 or (kept and (len("".join([*kept, sense])) > LONGEST or "classifier" in sense)):
            break
        kept.append(" ".join(REFERENCE.sub("", sense.split(",")[0] if is_name else sense).split()).strip(", "))
    return "; ".join(filter(None, kept))


if __name__ == "__main__":
    entries = ENTRY.findall(gzip.decompress(Path(sys.argv[1]).read_bytes()).decode().replace("\r", ""))
    uses = Counter(pair for old, _, reading, _ in entries for pair in zip(old, reading.lower().split()))
    to_traditional, rows = opencc.OpenCC("s2t").convert, []
    for old, word, reading, text in entries:
        senses, is_name = [one for one in text.split("/") if not NO_SENSE.search(one)], reading[0].isupper()
        if senses and not (is_name and SMALL_PLACE.search(senses[0])) and len(reading.split()) == len(word):
            weight = uses[old, reading.lower()] if len(word) == 1 else len(senses)
            rank = (is_name, len(word) > 1 and old != to_traditional(word), -weight)
            rows.append((word, rank, reading.lower().replace("u:", "v"), shorten(senses, is_name)))
    best = {}
    for word, _, reading, english in sorted(rows):
        best.setdefault((word, reading), english)
    table = "\n".join(f"{word}\t{reading}\t{english}" for (word, reading), english in best.items() if english)
    OUT.write_bytes(lzma.compress(table.encode(), preset=9 | lzma.PRESET_EXTREME))
