import evaluate

from mmtg.evaluation.metric_info import TEXTS, describe
from mmtg.evaluation.poem_metrics import pooled, repetition


class Repetition(evaluate.Metric):
    """The share of characters that already occurred in their poem. A prediction is a poem's lines."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS)

    def _compute(self, predictions: list[list[str]]) -> dict[str, float]:
        return {"repetition": pooled(map(repetition, predictions))}
