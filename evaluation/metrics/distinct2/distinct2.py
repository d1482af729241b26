from statistics import fmean

import evaluate

from mmtg.evaluation.metric_info import TEXTS, describe
from mmtg.evaluation.ngram_metrics import distinct2


class Distinct2(evaluate.Metric):
    """The mean share of distinct character bigrams. A prediction is the list of one input's samples."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS)

    def _compute(self, predictions: list[list[str]]) -> dict[str, float]:
        return {"distinct2": fmean(map(distinct2, predictions))}
