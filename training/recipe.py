"""Recipes: YAML files that say what to build and how to train it. `docs/training.md` describes the fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import yaml

from mmtg.data.tables import read_text

RECIPES = Path(__file__).parent / "recipes"
_REPLACED_WHOLE = ("levels",)


@dataclass
class Recipe:
    output_dir: str = "runs/mmtg"
    dataset: str = "e-passages"
    corpus: list[str | dict[str, Any]] = field(default_factory=list)
    window_lines: int | None = None
    whole_sentences: bool = False
    leave_out: str | None = None
    encoder: str | None = None

    start_from: str | None = None
    decoder: str | dict[str, Any] | None = None
    vocabulary: str = "decoder"
    vocabulary_size: int = 4500
    table_size: int | None = None
    glosses: dict[str, list[str]] = field(default_factory=dict)
    function_words: str = ""
    medium_pictures: str | None = None
    medium_words: list[str] = field(default_factory=list)
    clues: dict[str, list[str]] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    processor: dict[str, Any] = field(default_factory=dict)
    generation: dict[str, Any] = field(default_factory=dict)
    lora: dict[str, Any] | None = None

    imagined: bool = False
    vivid_share: float = 1.0
    imagined_share: float = 0.5
    epoch_size: int | None = None
    levels: dict[int, list[int]] | None = None
    training: dict[str, Any] = field(default_factory=dict)
    pretraining: dict[str, Any] | None = None
    curriculum: dict[str, Any] | None = None
    card: str = ""


@dataclass
class StyleRecipe:
    output_dir: str = "runs/styler"
    pairs: str = "data/shakespeare"
    base_model: str | None = None
    lora: dict[str, Any] = field(default_factory=dict)
    embeddings: str = "sentence-transformers/all-MiniLM-L6-v2"
    model: dict[str, Any] = field(default_factory=dict)
    keep_unknown_words: bool = False
    training: dict[str, Any] = field(default_factory=dict)
    card: str = ""


@dataclass
class ActorCriticRecipe:
    output_dir: str = "runs/actor-critic"
    start_from: str = "runs/english"
    dataset: str = "e-passages"
    corpus: list[str] = field(default_factory=list)
    warmup_batches: int = 6
    discriminator_steps: int = 150
    steps: int = 100
    batch_size: int = 16
    learning_rate: float = 2e-4
    fit_weight: float = 0.8
    kl_weight: float = 0.05
    seed: int = 0
    card: str = ""


_STAGES: dict[str, Any] = {"poem": Recipe, "style": StyleRecipe, "actor-critic": ActorCriticRecipe}


def load_recipe(name: str | Path, overrides: Sequence[str] = ()) -> Any:
    """`name` is a file or a bundled recipe. An override is `key=value`, with dots between nested keys."""
    values = _read(_find(name, Path()), ())
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals:
            raise ValueError(f"{override}: a setting must be KEY=VALUE, such as dataset=my-passages.")
        value: Any = text if key in ("output_dir", "dataset", "start_from", "pairs") else _parse(text, override)
        for part in reversed(key.split(".")):
            value = {part: value}
        values = _merge(values, value)
    stage = values.pop("stage", "poem")
    if stage not in _STAGES:
        raise ValueError(f"The recipe's stage is {stage}. Choose one of: {', '.join(_STAGES)}.")
    refuse_unknown(values, [known.name for known in fields(_STAGES[stage])], "The recipe")
    if isinstance(values.get("corpus"), str):
        values["corpus"] = [values["corpus"]]
    return _STAGES[stage](**values)


def refuse_unknown(values: Mapping[str, Any], known: Sequence[str], where: str) -> None:
    """transformers' configs accept any key, so a misspelt one would be ignored."""
    if unknown := [str(key) for key in values if key not in known]:
        raise ValueError(f"{where} has no field {unknown[0]}. Correct it: docs/training.md lists the fields.")


def _find(name: str | Path, beside: Path) -> Path:
    for path in (beside / name, RECIPES / name, RECIPES / f"{name}.yaml"):
        if path.is_file():
            return path.resolve()
    bundled = ", ".join(sorted(path.stem for path in RECIPES.glob("*.yaml")))
    raise FileNotFoundError(f"{name}: there is no such recipe. Give a YAML file, or one of: {bundled}.")


def _read(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path in children:
        raise ValueError(f"{path}: the recipe is its own base. Correct `base`.")
    values = _parse(read_text(path), str(path))
    if not isinstance(values, dict):
        raise ValueError(f"{path}: a recipe must be lines of `key: value`. Correct it.")
    base = values.pop("base", None)
    return _merge(_read(_find(base, path.parent), (*children, path)), values) if base else values


class _Loader(yaml.SafeLoader):
    """YAML 1.1 reads `1e-5` as text."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+(\.\d*)?e[-+]?\d+$"), None)


def _parse(text: str, where: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise ValueError(f"{where}: this is not YAML ({' '.join(str(error).split())}). Correct it.") from None


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict) and key not in _REPLACED_WHOLE
        merged[key] = _merge(base[key], value) if nested else value
    return merged
