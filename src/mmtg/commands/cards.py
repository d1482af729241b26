"""The card of `mmtg write`."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mmtg.modeling.poem import Poem
    from mmtg.processing.request import Request


def add_to(parser: argparse.ArgumentParser) -> None:
    card = parser.add_argument_group("the card")
    card.add_argument(
        "--card", type=Path, metavar="FILE", help="draw the poems and their photos, as .png, .jpg or .pdf"
    )
    card.add_argument("--card-size", choices=("portrait", "square"), help="(default: portrait)")
    card.add_argument("--columns", action="store_true", help="set the lines downwards, from right to left")
    card.add_argument("--overwrite", action="store_true", help="replace the card if it exists")


@contextmanager
def drawing(args: argparse.Namespace, requests: Sequence["Request"]) -> Iterator[list["Poem"]]:
    """Yields a list to put the poems in. What can be refused is refused before they are written."""
    poems: list[Poem] = []
    if not args.card:
        if args.card_size or args.columns:
            raise ValueError("--card-size and --columns are for a card. Give --card FILE.")
        yield poems
        return
    from mmtg.card import Card, check_title, kind_of
    from mmtg.output import new_files
    from mmtg.processing.album import name_of

    card, kind = Card(args.card_size or "portrait", args.columns, args.pinyin), kind_of(args.card)
    for request in requests:
        check_title(request.experiences.topic)
    inputs = [name_of(picture) for request in requests for picture in request.experiences.images]
    with new_files([args.card], args.overwrite, inputs) as (draft,):
        yield poems
        draft.write_bytes(card.draw(poems, kind=kind))
