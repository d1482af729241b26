from statistics import fmean

import evaluate

from mmtg.evaluation.bertscore import LAYER, MODEL, bertscore
from mmtg.evaluation.metric_info import TEXT, describe


class BertScore(evaluate.Metric):
    """The mean BERTScore F1 of passages, by default at layer 8 of Chinese BERT."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXT, references=TEXT)

    def _compute(
        self, predictions: list[str], references: list[str], model: str = MODEL, layer: int = LAYER
    ) -> dict[str, float]:
        return {"bertscore": fmean(bertscore(predictions, references, model, layer))}
