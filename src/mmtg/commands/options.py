"""Argument types and options that several commands share."""

import argparse
import codecs
import json
import re
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from mmtg.output import Output

MAX_SEED = 2**32 - 1
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of at least 1")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) > MAX_SEED:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 0 to {MAX_SEED}")
    return int(text)


def encoding(text: str) -> str:
    try:
        "a".encode(text)  # which refuses a codec that is not for text, such as base64
        return codecs.lookup(text).name
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{text} is not a known encoding, such as utf-8, gbk or big5") from None


def add_encoding(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--encoding", type=encoding, help="the text files' encoding (default: detected)")


def add_rhyme_book(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--rhyme-book", metavar="BOOK", help="xinyun (新韵, the default), pingshui (平水韵) or cilin (词林正韵)"
    )


def add_model(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--model", metavar="DIR|ID", help="a model folder or Hub id (default: the bundled starter)")
    parser.add_argument("--trust-remote-code", action="store_true", help="run the model's own code, not this package's")


def add_device(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--device", help="such as cpu, cuda:1 or mps (default: a GPU if there is one)")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def hide_loading_bars() -> None:
    """Keep the bars of downloads, which take minutes, and drop those of reading weights, which takes a moment."""
    from transformers import logging

    logging.set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))


def add_bertscore(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-bertscore", dest="bertscore", action="store_false", help="skip it, and its 410 MB download"
    )


def repo_id(text: str) -> str:
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text} is not a Hub id, such as owner/name")
    return text


def add_push(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--push-to-hub", type=repo_id, metavar="ID", help="also upload it, to this repository")
    seen = parser.add_mutually_exclusive_group()
    seen.add_argument("--public", dest="private", action="store_false", default=None, help="a new one is public")
    seen.add_argument("--private", action="store_true", default=None, help="refuse a repository that is public")


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="also replace files that are edited, or not mmtg's")


def finish(output: "Output", args: argparse.Namespace) -> None:
    """Print where a folder was written, and push it if that was asked for."""
    from mmtg.publishing.hub import push

    print(output.path)
    if args.push_to_hub:
        print(push(output, args.push_to_hub, args.private))


def add_language(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--language", choices=("zh", "en"), help="which bundled model to use (default: zh)")


def add_readings(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--pinyin", action="store_true", help="give each line's reading")
    parser.add_argument("--gloss", action="store_true", help="give each word's English")
