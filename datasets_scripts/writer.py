"""Writes a dataset folder a batch at a time."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .card import write_card
from .folder import FORMAT_VERSION, LEVEL_SCHEMA, MANIFEST, embedding_column
from .pool import CREDIT_COLUMNS, Experience
from .tables import Row

_POOL_ROWS_PER_GROUP = 4096


class DatasetWriter:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        self.rows: Counter[str] = Counter()
        self._stack = stack
        self._files: dict[str, pq.ParquetWriter] = {}

    def add_experiences(self, pool: Sequence[Experience], images: np.ndarray, texts: np.ndarray) -> None:
        for start in range(0, len(pool), _POOL_ROWS_PER_GROUP):
            part = slice(start, start + _POOL_ROWS_PER_GROUP)
            columns = {
                name: [getattr(experience, name) for experience in pool[part]]
                for name in ("file_name", "text", *CREDIT_COLUMNS)
            }
            embeds = {"image_embeds": embedding_column(images[part]), "text_embeds": embedding_column(texts[part])}
            self._append("pool/train", pa.table(columns | embeds))

    def add_topics(self, topics: Sequence[str], embeddings: np.ndarray) -> None:
        if topics:
            self._append("topics/all", pa.table({"topic": topics, "topic_embeds": embedding_column(embeddings)}))

    def add_rows(self, level: int, split: str, rows: Sequence[Row]) -> None:
        if rows:
            self._append(f"level_{level}/{split}", pa.Table.from_pylist(rows, LEVEL_SCHEMA))

    def _append(self, part: str, table: pa.Table) -> None:
        if part not in self._files:
            (self.folder / part).parent.mkdir(exist_ok=True)
            writer = pq.ParquetWriter(self.folder / part, table.schema, compression="zstd", use_dictionary=False)
            self._files[part] = self._stack.enter_context(writer)
        self._files[part].write_table(table)
        self.rows[part] += len(table)


@contextmanager
def write_dataset(folder: Path, about: Row) -> Iterator[DatasetWriter]:
    """`folder` is empty. `about` goes into the manifest: `encoder`, `encoder_revision` and `description`."""
    with ExitStack() as stack:
        writer = DatasetWriter(folder, stack)
        yield writer
    files = {part: _name_by_content(folder, part) for part in sorted(writer.rows)}
    manifest = {"format_version": FORMAT_VERSION, **about, "files": files}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    write_card(folder, manifest, writer.rows)


def _name_by_content(folder: Path, part: str) -> str:
    """`datasets` would serve a rebuilt folder from its cache if the files kept their names."""
    with (folder / part).open("rb") as file:
        name = f"{part}-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}.parquet"
    (folder / part).rename(folder / name)
    return name
