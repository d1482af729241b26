"""Where everything goes on a page. Nothing is cropped or cut: the largest arrangement that fits is taken, and a poem
that fits none goes on over more pages. Lengths are pixels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import NamedTuple

from .lettering import READING_SIZE, Piece, width_of, wrap

SIZES = {"portrait": (1440, 1920), "square": (1440, 1440)}
MARGIN, GAP = 112, 44
_TYPE_SIZES = range(76, 35, -4)
_MOST_PHOTOS, _MOST_LINES, _LONGEST_COLUMN = 6, 32, 11
_SMALLEST_PHOTO = 190
_FOOT, _DATE_SIZE, _SEAL = 60, 34, 52
_LEADING, _READ_LEADING, _COLUMN_LEADING = 1.5, 2.0, 1.14


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Text(NamedTuple):
    role: str  # title, line, reading, date or seal
    text: str
    x: float  # of its centre
    y: float
    size: float


class Photo(NamedTuple):
    step: int
    box: Box


Mark = Text | Photo


@dataclass(frozen=True)
class Block:
    """The lines of one step, and the width over the height of its photo, if it has one."""

    step: int
    aspect: float | None
    lines: list[list[Piece]]


@dataclass(frozen=True)
class Sheet:
    """What all the pages of a poem share."""

    size: tuple[int, int]
    title: list[Piece]
    date: list[Piece]
    columns: bool

    def pages(self, blocks: Sequence[Block]) -> list[list[Mark]]:
        photos, lines = sum(one.aspect is not None for one in blocks), sum(len(one.lines) for one in blocks)
        if photos <= _MOST_PHOTOS and lines <= _MOST_LINES and (page := self._page(blocks)):
            return [page]
        if lines == 1:
            raise ValueError("A line is too long for a card. Shorten it.")
        if len(blocks) == 1:
            own, half = blocks[0], max(lines // 4 * 2, 1)
            blocks = [replace(own, lines=own.lines[:half]), replace(own, aspect=None, lines=own.lines[half:])]
        count = max(math.ceil(photos / _MOST_PHOTOS), 2)
        ends = [math.ceil(len(blocks) * part / count) for part in range(count + 1)]
        return [page for start, end in pairwise(ends) for page in self.pages(blocks[start:end])]

    def _page(self, blocks: Sequence[Block]) -> list[Mark]:
        width, height = self.size
        is_upright = self.columns and len(self.title) <= 8 and all(len(one.text) == 1 for one in self.title)
        heading, top = self._heading([] if is_upright else self.title)
        room = Box(MARGIN, top, width - 2 * MARGIN, height - MARGIN - _FOOT - top)
        if self.columns:
            tried = [_in_columns(blocks, self.title if is_upright else [], room, size) for size in _TYPE_SIZES]
        else:
            tried = [one for size in _TYPE_SIZES for one in _in_rows(blocks, room, size)]
        body = max((one for one in tried if one[1]), key=lambda one: one[0], default=(0, []))[1]
        if not body:
            return []
        first = min(one.box.top if isinstance(one, Photo) else one.y - one.size for one in body)
        heading = [one._replace(y=one.y + 0.75 * max(first - top, 0)) for one in heading]  # it keeps near the poem
        return [*heading, *body, Text("seal", "诗", width / 2, height - MARGIN + 4, _SEAL)]

    def _heading(self, title: list[Piece]) -> tuple[list[Text], float]:
        middle, room, top = self.size[0] / 2, self.size[0] - 2 * MARGIN, float(MARGIN)
        size = next(
            (size for size, rows in ((88, 1), (72, 1), (60, 2), (48, 3)) if _fits(title, room / size, rows)), 36
        )
        marks: list[Text] = []
        for role, text, own in (("title", title, size), ("date", self.date, _DATE_SIZE)):
            for row in wrap(text, room / own):
                marks += _row(role, row, middle, top + 0.65 * own, own)
                top += 1.35 * own
        return marks, top + GAP * bool(marks)


Tried = tuple[float, list[Mark]]  # how good an arrangement is, and its marks if it fits


def _fits(row: list[Piece], room: float, rows: int) -> bool:
    return len(wrap(row, room)) <= rows


def _row(role: str, row: Sequence[Piece], middle: float, y: float, size: float) -> Iterator[Text]:
    x = middle - width_of(row) * size / 2
    for piece in row:
        yield Text(role, piece.text, x + piece.width * size / 2, y, size)
        if piece.reading:
            small = min(READING_SIZE, 0.94 * piece.width / piece.reading_width) * size
            yield Text("reading", piece.reading, x + piece.width * size / 2, y - 0.8 * size, small)
        x += piece.width * size


def _in_rows(blocks: Sequence[Block], room: Box, size: int) -> Iterator[Tried]:
    """Each photo over its lines, in a grid, or beside them, on alternate sides."""
    photos = sum(one.aspect is not None for one in blocks)
    for across in range(1, min(max(photos, 1), 3) + 1):
        yield _grid(blocks, room, size, across)
    if photos:
        yield _side_by_side(blocks, room, size)


class _Verse:
    """A block's lines, wrapped to a width."""

    def __init__(self, block: Block, width: float, size: int) -> None:
        self.rows, self.size = [row for line in block.lines for row in wrap(line, width / size)], size
        self.is_read = any(piece.reading for row in self.rows for piece in row)
        self.pitch = size * (_READ_LEADING if self.is_read else _LEADING)
        self.height, self.broken = self.pitch * len(self.rows), len(self.rows) > len(block.lines)
        self.fits = all(width_of(row) * size <= width for row in self.rows)

    def marks(self, middle: float, top: float) -> Iterator[Mark]:
        for at, row in enumerate(self.rows):
            y = top + (at + 0.5) * self.pitch + 0.25 * self.size * self.is_read
            yield from _row("line", row, middle, y, self.size)


