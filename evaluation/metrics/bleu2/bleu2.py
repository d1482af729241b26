from statistics import fmean

import evaluate

from mmtg.evaluation.metric_info import TEXT, describe
from mmtg.evaluation.ngram_metrics import bleu2


class Bleu2(evaluate.Metric):
    """The mean BLEU-2 of passages over their characters, each against its one reference."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXT, references=TEXT)

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        return {"bleu2": fmean(map(bleu2, predictions, references))}
