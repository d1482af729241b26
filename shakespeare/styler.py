"""`Styler`: a style model behind one call."""

from collections.abc import Sequence
from typing import TypeVar

import torch
from torch.types import Device
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .prose import join_marks, restyle, split_marks, words_of

SETTINGS = "styler.json"
FORMAT_VERSION = 2  # which adds `checks`
LONGEST_SENTENCE = 200  # tokens of a tokenised sentence
_BATCH_SIZE = 32
_BEAMS_FOR_A_SECOND_TRY = 4


T = TypeVar("T")


def refuse_long(sentences: Sequence[str]) -> None:
    for number, sentence in enumerate(sentences, 1):
        if len(sentence.split()) > LONGEST_SENTENCE:
            raise ValueError(f"Sentence {number} has more than {LONGEST_SENTENCE} tokens. Give one sentence a line.")


def in_batches(items: list[T]) -> list[list[T]]:
    return [items[start : start + _BATCH_SIZE] for start in range(0, len(items), _BATCH_SIZE)]


class Styler:
    """`styler("Where are you going?")` returns the text in Shakespeare's style.

    The model is a sequence-to-sequence model, or an `LSTMStyler` with no tokenizer. With `known_words`, every other
    word of a sentence must come through, since the model has not learnt what Shakespeare would say for it. A sentence
    that loses one is searched with beams, and failing that is kept.
    """

    def __init__(
        self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, known_words: Sequence[str], device: Device
    ) -> None:
        self.model, self.tokenizer, self.known_words = model, tokenizer, set(known_words)
        self.model.to(device or ("cuda" if torch.cuda.is_available() else "cpu")).eval()

    def __call__(self, text: str, verse: bool | None = None) -> str:
        """Capitals, punctuation, quotes and line breaks come back as they were. Only `CheckedStyler` heeds `verse`."""
        return restyle(text, self.translate)

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """Tokenised sentences in, tokenised sentences out."""
        refuse_long(sentences)
        pending, styled = sorted({one for one in sentences if words_of(one)}, key=lambda one: (len(one), one)), {}
        for beams in (1, _BEAMS_FOR_A_SECOND_TRY) if self.tokenizer else (1,):
            for batch in in_batches(pending):
                for sentence, candidates in zip(batch, self._candidates(batch, beams)):
                    if whole := [one for one in candidates if self._is_whole(sentence, one)]:
                        styled[sentence] = whole[0]
            pending = [sentence for sentence in pending if sentence not in styled]
        return [styled.get(sentence, sentence) for sentence in sentences]

    def _is_whole(self, sentence: str, styled: str) -> bool:
        """A result under half or over twice the length has dropped a clause, or is stuck in a loop."""
        given, written = words_of(sentence), words_of(styled)
        keeps_words = set(given) - self.known_words <= set(written)
        return not self.known_words or (keeps_words and len(given) / 2 <= len(written) <= 2 * len(given) + 2)

    @torch.no_grad()
    def _candidates(self, sentences: Sequence[str], beams: int) -> list[list[str]]:
        if self.tokenizer is None:
            return [[styled] for styled in self.model.translate(sentences)]
        texts = list(map(join_marks, sentences))
        inputs = self.tokenizer(texts, padding=True, split_special_tokens=True, return_tensors="pt").to(
            self.model.device
        )
        limit = 2 * inputs["input_ids"].shape[1] + 8
        ids = self.model.generate(**inputs, max_new_tokens=limit, num_beams=beams, num_return_sequences=beams)
        decoded = self.tokenizer.batch_decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        # A result that never ended was cut short.
        styled = [split_marks(text) if self.tokenizer.eos_token_id in row else "" for text, row in zip(decoded, ids)]
        return [list(filter(None, styled[start : start + beams])) for start in range(0, len(styled), beams)]
