"""Tables of cells under a header: CSV, TSV and Excel's first sheet. Rows are numbered as a spreadsheet shows them."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from .text_files import MAX_BYTES, check_size, read_bytes, split_name

MAX_COLUMNS = 1000
_HEADER_WITHIN = 20  # rows
_MISSING = ("NaN", "nan", "<NA>", "#N/A")  # as pandas and Excel write an empty cell
_OPENING_QUOTE = re.compile(r'(?<![^\t\n])(?:("(?:[^"]|"")*+")(?![^\t\n])|"[^\t\n]*)')

Cells = tuple[int, Sequence[str]]


def named_rows(path: Path, grid: Iterable[Cells], known: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The header is the row near the top that names most `known` columns, or else the first."""
    rows = ((number, cells) for number, cells in grid if "".join(cells).strip())
    if not (top := list(islice(rows, _HEADER_WITHIN))):
        return
    header = _find_header([cells for _, cells in top], known)
    names = [name.strip().lower() for name in top[header][1]]
    places = [(place, name) for place, name in enumerate(names) if name]
    if len(places) > MAX_COLUMNS:
        raise ValueError(f"{path}: there are {len(places):,} columns, over the limit of {MAX_COLUMNS:,}. Remove some.")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"{path}: two columns are named {' '.join(twice[0][:40].split())}. Rename one.")
    for number, cells in chain(top[header + 1 :], rows):
        if "".join(cells[len(names) :]).strip():
            raise ValueError(
                f"{path}, row {number}: there are {len(cells)} cells under {len(names)} columns. "
                "Name every column, and quote any text that holds the separator."
            )
        given = {name: cells[place] if place < len(cells) else "" for place, name in places}
        yield number, {name: "" if cell.strip() in _MISSING else cell for name, cell in given.items()}


def csv_grid(path: Path, text: str, known: Collection[str]) -> Iterator[Cells]:
    text = re.sub(r"\Asep=.\n", "", text)  # Excel's hint, which it does not show as a row
    top = [line[0] for line in islice(re.finditer(r"(?m)^[ \t,;]*+[^\s,;].*", text), _HEADER_WITHIN)] or [""]
    header = top[_find_header([re.split("[,\t;]", line.replace('"', "")) for line in top], known)]
    delimiter = max("\t,;" if split_name(path)[1] == ".tsv" else ",\t;", key=header.count)
    if delimiter == "\t":  # most programs that write TSV quote nothing, so a quotation mark may be the text's own
        text = _OPENING_QUOTE.sub(lambda cell: cell[1] or '"{}"'.format(cell[0].replace('"', '""')), text)
    csv.field_size_limit(MAX_BYTES)
    number, reader = 0, csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise ValueError(f"{path}, row {number + 1}: this is not valid CSV ({error}). Check its quotes.") from None


def excel_grid(path: Path) -> list[Cells]:
    from openpyxl import load_workbook  # a third of a second, which the other formats need not pay

    content = io.BytesIO(read_bytes(path))
    try:
        if (size := sum(part.file_size for part in zipfile.ZipFile(content).infolist())) <= MAX_BYTES:
            with warnings.catch_warnings(action="ignore"):  # remarks on styles and extensions
                sheet = load_workbook(content, read_only=True, data_only=True).worksheets[0]
                sheet.reset_dimensions()  # some programs record the wrong ones
                grid: list[Cells] = [(number, [*map(_shown, row)]) for number, row in enumerate(sheet.values, 1)]
    except Exception:  # zipfile, zlib, the XML parser and openpyxl each have errors of their own
        raise ValueError(f"{path}: this is not a whole Excel workbook. Save it again, as .xlsx or CSV.") from None
    check_size(path, size)
    return grid


def _find_header(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """A title may itself be a column's name, such as Lyrics. The header is then the wider row."""
    names = [{cell.strip().lower() for cell in cells} - {""} for cells in rows]
    counts = [len(own.intersection(known)) for own in names]
    return max(range(len(rows)), key=lambda row: (counts[row], counts[row] and len(names[row])))


def _shown(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "")
