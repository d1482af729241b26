"""What can be told of a picture without the encoder: how sharp it is, its outline, and whether it is a screenshot."""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from .album import name_of
from .pictures import Picture, open_header

_SIDE = 256  # blur that cannot be seen at this size hardly shows on a card
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_REACH = 3
_FAINT_EDGE, _FAINT_RANGE = 4, 48  # of 255
_SCREENSHOT = re.compile(r"screen[ _-]?(shot|cap)|截图|截圖|截屏|螢幕擷取|屏幕快照", re.IGNORECASE)
_PHONE_SCREEN = 1.9  # its height over its width, at least


def sharpness(photo: Image.Image) -> float:
    """How abrupt the strongest edges are for their contrast, in the direction in which they are least so.

    A portrait is therefore sharp if its face is, and a shaken photo is not, though its streaks have sharp sides.
    A sharp photo has about 0.6. One from inside a pocket has only noise, and gets nearly 0.
    """
    scale = _SIDE / max(min(photo.size), max(photo.size) / 4)
    size = [max(round(side * scale), 2 * _REACH + 1) for side in photo.size]
    grey = photo.convert("L").resize((size[0], size[1]), Image.Resampling.LANCZOS)
    pixels, found = np.asarray(grey, np.float32), []
    for down, right in _DIRECTIONS:
        far, near, here, next_, beyond = (_moved(pixels, down * at, right * at) for at in (-_REACH, -1, 0, 1, _REACH))
        bend, rise = _strongest(near + next_ - 2 * here), _strongest(beyond - far)
        found.append(bend / (rise + _FAINT_EDGE) / (down**2 + right**2) ** 0.25)
    return min(found) * min(float(np.ptp(np.asarray(grey.reduce(6)))) / _FAINT_RANGE, 1)


def outline(photo: Image.Image) -> np.ndarray:
    """Its colours at 8 by 8. The product of two outlines is their correlation."""
    colours = np.asarray(photo.resize((8, 8), Image.Resampling.BOX), np.float32).ravel()
    colours -= colours.mean()
    return colours / max(float(np.linalg.norm(colours)), 1e-6)


def is_marked_as_screenshot(picture: Picture) -> bool:
    """By its name, its metadata, or as a PNG in the shape of a phone. This finds even a screen full of one photo."""
    with open_header(picture) as image:
        notes = [Path(name_of(picture) or "").name, *(repr(image.info.get(key, "")) for key in ("exif", "xmp"))]
        is_screen = image.format == "PNG" and image.height >= _PHONE_SCREEN * image.width
    return is_screen or any(map(_SCREENSHOT.search, notes))


def _moved(pixels: np.ndarray, down: int, right: int) -> np.ndarray:
    height, width = pixels.shape
    return pixels[_REACH + down : height - _REACH + down, _REACH + right : width - _REACH + right]


def _strongest(changes: np.ndarray) -> float:
    return float(np.square(np.square(changes)).mean()) ** 0.25
