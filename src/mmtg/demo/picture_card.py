"""A poem beside its photos, as one picture to keep."""

import os
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from mmtg.processing.texts import HAN_CHARACTER

# Pillow looks for these in the system's font folders. In a Noto collection, face 2 is simplified Chinese.
_FONTS = {
    "NotoSerifCJK-Regular.ttc": 2,
    "NotoSansCJK-Regular.ttc": 2,
    "wqy-zenhei.ttc": 0,
    "wqy-microhei.ttc": 0,
    "Songti.ttc": 0,
    "Hiragino Sans GB.ttc": 0,
    "simsun.ttc": 0,
    "msyh.ttc": 0,
}
_PAPER, _INK = "#faf6ee", "#292524"
_MARGIN, _GAP, _FONT_SIZE, _LINE_HEIGHT = 48, 24, 40, 62
_PHOTO = (330, 220)
_LONGEST_TITLE = 24

Row = tuple[Image.Image | None, Sequence[str]]  # a photo, and the lines written from it


def draw_card(title: str, rows: Sequence[Row]) -> Image.Image:
    title = title[:_LONGEST_TITLE]
    font = _find_font(title + "".join(line for _, lines in rows for line in lines))
    left = _MARGIN + (_PHOTO[0] + _MARGIN if any(photo for photo, _ in rows) else 0)
    heights = [max(len(lines) * _LINE_HEIGHT, _PHOTO[1] if photo else 0) for photo, lines in rows]
    right = max(_MARGIN + font.getlength(title), *(left + font.getlength(line) for _, lines in rows for line in lines))
    top = _MARGIN + (_LINE_HEIGHT + _GAP if title else 0)
    card = Image.new("RGB", (round(right) + _MARGIN, top + sum(heights) + _GAP * (len(rows) - 1) + _MARGIN), _PAPER)
    draw = ImageDraw.Draw(card)
    draw.text((card.width / 2, _MARGIN + _LINE_HEIGHT / 2), title, _INK, font, "mm")
    for (photo, lines), height in zip(rows, heights):
        if photo:
            card.paste(ImageOps.fit(photo, _PHOTO), (_MARGIN, top + (height - _PHOTO[1]) // 2))
        for index, line in enumerate(lines):
            draw.text((left, top + height / 2 + (index - (len(lines) - 1) / 2) * _LINE_HEIGHT), line, _INK, font, "lm")
        top += height + _GAP
    return card


def _find_font(text: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    chosen = os.environ.get("MMTG_FONT")
    for name, face in ({chosen: 0} if chosen else _FONTS).items():
        try:
            return ImageFont.truetype(name, _FONT_SIZE, face)
        except OSError:
            continue
    if HAN_CHARACTER.search(text):
        raise OSError(
            "The card needs a Chinese font. Install Noto CJK (apt install fonts-noto-cjk), or set MMTG_FONT to a font."
        )
    return ImageFont.load_default(_FONT_SIZE)
