"""`mmtg demo`: write poems in a browser."""

import argparse
from importlib.util import find_spec

from . import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("demo", help="write poems in a browser")
    options.add_model(parser)
    options.add_device(parser)
    parser.add_argument("--host", default="127.0.0.1", help="(default: 127.0.0.1, this machine only)")
    parser.add_argument("--port", type=options.positive, help="(default: the first free one from 7860)")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    if not find_spec("gradio"):
        raise ValueError("The demo needs Gradio. Install the extra `demo`, or run: pip install 'gradio>=6.34'.")
    from mmtg.demo.app import launch
    from mmtg.loading import load_pipeline

    options.hide_loading_bars()
    launch(load_pipeline(args.model, args.trust_remote_code, args.device), args.host, args.port)
