"""Recognising the output of version 0.1, which kept no record of its files."""

import json
from collections.abc import Callable, Collection
from fnmatch import fnmatch

from .record import RECORDS

_CODE = """album authors_variant channels configuration_mmtg configuration_styler drafts encoders experience_encoder
experiences fusion generation_mmtg layout line_plan logits_processors modeling_mmtg modeling_styler pictures
pipeline_mmtg processing_mmtg prosody spanning_influence templates texts vocabulary_bridge"""
_WEIGHTS = ("config.json", "generation_config.json", "model.safetensors")
_MODEL = (
    *_WEIGHTS,
    *(f"{name}.py" for name in _CODE.split()),
    *("README.md", "processor_config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"),
    "styler.json",
)
_ADAPTER = ("adapter_config.json", "adapter_model.safetensors", "tables.safetensors", *(f"base/{n}" for n in _WEIGHTS))
_SPACE = ("README.md", "app.py", "requirements.txt", "packages.txt", "mmtg/*", *(f"model/{name}" for name in _MODEL))
_REPORT = ("results.json", "results.md", "results.svg", "report.html")


def unrecorded_files(kind: str, names: Collection[str], read: Callable[[str], bytes]) -> list[str] | None:
    """Those of `names` that version 0.1 wrote as an output of this kind, or `None` if they hold no such output."""

    def says(name: str, text: str) -> bool:
        return name in names and text.encode() in read(name)

    is_run = "checkpoints/recipe.json" in names
    if any(fnmatch(name, RECORDS) for name in names):
        return None
    if kind == "run" and is_run:
        patterns = (*_MODEL, *_ADAPTER) if "config.json" in names or "styler.json" in names else ()
    elif kind == "space" and "mmtg/demo/space.py" in names:
        patterns = _SPACE
    elif kind == "report" and says("report.html", "<title>MMTG evaluation") and says("results.json", '"metrics"'):
        patterns = _REPORT
    elif kind == "dataset" and says("mmtg.json", '"format_version": 1,'):
        patterns = ("README.md", "mmtg.json", *json.loads(read("mmtg.json")).get("files", {}).values())
    elif not is_run and "modeling_mmtg.py" in names:
        # Unlike a model that training saved, an export has a tokenizer that was read from a folder.
        marks = {"model": ("tokenizer_config.json", "is_local"), "import": ("config.json", "authors_variant")}
        if kind not in marks or not says(marks[kind][0], f'"{marks[kind][1]}": true'):
            return None
        patterns = _MODEL
    elif not is_run and kind == "styler" and "styler.json" in names and "config.json" in names:
        patterns = _MODEL
    else:
        return None
    return [name for name in names if any(fnmatch(name, pattern) for pattern in patterns)]
