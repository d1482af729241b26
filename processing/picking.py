"""The few photos of an album that a poem is written from.

Each picture is decoded once. Screenshots and documents are never kept, since they may be private. Of the rest the best
is taken, one at a time: sharp, fitting the topic, unlike those taken so far, and far from them in the album.
"""

import logging
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image
from tqdm.auto import tqdm

from .album import name_of
from .encoders import Embedder
from .folders import name_some
from .looks import is_marked_as_screenshot, outline, sharpness
from .pictures import Picture, open_picture
from .texts import normalize_text

logger = logging.getLogger(__name__)

_DOCUMENTS = (
    "a screenshot of a phone",
    "a screenshot of a chat",
    "a screenshot of a social media post",
    "a screenshot of a map app",
    "a screenshot of a web page",
    "a photo of a receipt",
    "a slip of paper with a list of prices",
    "a photo of a printed document",
    "a piece of paper with chinese text",
    "a boarding pass or a ticket",
    "an identity card or a passport",
    "a bank card",
    "a qr code",
    "a handwritten note",
    "手机截图",
    "收据、证件或文件",
)
_PHOTOS = (
    "a photo",
    "a photo of people",
    "a photo of a landscape",
    "a photo of a street or a building",
    "a photo of an animal",
    "a photo of a plant",
    "a photo of food",
    "a photo of an object",
    "a photo of a room",
    "a painting",
    "风景或人物的照片",
)
# A penalty grows from the first of a pair to the second, where the picture is ruled out.
_DOCUMENT = (-0.025, -0.005)  # its cosine with the nearest of `_DOCUMENTS`, less that with the nearest of `_PHOTOS`
_BLURRED = (0.9, 0.45)  # its sharpness, over that of the album's upper quartile
_ALIKE = (0.7, 0.92)  # its cosine with a picture that is kept. Only with a like outline is it ruled out
_PENALTY, _FIT, _SPAN = 1.5, 20.0, 1.0
_BATCH = 16


class Seen(NamedTuple):
    """Each has a row for each picture."""

    step: np.ndarray
    sharpness: np.ndarray
    outline: np.ndarray
    embedding: np.ndarray


def pick_steps(pictures: Sequence[Picture | None], topic: str, count: int, encoder: Embedder) -> list[int]:
    """In the album's order. There are fewer than `count` if it has no more that are worth keeping."""
    total = sum(one is not None for one in pictures)
    logger.info("Looking at %s pictures.", f"{total:,}")
    if not (rows := [*_look(pictures, encoder)]):
        return []
    seen = Seen(*map(np.array, zip(*rows)))
    leaning = _leaning(seen.embedding, encoder)
    if not (is_photo := leaning < _DOCUMENT[1]).any():
        return []
    seen = Seen(*(part[is_photo] for part in seen))
    worth = -_PENALTY * _within(leaning[is_photo], _DOCUMENT)
    if topic:
        worth += _FIT * seen.embedding @ np.asarray(encoder.embed_texts([normalize_text(topic)]))[0]
    kept = sorted(seen.step[_best(seen, worth, count)].tolist())
    names = name_some([name_of(pictures[step]) or f"picture {step + 1}" for step in kept])
    private = f" {total - len(seen.step):,} are screenshots, documents or unreadable." * (total > len(seen.step))
    logger.info("Kept %s of %s: %s.%s", len(kept), f"{total:,}", names, private)
    if len(kept) < min(count, total):
        warnings.warn(
            f"Of the {count} photos asked for, the album has {len(kept)} that are sharp and unlike.", stacklevel=1
        )
    return kept


def _leaning(embeddings: np.ndarray, encoder: Embedder) -> np.ndarray:
    documents, photos = np.split(_descriptions(encoder), [len(_DOCUMENTS)])
    if (documents @ photos.T).max() > 0.9999:  # its vocabulary lacks the words
        warnings.warn("This encoder cannot tell a document from a photo. Look at what was picked.", stacklevel=1)
        return np.full(len(embeddings), _DOCUMENT[0])
    return (embeddings @ documents.T).max(1) - (embeddings @ photos.T).max(1)


def _best(seen: Seen, worth: np.ndarray, count: int) -> list[int]:
    blur = _within(seen.sharpness / max(np.quantile(seen.sharpness, 0.75), 1e-6), _BLURRED)
    is_open = (blur < 1) | (blur == blur.min())
    place, worth = np.arange(len(worth)) / len(worth), worth - _PENALTY * blur
    alike, near, kept = np.zeros_like(worth), np.zeros_like(worth), list[int]()
    while len(kept) < count and is_open.any():
        best = int(np.where(is_open, worth - _PENALTY * alike - _SPAN * near, -np.inf).argmax())
        burst = _burst(seen, best)
        kept.append(best := int(np.where(burst & is_open, seen.sharpness, -1).argmax()))
        is_open &= ~burst & ~_burst(seen, best)
        alike = np.maximum(alike, _within(seen.embedding @ seen.embedding[best], _ALIKE))
        near = np.maximum(near, 1 - count * np.abs(place - place[best]))
    return kept


def _burst(seen: Seen, one: int) -> np.ndarray:
    """The frames of one view, itself among them. Blur moves an embedding, and a moving hand an outline."""
    meaning, look = seen.embedding @ seen.embedding[one], seen.outline @ seen.outline[one]
    return ((meaning > _ALIKE[1]) & (look > 0.55)) | ((meaning > 0.8) & (look > 0.85)) | (seen.step == seen.step[one])


def _look(pictures: Sequence[Picture | None], encoder: Embedder) -> Iterator[tuple[int, float, np.ndarray, np.ndarray]]:
    photos = _opened(pictures)
    while batch := dict(islice(photos, _BATCH)):
        for (step, photo), embedding in zip(batch.items(), np.asarray(encoder.embed_pictures([*batch.values()]))):
            yield step, sharpness(photo), outline(photo), embedding


def _opened(pictures: Sequence[Picture | None]) -> Iterator[tuple[int, Image.Image]]:
    """A camera roll may hold a broken file, and the user did not ask for that one."""
    broken = []
    for step, picture in enumerate(tqdm(pictures, "Picking", unit="picture", leave=False, disable=None)):
        try:
            if picture is not None and not is_marked_as_screenshot(picture):
                yield step, open_picture(picture)
        except ValueError:
            broken.append(name_of(picture) or f"picture {step + 1}")
    if broken:
        warnings.warn(f"Left out, because they cannot be read: {name_some(broken)}.", stacklevel=1)


@lru_cache(4)
def _descriptions(encoder: Embedder) -> np.ndarray:
    return np.asarray(encoder.embed_texts([*_DOCUMENTS, *_PHOTOS]))


def _within(values: np.ndarray, ends: tuple[float, float]) -> np.ndarray:
    return ((values - ends[0]) / (ends[1] - ends[0])).clip(0, 1)
