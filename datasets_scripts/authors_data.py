"""The authors' data pickles as a dataset folder. They hold WenLan's embeddings and no pictures."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from mmtg.processing.encoders import WENLAN

from .levels import LEVELS
from .pickles import read_pickle
from .pool import Experience
from .tables import Row
from .writer import DatasetWriter, write_dataset

_STEPS = 5
_BATCH_SIZE = 256
_DESCRIPTION = (
    "Converted from the data released with the MMTG paper, whose authors made and labelled it. A row's level is their "
    "rating, and 5 where there is none. They released no pictures, candidates or ranks."
)


def import_dataset(files: Mapping[str, Path], out: Path) -> None:
    """`files` maps a split to its pickle. An experience or topic that recurs is stored once."""
    with write_dataset(out, {"encoder": WENLAN, "encoder_revision": None, "description": _DESCRIPTION}) as writer:
        converter = _Converter(writer)
        for split, path in files.items():
            records = read_pickle(path)
            if not isinstance(records, list) or not records:
                raise ValueError(f"{path}: this is not a list of passages. Give one of the authors' data files.")
            for number, record in enumerate(records, 1):
                try:
                    converter.add(record)
                except KeyError as error:
                    raise ValueError(f"{path}, row {number}: there is no {error.args[0]}. Check the file.") from None
                except (TypeError, ValueError) as error:
                    raise ValueError(f"{path}, row {number}: {error}. Check the file.") from None
                if number % _BATCH_SIZE == 0 or number == len(records):
                    converter.flush(split)


class _Converter:
    def __init__(self, writer: DatasetWriter) -> None:
        self.writer = writer
        self.size = 0
        self.ids: dict[str, dict[bytes, int]] = defaultdict(dict)
        self.new: dict[str, list[tuple[str, np.ndarray]]] = defaultdict(list)
        self.rows: dict[int, list[Row]] = defaultdict(list)

    def add(self, record: Row) -> None:
        topic, level = str(record["topic"]), int(record.get("rating", 5))
        if level not in LEVELS:
            raise ValueError(f"the rating is {level}, not 1 to 5")
        experiences = [
            self._store("pool", str(record.get(f"r_{step}", "")), record[f"img_{step}_emb"], record[f"r_{step}_emb"])
            for step in range(_STEPS)
        ]
        self.rows[level].append(
            {
                "topic": topic,
                "lines": [str(line) for line in record["lyrics"]],
                "level": level,
                "experience_ids": experiences,
                "topic_id": self._store("topics", topic, record["topic_emb"]),
            }
        )

    def flush(self, split: str) -> None:
        if pool := self.new["pool"]:
            images, texts = np.stack([embeds for _, embeds in pool], 1)
            self.writer.add_experiences([Experience(Path(), "", text) for text, _ in pool], images, texts)
        if topics := self.new["topics"]:
            self.writer.add_topics([text for text, _ in topics], np.concatenate([embeds for _, embeds in topics]))
        for level, rows in self.rows.items():
            self.writer.add_rows(level, split, rows)
        self.new.clear()
        self.rows.clear()

    def _store(self, part: str, text: str, *vectors: object) -> int:
        embeds = np.stack([np.asarray(vector, np.float16).ravel() for vector in vectors])
        self.size = self.size or embeds.shape[1]
        if embeds.shape[1] != self.size:
            raise ValueError(f"an embedding has {embeds.shape[1]} numbers, and the first had {self.size}")
        key = hashlib.blake2b(text.encode() + embeds.tobytes(), digest_size=16).digest()
        if key not in self.ids[part]:
            self.ids[part][key] = len(self.ids[part])
            self.new[part].append((text, embeds))
        return self.ids[part][key]
