"""Works from lyric files, tables, folders of either, and Hub datasets."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mmtg.processing.folders import is_hidden, natural_order
from mmtg.processing.texts import tidy_text
from mmtg.sources import is_hub_id

from .cells import read_list
from .lyrics import LEFT_OUT, LONGEST_LINE, read_lyric
from .passages import Work
from .tables import TABLE_SUFFIXES, Row, is_blank, lower_columns, name_columns, read_rows
from .text_files import read_text, split_name

logger = logging.getLogger(__name__)

LYRIC_SUFFIXES = (".lrc", ".txt")
TOPIC_COLUMNS = ("title", "topic")
LINES_COLUMNS = ("lines", "lyrics", "text", "paragraphs")
_OTHER_SPREADSHEETS = (".xls", ".xlsm", ".ods", ".numbers")  # not read, but not passed over in silence


@dataclass(frozen=True)
class Corpus:
    """
    Args:
        sources: Files, folders, and Hub dataset ids as `owner/name` or `owner/name:config`.
        encoding: The files' encoding, if it is not to be detected.
        topic_column: A table's column of topics. An empty name means that it has none.
        lines_column: A table's column of lines, as a list or as one text.
        split_lines: End a line at each Chinese comma or full stop, for verse that is stored a couplet to a line.
    """

    sources: Sequence[str]
    encoding: str | None = None
    topic_column: str | None = None
    lines_column: str | None = None
    split_lines: bool = False

    def read(self, counts: Counter[str], whole: bool = False) -> Iterator[Work]:
        """A broken file among others is reported, counted and left out, unless a measurement needs them `whole`."""
        sources = [found for source in self.sources for found in _expand(source)]
        for source in sources:
            if isinstance(source, str):
                yield from self._read_hub(source, counts)
                continue
            try:
                works = self._read_file(source, counts)
            except (ValueError, OSError) as error:
                if whole or len(sources) == 1:
                    raise
                logger.warning("Skipped %s", error)
                counts["broken_files"] += 1
            else:
                yield from works
        for name, words in LEFT_OUT.items():
            if counts[name]:
                logger.warning("Lines %s are left out: %d.", words, counts[name])

    def _read_file(self, path: Path, counts: Counter[str]) -> list[Work]:
        stem, suffix = split_name(path)
        if suffix in LYRIC_SUFFIXES:
            title, lines = read_lyric(read_text(path, self.encoding), counts, self.split_lines)
            works = [Work(title or tidy_text(stem), lines)]
        elif suffix in TABLE_SUFFIXES:
            works, columns = [], {}  # JSON rows may leave a field out
            for number, row in read_rows(path, self.encoding, self._topic_columns + self._lines_columns):
                columns.update(dict.fromkeys(row))
                works.append(self._read_row(f"{path}, row {number}", row, counts))
            if works:
                self._check_columns(str(path), columns)
        else:
            raise ValueError(f"{path}: the name must end in one of {', '.join(LYRIC_SUFFIXES + TABLE_SUFFIXES)}.")
        if not any(work.lines for work in works):
            raise ValueError(f"{path}: the file holds no lines of verse of up to {LONGEST_LINE} characters. Check it.")
        return works

    def _read_hub(self, source: str, counts: Counter[str]) -> Iterator[Work]:
        from datasets import load_dataset  # imports for seconds, which files need not wait for

        name, _, config = source.partition(":")
        try:
            splits = load_dataset(name, config or None, streaming=True)
        except OSError as error:
            raise FileNotFoundError(
                f"{source}: there is no such file or folder, and no Hub dataset of that id could be opened. "
                "Check the path, the id and the network."
            ) from error
        rows = (lower_columns(row) for split in splits.values() for row in split)
        for number, row in enumerate(rows, 1):
            self._check_columns(source, row)
            yield self._read_row(f"{source}, row {number}", row, counts)

    @property
    def _topic_columns(self) -> tuple[str, ...]:
        return TOPIC_COLUMNS if self.topic_column is None else (self.topic_column.lower(),) * bool(self.topic_column)

    @property
    def _lines_columns(self) -> tuple[str, ...]:
        return (self.lines_column.lower(),) if self.lines_column else LINES_COLUMNS

    def _check_columns(self, name: str, columns: Collection[str]) -> None:
        wanted = {"--lines-column": self._lines_columns}
        if self.topic_column or (self.topic_column is None and len(columns) > 1 and "rhythmic" not in columns):
            wanted["--topic-column"] = self._topic_columns
        for flag, names in wanted.items():
            if not any(one in columns for one in names):
                raise ValueError(
                    f"{name}: no column is named {' or '.join(names)}. The columns are: {name_columns(columns)}. "
                    f"Name one with {flag}."
                )

    def _read_row(self, where: str, row: Row, counts: Counter[str]) -> Work:
        column = next((name for name in self._lines_columns if not is_blank(row.get(name))), None)
        try:
            text = _as_lyric(row[column], column) if column else ""
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
        # chinese-poetry keeps a sentence to an item, and marks a pause within a line.
        is_punctuated = column == "paragraphs" and not self.lines_column
        title, lines = read_lyric(
            text.replace("、", "") if is_punctuated else text, counts, self.split_lines or is_punctuated
        )
        topic = next(filter(None, (_as_name(row.get(name)) for name in self._topic_columns)), title)
        if self.topic_column is None and (tune := _as_name(row.get("rhythmic"))) and topic.startswith(tune):
            topic = re.sub("其[一二三四五六七八九十]+$", "", topic.removeprefix(tune)).strip(" ·・()（）")
        return Work(topic, lines, _as_name(row.get("author")))


def _as_lyric(cell: object, column: str) -> str:
    if isinstance(cell, str) and (cell := read_list(text := cell)) is None:
        return text
    if not isinstance(cell, list) or not all(isinstance(line, str) or is_blank(line) for line in cell):
        raise ValueError(f"{column} must be text or a list of texts. Correct it.")
    return "\n".join(line for line in cell if isinstance(line, str))


def _as_name(cell: object) -> str:
    parts = cell if isinstance(cell, list) else [cell]
    return tidy_text(" ".join(str(part) for part in parts if not (is_blank(part) or isinstance(part, list | dict))))


def _expand(source: str) -> Sequence[Path | str]:
    """A source's files, or the source itself if it is a Hub id."""
    root = Path(source)
    suffixes = LYRIC_SUFFIXES + TABLE_SUFFIXES
    if root.is_dir():
        files = [
            path
            for path in root.rglob("*")
            if split_name(path)[1] in suffixes + _OTHER_SPREADSHEETS
            and not is_hidden(path.relative_to(root))
            and not path.is_dir()
        ]
        if not files:
            raise ValueError(f"{root}: the folder holds no lyrics. Add files in one of: {', '.join(suffixes)}.")
        return sorted(files, key=natural_order)
    if root.exists():
        return [root]
    if is_hub_id(source.partition(":")[0]) and split_name(root)[1] not in suffixes:
        return [source]
    raise FileNotFoundError(f"{source}: there is no such file or folder. Check the path.")
