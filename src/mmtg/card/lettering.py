"""Text as pieces, measured in ems so that a layout can try any size. Each is drawn from the first font that has it."""

import os
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex
from PIL import Image, ImageDraw, ImageFont

FONTS = Path(__file__).with_name("fonts")
EM = 128  # every piece is drawn at this size, and then scaled
READING_SIZE = 0.4
_READ_WIDTH = 1.25  # of a character under its reading
# For what the bundled fonts lack. Pillow looks in the system's font folders. Face 2 of a Noto collection is Chinese.
_SYSTEM_FONTS = {
    "NotoSerifCJK-Regular.ttc": 2,
    "NotoSansCJK-Regular.ttc": 2,
    "Songti.ttc": 0,
    "simsun.ttc": 0,
    "DejaVuSans.ttf": 0,
    "Arial Unicode.ttf": 0,
    "arial.ttf": 0,
}
_PIECE = regex.compile(r"(?:[[\p{L}\p{M}'’]--[\p{Han}\p{Hiragana}\p{Katakana}\ufe0f]]){1,24}|\X", regex.V1)
EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f|\u20e3")
_UNSEEN = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_CLOSES = regex.compile(r"[\p{Pe}\p{Pf}\p{Po}\s]")


class Piece(NamedTuple):
    """A Chinese character, a word of letters, or an emoji."""

    text: str
    width: float
    reading: str = ""
    reading_width: float = 0


def pieces(text: str, readings: Sequence[str] = ()) -> list[Piece]:
    """`readings` has a syllable for each character, if the line is to carry its pinyin."""
    found = []
    for match in _PIECE.finditer(text):
        own, reading = unicodedata.normalize("NFC", match[0]), readings[match.start()] if readings else ""
        if (font := _font_for(own)) and reading:
            found.append(Piece(own, _READ_WIDTH, reading, width_of(pieces(reading))))
        elif font:
            found.append(Piece(own, font.getlength(own) / EM))
        elif len(parts := regex.findall(r"\X", own)) > 1:
            found += [piece for part in parts for piece in pieces(part)]
        else:
            warnings.warn(f"No font has {own}, so the card leaves it out. Name one in MMTG_FONT.", stacklevel=1)
    return found


def width_of(row: Sequence[Piece]) -> float:
    return sum(piece.width for piece in row)


def wrap(row: Sequence[Piece], room: float) -> list[list[Piece]]:
    """Rows of about equal width. None begins with a closing mark."""
    if width_of(row) <= room:
        return [list(row)] if row else []
    words: list[list[Piece]] = []
    for piece in row:
        is_number = words and piece.text.isdecimal() and words[-1][-1].text.isdecimal()
        if words and (_CLOSES.match(piece.text) or is_number) and width_of([*words[-1], piece]) <= room:
            words[-1].append(piece)
        else:
            words.append([piece])
    fewest = _fill(words, room)
    evened = (_fill(words, room * share / 20) for share in range(10, 20))
    return next((rows for rows in evened if len(rows) == len(fewest)), fewest)


def _fill(words: Sequence[list[Piece]], room: float) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for word in words:
        if not rows or width_of(rows[-1] + word) > room:
            rows.append([])
        rows[-1] += word
    return rows


def ink(text: str, size: float) -> Image.Image:
    """A mask, with the text's em box at its centre."""
    font = _font_for(text)
    assert font, "only what `pieces` returned is drawn"
    mask = Image.new("L", (round(font.getlength(text)) + EM // 2, EM * 3 // 2))
    ImageDraw.Draw(mask).text((mask.width / 2, mask.height / 2 + 0.36 * EM), text, 255, font, "ms")
    return mask.resize((round(mask.width * size / EM), round(mask.height * size / EM)), Image.Resampling.LANCZOS)


def _font_for(text: str) -> ImageFont.FreeTypeFont | None:
    seen = _UNSEEN.sub("", text)
    return next((font for font in _fonts(bool(EMOJI.search(text))) if all(_has(font, one) for one in seen)), None)


def _fonts(is_emoji: bool) -> Iterator[ImageFont.FreeTypeFont]:
    if is_emoji:
        yield _load(str(FONTS / "emoji.woff2"))
    if chosen := os.environ.get("MMTG_FONT"):
        try:
            yield _load(chosen)
        except OSError:
            raise OSError(f"MMTG_FONT is {chosen}, which is not a font. Correct it, or unset it.") from None
    yield from (_load(str(FONTS / name)) for name in ("kai.woff2", "emoji.woff2"))
    yield from _system_fonts()


@cache
def _system_fonts() -> list[ImageFont.FreeTypeFont]:
    found = []
    for name, face in _SYSTEM_FONTS.items():
        with suppress(OSError):
            found.append(_load(name, face))
    return found


@cache
def _load(name: str, face: int = 0) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, EM, face)


@cache
def _has(font: ImageFont.FreeTypeFont, character: str) -> bool:
    """A font draws what it lacks as it draws a code point that nothing has."""
    return character == " " or bytes(font.getmask(character)) != _box(font)


@cache
def _box(font: ImageFont.FreeTypeFont) -> bytes:
    return bytes(font.getmask("\U0010ffff"))
