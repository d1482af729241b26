import evaluate

from mmtg.data.passages import couplets
from mmtg.evaluation.metric_info import TEXTS, describe
from mmtg.evaluation.poem_metrics import grounding, pooled
from mmtg.processing.encoders import CHINESE_CLIP, Encoder


class Grounding(evaluate.Metric):
    """The share of couplets nearest to their own picture. A prediction is lines, and a reference pictures' paths."""

    def _info(self) -> evaluate.MetricInfo:
        return describe(self, predictions=TEXTS, references=TEXTS)

    def _compute(
        self, predictions: list[list[str]], references: list[list[str]], encoder: str = CHINESE_CLIP
    ) -> dict[str, float]:
        clip = Encoder(encoder)
        shares = (
            grounding(clip.embed_texts(couplets(poem)).numpy(), clip.embed_pictures(paths).numpy())
            for poem, paths in zip(predictions, references)
        )
        return {"grounding": pooled(shares)}
