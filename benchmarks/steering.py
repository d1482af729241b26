"""Whether texts alone, and a topic alone, steer classical verse: `python benchmarks/steering.py KINDS.json [MODEL]`.

Naming is measured as for photos, with each kind's English name in the place of its photo. So no character that the
metric looks for is in the input, and a topic cannot act through the prompt. It is then repeated with Chinese words.
"""

import json
import sys
from pathlib import Path

import numpy as np

from mmtg import load_pipeline
from mmtg.evaluation.poem_metrics import Share, naming, pooled

POEMS, TOPIC_SAMPLES = 100, 5
OPTIONS = {"style": "classical", "seed": 0, "batch_size": 50}


def measure(pipe, texts: list[str], characters: list[str]) -> str:
    embeds, rng = pipe.processor.clip.embed_texts(texts).numpy(), np.random.default_rng(0)
    rows = [rng.permutation(len(texts))[:5] for _ in range(POEMS)]
    poems = pipe([{"embeds": (0 * embeds[0], 0 * embeds[row], embeds[row])} for row in rows], **OPTIONS)
    named = [naming(poem["lines"], [characters[kind] for kind in row]) for (poem,), row in zip(poems, rows)]
    own, others = map(pooled, zip(*named))

    by_topic = pipe(texts, samples=TOPIC_SAMPLES, **OPTIONS)
    shares: dict[bool, list[Share]] = {True: [], False: []}
    for topic, samples in enumerate(by_topic):
        for kind, wanted in enumerate(characters):
            shares[kind == topic] += [Share(not set(wanted).isdisjoint("".join(poem["lines"]))) for poem in samples]
    return (
        f"texts alone {own:.2f} (other couplets {others:.2f}); "
        f"topic alone {pooled(shares[True]):.2f} of poems (other topics' poems {pooled(shares[False]):.2f})"
    )


if __name__ == "__main__":
    kinds = json.loads(Path(sys.argv[1]).read_bytes())["kinds"]
    pipe, characters = load_pipeline(*sys.argv[2:]), [kind["characters"] for kind in kinds.values()]
    print("English names:", measure(pipe, list(kinds), characters))
    print("Each kind's first character:", measure(pipe, [own[0] for own in characters], characters))
