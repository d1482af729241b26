"""`mmtg train`: train a model by a recipe."""

import argparse

from . import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("train", help="train a model by a recipe")
    parser.add_argument("recipe", nargs="?", help="a YAML file, or a bundled one such as paper (default: default)")
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE", help="such as curriculum.learning_rate=1e-4")
    options.add_overwrite(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.training.stages import run_recipe

    words = [args.recipe, *args.settings] if args.recipe else []
    name = words.pop(0) if words and "=" not in words[0] else "default"
    options.hide_loading_bars()
    print(run_recipe(name, words, args.overwrite))
