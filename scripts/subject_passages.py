"""The dataset on which the variants are compared: `python scripts/subject_passages.py OUT`.

`mmtg dataset build` embeds every couplet and title, which for the lyrics takes hours of a CPU. But each couplet was
written for a subject, so here nothing is retrieved, and only the subjects' words are embedded.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from torch.nn.functional import normalize

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.folder import EPassages
from mmtg.data.levels import LEVELS, NUM_CANDIDATES, compose_level
from mmtg.data.passages import PASSAGE_LINES, couplet_keys
from mmtg.data.pool import CREDIT_COLUMNS, Experience
from mmtg.data.retrieval import Retriever
from mmtg.data.writer import DatasetWriter, write_dataset
from mmtg.loading import STARTER
from mmtg.loading.weights import open_model
from mmtg.output import Output
from mmtg.processing.melody import PAUSE
from mmtg.processing.packing import unpack
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.plain.corpus import PlainPoem, read_plain_poems

ROOT = Path(__file__).parents[1]
LYRICS, PHOTOS = ROOT / "corpora" / "zh-lyrics.jsonl.gz", ROOT / "e-passages"
VALIDATION_PASSAGES = 16
DESCRIPTION = (
    "Model-written lyrics. An experience is a subject that couplets were written for, with the open photo nearest to "
    "it. A couplet's candidates are its own subject and the two nearest. A topic's embedding is composed from the "
    "starter's token table. Training passages are shorter lyrics of one occasion, joined."
)


def split_lyrics(lyrics: Sequence[PlainPoem], rng: np.random.Generator) -> dict[str, list[PlainPoem]]:
    """The lyrics that were written in ten lines are held out, since only they are one song throughout."""
    whole = [one for one in lyrics if len(one.lines) == PASSAGE_LINES]
    held_out = {key for one in whole for key in couplet_keys(one.lines)}
    short = [one for one in lyrics if held_out.isdisjoint(couplet_keys(one.lines))]
    whole = [whole[index] for index in rng.permutation(len(whole))]
    train = list(joined(short))
    return {"train": train, "validation": whole[:VALIDATION_PASSAGES], "test": whole[VALIDATION_PASSAGES:]}


def joined(lyrics: Sequence[PlainPoem]) -> Iterator[PlainPoem]:
    """Ten lines of lyrics that share an occasion and have neighbouring titles, under the first one's title."""
    begun = None
    for one in sorted(lyrics, key=lambda one: (one.occasion, one.title)):
        if begun and begun.occasion == one.occasion:
            one = begun._replace(lines=begun.lines + one.lines, subjects=begun.subjects + one.subjects)
        begun = one if len(one.lines) < PASSAGE_LINES else None
        if not begun:
            yield one._replace(lines=one.lines[:PASSAGE_LINES], subjects=one.subjects[: PASSAGE_LINES // 2])


def add_pool(writer: DatasetWriter, words: list[str], processor: MMTGProcessor, photos: EPassages) -> list[list[int]]:
    """Returns each subject's candidates, itself first."""
    table = processor.plain["subjects"]
    rows = unpack(table["rows"])[[table["words"].index(word) for word in words]]
    nearest = Retriever(photos.image_embeds, 0 * photos.image_embeds, rows).search(rows)[:, 0]
    credits = pq.read_table(PHOTOS / photos.manifest["files"]["pool/train"], columns=["file_name", *CREDIT_COLUMNS])
    pool = [Experience(Path(), text=word, **photo) for word, photo in zip(words, credits.take(nearest).to_pylist())]
    texts = CachedEncoder(processor.clip).embed_texts(words, "Embedding subjects")
    writer.add_experiences(pool, photos.image_embeds[nearest], texts)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return np.argsort(-(rows @ rows.T + np.eye(len(rows))), kind="stable")[:, :NUM_CANDIDATES].tolist()


def compose_topics(topics: Sequence[str], processor: MMTGProcessor) -> np.ndarray:
    """The direction of a topic's characters in the token table, as far from the mean text as a usual row."""
    table = open_model(STARTER).token_table
    rows = table.centred()
    length = rows[table.scales > 0].norm(dim=-1).median()
    return np.stack([table.mean + length * normalize(rows[ids].sum(0), dim=0) for ids in processor.tokenize(topics)])


def build(out: Path) -> None:
    photos, processor, rng = EPassages(PHOTOS), MMTGProcessor.from_pretrained(STARTER), np.random.default_rng(0)
    known = set(processor.plain["subjects"]["words"])
    lyrics = [
        one
        for one in read_plain_poems([str(LYRICS)])
        if len(one.lines) == 2 * len(one.subjects) and known >= {*one.subjects} and PAUSE not in "".join(one.lines)
    ]
    splits, words = split_lyrics(lyrics, rng), sorted({word for one in lyrics for word in one.subjects})
    topics = sorted({one.title for passages in splits.values() for one in passages})
    topic_ids = {topic: index for index, topic in enumerate(topics)}
    about = {"encoder": photos.encoder, "encoder_revision": photos.encoder_revision, "description": DESCRIPTION}
    with write_dataset(out, about) as writer:
        candidates_of = dict(zip(words, add_pool(writer, words, processor, photos)))
        writer.add_topics(topics, compose_topics(topics, processor))
        for level in LEVELS:
            for split, passages in splits.items():
                rows = []
                for one in passages:
                    candidates = [candidates_of[word] for word in one.subjects]
                    ids, ranks = compose_level(level, candidates, len(words), rng)
                    row = {"topic": one.title, "lines": one.lines, "author": "model-written", "level": level}
                    row |= {"experience_ids": ids, "experience_ranks": ranks, "candidate_ids": candidates}
                    rows.append(row | {"topic_id": topic_ids[one.title]})
                writer.add_rows(level, split, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the lyric corpus a dataset, through its subjects.")
    parser.add_argument("out", type=Path)
    with Output(parser.parse_args().out, "dataset", False, [LYRICS, PHOTOS]).writing() as folder:
        build(folder)
