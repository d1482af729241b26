"""The pool of experiences: pictures, each with its caption if it has one.

A caption comes from the `metadata.jsonl` or `metadata.csv` of a `datasets` image folder, or from a `.txt` file beside
the picture.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm.auto import tqdm

from mmtg.processing.folders import is_hidden, list_pictures
from mmtg.processing.pictures import check_picture
from mmtg.processing.texts import tidy_text

from .levels import NUM_CANDIDATES
from .picture_ids import local_name, picture_id, remember
from .tables import GRID_SUFFIXES, Row, is_blank, read_rows
from .text_files import read_text

logger = logging.getLogger(__name__)

CAPTION_COLUMNS = ("text", "caption", "caption_zh", "caption_en")
CREDIT_COLUMNS = ("author", "license", "source")
_METADATA = {f"metadata{suffix}" for suffix in (".jsonl", *GRID_SUFFIXES)}


class Experience(NamedTuple):
    path: Path
    file_name: str  # an id, which tells nothing of the file's name or folder
    text: str = ""
    author: str = ""
    license: str = ""
    source: str = ""


def read_pool(folders: Sequence[Path], counts: Counter[str], caption_column: str | None = None) -> list[Experience]:
    """A broken picture is reported, counted and left out."""
    for folder in folders:
        if not folder.is_dir():
            raise FileNotFoundError(f"{folder}: there is no such folder of pictures. Check the path.")
    found = {path.resolve(): (folder, path) for folder in folders for path in list_pictures(folder, recursive=True)}
    metadata = {path: row for folder in folders for path, row in _read_metadata(folder).items()}
    columns = {column for row in metadata.values() for column in row}
    if caption_column and caption_column.lower() not in columns:
        raise ValueError(
            f"{folders[0]}: no metadata column is named {caption_column}. "
            f"The columns are: {', '.join(sorted(columns)) or 'none'}. Name one with --caption-column."
        )
    captions = [caption_column.lower()] if caption_column else CAPTION_COLUMNS

    pool: list[Experience] = []
    names = {}
    for folder, path in tqdm(found.values(), desc="Checking pictures", delay=2):
        row = metadata.get(path, {})
        try:
            check_picture(path)
            caption = next((str(row[column]) for column in captions if not is_blank(row.get(column))), "")
            if not caption and path.with_suffix(".txt").is_file():
                caption = read_text(path.with_suffix(".txt"))
        except (ValueError, OSError) as error:
            logger.warning("Skipped %s", error)
            counts["broken_pictures"] += 1
            continue
        name = picture_id(path, len(pool))
        names[name] = local_name(folder, path)
        credits = ("" if is_blank(row.get(column)) else tidy_text(str(row[column])) for column in CREDIT_COLUMNS)
        pool.append(Experience(path, name, tidy_text(caption), *credits))
    if len(pool) <= NUM_CANDIDATES:
        raise ValueError(
            f"{folders[0]}: the pool has {len(pool)} readable pictures, and the levels need {NUM_CANDIDATES + 1}. "
            "Add more."
        )
    remember(names)
    return pool


def _read_metadata(folder: Path) -> dict[Path, Row]:
    rows = {}
    for table in sorted(folder.rglob("*")):
        if table.name.lower() not in _METADATA or is_hidden(table.relative_to(folder)):
            continue
        for number, row in read_rows(table, known=("file_name", *CAPTION_COLUMNS)):
            if not row.get("file_name"):
                raise ValueError(f"{table}, row {number}: there is no file_name. Add the picture's name.")
            rows[table.parent / str(row["file_name"]).replace("\\", "/")] = row
    return rows
