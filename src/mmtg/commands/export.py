"""`mmtg export`: save a model with its code and card."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from . import options

if TYPE_CHECKING:
    from mmtg.loading.pipeline import LoadedPipeline


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("export", help="save a model as a folder that opens without this package")
    parser.add_argument("out", type=Path, metavar="DIR", help="a new folder, or an earlier export")
    options.add_model(parser)
    options.add_language(parser)
    parser.add_argument("--style", choices=("shakespeare",), help="export a styler")
    parser.add_argument("--encoder", metavar="ID", help="move a bridged model to this CLIP model, without training")
    parser.add_argument(
        "--pool", nargs="+", action="extend", default=[], type=Path, metavar="DIR", help="varied photos, for --encoder"
    )
    parser.add_argument("--space", action="store_true", help="write a Space that runs the demo on the model")
    parser.add_argument("--link-space", type=options.repo_id, metavar="ID", help="link the card to this Space")
    options.add_push(parser)
    options.add_overwrite(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.loading import find_model, find_styler
    from mmtg.output import Output

    kind = "space" if args.space else "styler" if args.style else "model"
    if args.style and (args.space or args.encoder or args.language or args.link_space):
        raise ValueError("--style exports the styler alone. Leave out --space, --encoder, --language and --link-space.")
    if bool(args.encoder) != bool(args.pool):
        raise ValueError("Another encoder needs photos to find its mean picture. Give both --encoder and --pool.")
    source = find_styler(args.model) if kind == "styler" else find_model(args.model, args.language)
    output = Output(args.out, kind, args.overwrite, [source, args.encoder])
    with output.writing() as folder:
        from mmtg.loading.language import language_of
        from mmtg.publishing.exporting import save_styler
        from mmtg.publishing.space import write_space

        options.hide_loading_bars()
        if kind == "styler":
            save_styler(folder, source)
        else:
            pipe = _export_model(folder / "model" if args.space else folder, source, args)
            if args.space:
                write_space(folder, language_of(pipe.processor.tokenizer))
    options.finish(output, args)


def _export_model(folder: Path, source: Path, args: argparse.Namespace) -> "LoadedPipeline":
    from mmtg.data.pool import read_pool
    from mmtg.loading import load_pipeline
    from mmtg.publishing.cards import link_space
    from mmtg.publishing.exporting import save_model

    photos = [experience.path for experience in read_pool(args.pool, Counter())] if args.pool else []
    pipe = load_pipeline(source, args.trust_remote_code, "cpu")
    if args.encoder:
        from mmtg.converting.reencoding import reencode

        reencode(pipe.model, pipe.processor, args.encoder, photos)
    # A card's results hold for its own encoder.
    save_model(folder, pipe.model, pipe.processor, None if args.encoder else source / "README.md")
    if args.link_space:
        link_space(folder, args.link_space)
    return pipe
