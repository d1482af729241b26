"""What an evaluation leaves: JSON, a Markdown table, a chart, one self-contained page, and a card's metadata."""

import base64
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import EvalResult, ModelCard
from jinja2 import Environment

from mmtg.data.staging import staged
from mmtg.data.tables import Row
from mmtg.processing.pictures import open_picture

from .chart import draw_chart
from .tables import LEGEND, TITLES, Results, add_p_values, markdown_table, table_rows

RESULTS = "results.json"
EXAMPLES_SHOWN = 6


def write_report(out: Path, results: Results, pools: Sequence[Path] = ()) -> str:
    """Returns the Markdown table. `pools` are the folders that the dataset was built from, for its pictures."""
    add_p_values(results)
    table = f"{markdown_table(table_rows(results))}\n\n{LEGEND}\n"
    files = {
        RESULTS: json.dumps(results, ensure_ascii=False) + "\n",
        "results.md": table,
        "results.svg": draw_chart(results),
        "report.html": _page(results, pools),
    }
    with staged(out, RESULTS, owned=tuple(files)) as folder:
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    return table


def record_in_card(folder: Path, dataset: str, metrics: Row) -> None:
    """Put the metrics into the card's `model-index`, in the place of earlier ones for the same dataset."""
    path = folder / "README.md"
    card: Any = ModelCard.load(path) if path.is_file() else ModelCard("---\nlibrary_name: transformers\n---\n")
    kept = [result for result in card.data.eval_results or [] if result.dataset_name != dataset]
    card.data.model_name = card.data.model_name or folder.resolve().name
    card.data.eval_results = kept + [
        EvalResult("image-text-to-text", dataset, dataset, name, round(metric["value"], 4), metric_name=TITLES[name])
        for name, metric in metrics.items()
    ]
    card.save(path)


def _page(results: Results, pools: Sequence[Path]) -> str:
    models = [_describe(name, result["examples"]) for name, result in results.items() if result["examples"]]
    shown = {step["file_name"] for model in models for one in model["examples"] for step in one["experiences"]}
    paths = {name: pool.resolve().parent / name for name in shown for pool in pools if _is_in(pool, name)}
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            rows=table_rows(results),
            legend=LEGEND,
            chart=draw_chart(results),
            models=models,
            pictures={name: _thumbnail(path) for name, path in paths.items()},
            slice=slice,
        )
    )


def _describe(name: str, examples: Sequence[Row]) -> Row:
    steps = max(len(example["beta"]) for example in examples)
    longest = [example for example in examples if len(example["beta"]) == steps]
    means = {part: np.mean([one[part] for one in longest], 0).round(3).tolist() for part in ("alpha", "beta")}
    return {"name": name, "examples": longest[:EXAMPLES_SHOWN], **means}


def _is_in(pool: Path, file_name: str) -> bool:
    parts = Path(file_name).parts
    return parts[:1] == (pool.resolve().name,) and ".." not in parts and pool.joinpath(*parts[1:]).is_file()


def _thumbnail(path: Path) -> str:
    picture, buffer = open_picture(path), io.BytesIO()
    picture.thumbnail((200, 200))
    picture.save(buffer, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
