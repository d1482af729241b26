"""The table that `mmtg write --input` reads: one input a row, as a request."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mmtg.data.cells import read_list
from mmtg.data.tables import GRID_SUFFIXES, Row, is_blank, name_columns, read_rows
from mmtg.data.text_files import split_name
from mmtg.processing.experiences import as_row
from mmtg.processing.request import REQUEST_OPTIONS, Request, as_request

logger = logging.getLogger(__name__)

COLUMNS = ("topic", "images", "texts", *sorted(REQUEST_OPTIONS - {"topic", "images", "text", "embeds"}))
_ALIASES = {"title": "topic", "image": "images", "text": "texts"}
_SEPARATOR = re.compile(r"[|\n]")
_SWITCHES = {"true": True, "yes": True, "1": True, "是": True, "false": False, "no": False, "0": False, "否": False}
_MOST_MISTAKES = 20


def read_inputs(path: Path, encoding: str | None, shared: Mapping[str, object]) -> list[Request]:
    """`shared` holds the keywords for the rows that lack them. One refusal names the mistakes of all rows."""
    known = {*COLUMNS, *_ALIASES}
    if not (rows := list(read_rows(path, encoding, known))):
        raise ValueError(f"{path}: there are no rows. Give one for each poem, with topic, images or texts.")
    found = dict.fromkeys(name for _, row in rows for name in row)
    if known.isdisjoint(found):
        raise ValueError(f"{path}: the columns are {name_columns(found)}. Name them topic, images and texts.")
    requests, mistakes = [], []
    for number, row in rows:
        try:
            requests.append(replace(_read_row(row, path, shared), source=f"{path}, row {number}"))
        except (ValueError, OSError) as error:
            mistakes.append(f"{path}, row {number}: {error}")
        if len(mistakes) == _MOST_MISTAKES:
            mistakes.append("Later rows were not checked.")
            break
    unknown = [name for name in found if name not in known]
    note = f"{path}: these columns are not read: {name_columns(unknown)}. Those that are: {', '.join(COLUMNS)}."
    if mistakes:
        raise ValueError(" ".join(mistakes + [note] * bool(unknown)))
    if unknown:
        logger.warning("%s", note)
    return requests


def _read_row(columns: Row, table: Path, shared: Mapping[str, object]) -> Request:
    filled = {name: cell for name, cell in columns.items() if not is_blank(cell)}
    row = {_ALIASES[name]: cell for name, cell in filled.items() if name in _ALIASES} | filled
    images = [_locate(image, table.parent) for image in _as_list(row.get("images"), semicolons=True)]
    # One picture has one text, and JSON has lists of its own, so there a semicolon is the text's.
    is_one = len(images) == 1 and not (isinstance(images[0], str) and Path(images[0]).is_dir())
    semicolons = len(images) > 1 or (not is_one and split_name(table)[1] in GRID_SUFFIXES)
    texts = [_as_text(text) for text in _as_list(row.get("texts"), semicolons)]
    options = {name: _read_option(name, row[name]) for name in COLUMNS[3:] if name in row and row[name] != []}
    if options.get("rhyme") is True:  # the model chooses, as it does by default
        shared, options["rhyme"] = {**shared, "rhyme": shared.get("rhyme") or None}, None
    return as_request({"topic": _as_text(row.get("topic")), "images": images, "text": texts, **options}, shared)


def _read_option(name: str, cell: object) -> object:
    if name in ("lines", "pick", "seed"):
        return _as_number(name, cell)
    if name == "rewrite":
        numbers = re.findall(r"[^\s,，、;|\[\]]+", cell) if isinstance(cell, str) else as_row(cell)
        return [_as_number(name, number) for number in numbers] or None
    if name in ("include", "avoid"):
        return [_as_word(name, word) for word in _as_list(cell, semicolons=True) if word is not None]
    if name == "poem" and (lines := read_list(cell) if isinstance(cell, str) else as_row(cell)) is not None:
        return [_as_word(name, line) for line in lines if line is not None]
    word = _as_word(name, cell)
    return _SWITCHES.get(word.lower().removesuffix(".0"), word) if name == "rhyme" else word


def _as_word(name: str, cell: object) -> str:
    if not isinstance(cell, str | int | float):
        raise ValueError(f"{name} must be text, not {type(cell).__name__}. Correct it.")
    return str(cell).strip()


def _as_number(name: str, cell: object) -> int:
    """pandas writes 4.0 in a column that has an empty cell."""
    with suppress(ValueError):
        if (number := float(re.sub(",0{1,2}$", "", _as_word(name, cell)))).is_integer() and abs(number) < 2**32:
            return int(number)
    raise ValueError(f"{name} is {str(cell)[:40]!r}. Give a whole number.")


def _as_list(cell: object, semicolons: bool) -> list[object]:
    """A cell of text holds a written list, or items with `|`, line breaks or else `;` between them."""
    if not isinstance(cell, str):
        return [None if is_blank(item) else item for item in ([cell] if isinstance(cell, dict) else as_row(cell))]
    if (listed := read_list(cell)) is not None:
        return list(listed)
    items = cell.split(";") if semicolons and not _SEPARATOR.search(cell.strip()) else _SEPARATOR.split(cell.strip())
    return [item.strip() for item in items]


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _locate(image: object, folder: Path) -> object:
    """A relative path is looked for beside the table, and then in the working folder. `~` may begin a file's name."""
    if not isinstance(image, str) or not image.strip():
        return image
    places = [folder / image, folder / image.replace("\\", "/"), Path(image)]
    with suppress(RuntimeError):  # no user has that name
        places.append(Path(image).expanduser())
    return str(next(filter(Path.exists, places), image))
