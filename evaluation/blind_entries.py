"""The poems of a blind rating: each system's for each request, and some of the corpus's own."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.tables import read_rows
from mmtg.loading import STARTER
from mmtg.loading.pipeline import LoadedPipeline
from mmtg.processing.pictures import check_picture
from mmtg.processing.processing_mmtg import MMTGProcessor

from .blind_rating import CEILING, CEILING_POEMS, Entry


class Asked(NamedTuple):
    topic: str
    images: list[Path]
    shows: list[str]


def read_asked(path: Path, photos: Path, language: str | None = None) -> list[Asked]:
    """Only the topic and the pictures reach a model, so it has to infer the occasion."""
    asked = []
    for number, row in read_rows(path):
        topic, images, shows = map(row.get, Asked._fields)
        topic = row.get(f"topic_{language}") or topic
        if not (topic and isinstance(images, list) and isinstance(shows, list) and len(images) == len(shows)):
            raise ValueError(f"{path}, row {number}: give a topic, a list of images, and a list of what each shows.")
        asked.append(Asked(str(topic), [photos / image for image in images], shows))
        for image in asked[-1].images:
            check_picture(image)
    return asked


def system_entries(name: str, pipe: LoadedPipeline, asked: Sequence[Asked], **options: object) -> list[Entry]:
    inputs = [{"topic": one.topic, "images": one.images} for one in asked]
    written = pipe(inputs, encoder=CachedEncoder(pipe.processor.clip, exact=True), **options)
    return [Entry(name, one.topic, one.shows, poems[0]["lines"]) for one, poems in zip(asked, written)]


def ceiling_entries(corpus: Path, seed: int, in_english: bool = False) -> list[Entry]:
    """Like the requests, they have photos and are no acrostics. In another language their photos would stand out."""
    tables = MMTGProcessor.from_pretrained(STARTER).plain if in_english else None
    english = dict(zip(tables["subjects"]["words"], tables["subjects"]["glosses"])) if tables else {}
    rows = [row for _, row in read_rows(corpus) if row.get("subjects") and not row.get("acrostic")]
    if len(rows) < CEILING_POEMS:
        raise ValueError(
            f"{corpus}: the ceiling needs {CEILING_POEMS} poems with subjects. Give the plain corpus first."
        )
    return [
        Entry(CEILING, row["title"], [english.get(word, [word])[0] for word in row["subjects"]], row["lines"])
        for row in random.Random(seed).sample(rows, CEILING_POEMS)
    ]
