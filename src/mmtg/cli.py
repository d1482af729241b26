"""The `mmtg` command. Results go to standard output, and a refusal is one line on standard error.

Commands import the libraries inside `run`, so that `--help` and a wrong argument do not wait for torch.
"""

import argparse
import io
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from mmtg.version import __version__

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        with _interruptible():
            _run(argv)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _flush()
    except KeyboardInterrupt:
        return _fail("interrupted.", _INTERRUPTED)
    except RecursionError:
        return _fail("a JSON or YAML file that this command reads is nested too deeply. Check those that you edited.")
    except (ValueError, OSError) as error:
        return _fail(" ".join(str(error).splitlines()))
    return 0


def _run(argv: Sequence[str] | None) -> None:
    from mmtg.commands import (
        check,
        dataset,
        demo,
        download,
        evaluate,
        export,
        import_release,
        rating,
        score,
        shakespeare,
        train,
        tunes,
        write,
    )

    parser: argparse.ArgumentParser = _Parser(
        prog="mmtg", description="Poems and lyrics from a topic and a row of pictures and texts."
    )
    parser.add_argument("--version", action="version", version=f"mmtg {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (
        write,
        check,
        tunes,
        shakespeare,
        demo,
        download,
        export,
        dataset,
        train,
        evaluate,
        score,
        rating,
        import_release,
    ):
        command.add_to(commands)
    args = parser.parse_args(argv)

    for stream in (sys.stdin, sys.stdout):  # a pipe's default encoding may lack Chinese
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("mmtg").setLevel(logging.INFO)
    warnings.formatwarning = lambda message, *_, **__: f"mmtg: {message}\n"
    args.run(args)
    sys.stdout.flush()


def _fail(message: str, code: int = 1) -> int:
    print("mmtg:", message if _flush() else f"the output could not be written: {message}", file=sys.stderr)
    return code


def _flush() -> bool:
    """What cannot be written is dropped, or Python would try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


@contextmanager
def _interruptible() -> Iterator[None]:
    """A library that Ctrl-C stops while it is imported may raise an error of its own in the interrupt's place."""
    is_own = threading.current_thread() is threading.main_thread()
    if not is_own or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = threading.Event()

    def interrupt(*_: object) -> NoReturn:
        pressed.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if pressed.is_set():
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
