"""A run's output folder: whose it is, and how far the run has come."""

import json
from pathlib import Path
from typing import Any

from mmtg.data.folder import EPassages

from .recipe import Recipe
from .recipe_file import flatten

_FREE_TO_CHANGE = ("output_dir", "generation", "card")  # no checkpoint depends on these


def claim_folder(recipe: Any, dataset_content: Any) -> None:
    """Refuse a folder that holds anything but this same run, whose checkpoints would be resumed or files replaced."""
    out = Path(recipe.output_dir)
    settings = {name: value for name, value in flatten(recipe).items() if name not in _FREE_TO_CHANGE}
    run = json.dumps(settings | {"dataset_content": dataset_content}, ensure_ascii=False, indent=2)
    record = out / "checkpoints" / "recipe.json"
    if not record.exists() and any(path.is_file() for path in (out, *out.rglob("*"))):
        raise FileExistsError(f"{out} holds other files. Choose a new folder with output_dir=DIR.")
    if any(out.glob("checkpoints/*/checkpoint-*")) or (out / "config.json").exists():
        before, now = json.loads(record.read_text(encoding="utf-8")), json.loads(run)
        if changed := [name for name in before if before[name] != now.get(name)]:
            raise FileExistsError(
                f"{out} holds a run with another `{changed[0]}`. Choose a new folder with output_dir=DIR, or delete it."
            )
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(run, encoding="utf-8")


def is_trained(recipe: Recipe) -> bool:
    """Whether the recipe has run to its end, where the card is written."""
    claim_folder(recipe, EPassages(recipe.dataset).manifest["files"])
    return Path(recipe.output_dir, "README.md").is_file()


def last_whole_checkpoint(folder: Path) -> str | None:
    """A run killed while saving leaves a checkpoint without `trainer_state.json`, which is written last."""
    whole = [path.parent for path in folder.glob("checkpoint-*/trainer_state.json") if path.stat().st_size]
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None
