"""Whether English poems name their picture: `python benchmarks/english.py PICTURES CORPUS [MODEL]`.

Each picture of `english-kinds.json` gets one poem. DistilGPT2's perplexity is a judge that no training has used.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from mmtg import load_pipeline
from mmtg.data.corpus import Corpus
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.evaluation.kinds import read_kinds
from mmtg.evaluation.poem_metrics import names
from mmtg.shakespeare.prose import words_of

JUDGE = "distilbert/distilgpt2"


@torch.no_grad()
def perplexity(texts: list[str]) -> float:
    tokenizer, model = AutoTokenizer.from_pretrained(JUDGE), AutoModelForCausalLM.from_pretrained(JUDGE)
    rows = [tokenizer(text, return_tensors="pt")["input_ids"] for text in texts]
    return float(np.exp(np.mean([model(row, labels=row).loss.item() for row in rows])))


def main(pictures: str, corpus: str, model: str | None = None) -> None:
    kinds = read_kinds(Path(__file__).with_name("english-kinds.json"), Path(pictures))
    shown, pipe = [(kind, path) for kind in kinds for path in kind.photos], load_pipeline(model, language="en")
    embeds = CachedEncoder(pipe.processor.clip).embed_pictures([path for _, path in shown])
    written = pipe([{"embeds": (0 * one, one[None], 0 * one[None])} for one in embeds], seed=0, batch_size=16)
    poems = ["\n".join(samples[0]["lines"]) for samples in written]

    for folder in sorted({path.parent.name for _, path in shown}):
        own = [(kind, poem) for (kind, path), poem in zip(shown, poems) if path.parent.name == folder]
        others = [names(poem, other.words) for kind, poem in own for other, _ in own if other is not kind]
        share = np.mean([names(poem, kind.words) for kind, poem in own])
        print(f"{folder}: {share:.2f} of {len(own)} name their own picture, {np.mean(others):.2f} another's")
    known = {tuple(words_of(line)) for work in Corpus([corpus]).read(Counter(), whole=True) for line in work.lines}
    copied = np.mean([tuple(words_of(line)) in known for poem in poems for line in poem.split("\n")])
    print(f"copied lines {copied:.3f}, perplexity {perplexity([poem.replace(chr(10), ' ') for poem in poems]):.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