def _grid(blocks: Sequence[Block], room: Box, size: int, across: int) -> Tried:
    width = (room.width - GAP * (across - 1)) / across
    cells = [(one, _Verse(one, width - GAP * (across > 1), size)) for one in blocks]
    rows = [cells[start : start + across] for start in range(0, len(cells), across)]
    gap = GAP if any(one.aspect for one in blocks) else size / 2
    spare = room.height - sum(max(verse.height for _, verse in row) + gap for row in rows) + gap
    wanted = [max((width / one.aspect + GAP / 2 for one, _ in row if one.aspect), default=0) for row in rows]
    heights = _share(spare, wanted)
    if spare < 0 or any(want > 0 and have < min(want, _SMALLEST_PHOTO) for want, have in zip(wanted, heights)):
        return 0, []
    marks: list[Mark] = []
    slack = spare - sum(heights)
    extra = min(slack / (len(rows) + 1), gap)
    top = room.top + (slack - extra * (len(rows) - 1)) * 0.45
    for row, height in zip(rows, heights):
        left = room.left + (across - len(row)) * (width + GAP) / 2
        for at, (block, verse) in enumerate(row):
            box = Box(left + at * (width + GAP), top, width, height - GAP / 2)
            marks += [*_photo(block, box, 1.0), *verse.marks(box.left + width / 2, top + height)]
        top += height + max(verse.height for _, verse in row) + gap + extra
    return _judge(marks, size, [verse for _, verse in cells])


def _side_by_side(blocks: Sequence[Block], room: Box, size: int) -> Tried:
    text = min(max(width_of(line) for one in blocks for line in one.lines) * size + 1, 0.62 * room.width)
    verses, width = [_Verse(one, text, size) for one in blocks], room.width - text - 1.5 * GAP
    pitch = (room.height + GAP * 0.75) / len(blocks)
    if (height := pitch - GAP * 0.75) < max(_SMALLEST_PHOTO, *(verse.height for verse in verses)):
        return 0, []
    width = min(width, height * max(one.aspect or 0 for one in blocks))
    inset = (room.width - width - text) / 4
    marks: list[Mark] = []
    for at, (block, verse) in enumerate(zip(blocks, verses)):
        top, edge = room.top + at * pitch, min(inset, 2 * inset - 0.75 * GAP)
        left, right = room.left + edge, room.left + room.width - edge
        photo, middle = (right - width, left + text / 2) if at % 2 else (left, right - text / 2)
        marks += [
            *_photo(block, Box(photo, top, width, height)),
            *verse.marks(middle, top + (height - verse.height) / 2),
        ]
    return _judge(marks, size, verses)


