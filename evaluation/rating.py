"""Human rating, by section 5.4: a blind sheet out, and Table 4 from the sheets that come back."""

import hashlib
import json
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from mmtg.data.picture_ids import recall
from mmtg.data.tables import distinct_sheets, read_rating, read_rows, write_sheet
from mmtg.data.text_files import read_text
from mmtg.sources import check_format

from .statistics import krippendorff_alpha, paired_t_test, significance_mark
from .tables import markdown_table

FORMAT_VERSION = 1  # of the key
CRITERIA = {
    "mmtg": ("Relevance", "Coherence", "Meaning", "Overall"),
    "painting": ("Content", "Creativity", "Style"),
}


def write_rating_sheet(results_file: Path, sheet: Path, key_file: Path, paper: str = "mmtg", seed: int = 0) -> None:
    """Each input's poems stand together, in a random order. Raters must not see the key.

    An item's name ends in a mark of the whole sheet, so that no other sheet's key fits it.
    """
    text, rng, entries = read_text(results_file), random.Random(seed), []
    rows: list[list[object]] = []
    try:
        examples = {model: result["examples"] for model, result in json.loads(text).items()}
        names = recall(one["file_name"] for own in examples.values() for shown in own for one in shown["experiences"])
        for number, group in enumerate(zip(*examples.values(), strict=True), 1):
            for model, example in rng.sample(list(zip(examples, group)), len(group)):
                entries.append({"model": model, "input": number})
                steps = "\n".join(f"{names[one['file_name']]} {one['text']}".strip() for one in example["experiences"])
                rows.append([number, example["topic"], steps, "\n".join(example["samples"][0])])
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        rows = []
    if not rows:
        raise ValueError(f"{results_file}: this holds no poems. Give the results.json of `mmtg evaluate --dataset`.")
    mark = hashlib.sha256(json.dumps([rows, entries, paper]).encode()).hexdigest()[:6]
    key = {f"P{number}-{mark}": entry for number, entry in enumerate(entries, 1)}
    blank = [""] * len(CRITERIA[paper])
    write_sheet(
        sheet,
        ["item", "input", "topic", "experiences", "poem", *CRITERIA[paper]],
        ([item, *row, *blank] for item, row in zip(key, rows)),
    )
    contents = {"format_version": FORMAT_VERSION, "models": list(examples), "criteria": CRITERIA[paper], "items": key}
    key_file.write_text(json.dumps(contents, ensure_ascii=False), encoding="utf-8")


def rating_table(key_file: Path, sheets: Sequence[Path]) -> str:
    """One sheet for each rater. A poem's rating is the raters' mean, and an empty cell is left out."""
    text = read_text(key_file)
    try:
        models, criteria, items = (json.loads(text)[part] for part in ("models", "criteria", "items"))
    except (ValueError, RecursionError, KeyError, TypeError):
        raise ValueError(f"{key_file}: this is not a sheet's key. Give the .key.json written beside it.") from None
    check_format(key_file, json.loads(text).get("format_version", 1), FORMAT_VERSION)
    ratings: dict[tuple[str, str], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sheet in distinct_sheets(sheets):
        unseen, rated = set(items), False
        for number, row in read_rows(sheet, known=("item", "input")):
            item = str(row.get("item") or "").strip()
            given = re.fullmatch(r"\s*(\d+)([.,]0*)?\s*", str(row.get("input")))  # all that tells apart keys of 0.1.0
            if item not in items or (given and int(given[1]) != items[item]["input"]):
                raise ValueError(
                    f"{sheet}, row {number}: the item '{item}' is not in {key_file}. Give this sheet's key."
                )
            if item not in unseen:
                raise ValueError(f"{sheet}, row {number}: the item '{item}' is repeated. Correct it.")
            unseen.remove(item)
            for criterion in criteria:
                if rating := read_rating(row, criterion, f"{sheet}, row {number}"):
                    ratings[items[item]["model"], criterion][items[item]["input"]].append(rating)
                    rated = True
        if not rated:
            raise ValueError(f"{sheet}: the sheet has no ratings. Fill it in, from 1 to 5.")

    rows = [[model, *(_cell(ratings[model, one], ratings[models[0], one]) for one in criteria)] for model in models]
    alphas = [
        krippendorff_alpha([unit for model in models for unit in ratings[model, one].values()]) for one in criteria
    ]
    agreement = ["agreement (Krippendorff's α)", *("" if alpha is None else f"{alpha:.2f}" for alpha in alphas)]
    return markdown_table([["model", *criteria], *rows, agreement])


def _cell(own: dict[int, list[float]], first: dict[int, list[float]]) -> str:
    if not own:
        return ""
    both = sorted(own.keys() & first.keys())
    p_value = paired_t_test([fmean(own[one]) for one in both], [fmean(first[one]) for one in both])
    return f"{fmean(map(fmean, own.values())):.2f}{significance_mark(p_value)}"
