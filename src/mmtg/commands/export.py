"""`mmtg export`: save a model with its code and card."""

import argparse
from pathlib import Path

from . import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("export", help="save a model as a folder that opens without this package")
    parser.add_argument("out", type=Path, metavar="DIR", help="a new folder, or an earlier export")
    options.add_model(parser)
    options.add_language(parser)
    parser.add_argument("--style", choices=("shakespeare",), help="export a styler, the bundled one or --model")
    parser.add_argument("--encoder", metavar="ID", help="move a bridged model to this CLIP model, without training")
    parser.add_argument(
        "--pool", nargs="+", action="extend", default=[], type=Path, metavar="DIR", help="varied photos, for --encoder"
    )
    parser.add_argument("--space", action="store_true", help="write a Space that runs the demo on the model")
    parser.add_argument("--link-space", type=options.repo_id, metavar="ID", help="link the card to this Space")
    options.add_push(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.loading import BUNDLED
    from mmtg.publishing.exporting import export_model, export_space, export_styler
    from mmtg.publishing.hub import push_folder

    if args.style:
        if args.space or args.encoder or args.language:
            raise ValueError("--style exports the styler alone. Leave out --space, --encoder and --language.")
        export_styler(args.out, args.model)
    else:
        export, model = export_space if args.space else export_model, args.model or BUNDLED[args.language or "zh"]
        export(args.out, model, args.trust_remote_code, args.encoder, args.pool, args.link_space)
    print(args.out)
    if args.push_to_hub:
        print(push_folder(args.out, args.push_to_hub, "space" if args.space else "model", args.private))
