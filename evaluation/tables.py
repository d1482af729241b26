"""Several models' results side by side. Each model is tested against its `reference`, or else the first."""

import re
from collections.abc import Mapping, Sequence

from mmtg.data.tables import Row

from .seeds import difference, seeds_p_value
from .statistics import paired_t_test, significance_mark

Results = Mapping[str, Row]  # what `Protocol.run` returns, by the model's name

TITLES = {
    "naming": "Naming",
    "naming_others": "Naming, others",
    "naming_covered": "Naming, covered",
    "naming_uncovered": "Naming, uncovered",
    "grounding": "Grounding",
    "perplexity": "Perplexity",
    "bleu2": "BLEU-2",
    "distinct2": "Distinct-2",
    "bertscore": "BERTScore",
    "nnr1": "NNR-1",
    "nnr2": "NNR-2",
    "order": "Order",
    "fluency": "Fluency",
    "copying": "Copying",
    "repetition": "Repetition",
    "variety": "Variety",
}
_LEGEND = (
    "Brackets hold the 95% bootstrap interval over inputs. † and ⋆ mark a difference from {} at p < 0.01 "
    "and p < 0.05 in a paired t-test. By chance, Naming equals that of the other couplets, and Grounding is one over "
    "the number of pictures."
)


def legend_of(results: Results) -> str:
    counts = {name: len(next(iter(one["metrics"].values())).get("seeds", ())) for name, one in results.items()}
    legend = _LEGEND.format("the row's reference" if _references(results) else "the first row")
    if not (several := [f"{name} ({count})" for name, count in counts.items() if count]):
        return legend
    return (
        f"{legend} These rows are means over training seeds: {', '.join(several)}. Their intervals cover the seeds "
        "too, and a mark must also hold in a t-test over seeds."
    )


def add_p_values(results: Results) -> None:
    """A model that names its `reference` also gets each `difference` from it."""
    usual, *others = results
    for result in map(results.__getitem__, others):
        first = results[result.get("reference", usual)]["metrics"]
        for name, metric in result["metrics"].items():
            if name in first and len(first[name]["inputs"]) == len(metric["inputs"]):
                over_inputs = paired_t_test(first[name]["inputs"], metric["inputs"])
                metric["p_value"] = max(over_inputs, seeds_p_value(first[name], metric))
                if "reference" in result:
                    metric["difference"] = difference(first[name], metric)


def _references(results: Results) -> dict[str, str]:
    return {name: result["reference"] for name, result in results.items() if "reference" in result}


def difference_rows(results: Results) -> list[list[str]]:
    """The header, and a row for each model that has a reference, after `add_p_values`."""
    found = {
        f"{model} − {reference}": {name: one.get("difference") for name, one in results[model]["metrics"].items()}
        for model, reference in _references(results).items()
    }
    names = [name for name in TITLES if any(own.get(name) for own in found.values())]
    rows = [[label, *(_difference_cell(own.get(name)) for name in names)] for label, own in found.items()]
    return [["difference", *(TITLES[name] for name in names)], *rows]


def _difference_cell(gap: Mapping[str, float] | None) -> str:
    if gap is None:
        return ""
    text = f"{gap['value']:+.3f} ± {gap['high'] - gap['value']:.3f}"
    return re.sub(r"\b0\.", ".", text).replace("-", "−")


def table_rows(results: Results) -> list[list[str]]:
    """The header, and a row for each model."""
    names = [name for name in TITLES if any(name in result["metrics"] for result in results.values())]
    rows = [[model, *(_cell(result["metrics"].get(name)) for name in names)] for model, result in results.items()]
    return [["model", *(TITLES[name] for name in names)], *rows]


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = ("| " + " | ".join(map(_escape, row)) + " |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def _cell(metric: Mapping[str, float] | None) -> str:
    if metric is None:
        return ""
    value, low, high = (f"{metric[part]:.3f}".removeprefix("0") for part in ("value", "low", "high"))
    return f"{value}{significance_mark(metric.get('p_value', 1))} [{low}, {high}]"


def _escape(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "&lt;")
