"""`mmtg train`: train a model by a recipe."""

import argparse
from typing import Any


def add_to(commands: Any) -> None:
    parser = commands.add_parser("train", help="train a model by a recipe")
    parser.add_argument("recipe", nargs="?", help="a YAML file, or default, starter or paper (default: default)")
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE", help="such as curriculum.learning_rate=1e-4")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.training.recipe import load_recipe

    words = [args.recipe, *args.settings] if args.recipe else []
    name = words.pop(0) if words and "=" not in words[0] else "default"
    recipe = load_recipe(name, words)

    from mmtg.training.phases import train

    print(train(recipe))
