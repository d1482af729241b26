from statistics import fmean

import evaluate

from mmtg.evaluation.metric_info import TEXT, TEXTS, describe
from mmtg.evaluation.scoring import score_orders


class Nnr(evaluate.Metric):
    """New n-gram rates. A reference is the passage for the ordered input, and a prediction those for other orders."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS, references=TEXT)

    def _compute(self, predictions: list[list[str]], references: list[str]) -> dict[str, float]:
        return {name: fmean(values) for name, values in score_orders(references, predictions).items()}
