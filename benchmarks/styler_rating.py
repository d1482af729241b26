"""The styler's blind rating.

`python benchmarks/styler_rating.py sheet POEMS SHEET KEY [STYLER]` styles the 100 sentences of `styler-sentences.txt`,
and one line, drawn at random, from each of 100 poems that training holds out. A line is styled within its poem. The
held-out poems that are not drawn from here are for development.

`python benchmarks/styler_rating.py table KEY RATED...` reads each rater's lines of `id heard meaning grammar`.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np

FIELDS = ("heard", "meaning", "grammar")
POEMS = 100


def sheet(poems: str, out: str, key: str, model: str | None = None) -> None:
    from mmtg import load_styler
    from mmtg.shakespeare.prose import words_of
    from mmtg.training.styler.checked_pairs import HELD_OUT, read_poems

    corpus, styler, draw = (
        [[pair.modern for pair in poem] for poem in read_poems(Path(poems))],
        load_styler(model),
        random.Random(0),
    )
    learnt = {line for at, poem in enumerate(corpus) if at % HELD_OUT for line in poem}
    chosen = draw.sample(corpus[HELD_OUT :: 2 * HELD_OUT], POEMS)
    styled = [poem.split("\n") for poem in styler("\n\n".join(map("\n".join, chosen)), verse=True).split("\n\n")]
    lines = [list(zip(*poem, strict=True)) for poem in zip(chosen, styled, strict=True)]
    rows = [("poem", *draw.choice([line for line in poem if line[0] not in learnt])) for poem in lines]
    sentences = Path(__file__).with_name("styler-sentences.txt").read_text("utf-8").splitlines()
    rows += [("everyday", *pair) for pair in zip(sentences, styler("\n\n".join(sentences)).split("\n\n"), strict=True)]
    draw.shuffle(rows)
    Path(out).write_text("".join(f"{at} | {' | '.join(row)}\n" for at, row in enumerate(rows, 1)), "utf-8")
    Path(key).write_text(json.dumps([row[0] for row in rows]))

    ends = [(words_of(old)[-1], words_of(new)[-1]) for poem in lines for old, new in poem]
    print(f"Of {len(ends)} lines of verse, these last words changed: {[end for end in ends if end[0] != end[1]]}")
    for kind in ("poem", "everyday"):
        print(f"{kind}: {sum(row[1] == row[2] for row in rows if row[0] == kind)} rows are unchanged")


def table(key: str, *rated: str) -> None:
    kinds = np.array(json.loads(Path(key).read_bytes()))
    rows = np.array([sorted(np.loadtxt(path, dtype=int).tolist()) for path in rated])  # (raters, rows, id and fields)
    if rows.shape[1:] != (len(kinds), 1 + len(FIELDS)) or not np.isin(rows[..., 1:], (0, 1)).all():
        raise ValueError(f"Each rater must give {len(kinds)} rows of an id and {len(FIELDS)} marks, each 0 or 1.")
    marks = rows[..., 1:]
    for name, chosen in {"all": kinds != "", "poem": kinds == "poem", "everyday": kinds == "everyday"}.items():
        means = marks[:, chosen].mean(0)
        drawn = np.random.default_rng(0).choice(means, (2000, len(means))).mean(1)
        figures = zip(FIELDS, means.mean(0), *np.quantile(drawn, (0.025, 0.975), axis=0))
        print(name, *(f"{field} {mean:.3f} ({low:.2f}–{high:.2f})" for field, mean, low, high in figures), sep="  ")
    print("agreement", *(f"{field} {share:.2f}" for field, share in zip(FIELDS, (marks == marks[0]).all(0).mean(0))))


if __name__ == "__main__":
    {"sheet": sheet, "table": table}[sys.argv[1]](*sys.argv[2:])
