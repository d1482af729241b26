"""What an evaluation leaves: JSON, a Markdown table, a chart, and one self-contained page."""

import base64
import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment

from mmtg.data.picture_ids import as_ids, locate
from mmtg.data.tables import Row
from mmtg.processing.pictures import open_picture

from .chart import draw_chart
from .tables import LEGEND, Results, add_p_values, markdown_table, table_rows

RESULTS = "results.json"
EXAMPLES_SHOWN = 6


def write_report(folder: Path, results: Results, pools: Sequence[Path] = ()) -> str:
    """Returns the Markdown table. `pools` are the folders that the dataset was built from, for its pictures."""
    add_p_values(results)
    steps = [step for result in results.values() for one in result["examples"] for step in one["experiences"]]
    ids = as_ids(step["file_name"] for step in steps)
    for step in steps:
        step["file_name"] = ids.get(step["file_name"], step["file_name"])
    table = f"{markdown_table(table_rows(results))}\n\n{LEGEND}\n"
    files = {
        RESULTS: json.dumps(results, ensure_ascii=False) + "\n",
        "results.md": table,
        "results.svg": draw_chart(results),
        "report.html": _page(results, pools),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return table


def _page(results: Results, pools: Sequence[Path]) -> str:
    models = [_describe(name, result["examples"]) for name, result in results.items() if result["examples"]]
    shown = {step["file_name"] for model in models for one in model["examples"] for step in one["experiences"]}
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            rows=table_rows(results),
            legend=LEGEND,
            chart=draw_chart(results),
            models=models,
            pictures={name: _thumbnail(path) for name, path in locate(shown, pools).items()},
            slice=slice,
        )
    )


def _describe(name: str, examples: Sequence[Row]) -> Row:
    steps = max(len(example["beta"]) for example in examples)
    longest = [example for example in examples if len(example["beta"]) == steps]
    means = {part: np.mean([one[part] for one in longest], 0).round(3).tolist() for part in ("alpha", "beta")}
    return {"name": name, "examples": longest[:EXAMPLES_SHOWN], **means}


def _thumbnail(path: Path) -> str:
    picture, buffer = open_picture(path), io.BytesIO()
    picture.thumbnail((200, 200))
    picture.save(buffer, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
