"""`mmtg shakespeare`: modern English in Shakespeare's style."""

import argparse
import sys
from pathlib import Path

from . import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("shakespeare", help="put English into Shakespeare's style, line by line")
    given = parser.add_mutually_exclusive_group()
    given.add_argument("text", nargs="?", metavar="TEXT", help="(default: standard input)")
    given.add_argument("--input", type=Path, metavar="FILE")
    options.add_encoding(parser)
    parser.add_argument(
        "--tokenized", action="store_true", help="each line is one sentence, tokenised as the corpus is"
    )
    parser.add_argument("--model", metavar="DIR|ID", help="a styler (default: the bundled one)")
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.data.text_files import read_text
    from mmtg.loading import find_styler, load_styler

    if args.input:
        text = read_text(args.input, args.encoding)
    elif args.text is not None:
        text = f"{args.text}\n"
    elif sys.stdin.isatty():
        raise ValueError("There is nothing to style. Give a text, --input FILE, or a pipe.")
    else:
        text = sys.stdin.read()
    folder = find_styler(args.model)
    if text:
        options.hide_loading_bars()
        styler, text = load_styler(folder, args.device), text.removesuffix("\n")
        print("\n".join(styler.translate(text.split("\n"))) if args.tokenized else styler(text))
