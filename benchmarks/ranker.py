"""Whether the ranker learns: `python benchmarks/ranker.py POOL`, with pictures that have two captions each.

`caption_zh` stands for a couplet, and the picture with its `caption_en` is an experience. The candidates are the three
that a build would retrieve, and the couplet's own has the highest rating. Each of five folds is held out in turn.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.pool import read_pool
from mmtg.data.ranker import Ratings, agreement, train_ranker
from mmtg.data.retrieval import Retriever
from mmtg.loading import STARTER, encoder_of
from mmtg.processing.encoders import Encoder

FOLDS = 5


def rate(queries: np.ndarray, pictures: np.ndarray, texts: np.ndarray) -> Ratings:
    """Only a couplet whose own experience is among the candidates tells anything."""
    candidates = Retriever(pictures, texts, queries).search(queries)
    own = candidates == np.arange(len(queries))[:, None]
    parts = (queries, pictures[candidates], texts[candidates], 1 + 4 * own)
    return Ratings(*(torch.from_numpy(part[own.any(-1)].astype(np.float32)) for part in parts))


def main(folder: Path) -> None:
    encoder = CachedEncoder(Encoder(encoder_of(STARTER)))
    chinese, english = (read_pool([folder], Counter(), column) for column in ("caption_zh", "caption_en"))
    queries, texts = (encoder.embed_texts([one.text for one in pool], "Captions") for pool in (chinese, english))
    pictures = encoder.embed_pictures([one.path for one in english], "Pictures")
    folds, totals = np.arange(len(queries)) % FOLDS, np.zeros(3)
    for fold in range(FOLDS):
        training, held_out = (
            rate(queries[rows], pictures[rows], texts[rows]) for rows in (folds != fold, folds == fold)
        )
        shares = [agreement(train_ranker("", training, epochs), held_out) for epochs in (0, 10)]
        totals += len(held_out.ratings) * np.array([1, *shares])
        print(f"fold {fold + 1}: {shares[0]:.3f} before, {shares[1]:.3f} after")
    print(f"{totals[0]:.0f} held-out couplets: {totals[1] / totals[0]:.3f} before, {totals[2] / totals[0]:.3f} after")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
