"""Photos labelled by kind, and the inputs that Naming is measured on."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mmtg.data.text_files import read_text
from mmtg.processing.pictures import check_picture

from .poem_metrics import names


class Kind(NamedTuple):
    name: str
    words: str | list[str]  # characters, or whole words
    photos: list[Path]


def read_kinds(path: Path, photos: Path | None = None) -> list[Kind]:
    """The file is `{"kinds": {name: {"characters": "云霞", "photos": [...]}}}`. A list of `words` may stand for the
    characters. The photos lie in `photos`, or else beside the file."""
    text = read_text(path)
    try:
        kinds = [
            Kind(
                name, kind.get("characters") or kind["words"], [(photos or path.parent) / one for one in kind["photos"]]
            )
            for name, kind in json.loads(text)["kinds"].items()
        ]
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        raise ValueError(
            f'{path}: this is not JSON like {{"kinds": {{"moon": {{"characters": "月", "photos": ["a.jpg"]}}}}}}.'
        ) from None
    if len(kinds) < 2 or not all(kind.photos for kind in kinds):
        raise ValueError(f"{path}: Naming needs at least two kinds, each with a photo. Add them.")
    for kind in kinds:
        for photo in kind.photos:
            check_picture(photo)
    return kinds


def covered_kinds(kinds: list[Kind], known: Iterable[str]) -> list[str]:
    """Those that one of the `known` words would name."""
    text = " ".join(known)
    return [kind.name for kind in kinds if names(text, kind.words)]


def draw_rows(kinds: list[Kind], count: int, steps: int, seed: int) -> list[list[tuple[Kind, Path]]]:
    """Rows of photos of different kinds."""
    rng = np.random.default_rng(seed)
    rows = ([kinds[index] for index in rng.permutation(len(kinds))[:steps]] for _ in range(count))
    return [[(kind, kind.photos[rng.integers(len(kind.photos))]) for kind in row] for row in rows]
