"""`Styler`: a saved style model behind one call."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from .configuration_styler import LSTMStylerConfig
from .modeling_styler import LSTMStyler
from .prose import join_marks, restyle, split_marks, words_of

SETTINGS = "styler.json"
FORMAT_VERSION = 1
LONGEST_SENTENCE = 200  # tokens of a tokenised sentence
_BATCH_SIZE = 32
_BEAMS_FOR_A_SECOND_TRY = 4


class Styler:
    """`styler("Where are you going?")` returns the text in Shakespeare's style.

    A folder holds an `LSTMStyler`, a sequence-to-sequence model, or a LoRA adapter for one on the Hub. If its
    `styler.json` lists `known_words`, every other word of a sentence must come through, since the model has not learnt
    what Shakespeare would say for it. A sentence that loses one is searched with beams, and failing that is kept.
    """

    def __init__(self, folder: str | Path, device: Any = None) -> None:
        folder = Path(folder)
        self.settings = json.loads((folder / SETTINGS).read_bytes())
        if self.settings["format_version"] > FORMAT_VERSION:
            raise ValueError(f"{folder}: the styler has format {self.settings['format_version']}. Upgrade mmtg.")
        self.known_words = set(self.settings.get("known_words", "").split())
        self.tokenizer: Any = None
        if self.settings["model_type"] == LSTMStylerConfig.model_type:
            self.model = LSTMStyler.from_pretrained(folder)
        else:
            adapter = folder / "adapter_config.json"
            base = json.loads(adapter.read_bytes())["base_model_name_or_path"] if adapter.is_file() else folder
            self.tokenizer = AutoTokenizer.from_pretrained(base, trust_remote_code=False)
            self.model = AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32, trust_remote_code=False)
            if adapter.is_file():
                try:
                    from peft import PeftModel
                except ImportError:
                    raise OSError(f"{folder} holds an adapter, which needs peft. Install it.") from None
                self.model = PeftModel.from_pretrained(self.model, str(folder)).merge_and_unload()
        self.model.to(device or ("cuda" if torch.cuda.is_available() else "cpu")).eval()

    def __call__(self, text: str) -> str:
        """Capitals, punctuation, quotes and line breaks come back as they were."""
        return restyle(text, self.translate)

    def translate(self, sentences: Sequence[str]) -> list[str]:
        """Tokenised sentences in, tokenised sentences out."""
        for number, sentence in enumerate(sentences, 1):
            if len(sentence.split()) > LONGEST_SENTENCE:
                raise ValueError(
                    f"Sentence {number} has more than {LONGEST_SENTENCE} tokens. Give one sentence a line."
                )
        pending, styled = sorted({one for one in sentences if words_of(one)}, key=lambda one: (len(one), one)), {}
        for beams in (1, _BEAMS_FOR_A_SECOND_TRY) if self.tokenizer else (1,):
            for start in range(0, len(pending), _BATCH_SIZE):
                batch = pending[start : start + _BATCH_SIZE]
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
