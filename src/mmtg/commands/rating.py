"""`mmtg rating`: sheets for people to rate poems on, and the table of their ratings."""

import argparse
from pathlib import Path

from . import options


def add_to(commands: options.Commands) -> None:
    actions = commands.add_parser("rating", help="have people rate poems").add_subparsers(
        required=True, metavar="ACTION"
    )
    sheet = actions.add_parser("sheet", help="write a blind, shuffled sheet and its key")
    sheet.add_argument("results", type=Path, metavar="RESULTS", help="the results.json of `mmtg evaluate`")
    sheet.add_argument("--out", required=True, type=Path, metavar="CSV")
    sheet.add_argument("--criteria", choices=("mmtg", "painting"), default="mmtg", help="which paper's (default: mmtg)")
    sheet.add_argument("--seed", type=options.seed, default=0)
    options.add_overwrite(sheet)
    sheet.set_defaults(run=write_sheet)

    table = actions.add_parser("table", help="print mean ratings and the raters' agreement")
    table.add_argument("sheets", nargs="+", type=Path, metavar="CSV", help="one filled sheet for each rater")
    table.add_argument("--key", required=True, type=Path, metavar="FILE")
    table.set_defaults(run=print_table)


def write_sheet(args: argparse.Namespace) -> None:
    from mmtg.evaluation.rating import write_rating_sheet
    from mmtg.output import new_files

    paths = [args.out, args.out.with_suffix(".key.json")]
    with new_files(paths, args.overwrite, [args.results]) as (sheet, key):
        write_rating_sheet(args.results, sheet, key, args.criteria, args.seed)
    print(*paths, sep="\n")


def print_table(args: argparse.Namespace) -> None:
    from mmtg.evaluation.rating import rating_table

    print(rating_table(args.key, args.sheets))
