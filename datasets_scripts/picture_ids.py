"""Datasets and reports are published, so they name a picture by an id. Only this machine's cache knows its file."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from mmtg.processing.folders import list_pictures

from .cache import open_cache

_ID = re.compile(r"([0-9a-f]{16})-\d+")
_TABLE = "CREATE TABLE IF NOT EXISTS names (id TEXT PRIMARY KEY, name TEXT)"


def picture_id(path: Path, row: int) -> str:
    """The row tells apart two copies of one picture."""
    return f"{_digest(path.read_bytes())}-{row}"


def local_name(pool: Path, path: Path) -> str:
    return Path(pool.resolve().name, path.relative_to(pool)).as_posix()


def remember(names: Mapping[str, str]) -> None:
    with open_cache("picture-names") as store, store:
        store.execute(_TABLE)
        rows = ((one, name.encode(errors="replace").decode()) for one, name in names.items())
        store.executemany("INSERT OR REPLACE INTO names VALUES (?, ?)", rows)


def recall(ids: Iterable[str]) -> dict[str, str]:
    """Each picture's name, or its id again if it was read on another machine."""
    with open_cache("picture-names") as store:
        store.execute(_TABLE)
        query = "SELECT name FROM names WHERE id = ?"
        return {one: (store.execute(query, (one,)).fetchone() or [one])[0] for one in ids}


def as_ids(names: Iterable[str]) -> dict[str, str]:
    """A dataset of version 0.1 holds file names. They get ids too."""
    ids = {name: name if not name or _ID.fullmatch(name) else f"{_digest(name.encode())}-0" for name in names}
    remember({one: name for name, one in ids.items() if one != name})
    return ids


def locate(ids: Collection[str], pools: Sequence[Path]) -> dict[str, Path]:
    """The files of those pictures that lie in the pools."""
    paths = {
        _digest(key): path
        for pool in pools
        for path in list_pictures(pool, recursive=True)
        for key in (path.read_bytes(), local_name(pool, path).encode(errors="replace"))
    }
    return {one: paths[one[:16]] for one in ids if one[:16] in paths}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
