"""`mmtg check`: a poem's tones and faults. It reads the starter's tables, and loads no model."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, cast

from . import options

if TYPE_CHECKING:
    from mmtg.processing.checker import Report

_GAP = "\u3000"


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("check", help="check a Chinese poem's tones and rhymes")
    parser.set_defaults(run=run)
    parser.add_argument("poem", metavar="POEM", help="its text, a file that holds it, or - for standard input")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--form", help="such as 七言绝句 (default: the form or tune that fits best)")
    form.add_argument("--tune", help="such as 浣溪沙")
    options.add_rhyme_book(parser)
    options.add_encoding(parser)
    options.add_readings(parser)
    parser.add_argument("--json", action="store_true", help="the same as one object")


def run(args: argparse.Namespace) -> None:
    from mmtg.loading import load_prosody
    from mmtg.processing.checker import Checker
    from mmtg.reading import annotate, with_notes

    poem, prosody = _read(args.poem, args.encoding), load_prosody()
    check = Checker(prosody)
    report = check(poem, args.form, args.tune, args.rhyme_book)
    lines = [line["text"] for line in report["lines"]]
    notes = annotate(lines, args.pinyin, args.gloss)
    if args.json:
        options.print_json({**report, **notes})
    else:
        print(_show(report, prosody.book(report["rhyme_book"]).title))
        if notes:
            print("\n" + with_notes("\n".join(lines), notes.get("pinyin", []), notes.get("gloss", [])))
    if count := len(report["faults"]):
        books = (
            []
            if args.rhyme_book
            else [one for one in prosody.old_books if check(poem, args.form, args.tune, one)["ok"]]
        )
        hint = f" It has none with --rhyme-book {books[0]}." if books else ""
        raise ValueError(f"the poem has {count} fault{'s' * (count > 1)}.{hint}")


def _read(given: str, encoding: str | None) -> str:
    from mmtg.data.text_files import read_text
    from mmtg.processing.checker import MOST_CHECKED_CHARACTERS

    if given == "-":
        try:
            return sys.stdin.buffer.read(8 * MOST_CHECKED_CHARACTERS).decode(encoding or "utf-8")
        except UnicodeError:
            raise ValueError(
                f"Standard input is not {encoding or 'UTF-8'}, or is too long. Give --encoding, or one poem."
            ) from None
    # Unlike `Path.exists`, this takes a text that is too long for a file's name.
    is_file = os.path.exists(given) or given.lower().endswith(".txt")  # noqa: PTH110
    return read_text(Path(given), encoding) if is_file else given


def _show(report: "Report", book: str) -> str:
    """Each line, its tones and its pattern stand side by side, and its faults below."""
    rows = [f"{report['variant'] or 'No form or tune was recognised'} · {book}", ""]
    width = max(len(line["text"]) for line in report["lines"])
    for number, line in enumerate(report["lines"], 1):
        columns = [one.ljust(width, _GAP) for one in (line["text"], line["tones"], line["pattern"])]
        rows.append(f"{number:>2} {_GAP.join([*columns, line['rhyme'] or ''])}".rstrip())
        rows += [
            f"   {_GAP * (cast('int', fault['position']) - 1)}＾ {fault['message']}"
            for fault in report["faults"]
            if fault["line"] == number
        ]
    return "\n".join(rows + ["", "No faults."] * report["ok"])
