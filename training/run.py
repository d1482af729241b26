"""Train a model by a recipe: `accelerate launch training/run.py [RECIPE] [KEY=VALUE ...]`."""

import sys

if __name__ == "__main__":
    from mmtg.training.phases import train
    from mmtg.training.recipe import load_recipe

    train(load_recipe(sys.argv[1], sys.argv[2:]))
