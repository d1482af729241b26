"""Whether the scorer sees parallel couplets, and gets more of them: `python benchmarks/parallelism.py SHI.jsonl.gz`.

A 律诗's middle couplets are parallel and its last seldom is, so the scorer should rank the former higher. Written poems
are judged without it: by the share of facing characters that face each other in the middle couplets of the corpus.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch

from mmtg import load_pipeline
from mmtg.data.tables import read_rows
from mmtg.modeling.scores import facing_likeness

HELD_OUT, POEMS, FEWEST_USES = 2000, 60, 5


def facing(lines: list[str], firsts: tuple[int, ...] = (2, 4)) -> list[frozenset[str]]:
    return [frozenset(pair) for first in firsts for pair in zip(lines[first], lines[first + 1])]


def main(corpus: str) -> None:
    pipe = load_pipeline()
    poems = [row["lines"] for _, row in read_rows(Path(corpus)) if row["form"] == "五言律诗"]
    held_out = [poems.pop(index) for index in np.random.default_rng(0).integers(len(poems) - HELD_OUT, size=HELD_OUT)]
    known = Counter(pair for lines in poems for pair in facing(lines))

    def attested(some: list[list[str]], firsts: tuple[int, ...] = (2, 4)) -> str:
        return f"{np.mean([known[pair] >= FEWEST_USES for lines in some for pair in facing(lines, firsts)]):.3f}"

    ids = [own for lines in held_out if len(own := pipe.processor.speller.look_up("".join(lines))) == 40]
    lines = torch.tensor(ids).view(-1, 8, 5)
    middle, last = (
        facing_likeness(lines[:, at], lines[:, [one + 1 for one in at]], pipe.model) for at in ([2, 4], [6])
    )
    print(f"a middle couplet outscores a last one: {(middle.flatten()[:, None] > last.flatten()).float().mean():.3f}")
    print("attested pairs in the poets' middle couplets:", attested(held_out), "and last:", attested(held_out, (6,)))
    blank = np.zeros((4, pipe.model.config.embedding_size), np.float32)
    asked = {"embeds": (blank[0], blank, blank), "form": "五律", "rhyme_book": "pingshui", "samples": POEMS, "seed": 0}
    for name, weights in (("without the scorer", {"parallelism": 0}), ("with it", {})):
        print(f"{name}:", attested([poem["lines"] for poem in pipe(**asked, score_weights=weights)]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
