"""The `mmtg` command. Results go to standard output, and a refusal is one line on standard error.

Commands import the libraries inside `run`, so that `--help` and a wrong argument do not wait for torch.
"""

import argparse
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from mmtg.commands import dataset, demo, evaluate, export, import_release, rating, score, shakespeare, train, write

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    parser: argparse.ArgumentParser = _Parser(
        prog="mmtg", description="Poems and lyrics from a topic and a row of pictures and texts."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (write, shakespeare, demo, export, dataset, train, evaluate, score, rating, import_release):
        command.add_to(commands)
    args = parser.parse_args(argv)

    for stream in (sys.stdin, sys.stdout):  # a pipe's default encoding may lack Chinese
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("mmtg").setLevel(logging.INFO)
    warnings.formatwarning = lambda message, *_, **__: f"mmtg: {message}\n"
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        print("mmtg:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("mmtg: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return 0
