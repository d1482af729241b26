"""`mmtg train`: train a model by a recipe."""

import argparse
from typing import Any

from . import options


def add_to(commands: Any) -> None:
    parser = commands.add_parser("train", help="train a model by a recipe")
    parser.add_argument("recipe", nargs="?", help="a YAML file, or a bundled one such as paper (default: default)")
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE", help="such as curriculum.learning_rate=1e-4")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from mmtg.training.recipe import ActorCriticRecipe, StyleRecipe, load_recipe

    words = [args.recipe, *args.settings] if args.recipe else []
    name = words.pop(0) if words and "=" not in words[0] else "default"
    recipe = load_recipe(name, words)

    from mmtg.training.actor_critic import train_actor_critic
    from mmtg.training.phases import train
    from mmtg.training.style import train_styler

    options.hide_loading_bars()
    stages: dict[type, Any] = {StyleRecipe: train_styler, ActorCriticRecipe: train_actor_critic}
    print(stages.get(type(recipe), train)(recipe))
