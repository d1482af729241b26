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
    parser.add_argument("--space", action="store_true", help="write a Space that runs the demo on the model")
    parser.add_argument("--link-space", type=options.repo_id, metavar="ID", help="link the card to this Space")
    options.add_push(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.exporting import export_model, export_space
    from mmtg.hub import push_folder

    export = export_space if args.space else export_model
    export(args.out, args.model, args.trust_remote_code, args.encoder, args.pool, args.link_space)
    print(args.out)
    if args.push_to_hub:
        print(push_folder(args.out, args.push_to_hub, "space" if args.space else "model", args.private))
