"""Works from lyric files, tables, folders of either, and Hub datasets."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mmtg.processing.pictures import is_hidden, natural_order
from mmtg.processing.texts import tidy_spaces
from mmtg.sources import is_hub_id

from .lyrics import read_lyric
from .passages import Work
from .tables import TABLE_SUFFIXES, Row, lower_columns, read_rows, read_text, split_name

logger = logging.getLogger(__name__)

LYRIC_SUFFIXES = (".lrc", ".txt")
TOPIC_COLUMNS = ("title", "topic")
LINES_COLUMNS = ("lines", "lyrics", "text")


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
            try:
                works = self._read_hub(source) if isinstance(source, str) else self._read_file(source)
            except (ValueError, OSError) as error:
                if whole or len(sources) == 1 or isinstance(source, str):
                    raise
                logger.warning("Skipped %s", error)
                counts["broken_files"] += 1
            else:
                yield from map(_split_at_marks, works) if self.split_lines else works

    def _read_file(self, path: Path) -> list[Work]:
        stem, suffix = split_name(path)
        if suffix in LYRIC_SUFFIXES:
            title, lines = read_lyric(read_text(path, self.encoding))
            works = [Work(title or tidy_spaces(stem), lines)]
        elif suffix in TABLE_SUFFIXES:
            works = list(self._read_table(str(path), read_rows(path, self.encoding)))
        else:
            raise ValueError(f"{path}: the name must end in one of {', '.join(LYRIC_SUFFIXES + TABLE_SUFFIXES)}.")
        if not any(work.lines for work in works):
            raise ValueError(f"{path}: the file holds no lines of verse. Check that it is the right one.")
        return works

    def _read_hub(self, source: str) -> Iterator[Work]:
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
        return self._read_table(source, enumerate(rows, 1))

    def _read_table(self, name: str, rows: Iterable[tuple[int, Row]]) -> Iterator[Work]:
        seen: Row = {}  # JSON rows may leave a field out
        for number, row in rows:
            seen |= row
            lines_column = _find_column(name, row | seen, self.lines_column, LINES_COLUMNS, "--lines-column")
            topic = None
            if self.topic_column or (self.topic_column is None and len(seen) > 1):
                present = row if row.keys() & set(TOPIC_COLUMNS) else seen
                topic = row.get(_find_column(name, present, self.topic_column, TOPIC_COLUMNS, "--topic-column"))
            text = row.get(lines_column) or ""
            if isinstance(text, list) and all(isinstance(line, str | None) for line in text):
                text = "\n".join(filter(None, text))
            if not isinstance(text, str):
                raise ValueError(f"{name}, row {number}: {lines_column} must be text or a list of texts. Correct it.")
            title, lines = read_lyric(text)
            yield Work(tidy_spaces(title if topic is None else str(topic)), lines, str(row.get("author") or ""))


def _split_at_marks(work: Work) -> Work:
    parts = (part.strip() for line in work.lines for part in re.split("[，。！？；]", line))
    return work._replace(lines=[part for part in parts if part])


def _find_column(name: str, row: Row, given: str | None, usual: Sequence[str], flag: str) -> str:
    wanted = [given.lower()] if given else usual
    for column in wanted:
        if column in row:
            return column
    raise ValueError(
        f"{name}: no column is named {' or '.join(wanted)}. The columns are: {', '.join(row)}. Name one with {flag}."
    )


def _expand(source: str) -> Sequence[Path | str]:
    """A source's files, or the source itself if it is a Hub id."""
    root = Path(source)
    suffixes = LYRIC_SUFFIXES + TABLE_SUFFIXES
    if root.is_dir():
        files = [
            path
            for path in root.rglob("*")
            if split_name(path)[1] in suffixes and not is_hidden(path.relative_to(root)) and not path.is_dir()
        ]
        if not files:
            raise ValueError(f"{root}: the folder holds no lyrics. Add files in one of: {', '.join(suffixes)}.")
        return sorted(files, key=natural_order)
    if root.exists():
        return [root]
    if is_hub_id(source.partition(":")[0]) and split_name(root)[1] not in suffixes:
        return [source]
    raise FileNotFoundError(f"{source}: there is no such file or folder. Check the path.")
