"""`mmtg tunes`: list the tunes, or show one."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import options

if TYPE_CHECKING:
    from mmtg.processing.patterns import Pattern
    from mmtg.processing.prosody import Prosody


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("tunes", help="list the tunes of Song lyrics, or show one")
    parser.set_defaults(run=run)
    parser.add_argument("name", nargs="?", metavar="NAME", help="such as 江城子, or 江城子:2 for one variant")


def run(args: argparse.Namespace) -> None:
    from mmtg.loading import load_prosody

    prosody = load_prosody()
    print("\n".join(_show(args.name, prosody) if args.name else _list(prosody)))


def _list(prosody: "Prosody") -> Iterator[str]:
    """The commonest first."""
    from mmtg.processing.patterns import read_pattern, size

    for name in sorted(prosody.tunes, key=lambda name: -prosody.tune_uses.get(name, 0)):
        patterns = prosody.tunes[name]
        counts = f"{size(read_pattern(patterns[0]))} characters\t{len(patterns)} variant{'s' * (len(patterns) > 1)}"
        yield f"{name}\t{counts}\t{' '.join(_other_names(name, prosody))}".rstrip()


def _show(name: str, prosody: "Prosody") -> Iterator[str]:
    from mmtg.processing.patterns import find_variants, size

    variants = find_variants(None, name, prosody)
    for tune in dict.fromkeys(variant.name for variant in variants):
        yield ", also ".join(filter(None, (tune, " ".join(_other_names(tune, prosody)))))
    yield "平 is level, 仄 oblique and 中 free. Lines with the same letter rhyme."
    for tune, label, lines in variants:
        about = [f"{size(lines)} characters", *[f"as {tune}"] * (tune != variants[0].name)]
        yield f"\n{label} ({', '.join(about + ['the default'] * label.endswith(':1'))})"
        yield from _stanzas(lines)


def _other_names(tune: str, prosody: "Prosody") -> list[str]:
    return [name for name, tunes in prosody.tune_names.items() if tune in tunes and name != tune]


def _stanzas(pattern: "Pattern") -> list[str]:
    from mmtg.processing.patterns import TONE_NAMES

    return "".join(
        "\n" * line.opens
        + "".join("、" * (at in line.pauses) + TONE_NAMES[tone] for at, tone in enumerate(line.tones))
        + (f"{chr(ord('A') + line.group - 1)}。" if line.group else "，")
        for line in pattern
    ).split("\n")
