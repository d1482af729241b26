"""How well forms are kept, and at what cost: `python benchmarks/forms.py KINDS.json PHOTOS CORPUS...`.

500 poems from labelled photos, over forms, tunes, acrostics and pinned templates, each with a chosen rhyme. Rhymes are
judged by pypinyin's usual readings, and tones by the model's own tables.
"""

import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from pypinyin import Style, pinyin

from mmtg import load_pipeline
from mmtg.data.corpus import Corpus
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.evaluation.kinds import draw_rows, read_kinds
from mmtg.evaluation.poem_metrics import CorpusIndex, naming, pooled
from mmtg.processing.prosody import Prosody
from mmtg.processing.templates import Shape, make_template
from mmtg.training.assembling.pinyin import rhyme_class

POEMS = 500
RHYMES = "江花歌月来飞高秋山春风西诗书"
ACROSTICS = ("生日快乐", "新年如意", "一路平安", "万事顺心")
PINS = "不人一无何天有时来去自相如此心知"


def draw_shape(rng: np.random.Generator, index: int, prosody: Prosody) -> dict:
    rows = [["_"] * length for length in rng.choice([4, 5, 6, 7], 5).repeat(2)]
    for row in rng.permutation(10)[:4]:
        rows[row][rng.integers(len(rows[row]) - 1)] = rng.choice(list(PINS))
    shapes = [
        {"form": rng.choice(["五言", "七言", "五言绝句", "七言绝句", "五言律诗", "七言律诗"])},
        {"tune": rng.choice(list(prosody.tunes))},
        {"acrostic": rng.choice(ACROSTICS)},
        {"template": "/".join(map("".join, rows))},
    ]
    return {name: str(value) for name, value in shapes[index % 4].items()} | {"rhyme": str(rng.choice(list(RHYMES)))}


def check(lines: list[str], template: list, rhyme: str, prosody: Prosody) -> dict[str, bool]:
    pairs = list(zip(lines, template, strict=True))
    endings = [line[-1] for line, own in pairs if own.group == 1] or [line[-1] for line in lines[1::2]]
    classes = {rhyme_class(pinyin(character, Style.TONE)[0][0]) for character in (rhyme, *endings)}
    kept = {
        "lengths": all(len(line) == own.length for line, own in pairs),
        "rhyme": len(classes) == 1 and len(set(endings)) == len(endings),
    }
    if any(own.pins for own in template):
        kept["pins"] = all(line[at : at + 1] == pin for line, own in pairs for at, pin in own.pins.items())
    if any(any(own.tones) for own in template):
        kept["tones"] = all(prosody.tones.allows(*place) for line, own in pairs for place in zip(line, own.tones))
    return kept


def main(kinds_file: str, photos: str, *corpus: str) -> None:
    warnings.simplefilter("ignore")
    pipe, rng = load_pipeline(), np.random.default_rng(0)
    prosody, encoder = Prosody(pipe.processor.prosody), CachedEncoder(pipe.processor.clip)
    index = CorpusIndex(work.lines for work in Corpus(corpus).read(Counter(), whole=True))
    shapes = [draw_shape(rng, number, prosody) for number in range(POEMS)]
    templates = [make_template(Shape(**shape), prosody, 10, 7) for shape in shapes]
    rows = draw_rows(read_kinds(Path(kinds_file), Path(photos)), POEMS, 5, 0)
    rows = [row[: len(template) // 2] for row, template in zip(rows, templates)]
    pictures = [encoder.embed_pictures([path for _, path in row]) for row in rows]
    free = [{"embeds": (0 * own[0], own, 0 * own)} for own in pictures]
    order = sorted(range(POEMS), key=lambda number: sum(line.length for line in templates[number]))

    for name, enforce in (("unconstrained", False), ("enforced", True)):
        inputs = [free[number] | (shapes[number] if enforce else {}) for number in order]
        written = pipe(inputs, style="classical", seed=0, batch_size=50, search="stanza", candidates=1)
        poems = {number: samples[0] for number, samples in zip(order, written)}
        named = []
        for number, poem in poems.items():
            # A long tune gives a photo several couplets. Only the first counts, as it would be the only one otherwise.
            firsts = {couplet["step"]: couplet["lines"][:2] for couplet in reversed(poem["couplets"])}
            lines = [line for step in sorted(firsts) for line in firsts[step]]
            named.append(naming(lines, [kind.words for kind, _ in rows[number]]))
        figures = dict(zip(("naming", "others"), map(pooled, zip(*named))))
        figures["fluency"] = pooled(index.fluency(poem["lines"]) for poem in poems.values())
        if enforce:
            kept = [check(poems[n]["lines"], templates[n], shapes[n]["rhyme"], prosody) for n in order]
            for part in ("lengths", "pins", "tones", "rhyme"):
                figures[part] = np.mean([one[part] for one in kept if part in one])
        print(f"{name}:", ", ".join(f"{figure} {value:.3f}" for figure, value in figures.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
