"""Training and evaluating every variant from one shared decoder. What is finished is never done again."""

import json
import logging
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from filelock import FileLock
from transformers import TrainingArguments

from mmtg.data.folder import EPassages
from mmtg.data.tables import Row
from mmtg.evaluation.protocol import Protocol
from mmtg.evaluation.seeds import over_seeds
from mmtg.evaluation.tables import Results
from mmtg.loading import load_pipeline
from mmtg.output import new_files
from mmtg.publishing.cards import record_in_card
from mmtg.training.actor_critic.stage import compare_sources, train_actor_critic
from mmtg.training.examples.texts import read_works
from mmtg.training.poet.phases import train
from mmtg.training.poet.resuming import compare_data
from mmtg.training.recipe import ActorCriticRecipe, Recipe, Texts
from mmtg.training.recipe_file import RECIPES, load_recipe
from mmtg.training.run_folder import Run

logger = logging.getLogger(__name__)

_FOLDER = RECIPES / "variants"
_PAPER = "paper"
_BASELINES = ("plan", "wm", "gpt2", "iprompt", "i2p-gan", "images2poem")
_FIRST = (
    "full",
    *_BASELINES,
    _PAPER,
    "no-alpha",
    "no-negatives",
    "no-curriculum",
    "sent-mul",
    "pairwise",
    "transformer",
)
# The models that variants start from, each with the phase that it skips.
_SHARED = {"decoder": "curriculum", "imagining": "curriculum", "projector": "pretraining"}
_ADVERSARIAL = "actor_critic."


def choose_variants(names: Sequence[str] | None, seeds: int = 1, one_seed: Sequence[str] = ()) -> dict[str, int]:
    """Each variant's number of training seeds."""
    others = sorted({path.name.partition(".")[0] for path in _FOLDER.glob("*.yaml")} - {*_FIRST, *_SHARED})
    known = [*_FIRST, *others]
    if unknown := {*(names or ()), *one_seed} - set(known):
        raise ValueError(f"There is no variant {min(unknown)}. Choose from: {', '.join(known)}.")
    return {name: 1 if name in one_seed else seeds for name in names or known}


def _is_the_papers(name: str) -> bool:
    """Whether it has none of the project's additions, so that it is compared with `paper`."""
    recipe = load_recipe(Recipe, _FOLDER / f"{name}.yaml")
    return not (recipe.mix.imagined or recipe.parts.model["vocabulary_bridge"] or recipe.parts.model["direct_path"])


def _first_model(name: str) -> str:
    recipe = load_recipe(Recipe, _FOLDER / f"{name}.yaml")
    if not recipe.parts.model["vocabulary_bridge"]:
        return "projector"
    return "imagining" if recipe.mix.imagined else "decoder"


def run_variants(
    seeds: Mapping[str, int],
    protocol: Protocol,
    corpus: Sequence[str],
    out: Path,
    settings: Sequence[str] = (),
    device: str | None = None,
) -> Results:
    """Several processes may run on one `out`. Each waits for a model that another is training.

    A setting that begins with `actor_critic.` is for that stage alone. `device` is where the models are evaluated.
    """
    dataset = protocol.data.name if protocol.data else ""
    data = EPassages(dataset)
    works = read_works(Texts(corpus=list(corpus)), data)
    adversarial = [one.removeprefix(_ADVERSARIAL) for one in settings if one.startswith(_ADVERSARIAL)]
    usual = [one for one in settings if not one.startswith(_ADVERSARIAL)]
    out.mkdir(parents=True, exist_ok=True)

    def trained(name: str, folder: str, number: int, *changes: str) -> Path:
        places = f"output_dir={out / folder}", f"dataset={dataset}"
        recipe = load_recipe(Recipe, _FOLDER / f"{name}.yaml", [*usual, *places, *changes])
        recipe.texts.corpus = list(corpus)
        if number and (phase := recipe.phases.curriculum) is not None:
            phase["seed"] = (recipe.phases.training | phase).get("seed", TrainingArguments.seed) + number
        with FileLock(out / f".{folder}.lock"):
            run = Run(recipe)
            compare_data(run, recipe, data, works)
            return run.out if run.is_finished else train(recipe, works)

    @cache
    def shared(name: str) -> Path:
        start = [] if name == "decoder" else [f"start_from={shared('decoder')}"]
        return trained(name, name, 0, *start, f"{_SHARED[name]}=null")

    def variant(name: str, number: int) -> Path:
        folder = f"{name}-seed-{number + 1}" if number else name
        start = f"start_from={shared(_first_model(name))}", "pretraining=null"
        stage = _FOLDER / f"{name}.actor-critic.yaml"
        if not stage.is_file():
            return trained(name, folder, number, *start)
        places = [f"output_dir={out / folder}", f"dataset={dataset}"]
        recipe = load_recipe(ActorCriticRecipe, stage, [*adversarial, *places])
        recipe.start_from, recipe.seed = str(trained(name, f"{folder}-generator", number, *start)), recipe.seed + number
        with FileLock(out / f".{folder}.lock"):
            run = Run(recipe)
            compare_sources(run, recipe, data, works)
            return run.out if run.is_finished else train_actor_critic(recipe, works)

    def evaluated(name: str, number: int) -> Row:
        logger.info("Variant: %s, seed %d of %d", name, number + 1, seeds[name])
        folder = variant(name, number)
        saved = folder / f"results-{protocol.fingerprint()}.json"
        if not saved.is_file():
            result = protocol.run(load_pipeline(folder, device=device))
            record_in_card(folder, dataset, result["metrics"])
            with new_files([saved], overwrite=True) as (draft,):
                draft.write_text(json.dumps(result, ensure_ascii=False), encoding="utf-8")
        return json.loads(saved.read_text(encoding="utf-8"))

    results = {name: over_seeds([evaluated(name, number) for number in range(count)]) for name, count in seeds.items()}
    first, *others = results
    for name in others:
        is_ablation = name != _PAPER and _PAPER in results and _is_the_papers(name)
        results[name]["reference"] = _PAPER if is_ablation else first
    return results
