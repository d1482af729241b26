"""A run's output folder: whose it is, what it was trained on, and how far the run has come."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from accelerate import PartialState

from mmtg.output import Output, new_files
from mmtg.output.files import Inputs
from mmtg.output.record import digests
from mmtg.sources import check_format

from .recipe import ActorCriticRecipe, EnglishRecipe, Recipe, StyleRecipe
from .recipe_file import flatten

FORMAT_VERSION = 1
_FREE_TO_CHANGE = ("output_dir", "generation", "card", "license")  # no checkpoint depends on these


class Run:
    """`checkpoints/recipe.json` holds a run's settings, and a digest of each thing that it reads.

    Checkpoints are resumed only by the same run. With `overwrite`, another run starts afresh in their place.
    """

    def __init__(
        self, recipe: Recipe | StyleRecipe | ActorCriticRecipe | EnglishRecipe, overwrite: bool = False
    ) -> None:
        self.out, self.overwrite, self.is_afresh = Path(recipe.output_dir), overwrite, False
        self.record = self.out / "checkpoints" / "recipe.json"
        self.settings = {name: value for name, value in flatten(recipe).items() if name not in _FREE_TO_CHANGE}

    @contextmanager
    def writing(self, inputs: Inputs) -> Iterator[Path]:
        """Hold the folder for the whole run, and yield where the main process saves the result."""
        if PartialState().is_main_process:
            with Output(self.out, "run", self.overwrite, inputs).writing() as folder:
                yield folder
        else:
            yield self.out

    def compare(self, dataset_content: object, **contents: str) -> None:
        """`contents` has a digest for each field that names data. A run of version 0.1 recorded none."""
        self.settings |= {"dataset_content": dataset_content} | {
            f"{name}_content": one for name, one in contents.items()
        }
        if self.record.is_file() and (self.checkpoints() or self.is_finished):
            try:
                before = dict(json.loads(self.record.read_bytes()))
            except (ValueError, TypeError):
                return self.differs("a run whose checkpoints/recipe.json is damaged")
            check_format(self.out, before.pop("format_version", 1), FORMAT_VERSION)
            now = json.loads(json.dumps(self.settings))
            if name := next((name for name in before if before[name] != now.get(name)), None):
                changed = f"whose `{name.removesuffix('_content')}` has changed since"
                self.differs(f"a run {changed if name.endswith('_content') else f'with another `{name}`'}")
        elif self.checkpoints():
            self.differs("checkpoints of an unknown run")
        return None

    def differs(self, what: str) -> None:
        if not self.overwrite:
            raise FileExistsError(
                f"{self.out} holds {what}. Choose a new folder with output_dir=DIR, or give --overwrite to start again."
            )
        self.is_afresh = True

    def begin(self) -> None:
        if PartialState().is_main_process:
            for checkpoint in self.checkpoints() if self.is_afresh else ():
                shutil.rmtree(checkpoint)
            with new_files([self.record], overwrite=True) as (draft,):
                settings = {"format_version": FORMAT_VERSION} | self.settings
                draft.write_text(json.dumps(settings, ensure_ascii=False, indent=2), encoding="utf-8")

    def checkpoints(self) -> list[Path]:
        return sorted(self.out.glob("checkpoints/*/checkpoint-*"))

    @property
    def is_finished(self) -> bool:
        return self.record.is_file() and any((self.out / name).is_file() for name in ("config.json", "styler.json"))


def digest_of(items: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(json.dumps(item).encode())
    return digest.hexdigest()


def digest_of_files(folder: object, *patterns: str) -> str:
    """Anything but a folder, such as a Hub id, has no files here."""
    paths = sorted(path for one in patterns for path in Path(folder).glob(one)) if isinstance(folder, str) else []
    return digest_of(digests(path) for path in paths)


def digest_of_model(folder: object) -> str:
    return digest_of_files(folder, "*.safetensors", "tokenizer.json")


def last_whole_checkpoint(folder: Path) -> str | None:
    """A run killed while saving leaves a checkpoint without a whole `trainer_state.json`, which is written last."""
    whole = [path.parent for path in folder.glob("checkpoint-*/trainer_state.json") if path.read_bytes()[-2:] == b"}\n"]
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None
