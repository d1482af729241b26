"""The blind rating: whether a reader would send a poem as it is. `docs/evaluation.md` gives the protocol."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from mmtg.data.tables import distinct_sheets, read_rows, write_sheet
from mmtg.data.text_files import read_text
from mmtg.processing.pronouncing import words_of
from mmtg.sources import check_format

from .poem_metrics import Share, pooled
from .statistics import summarise
from .tables import markdown_table

FORMAT_VERSION = 1  # of the key
CEILING, CEILING_POEMS = "corpus", 20
FIELDS = ("bad_lines", "thread", "pictures", "occasion", "sendable")
_LEAST_FOR_THE_CEILING = 0.85


class Entry(NamedTuple):
    """One row of the sheet."""

    system: str
    topic: str
    shows: list[str]
    lines: list[str]


class Rating(NamedTuple):
    """What one rater said of a poem, and the numbers of its lines and photos."""

    bad_lines: int
    thread: int
    pictures: int
    occasion: int
    sendable: int
    lines: int
    photos: int


FIGURES: dict[str, Callable[[Rating], tuple[int, int]]] = {
    "Sendable": lambda one: (one.sendable, 1),
    "Sense": lambda one: (one.lines - one.bad_lines, one.lines),
    "Pictures": lambda one: (one.pictures, one.photos),
    "Occasion": lambda one: (one.occasion == 2, 1),
    "Hurtful": lambda one: (one.occasion == 0, 1),
}


def write_blind_sheet(entries: Sequence[Entry], learnt: Iterable[str], sheet: Path, key: Path, seed: int = 0) -> None:
    """`learnt` is every line of the training corpora. Raters must not see the key."""
    shuffled = random.Random(seed).sample(list(entries), len(entries))
    mark = hashlib.sha256(json.dumps(shuffled).encode()).hexdigest()[:4]
    named = {f"P{number}-{mark}": entry for number, entry in enumerate(shuffled, 1)}
    rows = (
        [item, one.topic, " | ".join(one.shows), " / ".join(one.lines), *[""] * len(FIELDS)]
        for item, one in named.items()
    )
    write_sheet(sheet, ["item", "topic", "photos", "poem", *FIELDS], rows)
    copied, near = find_copies({line for entry in entries for line in entry.lines}, learnt)
    items = {
        item: {
            "system": one.system,
            "lines": len(one.lines),
            "photos": len(one.shows),
            "Copying": sum(line in copied for line in one.lines),
            "Near-copying": sum(line in near for line in one.lines),
        }
        for item, one in sorted(named.items(), key=lambda pair: entries.index(pair[1]))
    }
    key.write_text(json.dumps({"format_version": FORMAT_VERSION, "blind": items}, ensure_ascii=False), encoding="utf-8")


def find_copies(lines: set[str], learnt: Iterable[str]) -> tuple[set[str], set[str]]:
    """The lines that were learnt, and the others that differ from one within two neighbouring characters.

    An English line counts without its capitals and marks, and is near one from which it differs by a word.
    """

    def units(line: str) -> tuple[str, ...]:
        return tuple(words_of(line.lower()) if line.isascii() else line)

    def patterns(line: str) -> list[tuple[str, ...]]:
        """The whole line, and the line with each of its gaps."""
        own, gap = units(line), 1 if line.isascii() else 2
        return [own, *((*own[:at], "\n", *own[at + gap :]) for at in range(len(own) - gap + 1))]

    wanted, copied, near = defaultdict(set), set[str](), set[str]()
    for line in lines:
        for pattern in patterns(line):
            wanted[pattern].add(line)
    for line in learnt:
        copied.update(wanted.get(units(line), ()))
        near.update(*(wanted[pattern] for pattern in patterns(line) if pattern in wanted))
    return copied, near - copied


def is_blind_key(key: Path) -> bool:
    try:
        return isinstance(json.loads(read_text(key))["blind"], dict)
    except (ValueError, KeyError, TypeError):
        return False


def blind_table(key: Path, sheets: Sequence[Path]) -> str:
    """One sheet for each rater. A poem's rating is their mean, and an interval is over poems."""
    contents = json.loads(read_text(key))
    check_format(key, contents["format_version"], FORMAT_VERSION)
    items = contents["blind"]
    raters = [_read_sheet(sheet, items) for sheet in distinct_sheets(sheets)]
    rows = [["system", "poems", *FIGURES, "Thread", "Copying", "Near-copying"]]
    for system in dict.fromkeys(item["system"] for item in items.values()):
        own = [name for name, item in items.items() if item["system"] == system]
        figures = [
            summarise([Share(*map(fmean, zip(*(count(rater[name]) for rater in raters)))) for name in own])
            for count in FIGURES.values()
        ]
        copies = [pooled(Share(items[name][kind], items[name]["lines"]) for name in own) for kind in rows[0][-2:]]
        cells = ["{value:.2f} [{low:.2f}, {high:.2f}]".format(**figure) for figure in figures]
        thread = fmean(rater[name].thread for rater in raters for name in own)
        rows.append([system, str(len(own)), *cells, f"{thread:.1f}", *(f"{share:.2f}" for share in copies)])
    text = markdown_table(rows)
    if agreed := [
        first[name].sendable == second[name].sendable for first, second in combinations(raters, 2) for name in items
    ]:
        text += f"\n\nThe raters agree on {fmean(agreed):.0%} of Sendable."
    return text


def _read_sheet(sheet: Path, items: Mapping[str, Mapping[str, int]]) -> dict[str, Rating]:
    ratings: dict[str, Rating] = {}
    for number, row in read_rows(sheet, known=("item", *FIELDS)):
        name, where = str(row.get("item") or "").strip(), f"{sheet}, row {number}"
        if name not in items or name in ratings:
            raise ValueError(f"{where}: the item '{name}' is repeated, or not in the key. Give this sheet's key.")
        lines, photos = items[name]["lines"], items[name]["photos"]
        limits = zip(FIELDS, ((0, lines), (1, 5), (0, photos), (0, 2), (0, 1)))
        ratings[name] = Rating._make(
            [*(_whole(row.get(field), *limit, f"{where}: {field}") for field, limit in limits), lines, photos]
        )
    if missing := items.keys() - ratings.keys():
        raise ValueError(f"{sheet}: {len(missing)} poems are missing, such as {min(missing)}. Rate every one.")
    ceiling = [rating.sendable for name, rating in ratings.items() if str(items[name]["system"]) == CEILING]
    if ceiling and fmean(ceiling) < _LEAST_FOR_THE_CEILING:
        raise ValueError(
            f"{sheet}: the rating is void, since it would send {fmean(ceiling):.2f} of the corpus's own poems, and "
            f"must send {_LEAST_FOR_THE_CEILING}. Ask a fresh rater."
        )
    return ratings


def _whole(cell: object, least: int, most: int, where: str) -> int:
    text = "" if cell is None else str(cell).strip().removesuffix(".0")
    if not (text.isdecimal() and least <= int(text) <= most):
        raise ValueError(f"{where} is '{text}'. Give a whole number from {least} to {most}.")
    return int(text)
