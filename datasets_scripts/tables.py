"""Text files and tables as people save them: any common encoding, gzipped or not."""

import csv
import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]  # the last two contain GBK and Big5
TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")
_NOT_SPACE = re.compile(r"\S")

Row = dict[str, Any]


def split_name(path: Path) -> tuple[str, str]:
    """A file's stem and its lower-case suffix, both without `.gz`."""
    inner = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return inner.stem, inner.suffix.lower()


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with `\\n` line ends and no byte order mark."""
    content = _read_bytes(path)
    try:
        if encoding:
            text = content.decode(encoding)
        else:
            text = str(charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)[0])
    except (UnicodeError, IndexError):
        tried = encoding or "UTF-8, UTF-16, GBK or Big5"
        raise ValueError(f"{path}: this is not text in {tried}. Save it as UTF-8, or give --encoding.") from None
    if "\0" in text:
        raise ValueError(f"{path}: this is binary data, or UTF-16 without its mark. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_rows(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Row]]:
    """A table's rows that are not empty, each with its number in the file. Column names are in lower case."""
    suffix = split_name(path)[1]
    if suffix not in TABLE_SUFFIXES:
        raise ValueError(f"{path}: the name must end in one of {', '.join(TABLE_SUFFIXES)}. Rename or convert it.")
    if suffix == ".parquet":
        rows = _parquet_rows(path)
    elif suffix in (".csv", ".tsv"):
        rows = _csv_rows(path, read_text(path, encoding))
    else:
        rows = _json_rows(path, read_text(path, encoding))
    for number, row in rows:
        if not isinstance(row, dict):
            raise ValueError(f"{path}, row {number}: a row must be an object with named fields. Correct it.")
        if any(value.strip() if isinstance(value, str) else value is not None for value in row.values()):
            yield number, lower_columns(row)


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
        if not first.setdefault(content := _read_bytes(path), path).samefile(path):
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


def _read_bytes(path: Path) -> bytes:
    if not path.exists() or path.is_dir():
        raise FileNotFoundError(f"{os.fspath(path)}: there is no such file. Check the path.")
    content = path.read_bytes()
    try:
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"{path}: the archive is cut short or damaged ({error}). Copy it again.") from None


def _csv_rows(path: Path, text: str) -> Iterator[tuple[int, Row]]:
    text = re.sub(r"\Asep=.\n", "\n", text)  # Excel's hint
    header = text.lstrip().partition("\n")[0]
    reader = csv.reader(io.StringIO(text), delimiter=max(",\t;", key=header.count), strict=True)
    try:
        rows = ((number, cells) for number, cells in enumerate(reader, 1) if "".join(cells).strip())
        names = [name.strip().lower() for name in next(rows, (0, []))[1]]
        if twice := {name for name in names if name and names.count(name) > 1}:
            raise ValueError(f"{path}: two columns are named {min(twice)}. Rename one.")
        for number, cells in rows:
            if "".join(cells[len(names) :]).strip():
                raise ValueError(
                    f"{path}, row {number}: there are {len(cells)} cells under {len(names)} columns. "
                    "Quote any text that holds the separator."
                )
            yield number, {name: cell for name, cell in zip(names, cells + [""] * len(names)) if name}
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: this is not valid CSV ({error}). Correct it.") from None


def _json_rows(path: Path, text: str) -> Iterator[tuple[int, Row]]:
    """JSON is a list of rows, and JSON Lines is rows one after another. Either may have either suffix."""
    decoder, position, number = json.JSONDecoder(), 0, 0
    while start := _NOT_SPACE.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {error.lineno}: this is not JSON ({error.msg}). Correct it.") from None
        except RecursionError:
            raise ValueError(f"{path}, row {number + 1}: the JSON is nested too deeply. Correct it.") from None
        for row in value if isinstance(value, list) else [value]:
            number += 1
            yield number, row


def _parquet_rows(path: Path) -> Iterator[tuple[int, Row]]:
    import pyarrow.parquet  # a third of a second, which the other formats need not pay

    try:
        batches = pyarrow.parquet.ParquetFile(io.BytesIO(_read_bytes(path))).iter_batches(1024)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except pyarrow.ArrowException:
        raise ValueError(f"{path}: this is not a whole Parquet file. Copy it again.") from None
