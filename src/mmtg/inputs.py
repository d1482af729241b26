"""The table that `mmtg write --input` reads: one input a row, as a request."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from mmtg.data.tables import Row, read_rows
from mmtg.processing.experiences import as_row
from mmtg.processing.request import Request, as_request

_ALIASES = {"title": "topic", "image": "images", "text": "texts"}
_FORM_COLUMNS = ("template", "form", "tune", "acrostic", "rhyme", "style", "occasion", "include", "avoid")
_WORD_COLUMNS = ("include", "avoid")
_SEPARATOR = re.compile(r"[|\n]")


def read_inputs(path: Path, encoding: str | None, shared: Mapping[str, object]) -> Iterator[Request]:
    """`shared` holds the keywords for the rows that lack them."""
    number = 0
    for number, columns in read_rows(path, encoding):
        row = {_ALIASES[name]: value for name, value in columns.items() if name in _ALIASES} | columns
        if not row.keys() & _ALIASES.values():
            raise ValueError(f"{path}: the columns are {', '.join(columns)}. Name them topic, images and texts.")
        try:
            yield as_request(_read_row(row, path.parent), shared)
        except (ValueError, OSError) as error:
            raise ValueError(f"{path}, row {number}: {error}") from None
    if not number:
        raise ValueError(f"{path}: there are no rows. Give one for each poem, with topic, images or texts.")


def _read_row(row: Row, folder: Path) -> dict[str, object]:
    images = [_locate(image, folder) for image in _as_list(row.get("images"), semicolons=True)]
    texts = [_as_text(text) for text in _as_list(row.get("texts"), semicolons=len(images) > 1)]
    shape = {
        name: " ".join(map(str, _as_list(row[name], False))) if name in _WORD_COLUMNS else str(row[name]).strip()
        for name in _FORM_COLUMNS
        if row.get(name)
    }
    return {"topic": _as_text(row.get("topic")) or None, "images": images, "text": texts, **shape}


def _as_list(cell: object, semicolons: bool) -> list[object]:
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


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _locate(image: object, folder: Path) -> object:
    """A relative path is looked for beside the table, and then in the working folder."""
    if not isinstance(image, str) or not image.strip():
        return image
    path = Path(image).expanduser()
    return str(folder / path if (folder / path).exists() else path)
