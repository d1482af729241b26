"""Check new model-written poems, and add them to a corpus:

    python scripts/add_to_corpus.py corpora/zh-occasions.jsonl.gz NEW.jsonl ... --known data/zh-shi.jsonl.gz ...

A poem is dropped if its even lines do not rhyme, if a line is in the corpus already, or if one is in a known work.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from mmtg.data.tables import read_rows
from mmtg.processing.prosody import Classes, Prosody
from mmtg.training.assembling.mandarin import mandarin_prosody
from mmtg.training.assembling.pinyin import RHYMES

_SHORTEST_QUOTATION = 5
_ALIKE = {list(RHYMES).index(name) + 1 for name in "齐支"}  # one rhyme in song and in speech


def fault(lines: list[str], rhymes: Classes, seen: Collection[str], known: Collection[str]) -> str | None:
    endings = [line[-1] for line in lines[1::2]]
    if not all(re.fullmatch("[\u4e00-\u9fff]+( [\u4e00-\u9fff]+)*", line) for line in lines):
        return "not all Chinese characters"
    groups = [_ALIKE, *({number} for number in range(1, len(RHYMES) + 1))]
    is_rhymed = any(all(any(rhymes.allows(one, number) for number in group) for one in endings) for group in groups)
    if not is_rhymed or len(set(endings)) < len(endings):
        return "broken rhyme"
    if len(set(lines)) < len(lines) or any(line in seen for line in lines if len(line) >= _SHORTEST_QUOTATION):
        return "repeated line"
    if any(part in known for line in lines for part in line.split() if len(part) >= _SHORTEST_QUOTATION):
        return "line of a known work"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("new", nargs="+", type=Path)
    parser.add_argument("--known", nargs="+", type=Path, required=True)
    args = parser.parse_args()
    known = {
        part for path in args.known for _, row in read_rows(path) for line in row["lines"] for part in line.split()
    }
    poems = [row for _, row in read_rows(args.corpus)] if args.corpus.exists() else []
    seen, counts = {line for poem in poems for line in poem["lines"]}, Counter()
    rhymes = Prosody(mandarin_prosody(())).rhymes
    for poem in (row for path in args.new for _, row in read_rows(path)):
        counts[(found := fault(poem["lines"], rhymes, seen, known)) or "added"] += 1
        if not found:
            poems.append(poem)
            seen.update(poem["lines"])
    text = "".join(json.dumps(poem, ensure_ascii=False) + "\n" for poem in poems)
    args.corpus.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{args.corpus}: {len(poems):,} poems. Of the new: {dict(counts)}")


if __name__ == "__main__":
    main()
