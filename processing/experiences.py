"""What a user gives, checked and paired into steps. Nothing here loads torch, so a refusal comes at once."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .folders import expand_folders
from .picture_sources import is_held
from .pictures import Picture
from .refusals import wrong_type
from .texts import tidy_text

# No encoder or prompt reads this far, so the rest of a longer text need not be normalised.
_LONGEST_TEXT = 10_000
_PLURALS = {"topic": "topics", "images": "pictures", "text": "texts"}


class Experiences(NamedTuple):
    """`images` and `texts` are equally long, with `None` and `""` for what a step lacks. Texts are as typed."""

    topic: str
    images: list[Picture | None]
    texts: list[str]
    embeds: tuple[np.ndarray, ...] | None = None  # of the topic, the pictures and the texts, if they are known


def embedded_experiences(topic: object, embeds: Sequence[ArrayLike]) -> Experiences:
    """Experiences known by their embeddings alone, such as a dataset's. Zeros stand for a missing part."""
    arrays = tuple(np.asarray(part, np.float32) for part in embeds)
    if [part.ndim for part in arrays] != [1, 2, 2] or arrays[1].shape != arrays[2].shape or not len(arrays[1]):
        shapes = [part.shape for part in arrays]
        raise ValueError(f"The embeddings have shapes {shapes}. Give (size,), (steps, size) and (steps, size).")
    return Experiences(_typed(topic, "The topic"), [None] * len(arrays[1]), [""] * len(arrays[1]), arrays)


def pair_experiences(topic: object, images: object, texts: object) -> Experiences:
    """`images` and `texts` are each one item or a row of them. A folder stands for its pictures."""
    pictures = expand_folders(as_row(images))
    notes = [_typed(text, "A text") for text in as_row(texts)]
    if pictures and notes and len(pictures) != len(notes):
        raise ValueError(
            f"The counts differ: {len(pictures)} pictures and {len(notes)} texts. "
            "Give one text for each picture. An empty text means none."
        )
    steps = max(len(pictures), len(notes))
    return Experiences(_typed(topic, "The topic"), pictures or [None] * steps, notes or [""] * steps)


def split_batch(topic: object, images: object, texts: object, **options: object) -> list[dict[str, object]]:
    """Each input's keywords. A batch has a list of topics or of an option, or a list of rows of pictures or texts.

    A single topic or option serves every input.
    """
    rows, single = {"images": as_row(images), "text": as_row(texts)}, {"topic": topic, **options}
    lists = {name: as_row(value) for name, value in single.items() if _is_row(value)}
    if not lists and not any(_is_row(item) for row in rows.values() for item in row):
        return [{**single, **rows}]
    given = {name: row for name, row in rows.items() if row} | lists
    sizes = {len(values) for values in given.values()}
    if len(sizes) > 1 or sizes == {0}:
        counts = " and ".join(f"{len(values)} of {_PLURALS.get(name, name)}" for name, values in given.items())
        raise ValueError(f"The batch has {counts}. Give one topic and one list of each kind for every input.")
    return [single | dict(zip(given, values)) for values in zip(*given.values())]


def as_row(value: object) -> Sequence[object]:
    if value is None:
        return []
    if isinstance(value, str | os.PathLike | Image.Image) or is_held(value) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def _is_row(value: object) -> bool:
    return isinstance(value, list | tuple)


def _typed(text: object, name: str) -> str:
    if text is not None and not isinstance(text, str):
        raise wrong_type(name, text, "a string")
    return tidy_text((text or "").strip()[:_LONGEST_TEXT])
