"""What `mmtg train` can do: each `stage` of a recipe, with its fields and the function that trains it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from .actor_critic.stage import train_actor_critic
from .english.stage import train_english
from .poet.phases import train
from .recipe import ActorCriticRecipe, EnglishRecipe, Recipe, StyleRecipe
from .recipe_file import load_recipe, stage_of
from .styler.stage import train_styler


class Stage(NamedTuple):
    recipe: type
    train: Callable[..., Path]


STAGES = {
    "poem": Stage(Recipe, train),
    "english": Stage(EnglishRecipe, train_english),
    "style": Stage(StyleRecipe, train_styler),
    "actor-critic": Stage(ActorCriticRecipe, train_actor_critic),
}


def run_recipe(name: str, settings: Sequence[str] = (), overwrite: bool = False) -> Path:
    """Returns the folder that holds what was trained."""
    if (stage := stage_of(name, settings)) not in STAGES:
        raise ValueError(f"The recipe's stage is {stage}. Choose one of: {', '.join(STAGES)}.")
    return STAGES[stage].train(load_recipe(STAGES[stage].recipe, name, settings), overwrite=overwrite)
