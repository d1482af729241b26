"""This machine's caches: SQLite files in `$MMTG_CACHE`, or else under Hugging Face's cache.

One that is full, read-only or damaged gives one warning, and the work goes on without it.
"""

import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import AnyStr, Generic

from huggingface_hub.constants import HF_HOME

logger = logging.getLogger(__name__)

_REPORTED: set[Path] = set()


class Cache(Generic[AnyStr]):
    """One table of keys and values, in a file of its own."""

    def __init__(self, name: str, table: str, key: str, value: str) -> None:
        self.path = Path(os.environ.get("MMTG_CACHE") or Path(HF_HOME) / "mmtg", f"{name}.sqlite")
        self.table, self.key, self.value = table, key, value

    def get(self, keys: Iterable[AnyStr]) -> dict[AnyStr, AnyStr]:
        found: dict[AnyStr, AnyStr] = {}
        with self._forgiving(), self._open() as store:
            for key in keys:
                found.update(store.execute(f"SELECT * FROM {self.table} WHERE {self.key} = ?", (key,)))
        return found

    def put(self, rows: Iterable[tuple[AnyStr, AnyStr]]) -> None:
        with self._forgiving(), self._open() as store, store:
            store.executemany(f"INSERT OR REPLACE INTO {self.table} VALUES (?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=600)) as store:
            store.execute(f"CREATE TABLE IF NOT EXISTS {self.table} ({self.key} PRIMARY KEY, {self.value})")
            yield store

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if self.path not in _REPORTED:
                _REPORTED.add(self.path)
                logger.warning("%s: going on without this cache (%s). Delete it, or set MMTG_CACHE.", self.path, error)
