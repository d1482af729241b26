"""A styler's BLEU, and what it does to poems: `python benchmarks/styler.py PAIRS SPLIT POEMS STYLER...`.

BLEU is sacrebleu's, in lower case, on the text as tokenised. A styler named `copy` returns its input. Without a tagger,
a noun is taken to be a word that follows an article or possessive and comes before a mark or a preposition.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

from sacrebleu import corpus_bleu

from mmtg import load_styler
from mmtg.data.corpus import Corpus
from mmtg.data.pairs import read_pairs
from mmtg.shakespeare.prose import words_of

LENGTHS = ((1, 5), (6, 10), (11, 20), (21, 200))
POEM_LINES = 300
NOUN = re.compile(r"\b(?:the|an?|my|his|her|its|our|their|thy) ([a-z]+)(?=[,.;:!?]|$| (?:of|in|on|to|with)\b)")


def bleu(pairs: list[tuple[str, str]]) -> str:
    outputs, originals = zip(*pairs)
    return f"{corpus_bleu(outputs, [originals], tokenize='none', lowercase=True, force=True).score:.2f}"


def main(folder: str, split: str, poems: str, *stylers: str) -> None:
    pairs = read_pairs(Path(folder), split)
    seen = {word for pair in read_pairs(Path(folder), "train") for word in words_of(" ".join(pair))}
    lines = [line for work in Corpus([poems]).read(Counter()) for line in work.lines]
    random.Random(0).shuffle(lines)
    with_new = [line for line in lines if set(NOUN.findall(line.lower())) - seen][:POEM_LINES]
    lines = lines[:POEM_LINES] + with_new

    for name in stylers:
        styler = None if name == "copy" else load_styler(name)
        translate = styler.translate if styler else list
        scored = [(output, pair.original) for output, pair in zip(translate([pair.modern for pair in pairs]), pairs)]
        by_length = {
            f"{low}-{high}": bleu([one for one, pair in zip(scored, pairs) if low <= len(pair.modern.split()) <= high])
            for low, high in LENGTHS
        }
        styled = list(zip(lines, styler("\n".join(lines), verse=True).split("\n") if styler else lines, strict=True))
        changed = sum(words_of(old) != words_of(new) for old, new in styled[:POEM_LINES]) / POEM_LINES
        kept = [
            noun in words_of(new) for old, new in styled[POEM_LINES:] for noun in set(NOUN.findall(old.lower())) - seen
        ]
        print(f"{name}: BLEU {bleu(scored)}, by source length {by_length}")
        print(f"  poem lines changed {changed:.2f}, new nouns kept {sum(kept) / len(kept):.3f} of {len(kept)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
