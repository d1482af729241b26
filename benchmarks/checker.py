"""`mmtg check` on the old poets: `python benchmarks/checker.py SHI.jsonl.gz CI.jsonl.gz [STRIDE]`.

Each row has `lines`, and the first file's `form` and the second's `title` say what it is. With a stride of N, every Nth
poem is taken.
"""

import random
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from mmtg.data.tables import read_rows
from mmtg.loading import load_prosody
from mmtg.processing.checker import Checker, Report
from mmtg.processing.texts import normalize_text


def rhymes(report: Report) -> bool:
    return not any(fault["kind"] in ("rhyme", "repeat") for fault in report["faults"])


def regulated(check: Checker, poems: list[dict]) -> None:
    """Shuffling deals the last characters of each line number among the poems, so their tones stay plausible."""
    rng, counts = random.Random(0), Counter[str]()
    endings = [[poem["lines"][at][-1] for poem in poems if at < len(poem["lines"])] for at in range(8)]
    for pile in endings:
        rng.shuffle(pile)
    for poem in poems:
        report = check("/".join(poem["lines"]), poem["form"], rhyme_book="pingshui")
        shuffled = "/".join(line[:-1] + pile.pop() for line, pile in zip(poem["lines"], endings))
        counts["rhymes pass"] += rhymes(report)
        counts["everything passes"] += report["ok"]
        counts["shuffled rhymes pass"] += rhymes(check(shuffled, poem["form"], rhyme_book="pingshui"))
    show("regulated poems", counts, len(poems))


def lyrics(check: Checker, poems: list[dict]) -> None:
    """The tune is right if the title is one of its names. A title that is no known name counts as a miss."""
    prosody, counts = check.prosody, Counter[str]()
    for poem in poems:
        title = normalize_text(poem["title"])
        counts["title known"] += title in prosody.tunes or title in prosody.tune_names
        counts["right tune"] += check("/".join(poem["lines"]))["tune"] in prosody.tune_names.get(title, [title])
    show("lyrics", counts, len(poems))


def show(name: str, counts: Counter[str], total: int) -> None:
    print(f"{total:,} {name}:", ", ".join(f"{figure} {count / total:.3f}" for figure, count in counts.items()))


def main(shi: str, ci: str, stride: str = "1") -> None:
    check = Checker(load_prosody())
    poems, songs = ([row for _, row in islice(read_rows(Path(one)), 0, None, int(stride))] for one in (shi, ci))
    lyrics(check, songs)
    regulated(check, [poem for poem in poems if poem["form"].endswith(("绝句", "律诗"))])


if __name__ == "__main__":
    main(*sys.argv[1:])
