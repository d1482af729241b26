"""Intervals and tests. The unit is the input, since the samples of one input are not independent."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from .poem_metrics import Share, pooled

RESAMPLES = 2000


def summarise(shares: Sequence[Share]) -> dict[str, float]:
    """The pooled share, and its 95% percentile bootstrap interval."""
    values, rng = np.array(shares, float), np.random.default_rng(0)
    sums = np.array([values[rng.integers(len(values), size=len(values))].sum(0) for _ in range(RESAMPLES)])
    low, high = np.quantile(sums[:, 0] / np.maximum(sums[:, 1], 1e-12), [0.025, 0.975])
    return {"value": pooled(shares), "low": float(low), "high": float(high)}


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float:
    """The two-sided p-value."""
    differences = np.subtract(first, second)
    if len(differences) < 2:
        return 1.0
    if np.ptp(differences) < 1e-12:
        return float(abs(differences[0]) < 1e-12)
    return float(stats.ttest_rel(first, second).pvalue)


def significance_mark(p_value: float) -> str:
    """The paper's marks: † below 0.01, and ⋆ below 0.05."""
    return "†" if p_value < 0.01 else "⋆" if p_value < 0.05 else ""


def krippendorff_alpha(units: Sequence[Sequence[float]]) -> float | None:
    """Agreement on an interval scale, from each item's ratings. It is undefined if no item has two, or none differ."""
    rated = [np.array(unit, float) for unit in units if len(unit) > 1]
    if not rated or np.ptp(everything := np.concatenate(rated)) == 0:
        return None
    return float(1 - sum(len(unit) * unit.var(ddof=1) for unit in rated) / (len(everything) * everything.var(ddof=1)))
