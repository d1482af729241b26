"""Search by line beside best-of-N at equal CPU time, by the same scorers: `python benchmarks/search.py`."""

import time
from itertools import product
from pathlib import Path

import numpy as np
import torch

from mmtg import load_pipeline
from mmtg.modeling.candidates import Search
from mmtg.modeling.scores import total

PHOTOS = sorted((Path(__file__).parents[1] / "examples" / "photos").glob("*.jpg"))
TOPICS = ("故乡", "送别", "春天")
SEARCHES = (("stanza", 6), ("stanza", 24), ("stanza", 32), ("line", 24))


@torch.no_grad()
def main() -> None:
    pipe, rng = load_pipeline(device="cpu"), np.random.default_rng(0)
    pictures, topics = pipe.processor.clip.embed_pictures(PHOTOS), pipe.processor.clip.embed_texts(TOPICS)
    results = {search: [] for search in SEARCHES}
    for number, (topic, first) in enumerate(product(range(len(TOPICS)), range(len(PHOTOS)))):
        own = pictures[[first, *rng.choice(len(PHOTOS), number % 3)]]
        inputs = pipe.processor(topic=TOPICS[topic], embeds=(topics[topic], own, 0 * own))
        for kind, candidates in SEARCHES:
            torch.manual_seed(number)
            start = time.process_time()
            search = Search(pipe.model, inputs, {"search": kind, "candidates": candidates})
            best = torch.tensor([search.run()[0].passages[0]])
            seconds = time.process_time() - start
            score = total(search.evidence(0, torch.cat([inputs["input_ids"], best], 1)))
            results[kind, candidates].append((float(score), seconds))
    for (kind, candidates), rows in results.items():
        score, seconds = np.mean(rows, 0)
        print(f"By {kind}, {candidates} candidates: score {score:.3f}, {seconds:.3f} CPU seconds a poem")


if __name__ == "__main__":
    main()
