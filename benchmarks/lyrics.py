"""The paper's metrics for the lyric style, and its perplexity on real songs: `python benchmarks/lyrics.py SONGS`.

The passages are the held-out ones of the lyric corpus. Their subjects are given as texts, since they have no photos.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch

from mmtg import load_pipeline
from mmtg.data.corpus import Corpus
from mmtg.evaluation.ngram_metrics import LINE_SEPARATOR, ORDERS
from mmtg.evaluation.poem_metrics import Share
from mmtg.evaluation.scoring import score_orders, score_samples
from mmtg.evaluation.statistics import summarise
from mmtg.processing.embedding import PlainExamples
from mmtg.processing.layout import Line, collate, spread_steps
from mmtg.processing.plain import LYRIC, han_only
from mmtg.processing.texts import normalize_text
from mmtg.training.plain.corpus import PlainPoem, read_plain_poems

CORPUS = Path(__file__).parents[1] / "corpora" / "zh-lyrics.jsonl.gz"
INPUTS, SAMPLES, ORDERED_INPUTS, SONGS = 30, 2, 6, 300


def write(pipe, inputs, **options):
    written = pipe(inputs, style=LYRIC, seed=0, **options)
    return [[LINE_SEPARATOR.join(poem["lines"]) for poem in group] for group in written]


def paper_metrics(pipe, poems):
    inputs = [{"topic": poem.title, "text": poem.subjects, "lines": len(poem.lines)} for poem in poems[:INPUTS]]
    references = [LINE_SEPARATOR.join(poem.lines) for poem in poems[:INPUTS]]
    scores = score_samples(write(pipe, inputs, samples=SAMPLES), references)
    subjects, groups = list(dict.fromkeys(word for poem in poems for word in poem.subjects)), []
    for poem, five in zip(poems[:ORDERED_INPUTS], zip(*[iter(subjects)] * 5)):
        orders = [[five[int(at)] for at in order] for order in (sorted(ORDERS[0]), *ORDERS)]
        inputs = [{"topic": poem.title, "text": order} for order in orders]
        groups.append([own[0] for own in write(pipe, inputs, do_sample=False, temperature=1.0, top_k=None)])
    return scores | score_orders([group[0] for group in groups], [group[1:] for group in groups])


@torch.no_grad()
def perplexity(pipe, poems):
    """Of each character and line end, given the title alone. What the vocabulary lacks is left out."""
    processor, losses, counts = pipe.processor, [], []
    examples, speller = PlainExamples(processor.plain_style, processor.speller), processor.speller
    for poem in poems:
        plan = [*map(Line, spread_steps(2, len(poem.lines)))]
        size = pipe.model.config.embedding_size
        example = examples.example(LYRIC, "everyday", poem.title, [], [[], []], [[], []], plan, size)
        example.passage_ids = [token for line in poem.lines for token in (*speller.look_up(line), speller.line_break)]
        losses.append(float(pipe.model(**collate([example], speller.pad)).loss))
        counts.append(len(example.passage_ids))
    return np.exp(np.average(losses, weights=counts))


def main() -> None:
    pipe = load_pipeline(device="cpu")
    held_out = [poem for poem in read_plain_poems([CORPUS]) if poem.is_held_out and " " not in "".join(poem.lines)]
    songs = []
    for work in Corpus([sys.argv[1]]).read(Counter()):
        lines = [han_only(normalize_text(part)) for line in work.lines for part in line.split()]
        if len(lines := [line for line in lines if 5 <= len(line) <= 14]) >= 4:
            songs.append(PlainPoem(normalize_text(work.topic), "", [], lines[:4]))
    for name, poems in (("held-out lyrics", held_out), ("songs' first four lines", songs[:SONGS])):
        print(f"Perplexity on {len(poems)} {name}: {perplexity(pipe, poems):.1f}", flush=True)
    for name, values in paper_metrics(pipe, held_out).items():
        print("{}: {value:.3f} [{low:.3f}, {high:.3f}]".format(name, **summarise([*map(Share, values)])))


if __name__ == "__main__":
    main()
