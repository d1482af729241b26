"""A laid-out page as pixels, and pages as a PDF."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from .layout import Mark, Photo, Text
from .lettering import EMOJI, ink

PAPER, _RULE, _RED = "#faf6ee", "#e2d8c4", "#b23a2c"
_COLOURS = {"title": "#2b2521", "line": "#2b2521", "reading": "#85715a", "date": "#85715a", "seal": PAPER}
_FRAME = 44
_POINTS = 0.3  # to a pixel, so that a page is six inches wide
_PDF_FONT = "STSong-Light"


class Page(NamedTuple):
    size: tuple[int, int]
    marks: Sequence[Mark]
    photo: Callable[[int], Image.Image]  # opens a step's photo, so that a booklet never holds them all

    def paint(self) -> Image.Image:
        page = Image.new("RGB", self.size, PAPER)
        draw = ImageDraw.Draw(page)
        draw.rectangle((_FRAME, _FRAME, page.width - _FRAME, page.height - _FRAME), outline=_RULE, width=2)
        for mark in self.marks:
            if isinstance(mark, Photo):
                left, top, width, height = (max(round(one), 1) for one in mark.box)
                page.paste(self.photo(mark.step).resize((width, height), Image.Resampling.LANCZOS), (left, top))
                continue
            if mark.role == "seal":
                half = mark.size / 2
                draw.rounded_rectangle((mark.x - half, mark.y - half, mark.x + half, mark.y + half), half / 4, _RED)
            mask = ink(mark.text, mark.size * (0.76 if mark.role == "seal" else 1))
            colour = _RED if EMOJI.search(mark.text) else _COLOURS[mark.role]
            page.paste(colour, (round(mark.x - mask.width / 2), round(mark.y - mask.height / 2)), mask)
        return page


def as_picture(pages: Sequence[Page], kind: str) -> bytes:
    """Several pages make one tall picture, as chat apps pass them on."""
    width, height = pages[0].size
    tall = Image.new("RGB", (width, height * len(pages)))
    for at, page in enumerate(pages):
        tall.paste(page.paint(), (0, at * height))
    tall.save(buffer := io.BytesIO(), kind, **({"quality": 92, "subsampling": 0} if kind == "JPEG" else {}))
    return buffer.getvalue()


def as_pdf(pages: Iterable[Page]) -> bytes:
    """Each page is its picture, under invisible text that can be searched and copied."""
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfgen.canvas import Canvas

    registerFont(UnicodeCIDFont(_PDF_FONT))
    canvas = Canvas(buffer := io.BytesIO(), invariant=True)
    for page in pages:
        width, height = page.size
        canvas.setPageSize((width * _POINTS, height * _POINTS))
        canvas.scale(_POINTS, _POINTS)
        canvas.drawImage(ImageReader(io.BytesIO(as_picture([page], "JPEG"))), 0, 0, width, height)
        for mark in page.marks:
            if isinstance(mark, Text) and mark.role in ("title", "date", "line") and max(mark.text) <= "\uffff":
                canvas.setFont(_PDF_FONT, mark.size)
                canvas.drawCentredString(mark.x, height - mark.y - 0.36 * mark.size, mark.text, mode=3)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
