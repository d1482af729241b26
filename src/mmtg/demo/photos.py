"""Uploads, as the small copies that the browser keeps. Nothing is written to disk."""

import base64
import hashlib
import io
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mmtg.processing.encoders import Embedder
from mmtg.processing.looks import is_marked_as_screenshot
from mmtg.processing.pictures import WORKING_SIDE, Picture, PictureBytes, open_picture, time_taken

from .schema import Photo

_EMBEDDINGS_KEPT = 256


def read_photo(content: bytes, name: str, is_for_picking: bool = False) -> Photo:
    """The copy holds only pixels: enough for a card, or else for the encoder."""
    side, quality = (WORKING_SIDE, 75) if is_for_picking else (1200, 88)
    file, buffer = PictureBytes(content, name), io.BytesIO()
    picture, taken = open_picture(file, side * 3 // 4), time_taken(file)
    picture.thumbnail((side, side))
    picture.save(buffer, "JPEG", quality=quality)
    jpeg = base64.b64encode(buffer.getvalue()).decode()
    return Photo(jpeg=jpeg, taken=taken.timestamp() if taken else None, screenshot=is_marked_as_screenshot(file))


@dataclass(eq=False)
class RecentEmbeddings:
    """An encoder that spares a rewrite the wait for the same photos. It keeps no pixels."""

    encoder: Embedder
    kept: OrderedDict[bytes, np.ndarray] = field(default_factory=OrderedDict)

    def embed_texts(self, texts: Sequence[str], /) -> ArrayLike:
        return self.encoder.embed_texts(texts)

    def embed_pictures(self, pictures: Sequence[Picture], /) -> ArrayLike:
        keys = [hashlib.sha256(one.content).digest() for one in pictures if isinstance(one, PictureBytes)]
        if not keys:
            return self.encoder.embed_pictures(pictures)
        if new := {key: one for key, one in zip(keys, pictures, strict=True) if key not in self.kept}:
            self.kept.update(zip(new, np.asarray(self.encoder.embed_pictures([*new.values()]))))
        found = np.stack([self.kept[key] for key in keys])
        while len(self.kept) > _EMBEDDINGS_KEPT:
            self.kept.popitem(last=False)
        return found
