"""The sheet on which people rate how well each candidate fits its couplet."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from mmtg.processing.encoders import Encoder

from .embedding_cache import CachedEncoder
from .folder import EPassages
from .passages import couplets
from .picture_ids import recall
from .ranker import Ratings
from .tables import distinct_sheets, read_rating, read_rows, write_sheet

FEWEST_COUPLETS = 10


def write_candidate_sheet(data: EPassages, path: Path, passages: int, seed: int = 0) -> None:
    """A sample of the training passages. A couplet's candidates are shuffled, so that their order tells nothing."""
    rng, pool, rows = random.Random(seed), data.describe_pool(), data.rows(5, "train")
    chosen = rows.select(sorted(rng.sample(range(len(rows)), min(passages, len(rows)))))
    names = recall(experience["file_name"] for experience in pool)
    cells = [
        [couplet, names[pool[candidate]["file_name"]], pool[candidate]["text"], "", pool[candidate]["file_name"]]
        for row in chosen
        for couplet, candidates in zip(couplets(row["lines"]), row["candidate_ids"] or [])
        for candidate in rng.sample(candidates, len(candidates))
    ]
    if not cells:
        raise ValueError(f"{data.name}: the dataset records no candidates. Make one with `mmtg dataset build`.")
    write_sheet(path, ["couplet", "picture", "caption", "rating", "id"], cells)


def read_ratings(data: EPassages, sheets: Sequence[Path]) -> Ratings:
    """Several raters' ratings are averaged. A couplet counts if its rated candidates do not all tie."""
    ids = {experience["file_name"]: index for index, experience in enumerate(data.describe_pool())}
    ids |= {name: ids[one] for one, name in recall(ids).items()}
    given: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sheet in distinct_sheets(sheets):
        for number, row in read_rows(sheet, known=("couplet", "rating")):
            if not (rating := read_rating(row, "rating", f"{sheet}, row {number}")):
                continue
            cells = row.get("couplet"), row.get("id") or row.get("picture")
            couplet, picture = (str(cell or "").strip().removeprefix("'") for cell in cells)
            if picture not in ids or not couplet:
                raise ValueError(
                    f"{sheet}, row {number}: the couplet is empty, or the picture '{picture}' is not in {data.name}. "
                    "Give the dataset that the sheet came from."
                )
            given[couplet][ids[picture]].append(rating)
    means = {couplet: {one: fmean(values) for one, values in group.items()} for couplet, group in given.items()}
    groups = {couplet: group for couplet, group in sorted(means.items()) if len(set(group.values())) > 1}
    if len(groups) < FEWEST_COUPLETS:
        raise ValueError(
            f"{sheets[0]}: {len(groups)} couplets have candidates with different ratings, and the ranker needs "
            f"{FEWEST_COUPLETS}. Rate more, from 1 to 5."
        )

    candidates, ratings = np.zeros((2, len(groups), max(map(len, groups.values()))))
    for index, group in enumerate(groups.values()):
        candidates[index, : len(group)], ratings[index, : len(group)] = zip(*sorted(group.items()))
    queries = CachedEncoder(Encoder(data.encoder, data.encoder_revision)).embed_texts(
        list(groups), "Embedding couplets"
    )
    parts = (
        embeds[candidates.astype(int)] * (ratings > 0)[..., None] for embeds in (data.image_embeds, data.text_embeds)
    )
    return Ratings(*(torch.from_numpy(part.astype(np.float32)) for part in (queries, *parts, ratings)))
