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


def seeds_p_value(first: Row, second: Row) -> float:
    """Welch's two-sided test over seeds. A model of one seed is taken to vary as the other does.

    It is 0 if both have one seed, so that the test over inputs decides alone.
    """
    samples = [metric.get("seeds", [metric["value"]]) for metric in (first, second)]
    if max(map(len, samples)) < 2:
        return 0.0
    if max(np.ptp(sample) for sample in samples) < 1e-12:
        return float(abs(first["value"] - second["value"]) < 1e-12)
    moments = [(np.mean(one), np.std(one, ddof=min(len(one) - 1, 1)), len(one)) for one in samples]
    return float(stats.ttest_ind_from_stats(*moments[0], *moments[1], equal_var=min(map(len, samples)) < 2).pvalue)
