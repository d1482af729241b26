"""`MMTGProcessor`: a topic, pictures and texts in, the model's tensors out, and written tokens back to lines."""

from collections.abc import Sequence
from typing import Any

from transformers import ProcessorMixin

from .encoders import CHINESE_CLIP, Encoder
from .layout import END_TOKEN, LINE_TOKEN, START_TOKEN
from .texts import normalize_text

FORMAT_VERSION = 1


class MMTGProcessor(ProcessorMixin):
    def __init__(
        self,
        tokenizer: Any,
        encoder: str = CHINESE_CLIP,
        encoder_revision: str | None = None,
        max_steps: int = 5,
        max_lines: int = 26,
        max_line_length: int = 20,
        topic_prompt: str | None = "主题词：",
        max_prompt_length: int = 15,
        line_length: int = 0,
        prosody: dict[str, Any] | None = None,
        format_version: int = FORMAT_VERSION,
    ) -> None:
        super().__init__(tokenizer)
        tokenizer.add_tokens([START_TOKEN, LINE_TOKEN, END_TOKEN], special_tokens=True)
        self.encoder = encoder
        self.encoder_revision = encoder_revision
        self.max_steps = max_steps
        self.max_lines = max_lines
        self.max_line_length = max_line_length
        self.topic_prompt = topic_prompt
        self.max_prompt_length = max_prompt_length
        self.line_length = line_length
        self.prosody = prosody
        self.format_version = format_version

    @property
    def clip(self) -> Encoder:
        return Encoder(self.encoder, self.encoder_revision)

    @property
    def token_ids(self) -> dict[str, int]:
        """The layout's tokens, under the names that `MMTGConfig` gives them."""
        start, line, end = self.tokenizer.convert_tokens_to_ids([START_TOKEN, LINE_TOKEN, END_TOKEN])
        pad = end if self.tokenizer.pad_token_id is None else self.tokenizer.pad_token_id
        return {"start_token_id": start, "line_token_id": line, "eos_token_id": end, "pad_token_id": pad}

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's tokens, in its plain spelling. Text that spells a special token stays text."""
        if not texts:
            return []
        plain = [normalize_text(text) for text in texts]
        return self.tokenizer(plain, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]

    def token_texts(self) -> list[str]:
        """Each token's text without the spaces around it. A special token, and a part of a character, have none."""
        texts = self.tokenizer.batch_decode([[index] for index in range(len(self.tokenizer))], skip_special_tokens=True)
        return ["" if "\ufffd" in text else text.strip() for text in texts]

    def prompt_ids(self, topic_ids: Sequence[int]) -> list[int]:
        """The topic prompt of section 3.4, and START. What the vocabulary lacks acts through the topic's embedding."""
        ids = self.token_ids
        left_out = {*ids.values(), self.tokenizer.unk_token_id}
        known = [token for token in topic_ids if token not in left_out]
        if self.topic_prompt is None or not known:
            return [ids["start_token_id"]]
        prefix = self.tokenize([self.topic_prompt])[0] if self.topic_prompt else []
        return [*(prefix + known)[: self.max_prompt_length], ids["start_token_id"]]
