"""The card: poems with their photos, as a picture to post or a booklet. The command and the demo draw it here."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PIL import Image

from mmtg.output import new_files
from mmtg.processing.experiences import as_row
from mmtg.processing.folders import expand_folders
from mmtg.processing.picture_sources import fetched
from mmtg.processing.pictures import Picture, open_picture
from mmtg.processing.refusals import refusing
from mmtg.processing.texts import HAN_CHARACTER, tidy_text
from mmtg.reading import syllables

from .layout import SIZES, Block, Sheet
from .lettering import pieces
from .painting import Page, as_pdf, as_picture

if TYPE_CHECKING:
    from mmtg.modeling.poem import Poem

KINDS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".pdf": "PDF"}
MOST_PAGES = {"PNG": 30, "JPEG": 30, "PDF": 500}
LONGEST_TITLE = 200
_PHOTO_SIDE = 1200


@dataclass(frozen=True)
class Card:
    """
    Args:
        size: `portrait` or `square`.
        columns: Set the lines downwards, from right to left.
        pinyin: Write each character's reading beside it.
    """

    size: str = "portrait"
    columns: bool = False
    pinyin: bool = False

    @refusing("bad_card")
    def __post_init__(self) -> None:
        if self.size not in SIZES:
            raise ValueError(f"The card's size is {self.size}. Choose {' or '.join(SIZES)}.")

    @refusing("bad_card")
    def draw(self, poems: "Poem | Iterable[Poem]", images: object = None, kind: str = "PNG") -> bytes:
        """The file's content. `images` are those that the pipeline was given, and are needed unless they were files.

        A poem's `lines` are drawn, or its `styled` ones, so they may have been edited.
        """
        if kind not in MOST_PAGES:
            raise ValueError(f"A card cannot be a {kind}. Choose {', '.join(MOST_PAGES)}.")
        row = cast("Iterable[Poem]", [poems] if isinstance(poems, Mapping) else poems)
        given = expand_folders(map(fetched, as_row(images)))
        pages = list(islice((page for poem in row for page in self.pages(poem, given)), MOST_PAGES[kind] + 1))
        if not 1 <= len(pages) <= MOST_PAGES[kind]:
            raise ValueError(
                f"A card has 1 to {MOST_PAGES['PNG']} pages, or {MOST_PAGES['PDF']} as a PDF. Give poems that fit."
            )
        return as_pdf(pages) if kind == "PDF" else as_picture(pages, kind)

    @refusing("bad_card")
    def save(
        self,
        poems: "Poem | Iterable[Poem]",
        path: str | os.PathLike[str],
        images: object = None,
        overwrite: bool = False,
    ) -> None:
        """The suffix chooses PNG, JPEG or PDF."""
        content = self.draw(poems, images, kind_of(path))
        with new_files([Path(path)], overwrite) as (draft,):
            draft.write_bytes(content)

    def pages(self, poem: "Poem", images: Sequence[Picture | None] = ()) -> Iterator[Page]:
        title, lines = (
            poem.get("title") or poem.get("topic", ""),
            poem.get("styled") or poem["lines"],
        )
        check_title(title)
        if self.columns and not HAN_CHARACTER.search("".join(lines)):
            raise ValueError("Columns are for Chinese verse. Leave them out.")
        steps = [couplet["step"] for couplet in poem.get("couplets", ()) for _ in couplet["lines"]] or [0]
        steps += steps[-1:] * (len(lines) - len(steps))
        photos = _photos(poem, images)
        blocks = []
        for step, own in groupby(zip(steps, map(tidy_text, lines)), lambda pair: pair[0]):
            rows = [pieces(line, syllables(line) if self.pinyin else ()) for _, line in own]
            small = open_picture(photos[step]) if step in photos else None
            blocks.append(Block(step, small.width / small.height if small else None, rows))

        def photo(step: int) -> Image.Image:
            return open_picture(photos[step], _PHOTO_SIDE)

        date = pieces(poem.get("date", "").replace("-", "."))
        sheet = Sheet(SIZES[self.size], pieces(tidy_text(title)), date, self.columns)
        return (Page(sheet.size, marks, photo) for marks in sheet.pages(blocks))


def kind_of(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in KINDS:
        raise ValueError(f"{path}: a card's name ends in one of {', '.join(KINDS)}. Choose another.")
    return KINDS[suffix]


def check_title(title: str) -> None:
    if len(title) > LONGEST_TITLE:
        raise ValueError(
            f"The title has {len(title):,} characters, and a card has room for {LONGEST_TITLE}. Shorten it."
        )


def _photos(poem: "Poem", images: Sequence[Picture | None]) -> dict[int, Picture]:
    """By step. `kept` says where among the given pictures each step's stood."""
    if not images:
        return {one["step"]: image for one in poem.get("couplets", ()) if (image := one["image"])}
    places = poem.get("kept") or range(len(images))
    if max(places) >= len(images):
        raise ValueError(f"The poem was written from more than these {len(images)} pictures. Give the same ones.")
    return {step: given for step, place in enumerate(places) if (given := images[place]) is not None}
