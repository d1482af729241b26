"""Each couplet's candidates in the pool, by an exact search in blocks.

CLIP's raw similarities make a few pictures the nearest to nearly every text. So each side is taken less its own mean,
and picture and caption similarities are brought to one scale before they are averaged.
"""

import numpy as np
import torch
from torch.nn.functional import normalize

from .embedding_cache import fastest_device
from .levels import NUM_CANDIDATES

BLOCK_SIZE = 8192


def centre(embeddings: np.ndarray, mean: np.ndarray) -> torch.Tensor:
    """Less the mean, at length 1. A missing part stays zeros."""
    return normalize(torch.from_numpy((embeddings - mean) * embeddings.any(-1, keepdims=True)), dim=-1)


def mean_of_present(embeddings: np.ndarray) -> np.ndarray:
    return embeddings.sum(0, dtype=np.float32) / np.float32(max(embeddings.any(-1).sum(), 1))


class Retriever:
    """`images` and `texts` are the pool's embeddings. `queries` is a sample of the couplets', which sets the scale."""

    def __init__(self, images: np.ndarray, texts: np.ndarray, queries: np.ndarray) -> None:
        self.query_mean = mean_of_present(queries)
        sample = centre(queries, self.query_mean)
        spread = slice(None, None, len(images) // BLOCK_SIZE + 1)
        parts = []
        for embeddings in (images, texts):
            mean = mean_of_present(embeddings)
            keys = centre(embeddings[spread], mean)
            scores = sample @ keys[keys.any(-1)].T
            parts.append((embeddings, mean, float(scores.square().mean().sqrt().nan_to_num().clamp(min=1e-3))))

        self.blocks = []
        for start in range(0, len(images), BLOCK_SIZE):
            picture, caption = (centre(part[start : start + BLOCK_SIZE], mean) / scale for part, mean, scale in parts)
            # The sum of two standard scores spreads more widely than one, which would favour captioned pictures.
            keys = (picture + caption) / (1.0 + caption.any(-1, keepdim=True)).sqrt()
            self.blocks.append(keys.to(fastest_device()[0]))

    def search(self, queries: np.ndarray) -> np.ndarray:
        """Rows of the pool, `(queries, 3)`, the best first."""
        centred = centre(queries, self.query_mean).to(self.blocks[0].device)
        found = [(centred @ keys.T).topk(min(NUM_CANDIDATES, len(keys))) for keys in self.blocks]
        ids = torch.cat([block.indices + number * BLOCK_SIZE for number, block in enumerate(found)], 1)
        best = torch.cat([block.values for block in found], 1).topk(NUM_CANDIDATES)
        return ids.gather(1, best.indices).cpu().numpy()
