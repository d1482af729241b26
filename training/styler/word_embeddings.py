"""The LSTM stylers' embeddings: a Hub model's, reduced, and retrofitted to a dictionary (Faruqui et al., 2015)."""

from collections.abc import Iterable, Sequence

import torch
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

_ROUNDS = 10


def reduced_embeddings(words: Sequence[str], model: str, size: int) -> torch.Tensor:
    """Each word as the mean of its pieces, on the first `size` principal axes, at length 1."""
    table = AutoModel.from_pretrained(model, dtype=torch.float32).get_input_embeddings().weight.detach()
    if size > table.shape[1]:
        raise ValueError(f"embedding_size is {size}, and {model} has only {table.shape[1]}. Choose fewer.")
    pieces = AutoTokenizer.from_pretrained(model)(list(words), add_special_tokens=False)["input_ids"]
    vectors = torch.stack([table[ids or [0]].mean(0) for ids in pieces])
    vectors -= vectors.mean(0)
    return normalize(vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -size:], dim=-1)


def retrofit(vectors: torch.Tensor, words: Sequence[str], pairs: Iterable[Sequence[str]]) -> torch.Tensor:
    """Move each word of the dictionary halfway between its own vector and the mean of its partners'."""
    ids = {word: index for index, word in enumerate(words)}
    edges = [(ids[old], ids[new]) for old, new in pairs if old in ids and new in ids]
    if not edges:
        return vectors
    word, partner = torch.tensor(edges + [edge[::-1] for edge in edges]).T
    fitted = vectors
    for _ in range(_ROUNDS):
        sums = torch.zeros_like(vectors).index_add(0, word, fitted[partner])
        counts = word.bincount(minlength=len(vectors))[:, None]
        fitted = torch.where(counts > 0, (vectors + sums / counts.clamp(min=1)) / 2, vectors)
    return fitted
