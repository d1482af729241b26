"""Whether the ranker learns: `python benchmarks/ranker.py POOL`, with a folder of captioned pictures.

A caption stands for a couplet. Its candidates are the three pictures that the build would retrieve, and its own picture
has the highest rating. Each of five folds is held out in turn, with its pictures.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.pool import read_pool
from mmtg.data.ranker import Ranker, Ratings, agreement, train_ranker
from mmtg.data.retrieval import Retriever
from mmtg.loading import STARTER, encoder_of
from mmtg.processing.encoders import Encoder

FOLDS = 5


def rate(captions: np.ndarray, pictures: np.ndarray) -> Ratings:
    """Only captions whose own picture is among the candidates tell anything."""
    candidates = Retriever(pictures, 0 * captions, captions).search(captions)
    own = candidates == np.arange(len(captions))[:, None]
    parts = (captions, pictures[candidates], 0 * pictures[candidates], 1 + 4 * own)
    return Ratings(*(torch.from_numpy(part[own.any(-1)].astype(np.float32)) for part in parts))


def main(folder: Path) -> None:
    pool, encoder = read_pool([folder], Counter()), CachedEncoder(Encoder(encoder_of(STARTER)))
    captions = encoder.embed_texts([one.text for one in pool], "Embedding captions")
    pictures = encoder.embed_pictures([one.path for one in pool], "Embedding pictures")
    folds, totals = np.arange(len(pool)) % FOLDS, np.zeros(3)
    for fold in range(FOLDS):
        training, held_out = (rate(captions[rows], pictures[rows]) for rows in (folds != fold, folds == fold))
        ranker = train_ranker("", training)
        shares = [agreement(one, held_out) for one in (Ranker("", ranker.means), ranker)]
        totals += len(held_out.ratings) * np.array([1, *shares])
        print(f"fold {fold + 1}: {shares[0]:.3f} before, {shares[1]:.3f} after")
    print(f"{totals[0]:.0f} held-out captions: {totals[1] / totals[0]:.3f} before, {totals[2] / totals[0]:.3f} after")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
