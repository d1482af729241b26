"""What an evaluation leaves: JSON, a Markdown table, a chart, and one self-contained page."""

import base64
import io
import json
import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment

from mmtg.data.picture_ids import as_ids, locate
from mmtg.data.tables import Row
from mmtg.processing.pictures import open_picture

from .chart import draw_chart
from .tables import Results, add_p_values, difference_rows, legend_of, markdown_table, table_rows

logger = logging.getLogger(__name__)

RESULTS = "results.json"
EXAMPLES_SHOWN = 6
PICTURES, CREDITS = "pictures", "credits.json"  # a dataset may bring its pictures, and a folder of them their credits
_CONTROL = "In a control, each poem was written from another input's pictures and texts, and is scored against its own."
_DIFFERENCES = "Each is a model less its reference, with the 95% interval over inputs and any seeds."


def write_report(folder: Path, results: Results, pools: Sequence[Path] = ()) -> str:
    """Returns the Markdown table. `pools` are the folders that the dataset was built from, for its pictures."""
    add_p_values(results)
    steps = [step for result in results.values() for one in result["examples"] for step in one["experiences"]]
    ids = as_ids(step["file_name"] for step in steps)
    for step in steps:
        step["file_name"] = ids.get(step["file_name"], step["file_name"])
    labelled = {f"{name} (control)" if result.get("control") else name: result for name, result in results.items()}
    legend = legend_of(results) if labelled.keys() == results.keys() else f"{_CONTROL} {legend_of(results)}"
    table = f"{markdown_table(table_rows(labelled))}\n\n{legend}\n"
    if len(differences := difference_rows(results)) > 1:
        table += f"\n{markdown_table(differences)}\n\n{_DIFFERENCES}\n"
    files = {
        RESULTS: json.dumps(results, ensure_ascii=False) + "\n",
        "results.md": table,
        "results.svg": draw_chart(labelled),
        "report.html": _page(labelled, legend, pools),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return table


def _page(results: Results, legend: str, pools: Sequence[Path]) -> str:
    models = [_describe(name, result["examples"]) for name, result in results.items() if result["examples"]]
    shown = {step["file_name"] for model in models for one in model["examples"] for step in one["experiences"]}
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            rows=table_rows(results),
            legend=legend,
            chart=draw_chart(results),
            models=models,
            pictures=_pictures(shown - {""}, pools),
            slice=slice,
        )
    )


def _describe(name: str, examples: Sequence[Row]) -> Row:
    steps = max(len(example["beta"]) for example in examples)
    longest = [example for example in examples if len(example["beta"]) == steps]
    means = {part: np.mean([one[part] for one in longest], 0).round(3).tolist() for part in ("alpha", "beta")}
    return {"name": name, "examples": longest[:EXAMPLES_SHOWN], **means}


def _pictures(shown: Collection[str], pools: Sequence[Path]) -> dict[str, Row]:
    """The evaluation is done by now, so a picture that cannot be had costs only a warning."""
    pictures = {}
    for name, path in locate(shown, pools).items():
        try:
            credits = path.with_name(CREDITS)
            credit = json.loads(credits.read_bytes()).get(path.name) if credits.is_file() else None
            pictures[name] = {"uri": _thumbnail(path), "credit": credit}
        except (ValueError, OSError, AttributeError) as error:
            logger.warning("%s is left out of the report. %s", path.name, error)
    if missing := len(shown) - len(pictures):
        where = f"They were not found in {', '.join(map(str, pools))}. " * bool(pools)
        logger.warning(
            "The report lacks %d of its %d pictures. %sGive the folders that the dataset was built from as --pool.",
            missing,
            len(shown),
            where,
        )
    return pictures


def _thumbnail(path: Path) -> str:
    picture, buffer = open_picture(path), io.BytesIO()
    picture.thumbnail((200, 200))
    picture.save(buffer, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
