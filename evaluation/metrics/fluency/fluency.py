import evaluate

from mmtg.evaluation.metric_info import TEXTS, describe
from mmtg.evaluation.poem_metrics import CorpusIndex, pooled


class Fluency(evaluate.Metric):
    """The share of character bigrams that occur in `corpus`. A prediction, like a work of the corpus, is lines."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS)

    def _compute(self, predictions: list[list[str]], corpus: list[list[str]]) -> dict[str, float]:
        return {"fluency": pooled(map(CorpusIndex(corpus).fluency, predictions))}
