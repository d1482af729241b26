"""Whether plain poems repeat each other: `python benchmarks/variety.py`.

The requests are the titles and subjects of 200 held-out poems. An opening or an ending is two characters.
"""

from collections import Counter
from pathlib import Path

from mmtg import load_pipeline
from mmtg.training.plain.corpus import read_plain_poems

CORPUS = Path(__file__).parents[1] / "corpora" / "zh-occasions.jsonl.gz"
POEMS = 200
PLACES = {
    "The poem's opening": lambda lines: lines[0][:2],
    "The last line's opening": lambda lines: lines[-1][:2],
    "The poem's ending": lambda lines: lines[-1][-2:],
}


def main() -> None:
    asked = [poem for poem in read_plain_poems([CORPUS]) if poem.is_held_out and 0 < len(poem.subjects) < 3][-POEMS:]
    written = load_pipeline()([{"topic": poem.title, "text": poem.subjects} for poem in asked], seed=0)
    poems = [samples[0]["lines"] for samples in written]
    lines = [line for poem in poems for line in poem]
    print(f"Of {len(lines)} lines in {len(poems)} poems, {len(set(lines)) / len(lines):.3f} differ")
    for place, part in PLACES.items():
        commonest = Counter(map(part, poems)).most_common(3)
        print(f"{place}: {', '.join(f'{text} {count / len(poems):.3f}' for text, count in commonest)}")


if __name__ == "__main__":
    main()
