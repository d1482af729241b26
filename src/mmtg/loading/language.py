"""The language that a model writes. No config records it, so it is told from the vocabulary."""

from transformers import PreTrainedTokenizerBase

from mmtg.processing.texts import HAN_CHARACTER

_LEAST_CHINESE = 0.05  # an English tokenizer has a few stray characters, and a multilingual one far more than this


def language_of(tokenizer: PreTrainedTokenizerBase) -> str:
    """`zh` or `en`."""
    tokens = tokenizer.batch_decode([[index] for index in range(len(tokenizer))])
    return "zh" if sum(bool(HAN_CHARACTER.search(one)) for one in tokens) >= _LEAST_CHINESE * len(tokens) else "en"
