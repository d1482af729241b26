"""Reading a recipe: its YAML file, that file's bases, and `KEY=VALUE` settings.

A value is read by its field's type. Where text is wanted, `2024`, `no` and `My #1 songs` stay as they were typed.
"""

import inspect
import re
from collections.abc import Collection, Sequence
from dataclasses import is_dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, TypeVar, Union, get_args, get_origin

import yaml

from mmtg.data.text_files import read_text

from .recipe import Section

RECIPES = Path(__file__).parent / "recipes"
_REPLACED_WHOLE = ("levels",)
_WANTED = {str: "text", int: "a whole number", float: "a number", bool: "true or false", dict: "`key: value` pairs"}

R = TypeVar("R")


def stage_of(name: str | Path, settings: Sequence[str] = ()) -> str:
    given = dict(setting.partition("=")[::2] for setting in settings)
    return str((_read(_find(name, Path()), ()) | given).get("stage", "poem"))


def load_recipe(kind: type[R], name: str | Path, settings: Sequence[str] = ()) -> R:
    """`name` is a file or a bundled recipe. A setting is `key=value`, with dots between nested keys. `null` unsets."""
    values = _read(_find(name, Path()), ())
    for setting in settings:
        values = _merge(values, _read_setting(kind, setting))
    values.pop("stage", None)
    types = _field_types(kind)
    refuse_unknown(values, types, "The recipe")
    given = {str(key): value for key, value in values.items() if getattr(value, "value", value) is not None}
    return _grouped(kind, {key: _typed(value, types[key], key) for key, value in given.items()})


def flatten(recipe: object) -> Section:
    """The recipe as its YAML has it, without groups."""
    parts = (flatten(value) if is_dataclass(value) else {name: value} for name, value in vars(recipe).items())
    return {name: value for part in parts for name, value in part.items()}


def refuse_unknown(values: Collection[str], known: Collection[str], where: str) -> None:
    """transformers' configs accept any key, so a misspelt one would be ignored."""
    if unknown := [key for key in values if key not in known]:
        raise ValueError(f"{where} has no field {unknown[0]}. Correct it: docs/training.md lists the fields.")


class _Scalar(str):
    """A word as it was typed, with the `value` that YAML reads it as."""

    value: object


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> object:
        value = super().construct_object(node, deep)
        if not isinstance(node, yaml.ScalarNode) or isinstance(value, str):
            return value
        scalar = _Scalar(node.value)
        scalar.value = value
        return scalar


# YAML 1.1 reads `1e-5` as text.
_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+(\.\d*)?e[-+]?\d+$"), None)


def _parse(text: str, where: str) -> object:
    try:
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{where}: this is not YAML ({' '.join(str(error).split())}). Correct it.") from None


def _find(name: str | Path, beside: Path) -> Path:
    for path in (beside / name, RECIPES / name, RECIPES / f"{name}.yaml"):
        if path.is_file():
            return path.resolve()
    bundled = ", ".join(sorted(path.stem for path in RECIPES.glob("*.yaml")))
    raise FileNotFoundError(f"{name}: there is no such recipe. Give a YAML file, or one of: {bundled}.")


def _read(path: Path, children: tuple[Path, ...]) -> Section:
    if path in children:
        raise ValueError(f"{path}: the recipe is its own base. Correct `base`.")
    values = _parse(read_text(path), str(path))
    if not isinstance(values, dict):
        raise ValueError(f"{path}: a recipe must be lines of `key: value`. Correct it.")
    base = _typed(values.pop("base", None), str | None, "base")
    return _merge(_read(_find(str(base), path.parent), (*children, path)), values) if base else values


def _read_setting(kind: type, setting: str) -> Section:
    key, equals, text = setting.partition("=")
    if not equals:
        raise ValueError(f"{setting}: a setting must be KEY=VALUE, such as dataset=my-passages.")
    first, *rest = key.split(".")
    wanted = _field_types(kind).get(first, object)
    for part in rest:
        wanted = _entry_type(wanted, part)
    choices = _choices(wanted)
    shape = {"[]": list, "{}": dict}.get(text[:1] + text[-1:])
    if shape and (shape in choices or list in choices):
        is_yaml = True
    elif str in choices or (list in choices and str in _choices(_item_type(wanted))):
        is_yaml = text == "null" or (bool(choices.keys() & {int, float, bool}) and text.replace(".", "").isalnum())
    else:
        is_yaml = True
    value = _parse(text, setting) if is_yaml else text
    for part in reversed(rest):
        value = {part: value}
    return {first: value}


def _merge(base: Section, changes: Section) -> Section:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict) and key not in _REPLACED_WHOLE
        merged[key] = _merge(base[key], value) if nested else value
    return merged


def _typed(value: object, wanted: object, key: str) -> object:
    """A wrong type is refused in the recipe's own fields. Inside a section, that is left to the section's class."""
    choices = _choices(wanted)
    if isinstance(value, dict) and (dict in choices or object in choices):
        if get_origin(choices.get(dict)) is Annotated:
            refuse_unknown(value, _field_types(get_args(choices[dict])[1]), f"The recipe's `{key}`")
        keys = get_args(choices[dict])[0] if get_origin(choices.get(dict)) is dict else object
        return {
            _typed(name, keys, key): _typed(one, _entry_type(wanted, name), f"{key}.{name}")
            for name, one in value.items()
        }
    if isinstance(value, list) and (list in choices or object in choices):
        return [_typed(one, _item_type(wanted), key) for one in value]
    read = value.value if isinstance(value, _Scalar) else value
    if type(read) in choices or (type(read) is int and float in choices) or (read is None and object in choices):
        return read
    if isinstance(value, str) and str in choices:
        return str(value)
    if list in choices:
        return [_typed(value, _item_type(wanted), key)]
    if object in choices:
        return read
    raise ValueError(
        f"The recipe's `{key}` is {read!r}. Give {' or '.join(_WANTED[k] for k in _WANTED if k in choices)}."
    )


def _choices(wanted: object) -> dict[object, object]:
    """A union's members by their class, such as `{dict: dict[str, int], NoneType: NoneType}`."""
    members = get_args(wanted) if get_origin(wanted) in (Union, UnionType) else (wanted,)
    return {dict if get_origin(one) is Annotated else get_origin(one) or one: one for one in members}


def _item_type(wanted: object) -> object:
    return (*get_args(_choices(wanted).get(list)), object)[0]


def _entry_type(wanted: object, name: str) -> object:
    """Of a section's argument, only whether it takes text matters."""
    mapping = _choices(wanted).get(dict)
    if get_origin(mapping) is Annotated:
        choices = _choices(_field_types(get_args(mapping)[1]).get(name))
        others = [one for one in (int, float, bool, list, dict, type(None)) if one in choices]
        return Union[str, *others] if str in choices else object
    return get_args(mapping)[1] if mapping not in (None, dict, Section) else object


def _field_types(kind: type) -> dict[str, object]:
    types = {name: parameter.annotation for name, parameter in inspect.signature(kind).parameters.items()}
    parts = (_field_types(one) if _is_group(one) else {name: one} for name, one in types.items())
    return {name: one for part in parts for name, one in part.items()}


def _grouped(kind: type[R], values: Section) -> R:
    types = {name: parameter.annotation for name, parameter in inspect.signature(kind).parameters.items()}
    groups = {name: _grouped(one, values) for name, one in types.items() if _is_group(one)}
    return kind(**{name: values[name] for name in types if name in values}, **groups)


def _is_group(kind: object) -> bool:
    return isinstance(kind, type) and is_dataclass(kind)
