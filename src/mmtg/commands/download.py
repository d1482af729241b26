"""`mmtg download`: fetch all that a model needs, so that it then works offline."""

import argparse

from . import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("download", help="fetch all that a model needs, for use offline")
    parser.set_defaults(run=run)
    options.add_model(parser)
    options.add_language(parser)
    parser.add_argument("--styler", metavar="DIR|ID", help="this too (default: the bundled one, with --language en)")


def run(args: argparse.Namespace) -> None:
    """Each part is loaded as writing loads it, which fetches just the files that it reads, and shows that they work."""
    from mmtg.loading import find_model, load_pipeline, load_styler, model_name

    folder = find_model(args.model, args.language)

    from PIL import Image

    from mmtg.processing.encoders import WENLAN

    options.hide_loading_bars()
    encoder = load_pipeline(folder, args.trust_remote_code, "cpu").processor.clip
    ready = [model_name(folder)]
    if encoder.name != WENLAN:
        encoder.embed_pictures([Image.new("RGB", (64, 64))])
        encoder.embed_texts(["moon"])
        ready.append(encoder.name)
    if args.styler or args.language == "en":
        load_styler(args.styler, "cpu")
        ready.append(args.styler or "the styler")
    print(f"Ready for use offline: {', '.join(ready)}.")
