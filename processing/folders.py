"""Folders of pictures: which files count, and in which order."""

import os
import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from .picture_sources import as_picture
from .pictures import FORMATS, Picture
from .refusals import refusing

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".jfi", ".jif", ".pjpeg", ".pjp", ".mpo", ".png", ".apng", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".tif", ".tiff", ".bmp", ".dib", ".gif"}
)
# What lies beside pictures: captions, tables, a camera's notes and videos. Any other file may be a picture.
_NOT_PICTURES = frozenset(
    {".txt", ".lrc", ".md", ".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".yaml", ".xml", ".html", ".py"}
    | {".db", ".ini", ".aae", ".xmp", ".thm", ".mov", ".mp4", ".m4v", ".avi", ".3gp", ".mp3", ".wav", ".zip", ".gz"}
)
_MOST_NAMED = 20


def list_pictures(folder: str | os.PathLike[str], recursive: bool = False) -> list[Path]:
    """The pictures of a folder in natural order (1, 2, 10), without hidden files."""
    root = Path(folder)
    files = _visible_files(root, recursive)
    found = [path for path in files if path.suffix.lower() in SUFFIXES]
    others = [
        path for path in files if path.suffix.lower() not in SUFFIXES and path.suffix.lower() not in _NOT_PICTURES
    ]
    left_out = f"Left out, though they may be pictures: {name_some([path.relative_to(root) for path in others])}."
    advice = f"Save pictures as one of {', '.join(FORMATS)}, with its suffix."
    if not found:
        if below := [path.parent for path in _visible_files(root, True) if path.suffix.lower() in SUFFIXES]:
            raise ValueError(
                f"{root}: its pictures are in subfolders: {name_some([*dict.fromkeys(below)])}. Give those."
            )
        raise ValueError(" ".join([f"{root}: the folder holds no pictures.", *[left_out] * bool(others), advice]))
    if others:
        warnings.warn(f"{root}: {left_out} {advice}", stacklevel=1)
    return found


@refusing("bad_picture")
def expand_folders(pictures: Iterable[object]) -> list[Picture | None]:
    """Put each folder's pictures in its place. An empty path means "no picture for this step"."""
    expanded: list[Picture | None] = []
    for given in pictures:
        picture = None if given is None else as_picture(given)
        if not isinstance(picture, str | os.PathLike):
            expanded.append(picture)
        elif not os.fspath(picture).strip():
            expanded.append(None)
        elif Path(picture).is_dir():
            expanded.extend(list_pictures(picture))
        else:
            expanded.append(picture)
    return expanded


def is_hidden(path: Path) -> bool:
    """Whether a relative path is, or lies in, something that an operating system or Excel keeps for itself."""
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in path.parts)


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """A sort key that compares runs of digits as numbers."""
    pieces = re.split(r"(\d+)", str(path).casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)


def name_some(names: Sequence[object]) -> str:
    shown = ", ".join(map(str, names[:_MOST_NAMED]))
    return f"{shown} and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else shown


def _visible_files(root: Path, recursive: bool) -> list[Path]:
    paths = root.rglob("*") if recursive else root.iterdir()
    return sorted((one for one in paths if not is_hidden(one.relative_to(root)) and one.is_file()), key=natural_order)
