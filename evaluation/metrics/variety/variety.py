import evaluate

from mmtg.evaluation.metric_info import TEXTS, describe
from mmtg.evaluation.poem_metrics import pooled, variety


class Variety(evaluate.Metric):
    """The share of distinct lines over all poems. A prediction is a poem's lines."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS)

    def _compute(self, predictions: list[list[str]]) -> dict[str, float]:
        return {"variety": pooled(variety(predictions))}
