"""Pictures that a program holds: bytes, open files, arrays, data URIs and URLs."""

import base64
import os
import re
from http.client import HTTPException

import numpy as np
from PIL import Image

from .pictures import Picture, PictureBytes
from .refusals import refusing, wrong_type

MOST_BYTES = 100_000_000
_TIMEOUT = 30
_URL = re.compile("https?://", re.IGNORECASE)


def is_held(value: object) -> bool:
    """Whether it is one picture, though it can be iterated."""
    is_array = hasattr(value, "__array__") and getattr(value, "ndim", 0) in (2, 3)
    return is_array or isinstance(value, bytes | bytearray | memoryview) or hasattr(value, "read")


@refusing("bad_picture")
def as_picture(value: object) -> Picture:
    """It fetches nothing."""
    if isinstance(value, str) and _URL.match(value):
        raise ValueError(
            f"{value}: only the pipeline in Python fetches a URL. Download the picture, and give its path."
        )
    if isinstance(value, str) and value.startswith("data:") and ";base64," in value:
        return PictureBytes(base64.b64decode(value.partition(",")[2]))
    if isinstance(value, str | os.PathLike | Image.Image | PictureBytes):
        return value
    if hasattr(value, "read"):
        if hasattr(value, "seek") and getattr(value, "seekable", bool)():
            value.seek(0)
        value = value.read(MOST_BYTES + 1) if isinstance(value.read(0), bytes) else value
    if isinstance(value, bytes | bytearray | memoryview):
        return _within_limit(PictureBytes(bytes(value)))
    if hasattr(value, "__array__"):
        return _from_array(np.asarray(value.cpu() if hasattr(value, "cpu") else value))
    raise wrong_type("A picture", value, "a path, a URL, bytes, a binary file, an array or a PIL image")


@refusing("unreachable_url")
def fetched(value: object) -> object:
    """A URL's content, and anything else as it is."""
    if not (isinstance(value, str) and _URL.match(value)):
        return value
    from urllib.request import Request, urlopen

    try:
        with urlopen(Request(value, headers={"User-Agent": "mmtg"}), timeout=_TIMEOUT) as response:
            content = response.read(MOST_BYTES + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise OSError(f"{value}: the picture could not be fetched ({error}). Check the address.") from None
    return _within_limit(PictureBytes(content, value))


@refusing("bad_picture")
def _within_limit(picture: PictureBytes) -> PictureBytes:
    if len(picture.content) > MOST_BYTES:
        raise ValueError(f"{picture}: it is over the limit of {MOST_BYTES:,} bytes. Reduce it.")
    return picture


def _from_array(pixels: np.ndarray) -> Image.Image:
    """Channels come last or first. Samples run to 255, or to 1 if they are floats that do not pass it."""
    shape = pixels.shape
    if pixels.ndim == 3 and shape[-1] not in (1, 3, 4):
        pixels = pixels.transpose(1, 2, 0)
    pixels = pixels[..., 0] if pixels.shape[2:] == (1,) else pixels
    is_shaped = pixels.ndim > 1 and pixels.shape[2:] in ((), (3,), (4,)) and pixels.size and pixels.dtype.kind in "uif"
    if not is_shaped or not 0 <= pixels.min() <= pixels.max() <= 255:
        raise ValueError(
            f"An array of shape {shape} is not a picture. Give 1, 3 or 4 channels, from 0 to 255 or from 0.0 to 1.0."
        )
    scale = 255 if pixels.dtype.kind == "f" and pixels.max() <= 1 else 1
    return Image.fromarray((pixels * scale).round().astype(np.uint8))
