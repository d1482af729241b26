"""Training and evaluating every variant from one shared decoder. What is finished is never done again."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from mmtg.data.folder import EPassages
from mmtg.evaluation.protocol import Protocol
from mmtg.evaluation.tables import Results
from mmtg.loading import load_pipeline
from mmtg.output import new_files
from mmtg.publishing.cards import record_in_card
from mmtg.training.examples.texts import read_works
from mmtg.training.poet.phases import train
from mmtg.training.poet.resuming import compare_data
from mmtg.training.recipe import Recipe, Texts
from mmtg.training.recipe_file import RECIPES, load_recipe
from mmtg.training.run_folder import Run

logger = logging.getLogger(__name__)

_FOLDER = RECIPES / "variants"
_FIRST = ("full", "gpt2", "images2poem")


def choose_variants(names: Sequence[str] | None) -> list[str]:
    others = sorted({path.stem for path in _FOLDER.glob("*.yaml")} - {*_FIRST, "decoder"})
    known = [*_FIRST, *others]
    if unknown := set(names or ()) - set(known):
        raise ValueError(f"There is no variant {min(unknown)}. Choose from: {', '.join(known)}.")
    return list(names or known)


def run_variants(
    names: Sequence[str], protocol: Protocol, corpus: Sequence[str], out: Path, settings: Sequence[str] = ()
) -> Results:
    """Several processes may run on one `out`. Each waits for a model that another is training."""
    dataset = protocol.data.name if protocol.data else ""
    data = EPassages(dataset)
    works = read_works(Texts(corpus=list(corpus)), data)
    out.mkdir(parents=True, exist_ok=True)

    def trained(name: str, *changes: str) -> Path:
        places = f"output_dir={out / name}", f"dataset={dataset}"
        recipe = load_recipe(Recipe, _FOLDER / f"{name}.yaml", [*settings, *places, *changes])
        recipe.texts.corpus = list(corpus)
        with FileLock(out / f".{name}.lock"):
            run = Run(recipe)
            compare_data(run, recipe, data, works)
            return run.out if run.is_finished else train(recipe, works)

    decoder, results = trained("decoder", "curriculum=null"), {}
    for name in names:
        logger.info("Variant: %s", name)
        folder = trained(name, f"start_from={decoder}", "pretraining=null")
        saved = folder / f"results-{protocol.fingerprint()}.json"
        if not saved.is_file():
            result = protocol.run(load_pipeline(folder))
            record_in_card(folder, dataset, result["metrics"])
            with new_files([saved], overwrite=True) as (draft,):
                draft.write_text(json.dumps(result, ensure_ascii=False), encoding="utf-8")
        results[name] = json.loads(saved.read_text(encoding="utf-8"))
    return results
