"""Tables as people save them, read as rows, and the sheets that people fill in."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mmtg.processing.folders import name_some

from .grids import csv_grid, excel_grid, named_rows
from .text_files import read_bytes, read_text, split_name

GRID_SUFFIXES = (".csv", ".tsv", ".xlsx")
TABLE_SUFFIXES = (*GRID_SUFFIXES, ".json", ".jsonl", ".ndjson", ".parquet")
_NOT_SPACE = re.compile(r"\S")
_FENCED = re.compile(r"```\w*+(\n.*\n)```\s*+", re.DOTALL)

Row = dict[str, Any]


def read_rows(path: Path, encoding: str | None = None, known: Collection[str] = ()) -> Iterator[tuple[int, Row]]:
    """A table's rows that are not empty, each with its number in the file. Column names are in lower case.

    The names of some `known` columns tell the header from a title above it.
    """
    suffix = split_name(path)[1]
    if suffix not in TABLE_SUFFIXES:
        raise ValueError(f"{path}: the name must end in one of {', '.join(TABLE_SUFFIXES)}. Rename or convert it.")
    if suffix == ".parquet":
        rows = _parquet_rows(path)
    elif suffix in GRID_SUFFIXES:
        grid = excel_grid(path) if suffix == ".xlsx" else csv_grid(path, _table_text(path, encoding), known)
        rows = named_rows(path, grid, known)
    else:
        rows = _json_rows(path, _table_text(path, encoding))
    for number, row in rows:
        if not isinstance(row, dict):
            raise ValueError(f"{path}, row {number}: a row must be an object with named fields. Correct it.")
        if not all(map(is_blank, row.values())):
            yield number, lower_columns(row)


def is_blank(cell: object) -> bool:
    """Nothing, spaces, or NaN."""
    return not cell.strip() if isinstance(cell, str) else cell is None or (isinstance(cell, float) and cell != cell)


def name_columns(columns: Collection[str]) -> str:
    """For a message, which must stay one short line."""
    return name_some([" ".join(name[:40].split()) for name in columns])


def lower_columns(row: Row) -> Row:
    return {name.strip().lower(): value for name, value in row.items()}


def read_rating(row: Row, column: str, where: str) -> float | None:
    """A rating from 1 to 5, or `None` for an empty cell. `4.0`, `3,5` and a full-width digit are read as meant."""
    if column.lower() not in row:
        raise ValueError(f"{where}: there is no column {column}. Keep the sheet's header as it was written.")
    text = "" if row[column.lower()] is None else str(row[column.lower()]).strip()
    if text and not (re.fullmatch(r"\d([.,]\d{1,2})?", text) and 1 <= float(text.replace(",", ".")) <= 5):
        raise ValueError(f"{where}: {column} is {text}. Give a number from 1 to 5, or leave it empty.")
    return float(text.replace(",", ".")) if text else None


def distinct_sheets(paths: Sequence[Path]) -> list[Path]:
    """A sheet counts once, however its path is spelt. A copy of one is refused."""
    first: dict[bytes, Path] = {}
    for path in paths:
        if not first.setdefault(content := read_bytes(path), path).samefile(path):
            raise ValueError(
                f"{path} is a copy of {first[content]}. Give each rater's sheet once. If two raters did agree on "
                "everything, add a column with their names."
            )
    return list(first.values())


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A new CSV file that a spreadsheet opens as UTF-8, and in which no text starts a formula."""
    with path.open("x", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([columns, *([_as_text(cell) for cell in row] for row in rows)])


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _table_text(path: Path, encoding: str | None) -> str:
    """A table that was copied from a chat keeps its Markdown fence, whose first line still counts as a row."""
    text = read_text(path, encoding)
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def _json_rows(path: Path, text: str) -> Iterator[tuple[int, Row]]:
    """JSON is a list of rows, and JSON Lines is rows in turn, numbered by line. Either may have either suffix."""
    decoder, begun, end, line = json.JSONDecoder(), 0, 0, 1
    while start := _NOT_SPACE.search(text, end):
        line, begun = line + text.count("\n", begun, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, begun)
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {error.lineno}: this is not JSON ({error.msg}). Correct it.") from None
        except (RecursionError, ValueError):
            raise ValueError(
                f"{path}, line {line}: the JSON is nested too deeply, or has too long a number. Correct it."
            ) from None
        yield from enumerate(value, 1) if isinstance(value, list) else [(line, value)]


def _parquet_rows(path: Path) -> Iterator[tuple[int, Row]]:
    import pyarrow.parquet  # a third of a second, which the other formats need not pay

    content = io.BytesIO(read_bytes(path))
    try:
        batches = pyarrow.parquet.ParquetFile(content).iter_batches(1024)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (pyarrow.ArrowException, UnicodeError, OSError):
        raise ValueError(f"{path}: this is not a whole Parquet file. Copy it again.") from None
