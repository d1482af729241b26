"""A dataset folder: its format, and how training and evaluation open it.

`README.md` declares the configs `level_1` to `level_5`, `pool` and `topics`. `mmtg.json` records the format version,
the encoder and the files. Each embedding is stored once, as float16, in `pool` or in `topics`.
"""

import json
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, DatasetInfo

from mmtg.sources import check_format, find_folder

from .tables import Row

FORMAT_VERSION = 1
MANIFEST = "mmtg.json"

LEVEL_SCHEMA = pa.schema(
    {
        "topic": pa.string(),
        "lines": pa.list_(pa.string()),
        "author": pa.string(),
        "level": pa.int8(),
        "experience_ids": pa.list_(pa.int32()),
        "experience_ranks": pa.list_(pa.int8()),
        "candidate_ids": pa.list_(pa.list_(pa.int32())),
        "topic_id": pa.int32(),
    }
)


def embedding_column(embeddings: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(embeddings.astype(np.float16, copy=False).ravel(), embeddings.shape[1])


def embeddings_of(rows: Dataset, column: str) -> np.ndarray:
    values = rows.with_format("arrow")[:][column].combine_chunks()
    return values.flatten().to_numpy().reshape(len(values), -1)


class EPassages:
    """A dataset, from a folder or a Hub id."""

    def __init__(self, name: str | Path) -> None:
        self.name = str(name)
        self.folder = find_folder(name, "dataset")
        if not (self.folder / MANIFEST).is_file():
            raise ValueError(f"{name}: the folder has no {MANIFEST}. Make a dataset with `mmtg dataset build`.")
        self.manifest: Row = json.loads((self.folder / MANIFEST).read_text(encoding="utf-8"))
        check_format(name, self.manifest["format_version"], FORMAT_VERSION)
        self.encoder: str = self.manifest["encoder"]
        self.encoder_revision: str | None = self.manifest["encoder_revision"]

    def require_encoder(self, encoder: str) -> None:
        if encoder != self.encoder:
            raise ValueError(
                f"{self.name}: the dataset was embedded by {self.encoder}, and the model takes {encoder}. "
                f"Build the dataset with --encoder {encoder}."
            )

    def rows(self, level: int, split: str) -> Dataset:
        """In a built dataset, row i is the same passage at every level."""
        return self._dataset(f"level_{level}/{split}")

    @cached_property
    def pool(self) -> Dataset:
        return self._dataset("pool/train", ["image_embeds", "text_embeds"])

    @cached_property
    def topics(self) -> Dataset:
        return self._dataset("topics/all")

    def describe_pool(self) -> list[dict[str, str]]:
        """Each experience's `file_name` and `text`."""
        return self._read("pool/train", ["file_name", "text"]).to_pylist()

    @cached_property
    def image_embeds(self) -> np.ndarray:
        return embeddings_of(self.pool, "image_embeds")

    @cached_property
    def text_embeds(self) -> np.ndarray:
        return embeddings_of(self.pool, "text_embeds")

    @cached_property
    def topic_embeds(self) -> np.ndarray:
        return embeddings_of(self.topics, "topic_embeds")

    def embeds_of(self, row: Row) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A level row's topic, pictures and texts."""
        ids = row["experience_ids"]
        return self.topic_embeds[row["topic_id"]], self.image_embeds[ids], self.text_embeds[ids]

    def input_of(self, row: Row) -> Row:
        """A level row as the pipeline's keywords."""
        return {"topic": row["topic"], "embeds": self.embeds_of(row), "lines": len(row["lines"])}

    def _read(self, part: str, columns: list[str] | None = None) -> pa.Table:
        if part not in self.manifest["files"]:
            raise ValueError(f"{self.name}: the dataset has no {part}. It has: {', '.join(self.manifest['files'])}.")
        return pq.read_table(self.folder / self.manifest["files"][part], columns=columns)

    def _dataset(self, part: str, columns: list[str] | None = None) -> Dataset:
        return Dataset(self._read(part, columns), info=DatasetInfo(), fingerprint=part.replace("/", "-"))
