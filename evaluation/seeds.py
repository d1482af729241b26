"""One variant's results over several training seeds."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from mmtg.data.tables import Row


def over_seeds(results: Sequence[Row]) -> Row:
    """Each metric's mean, with every seed's value in `seeds`. The examples are the first seed's."""
    first, *others = results
    names = [name for name in first["metrics"] if all(name in result["metrics"] for result in others)]
    if not others:
        return first
    return first | {"metrics": {name: _combine([result["metrics"][name] for result in results]) for name in names}}


def _combine(metrics: Sequence[Row]) -> Row:
    """Each side of the interval over inputs grows, in quadrature, by that of Student's interval over the seeds."""
    seeds = [metric["value"] for metric in metrics]
    value, low, high = (float(np.mean([metric[part] for metric in metrics])) for part in ("value", "low", "high"))
    reach = stats.t.ppf(0.975, len(seeds) - 1) * stats.sem(seeds)
    return {
        "value": value,
        "low": max(value - float(np.hypot(value - low, reach)), min(low, 0.0)),
        "high": value + float(np.hypot(high - value, reach)),
        "inputs": np.mean([metric["inputs"] for metric in metrics], 0).tolist(),
        "seeds": seeds,
    }


def difference(first: Row, second: Row) -> dict[str, float]:
    """The second less the first. Its 95% interval joins, in quadrature, the paired one over inputs and Welch's."""
    gaps = np.subtract(second["inputs"], first["inputs"])
    over_inputs = stats.t.ppf(0.975, len(gaps) - 1) * stats.sem(gaps) if len(gaps) > 1 else 0.0
    value, reach = second["value"] - first["value"], float(np.hypot(over_inputs, _reach_over_seeds(first, second)))
    return {"value": value, "low": value - reach, "high": value + reach}


def _reach_over_seeds(first: Row, second: Row) -> float:
    samples = _seeds_of(first, second)
    if max(np.ptp(sample) for sample in samples) < 1e-12:
        return 0.0
    fewer, more = sorted(samples, key=len)
    if len(fewer) == 1:
        return float(stats.t.ppf(0.975, len(more) - 1) * np.std(more, ddof=1) * np.sqrt(1 + 1 / len(more)))
    squares, freedoms = np.array([(stats.sem(one) ** 2, len(one) - 1) for one in samples]).T
    return float(stats.t.ppf(0.975, squares.sum() ** 2 / (squares**2 / freedoms).sum()) * np.sqrt(squares.sum()))


def _seeds_of(*metrics: Row) -> list[list[float]]:
    return [metric.get("seeds", [metric["value"]]) for metric in metrics]


def seeds_p_value(first: Row, second: Row) -> float:
    """Welch's two-sided test over seeds. A model of one seed is taken to vary as the other does.

    It is 0 if both have one seed, so that the test over inputs decides alone.
    """
    samples = _seeds_of(first, second)
    if max(map(len, samples)) < 2:
        return 0.0
    if max(np.ptp(sample) for sample in samples) < 1e-12:
        return float(abs(first["value"] - second["value"]) < 1e-12)
    moments = [(np.mean(one), np.std(one, ddof=min(len(one) - 1, 1)), len(one)) for one in samples]
    return float(stats.ttest_ind_from_stats(*moments[0], *moments[1], equal_var=min(map(len, samples)) < 2).pvalue)
