"""A corpus and a pool in, the five levels out: section 5.1.

Passages stream through an Arrow file on disk, so memory holds the pool and one batch. Embeddings are cached as they
are made, so a stopped build that is run again goes on where it was.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from datasets import Dataset, Features, List, Value
from datasets.arrow_writer import ArrowWriter
from tqdm.auto import tqdm

from mmtg.sources import cached_commit

from .embedding_cache import CachedEncoder
from .levels import LEVELS, compose_level
from .passages import SPLITS, Passage, assign_splits, couplets
from .pool import Experience
from .ranker import Ranker
from .retrieval import Retriever
from .tables import Row
from .writer import DatasetWriter, write_dataset

BATCH_SIZE = 256
_FEATURES = Features(topic=Value("string"), lines=List(Value("string")), author=Value("string"), split=Value("string"))


def build_dataset(
    passages: Iterable[Passage],
    pool: Sequence[Experience],
    encoder: CachedEncoder,
    out: Path,
    counts: Counter[str],
    ranker: Ranker | None = None,
    seed: int = 0,
    description: str = "",
) -> None:
    ranking = "a ranker trained on ratings" if ranker else "the encoder alone"
    about = {
        "encoder": encoder.encoder.name,
        "encoder_revision": encoder.encoder.revision or cached_commit(encoder.encoder.name),
        "description": f"{description}\n\nThe ranks are model-labelled, by {ranking}.".strip(),
    }
    with write_dataset(out, about) as writer, TemporaryDirectory(dir=writer.folder) as scratch:
        spooled = _spool(passages, Path(scratch) / "passages.arrow", counts)
        images = encoder.embed_pictures([experience.path for experience in pool], "Embedding pictures")
        texts = encoder.embed_texts([experience.text for experience in pool], "Embedding captions")
        writer.add_experiences(pool, images, texts)
        sample = spooled[:: len(spooled) // BATCH_SIZE + 1]["lines"]
        retriever = Retriever(images, texts, encoder.embed_texts(_all_couplets(sample), "Embedding sample couplets"))

        topic_ids: dict[str, int] = {}
        rng = np.random.default_rng(seed)
        with tqdm(total=len(spooled), desc="Retrieving", unit="passage") as bar:
            for batch in spooled.iter(BATCH_SIZE):
                new_topics = [topic for topic in dict.fromkeys(batch["topic"]) if topic not in topic_ids]
                topic_ids.update({topic: len(topic_ids) + index for index, topic in enumerate(new_topics)})
                writer.add_topics(new_topics, encoder.embed_texts(new_topics))

                queries = encoder.embed_texts(_all_couplets(batch["lines"]))
                candidates = retriever.search(queries)
                if ranker:
                    order = ranker.rank(queries, images[candidates], texts[candidates])
                    candidates = np.take_along_axis(candidates, order, 1)
                _write_levels(writer, batch, candidates, topic_ids, len(pool), rng)
                bar.update(len(batch["lines"]))
        del spooled  # an open Arrow file cannot be deleted on Windows


def _spool(passages: Iterable[Passage], path: Path, counts: Counter[str]) -> Dataset:
    with ArrowWriter(features=_FEATURES, path=str(path), writer_batch_size=BATCH_SIZE) as spool:
        for split, passage in assign_splits(tqdm(passages, desc="Reading", unit="passage", delay=2), counts):
            spool.write({"topic": passage.topic, "lines": passage.lines, "author": passage.author, "split": split})
        if not all(counts[split] for split in SPLITS):
            raise ValueError(
                "Train, validation and test each need a work that shares no couplet with the others, and the corpus "
                f"fills {sum(counts[split] > 0 for split in SPLITS)} of the 3. Add works, or raise --limit."
            )
        spool.finalize()
    return Dataset.from_file(str(path))


def _all_couplets(passages: Iterable[Sequence[str]]) -> list[str]:
    return [couplet for lines in passages for couplet in couplets(lines)]


def _write_levels(
    writer: DatasetWriter,
    batch: Row,
    candidates: np.ndarray,
    topic_ids: dict[str, int],
    pool_size: int,
    rng: np.random.Generator,
) -> None:
    by_passage = np.split(candidates, np.cumsum([len(couplets(lines)) for lines in batch["lines"]])[:-1])
    for level in LEVELS:
        rows: dict[str, list[Row]] = {split: [] for split in SPLITS}
        for topic, lines, author, split, own in zip(*(batch[column] for column in _FEATURES), by_passage):
            ids, ranks = compose_level(level, own.tolist(), pool_size, rng)
            rows[split].append(
                {
                    "topic": topic,
                    "lines": lines,
                    "author": author,
                    "level": level,
                    "experience_ids": ids,
                    "experience_ranks": ranks,
                    "candidate_ids": own.tolist(),
                    "topic_id": topic_ids[topic],
                }
            )
        for split in SPLITS:
            writer.add_rows(level, split, rows[split])
