"""Pairs of a modern sentence and Shakespeare's original, both tokenised."""

from pathlib import Path
from typing import NamedTuple

from .tables import read_rows


class Pair(NamedTuple):
    modern: str
    original: str


def read_pairs(folder: Path, split: str) -> list[Pair]:
    """The folder holds one table for each split, such as `train.jsonl`, with the columns `modern` and `original`."""
    paths = sorted(folder.glob(f"{split}.*"))
    if len(paths) != 1:
        raise FileNotFoundError(f"{folder}: there are {len(paths)} files named {split}.*. Give a folder with one.")
    pairs = []
    for number, row in read_rows(paths[0], known=Pair._fields):
        if not all(isinstance(row.get(column), str) for column in Pair._fields):
            raise ValueError(f"{paths[0]}, row {number}: `modern` or `original` is missing. Give both, as text.")
        pairs.append(Pair(row["modern"], row["original"]))
    return pairs
