"""Pictures as people save them, turned into upright 8-bit RGB.

A file's format is taken from its content. Its suffix matters only when a folder is listed.
"""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from .exif import exif_time, upright
from .refusals import refusing

pillow_heif.register_heif_opener()


@dataclass(frozen=True)
class PictureBytes:
    """A picture's file, in memory."""

    content: bytes = field(repr=False)
    filename: str | None = None

    def __str__(self) -> str:
        return self.filename or f"The picture of {len(self.content):,} bytes"


File = str | os.PathLike[str] | PictureBytes
Picture = File | Image.Image

MAX_PIXELS = 120_000_000
# Twice what the encoders read, so that their own resizing still has detail to work from.
WORKING_SIDE = 448
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
_END_MARKER = b"\xff\xd9"
_FILLER = b"\xfe" * 8  # as far as a JPEG decoder reads ahead


@refusing("bad_picture")
def open_picture(picture: Picture, side: int = WORKING_SIDE) -> Image.Image:
    """The first frame of a picture: upright, in RGB, laid on white, and reduced towards `side` if it is large."""
    if isinstance(picture, Image.Image):
        with _explained("the picture"):
            _check_size(picture)
            return _flatten(upright(picture), side)
    with _open_file(picture) as image:
        return _flatten(_decode(image, picture, side), side)


def check_picture(path: File) -> None:
    """Refuse a file that `open_picture` would refuse. A JPEG is decoded at an eighth of its size for this."""
    with _open_file(path) as image:
        # Asked for less, a HEIC would give its thumbnail.
        _decode(image, path, 1 if isinstance(image, JpegImageFile) else WORKING_SIDE)


@refusing("bad_picture")
def check_pictures(pictures: Iterable[Picture | None], only_missing: bool = False) -> None:
    """One refusal names every broken file."""
    errors = []
    for path in dict.fromkeys(one for one in pictures if isinstance(one, str | os.PathLike | PictureBytes)):
        try:
            (_size_of if only_missing else check_picture)(path)
        except (ValueError, OSError) as error:
            errors.append(error)
    if errors:
        raise errors[0] if len(errors) == 1 else ValueError(" ".join(map(str, errors)))


def open_header(picture: Picture) -> AbstractContextManager[Image.Image]:
    """The picture with its metadata, not yet decoded."""
    return nullcontext(picture) if isinstance(picture, Image.Image) else _open_file(picture)


def time_taken(picture: Picture) -> datetime | None:
    """A broken file has none. What opens it says so."""
    with suppress(ValueError), open_header(picture) as image:
        return exif_time(image)
    return None


def _decode(image: Image.Image, path: File, side: int) -> Image.Image:
    try:
        image.draft(None, (side, side))
        return upright(image)
    except OSError:
        if not isinstance(image, JpegImageFile):
            raise
        # It may lack only its end marker. Given one, the decoder would make up any missing pixels without a word. So a
        # baseline JPEG gets filler alone, and a progressive one, which needs the marker, must not depend on the filler.
        content = path.content if isinstance(path, PictureBytes) else Path(path).read_bytes()
        if not image.info.get("progressive"):
            return _decode_jpeg(content + _FILLER, side)
        first, second = (_decode_jpeg(content + end + _END_MARKER, None) for end in (b"", b"\x5a\xa5" * 512))
        if first.tobytes() != second.tobytes():
            raise
        return first


def _decode_jpeg(content: bytes, side: int | None) -> Image.Image:
    image = Image.open(io.BytesIO(content), formats=["JPEG"])
    image.draft(None, (side, side) if side else None)
    return upright(image)


def _size_of(path: File) -> int:
    if isinstance(path, PictureBytes):
        return len(path.content)
    if not Path(path).is_file():
        raise FileNotFoundError(f"{path}: there is no such picture. Check the path.")
    return Path(path).stat().st_size


@contextmanager
def _open_file(path: File) -> Iterator[Image.Image]:
    if _size_of(path) == 0:
        raise ValueError(f"{path}: the file is empty. Copy the picture again.")
    with _explained(str(path)), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's own size warning, and remarks on damaged EXIF data
        with Image.open(io.BytesIO(path.content) if isinstance(path, PictureBytes) else path, formats=FORMATS) as image:
            _check_size(image)
            yield image


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise ValueError(f"{name}: this is not a readable picture. Save it as one of: {', '.join(FORMATS)}.") from None
    except Image.DecompressionBombError:
        raise ValueError(f"{name}: the picture is over the limit of {MAX_PIXELS:,} pixels. Reduce it.") from None
    except PermissionError:
        raise
    except (OSError, SyntaxError, EOFError, ValueError, RuntimeError) as error:  # each decoder has its own
        cause = " ".join(str(error).split())
        raise ValueError(f"{name}: the picture is cut short or damaged ({cause}). Copy it again.") from None


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError


def _flatten(image: Image.Image, side: int) -> Image.Image:
    if image.mode == "F":
        samples = np.nan_to_num(np.asarray(image), posinf=0)
        # Floats run to 1, with highlights somewhat over it, or else to 255 or to 65,535.
        white = 1 if samples.max() <= 4 else 255 if samples.max() < 256 else 65535
        image = Image.fromarray((samples.clip(0, white) * (255 / white)).round().astype(np.uint8))
    elif image.mode.startswith("I"):
        samples = np.asarray(image)
        grey = (samples.clip(0, 65535) >> 8).astype(np.uint8)
        if "transparency" in image.info:
            grey[samples == image.info["transparency"]] = 255
        image = Image.fromarray(grey)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    image.info = {}  # Pillow would save a comment or a profile along with the pixels
    factor = min(image.size) // side
    return image.reduce(factor) if factor > 1 else image
