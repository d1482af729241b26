"""BERTScore (Zhang et al., 2020) without idf weights or rescaling."""

from collections.abc import Sequence
from functools import cache

import torch
from torch.nn.functional import normalize
from tqdm.auto import tqdm
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase, logging

MODEL = "google-bert/bert-base-chinese"
LAYER = 8
_BATCH_SIZE = 32


def bertscore(samples: Sequence[str], references: Sequence[str], model: str = MODEL, layer: int = LAYER) -> list[float]:
    """Each pair's F1. A text without a token scores 0. The marks around a text can be matched, but are not scored."""
    scores = []
    for start in tqdm(range(0, len(samples), _BATCH_SIZE), desc="BERTScore", delay=2, disable=None):
        pairs = list(zip(samples[start : start + _BATCH_SIZE], references[start : start + _BATCH_SIZE], strict=True))
        texts = sorted({text for pair in pairs for text in pair})
        embedded = dict(zip(texts, _embed(texts, model, layer)))
        for sample, reference in pairs:
            similarity = embedded[sample] @ embedded[reference].T
            precision, recall = (similarity.amax(axis)[1:-1].mean() for axis in (1, 0))
            scores.append(float((2 * precision * recall / (precision + recall)).nan_to_num()))
    return scores


@torch.no_grad()
def _embed(texts: list[str], name: str, layer: int) -> list[torch.Tensor]:
    tokenizer, model = _load(name, layer)
    limit = model.config.max_position_embeddings
    inputs = tokenizer(texts, padding=True, truncation=True, max_length=limit, return_tensors="pt").to(model.device)
    hidden = normalize(model(**inputs).last_hidden_state, dim=-1)
    return [row[mask.bool()] for row, mask in zip(hidden, inputs["attention_mask"])]


@cache
def _load(name: str, layer: int) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # the layers above are reported as unexpected
    try:
        model = AutoModel.from_pretrained(name, num_hidden_layers=layer, trust_remote_code=False)
        return AutoTokenizer.from_pretrained(name), model.to("cuda" if torch.cuda.is_available() else "cpu")
    except OSError as error:
        raise OSError(f"BERTScore's model {name} could not be loaded. Its first use needs the network.") from error
    finally:
        logging.set_verbosity(verbosity)
