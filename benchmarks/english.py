"""The English poet's figures: `python benchmarks/english.py naming PICTURES [FOLDER [N]]` and `… rhyme`.

`naming` writes one poem for each picture of `english-kinds.json`, or for those in one FOLDER of PICTURES. With N, a
poem is the best of N whole samples, which is much quicker than the usual search by line.
`rhyme` draws one sample for each of 200 titles of the corpus, with no search, in each scheme in turn.
"""

import random
import sys
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np

from mmtg import load_pipeline
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.evaluation.kinds import read_kinds
from mmtg.evaluation.poem_metrics import names
from mmtg.processing.english_forms import SCHEMES
from mmtg.processing.pronouncing import Dictionary
from mmtg.training.plain.corpus import read_plain_poems

CORPUS = str(Path(__file__).parents[1] / "corpora" / "en-occasions.jsonl.gz")
POEMS = 200


def report_form(poems: Sequence[list[str]], schemes: Sequence[str], dictionary: Dictionary) -> None:
    def keeps(lines: list[str], scheme: str) -> bool:
        pairs = [(scheme.index(letter), at) for at, letter in enumerate(scheme) if scheme.index(letter) < at]
        return all(dictionary.rhyme(lines[first], lines[at]) for first, at in pairs)

    rhymed, ended = sum(map(keeps, poems, schemes)), sum(lines[-1][-1] in ".!?" for lines in poems)
    print(f"Of {len(poems)} poems, {rhymed} rhyme as asked and {ended} end a sentence")


def naming(pictures: str, only: str = "", candidates: str = "") -> None:
    kinds, pipe = (
        read_kinds(Path(__file__).with_name("english-kinds.json"), Path(pictures)),
        load_pipeline(language="en"),
    )
    shown = [(kind, path) for kind in kinds for path in kind.photos if only in ("", path.parent.name)]
    search = {"search": "stanza", "candidates": int(candidates)} if candidates else {}
    encoder = CachedEncoder(pipe.processor.clip)
    written = pipe([{"images": path} for _, path in shown], seed=0, encoder=encoder, **search)
    poems = [samples[0]["lines"] for samples in written]
    for folder in sorted({path.parent.name for _, path in shown}):
        own = [(kind, " ".join(poem)) for (kind, path), poem in zip(shown, poems) if path.parent.name == folder]
        others = [names(poem, other.words) for kind, poem in own for other, _ in own if other is not kind]
        share = np.mean([names(poem, kind.words) for kind, poem in own])
        print(f"{folder}: {share:.2f} of {len(own)} name their own picture, {np.mean(others):.2f} another's")
    report_form(poems, ["ABCB"] * len(poems), pipe.processor.lexicographer.english.dictionary)


def rhyme() -> None:
    pipe, titles = load_pipeline(language="en"), sorted({poem.title for poem in read_plain_poems([CORPUS])})
    asked = [
        {"topic": title, "scheme": one} for title, one in zip(random.Random(0).sample(titles, POEMS), cycle(SCHEMES))
    ]
    poems = [samples[0]["lines"] for samples in pipe(asked, seed=0, search="stanza", candidates=1, batch_size=25)]
    report_form(poems, [one["scheme"] for one in asked], pipe.processor.lexicographer.english.dictionary)


if __name__ == "__main__":
    naming(*sys.argv[2:]) if sys.argv[1] == "naming" else rhyme()
