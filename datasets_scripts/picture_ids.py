"""Datasets and reports are published, so they name a picture by an id. Only this machine's cache knows its file."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from mmtg.processing.folders import list_pictures

from .cache import Cache

_ID = re.compile(r"([0-9a-f]{16})-\d+")


def picture_id(path: Path, row: int) -> str:
    """The row tells apart two copies of one picture."""
    return f"{_digest(path.read_bytes())}-{row}"


def local_name(pool: Path, path: Path) -> str:
    return Path(pool.resolve().name, path.relative_to(pool)).as_posix()


def remember(names: Mapping[str, str]) -> None:
    _names().put((one, name.encode(errors="replace").decode()) for one, name in names.items())


def recall(ids: Iterable[str]) -> dict[str, str]:
    """Each picture's name, or its id again if it was read on another machine."""
    unnamed = {one: one for one in ids}
    return unnamed | _names().get(unnamed)


def as_ids(names: Iterable[str]) -> dict[str, str]:
    """A dataset of version 0.1 holds file names. They get ids too."""
    ids = {name: name if not name or _ID.fullmatch(name) else f"{_digest(name.encode())}-0" for name in names}
    remember({one: name for name, one in ids.items() if one != name})
    return ids


def locate(ids: Collection[str], pools: Sequence[Path]) -> dict[str, Path]:
    """The files of those pictures that lie in the pools."""
    paths = {}
    for pool in pools:
        for path in list_pictures(pool, recursive=True):
            paths[_digest(local_name(pool, path).encode(errors="replace"))] = path
            with suppress(OSError):  # the caller tells what is missing
                paths[_digest(path.read_bytes())] = path
    return {one: paths[one[:16]] for one in ids if one[:16] in paths}


def _names() -> Cache[str]:
    return Cache("picture-names", "names", "id", "name")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
