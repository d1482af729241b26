"""Pictures as people save them, turned into upright 8-bit RGB.

A file's format is taken from its content. Its suffix matters only when a folder is listed.
"""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

pillow_heif.register_heif_opener()

Picture = str | os.PathLike[str] | Image.Image

MAX_PIXELS = 120_000_000
# Twice what the encoders read, so that their own resizing still has detail to work from.
WORKING_SIDE = 448
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif"}
)


def open_picture(picture: Picture) -> Image.Image:
    """The first frame of a picture: upright, in RGB, laid on white, and reduced if it is large."""
    if isinstance(picture, Image.Image):
        with _refusing("the picture"):
            return _flatten(picture)
    with _open_file(picture) as image:
        image.draft(None, (WORKING_SIDE, WORKING_SIDE))
        return _flatten(image)


def check_picture(path: str | os.PathLike[str]) -> None:
    """Refuse a file that `open_picture` would refuse. A JPEG is decoded at an eighth of its size for this."""
    with _open_file(path) as image:
        image.draft(None, (1, 1))
        image.load()


def time_taken(picture: Picture) -> str:
    """The EXIF time, as `YYYY:MM:DD HH:MM:SS`, or `""`."""
    with nullcontext(picture) if isinstance(picture, Image.Image) else _open_file(picture) as image:
        exif = image.getexif()
        time = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime)
    return time if isinstance(time, str) and re.match(r"[12]\d{3}:", time) else ""


def list_pictures(folder: str | os.PathLike[str], recursive: bool = False) -> list[Path]:
    """The pictures of a folder in natural order (1, 2, 10), without hidden files."""
    root = Path(folder)
    found = [
        path
        for path in (root.rglob("*") if recursive else root.iterdir())
        if path.suffix.lower() in SUFFIXES and not is_hidden(path.relative_to(root)) and path.is_file()
    ]
    if not found:
        raise ValueError(f"{root}: the folder holds no pictures. Add files in one of: {', '.join(FORMATS)}.")
    return sorted(found, key=natural_order)


def expand_folders(pictures: Iterable[Picture | None]) -> list[Picture | None]:
    """Put each folder's pictures in its place. An empty path means "no picture for this step"."""
    expanded: list[Picture | None] = []
    for picture in pictures:
        if picture is None or isinstance(picture, Image.Image):
            expanded.append(picture)
        elif not isinstance(picture, str | os.PathLike):
            raise ValueError(f"A picture must be a path or a PIL image, not {type(picture).__name__}.")
        elif not os.fspath(picture).strip():
            expanded.append(None)
        elif Path(picture).is_dir():
            expanded.extend(list_pictures(picture))
        else:
            expanded.append(picture)
    return expanded


def is_hidden(path: Path) -> bool:
    """Whether a relative path is, or lies in, something that an operating system keeps for itself."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """A sort key that compares runs of digits as numbers."""
    pieces = re.split(r"(\d+)", str(path).casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)


@contextmanager
def _open_file(path: str | os.PathLike[str]) -> Iterator[Image.Image]:
    if not Path(path).is_file():
        raise FileNotFoundError(f"{path}: there is no such picture. Check the path.")
    if Path(path).stat().st_size == 0:
        raise ValueError(f"{path}: the file is empty. Copy the picture again.")
    with _refusing(os.fspath(path)), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's own size warning, and remarks on damaged EXIF data
        with Image.open(path, formats=FORMATS) as image:
            _check_size(image)
            yield image


@contextmanager
def _refusing(name: str) -> Iterator[None]:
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


def _flatten(image: Image.Image) -> Image.Image:
    _check_size(image)
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        samples = np.asarray(image)
        grey = (samples.clip(0, 65535) >> 8).astype(np.uint8)
        if "transparency" in image.info:
            grey[samples == image.info["transparency"]] = 255
        image = Image.fromarray(grey)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("RGB")
    factor = min(image.size) // WORKING_SIDE
    return image.reduce(factor) if factor > 1 else image
