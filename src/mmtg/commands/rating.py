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

    blind = actions.add_parser("blind", help="write poems for some requests, and a sheet on whether each could be sent")
    blind.add_argument("requests", type=Path, metavar="REQUESTS", help="JSON Lines of topic, images and shows")
    blind.add_argument("--photos", type=Path, metavar="DIR", help="where the images lie (default: beside the requests)")
    blind.add_argument("--language", choices=("zh", "en"), help="with en, rate the English poet, on `topic_en`")
    blind.add_argument("--models", nargs="+", default=[], metavar="DIR|ID", help="models to rate beside the starter")
    blind.add_argument("--styles", nargs="+", default=[], metavar="STYLE", help="the starter's other styles to rate")
    blind.add_argument(
        "--corpus",
        nargs="+",
        required=True,
        type=Path,
        metavar="FILE",
        help="all that was learnt, the plain corpus first",
    )
    blind.add_argument("--out", required=True, type=Path, metavar="CSV")
    blind.add_argument("--seed", type=options.seed, default=0)
    options.add_device(blind)
    options.add_overwrite(blind)
    blind.set_defaults(run=write_blind)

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


def write_blind(args: argparse.Namespace) -> None:
    from mmtg.data.tables import read_rows
    from mmtg.evaluation.blind_entries import ceiling_entries, read_asked, system_entries
    from mmtg.evaluation.blind_rating import write_blind_sheet
    from mmtg.loading import find_model, load_pipeline
    from mmtg.output import new_files

    asked = read_asked(args.requests, args.photos or args.requests.parent, args.language)
    entries = ceiling_entries(args.corpus[0], args.seed, all(shown.isascii() for one in asked for shown in one.shows))
    bundled = find_model(None, args.language)
    systems = [(style or bundled.name, bundled, style) for style in (None, *args.styles)]
    systems += [(model, find_model(model), None) for model in args.models]
    paths = [args.out, args.out.with_suffix(".key.json")]
    options.hide_loading_bars()
    with new_files(paths, args.overwrite, [args.requests, *args.corpus]) as (sheet, key):
        learnt = [line for path in args.corpus for _, row in read_rows(path) for line in _lines(path, row.get("lines"))]
        for name, model, style in systems:
            entries += system_entries(
                name, load_pipeline(model, device=args.device), asked, style=style, seed=args.seed
            )
        write_blind_sheet(entries, learnt, sheet, key, args.seed)
    print(*paths, sep="\n")


def _lines(path: Path, lines: object) -> list[str]:
    if not isinstance(lines, list):
        raise ValueError(f"{path}: a row has no list of `lines`, so copies of it would not be found. Give JSON Lines.")
    return lines


def print_table(args: argparse.Namespace) -> None:
    from mmtg.evaluation.blind_rating import blind_table, is_blind_key
    from mmtg.evaluation.rating import rating_table

    print((blind_table if is_blind_key(args.key) else rating_table)(args.key, args.sheets))
