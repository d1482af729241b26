"""`mmtg export`: save a model with its code and card."""

import argparse
from pathlib import Path
from typing import Any

from . import options


def add_to(commands: Any) -> None:
    parser = commands.add_parser("export", help="save a model as a folder that opens without this package")
    parser.add_argument("out", type=Path, metavar="DIR", help="a new folder, or an earlier export")
    options.add_model(parser)
    parser.add_argument("--encoder", metavar="ID", help="move a bridged model to this CLIP model, without training")
    parser.add_argument(
        "--pool", nargs="+", action="extend", default=[], type=Path, metavar="DIR", help="varied photos, for --encoder"
    )
    options.add_push(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.exporting import export_model
    from mmtg.hub import push_folder

    export_model(args.out, args.model, args.trust_remote_code, args.encoder, args.pool)
    print(args.out)
    if args.push_to_hub:
        print(push_folder(args.out, args.push_to_hub, "model", args.private))
