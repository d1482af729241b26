"""This machine's caches: SQLite files in `$MMTG_CACHE`, or else under Hugging Face's cache."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from huggingface_hub.constants import HF_HOME


@contextmanager
def open_cache(name: str) -> Iterator[sqlite3.Connection]:
    path = Path(os.environ.get("MMTG_CACHE") or Path(HF_HOME) / "mmtg", f"{name}.sqlite")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=600)) as store:
            yield store
    except sqlite3.Error as error:
        raise OSError(f"{path}: the cache is unusable ({error}). Delete it, or set MMTG_CACHE elsewhere.") from None
