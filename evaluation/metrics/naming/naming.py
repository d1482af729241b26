import evaluate

from mmtg.evaluation.metric_info import TEXTS, describe
from mmtg.evaluation.poem_metrics import naming, pooled


class Naming(evaluate.Metric):
    """The share of couplets that name their picture. A prediction is lines, and a reference each kind's characters."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS, references=TEXTS)

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, float]:
        own, others = zip(*map(naming, predictions, references))
        return {"naming": pooled(own), "naming_others": pooled(others)}