def _in_columns(blocks: Sequence[Block], title: list[Piece], room: Box, size: int) -> Tried:
    """The photos above, and beneath them the title and the lines, from right to left."""
    even = [[piece._replace(width=1) for piece in line] for one in blocks for line in one.lines]
    lines = [column for line in even for column in wrap(line, _LONGEST_COLUMN)]
    is_read = any(piece.reading for line in lines for piece in line)
    pitch, step = size * (2.5 if is_read else 1.65), size * _COLUMN_LEADING
    columns = [("title", title, 1.2)] * bool(title) + [("line", line, 1.0) for line in lines]
    width = pitch * len(columns) + size * 0.6 * bool(title)
    height = step * max(len(column) * scale for _, column, scale in columns)
    shown = [one for one in blocks if one.aspect]
    spare = room.height - height - 1.5 * GAP * bool(shown)
    if width > room.width or spare < _SMALLEST_PHOTO * bool(shown):
        return 0, []
    photos = _gallery(shown, room._replace(height=spare))
    used = max((one.box.top + one.box.height - room.top for one in photos), default=0)
    drop = (spare - used) / 2
    marks: list[Mark] = [one._replace(box=one.box._replace(top=one.box.top + drop * 0.7)) for one in photos]
    x, top = room.left + (room.width + width - pitch) / 2 - 0.4 * size * is_read, room.top + room.height - height - drop
    for role, column, scale in columns:
        for at, piece in enumerate(column):
            y = top + (at + 0.5) * step * scale
            marks.append(Text(role, piece.text, x, y, size * scale))
            if piece.reading:
                beside = (0.58 + piece.reading_width * READING_SIZE / 2) * size
                marks.append(Text("reading", piece.reading, x + beside, y, READING_SIZE * size))
        x -= pitch + size * 0.6 * (role == "title")
    return _judge(marks, size, [])


def _gallery(blocks: Sequence[Block], room: Box) -> list[Photo]:
    """Rows that are equally wide, parted so that the photos are largest."""

    def laid(ends: Sequence[int]) -> list[Photo]:
        rows, gap = [blocks[start:end] for start, end in pairwise(ends)], GAP / 2
        spans = [(sum(one.aspect or 0 for one in row), gap * (len(row) - 1)) for row in rows]
        tall = room.height - gap * (len(rows) - 1) + sum(gaps / aspect for aspect, gaps in spans)
        width, top, photos = min(room.width, tall / sum(1 / aspect for aspect, _ in spans)), room.top, []
        for row, (aspect, gaps) in zip(rows, spans):
            height, left = max(width - gaps, 1) / aspect, room.left + (room.width - width) / 2
            for one in row:
                photos.append(Photo(one.step, Box(left, top, height * (one.aspect or 0), height)))
                left += photos[-1].box.width + gap
            top += height + gap
        return photos

    cuts = (cut for count in range(len(blocks)) for cut in combinations(range(1, len(blocks)), count))
    return max((laid([0, *cut, len(blocks)]) for cut in cuts), key=_typical_side, default=[])


def _share(total: float, wanted: Sequence[float]) -> list[float]:
    """Equal shares, of which none is more than is wanted."""
    left, cap = total, 0.0
    for at, want in enumerate(sorted(wanted)):
        cap = left / (len(wanted) - at)
        if want > cap:
            break
        left -= want
    return [min(want, cap) for want in wanted]


def _photo(block: Block, box: Box, sink: float = 0.5) -> list[Photo]:
    if not block.aspect:
        return []
    width = min(box.width, box.height * block.aspect)
    height = width / block.aspect
    return [
        Photo(
            block.step, Box(box.left + (box.width - width) / 2, box.top + (box.height - height) * sink, width, height)
        )
    ]


def _typical_side(photos: Sequence[Photo]) -> float:
    return math.prod(one.box.width * one.box.height for one in photos) ** (0.5 / max(len(photos), 1))


def _judge(marks: list[Mark], size: int, verses: Sequence[_Verse]) -> Tried:
    """Large photos and large type are both wanted, and a broken line is not."""
    side = _typical_side([one for one in marks if isinstance(one, Photo)])
    worth = side * size**0.6 * (0.6 if any(verse.broken for verse in verses) else 1)
    return worth, marks if all(verse.fits for verse in verses) else []
