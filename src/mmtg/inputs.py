"""The table that `mmtg write --input` reads: one input a row, as the pipeline's keywords."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mmtg.data.tables import Row, read_rows
from mmtg.processing.experiences import as_row, pair_experiences
from mmtg.processing.pictures import check_picture

_ALIASES = {"title": "topic", "image": "images", "text": "texts"}
_FORM_COLUMNS = ("template", "form", "tune", "acrostic", "rhyme")
_SEPARATOR = re.compile(r"[|\n]")


def check_input(topic: Any, images: Any, texts: Any) -> dict[str, Any]:
    """Refuse what the processor would, unreadable pictures included, before any model is loaded."""
    experiences = pair_experiences(topic, images, texts)
    for picture in experiences.images:
        if isinstance(picture, str | Path):
            check_picture(picture)
    return {"topic": topic, "images": experiences.images, "text": experiences.texts}


def read_inputs(path: Path, encoding: str | None = None, topic: str | None = None) -> Iterator[dict[str, Any]]:
    """`topic` serves the rows that have none."""
    number = 0
    for number, columns in read_rows(path, encoding):
        row = {_ALIASES[name]: value for name, value in columns.items() if name in _ALIASES} | columns
        if not row.keys() & _ALIASES.values():
            raise ValueError(f"{path}: the columns are {', '.join(columns)}. Name them topic, images and texts.")
        try:
            yield _read_row(row, path.parent, topic)
        except (ValueError, OSError) as error:
            raise ValueError(f"{path}, row {number}: {error}") from None
    if not number:
        raise ValueError(f"{path}: there are no rows. Give one for each poem, with topic, images or texts.")


def _read_row(row: Row, folder: Path, topic: str | None) -> dict[str, Any]:
    images = [_locate(image, folder) for image in _as_list(row.get("images"), semicolons=True)]
    texts = [_as_text(text) for text in _as_list(row.get("texts"), semicolons=len(images) > 1)]
    shape = {name: str(row[name]).strip() for name in _FORM_COLUMNS if row.get(name)}
    return check_input(_as_text(row.get("topic")) or topic, images, texts) | shape


def _as_list(cell: Any, semicolons: bool) -> list[Any]:
    """A cell of text holds a JSON list, or items with `|`, line breaks or else `;` between them."""
    if not isinstance(cell, str):
        return list(as_row(cell))
    if re.fullmatch(r'\[\s*(("|null).*)?\]', cell.strip(), re.DOTALL):
        try:
            return json.loads(cell)
        except json.JSONDecodeError as error:
            raise ValueError(f"A cell starts as a JSON list but is not one ({error.msg}). Correct it.") from None
    items = cell.split(";") if semicolons and not _SEPARATOR.search(cell.strip()) else _SEPARATOR.split(cell.strip())
    return [item.strip() for item in items] if cell.strip() else []


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


def _locate(image: Any, folder: Path) -> Any:
    """A relative path is looked for beside the table, and then in the working folder."""
    if not isinstance(image, str) or not image.strip():
        return image
    path = Path(image).expanduser()
    return str(folder / path if (folder / path).exists() else path)
