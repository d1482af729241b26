"""Writing by each rhyme book: `python benchmarks/rhyme_books.py KINDS.json PHOTOS POEMS.jsonl [MODEL]`.

For each book, 300 poems from labelled photos, with one candidate. Half are regulated, over the 16 patterns. Half are
to tunes drawn evenly from all, a quarter of them in any variant. A third have a chosen rhyme. The same photos are also
written with nothing asked. POEMS.jsonl is written for `second_check.py`.
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np

from mmtg import load_pipeline
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.evaluation.kinds import draw_rows, read_kinds
from mmtg.evaluation.poem_metrics import naming, pooled
from mmtg.output import new_files
from mmtg.processing.checker import Checker
from mmtg.processing.patterns import Variant, form_variants, tune_variants
from mmtg.processing.prosody import LEVEL, Prosody

POEMS, MOST_PHOTOS = 300, 4
BOOKS = ("xinyun", "pingshui", "cilin")
LEVEL_RHYMES, OBLIQUE_RHYMES = "阳花歌来飞高秋山春风西诗书", "路雨酒晚梦水草"


def draw(rng: np.random.Generator, number: int, prosody: Prosody) -> tuple[dict[str, str], Variant]:
    if number % 2:
        variants = tune_variants(str(rng.choice(list(prosody.tunes))), prosody)
        kind, variant = "tune", variants[rng.integers(len(variants)) if number % 8 == 1 else 0]
    else:
        forms = [one for name in ("五绝", "七绝", "五律", "七律") for one in form_variants(name, prosody)]
        kind, variant = "form", forms[number // 2 % len(forms)]
    is_level = any(line.tones[-1] == LEVEL for line in variant.lines if line.group == 1)
    rhyme = {"rhyme": str(rng.choice(list(LEVEL_RHYMES if is_level else OBLIQUE_RHYMES)))}
    return {kind: variant.label} | (rhyme if number % 3 == 0 else {}), variant


def named(poem: dict, row: list, couplets: slice) -> tuple:
    """A long tune gives a photo several couplets, and `couplets` are those that count."""
    steps = [[one["lines"] for one in poem["couplets"] if one["step"] == step][couplets] for step in range(len(row))]
    lines = [line for own in steps for line in ("".join(map("".join, own)), "")]
    return naming(lines, [kind.words for kind, _ in row])[0]


def main(kinds_file: str, photos: str, out: str, model: str | None = None) -> None:
    warnings.simplefilter("ignore")
    pipe, rng = load_pipeline(model), np.random.default_rng(0)
    prosody, encoder = pipe.processor.speller.prosody, CachedEncoder(pipe.processor.clip)
    drawn = sorted((draw(rng, number, prosody) for number in range(POEMS)), key=lambda one: len(one[1].lines))
    rows = draw_rows(read_kinds(Path(kinds_file), Path(photos)), POEMS, MOST_PHOTOS, 0)
    rows = [row[: len(variant.lines) // 2] for row, (_, variant) in zip(rows, drawn)]
    paths = list(dict.fromkeys(path for row in rows for _, path in row))
    embedded = dict(zip(paths, encoder.embed_pictures(paths)))
    pictures = [np.stack([embedded[path] for _, path in row]) for row in rows]
    free = [{"embeds": (0 * own[0], own, 0 * own)} for own in pictures]
    options = {
        "seed": 0,
        "batch_size": 30,
        "search": "stanza",
        "candidates": 1,
        "style": "classical" if pipe.processor.plain else None,
    }

    check, records = Checker(prosody), []
    for book in (None, *BOOKS):
        asked = [shape | {"rhyme_book": book} for shape, _ in drawn]
        poems = [one[0] for one in pipe([own | shape if book else own for own, shape in zip(free, asked)], **options)]
        figures = {}
        for kind in ("form", "tune", "rhyme_book"):
            own = [(poem, row) for poem, row, shape in zip(poems, rows, asked) if kind in shape]
            for name, couplets in (("first couplet", slice(1)), ("all its lines", slice(None))):
                share = pooled(named(*one, couplets) for one in own)
                figures[f"Naming ({kind.replace('rhyme_book', 'both')}, {name})"] = f"{share:.3f}"
        if book:
            for name, keys in (("pass", ("form", "tune")), ("pass with no form given", ())):
                reports = (
                    check(poem["text"], **{key: shape.get(key) for key in keys}, rhyme_book=book)
                    for poem, shape in zip(poems, asked)
                )
                figures[name] = str(sum(report["ok"] for report in reports))
            records += [
                shape | {"name": variant.name, "lines": poem["lines"]}
                for shape, (_, variant), poem in zip(asked, drawn, poems)
            ]
        print(f"{book or 'nothing asked'}:", ", ".join(map(" ".join, figures.items())), flush=True)
    with new_files([Path(out)], overwrite=False) as (path,):
        path.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in records), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
