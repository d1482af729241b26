"""The configuration of the paper's two LSTM models."""

from typing import Any

from transformers import PreTrainedConfig

SPECIAL_WORDS = ("<pad>", "<s>", "</s>", "<unk>")
PAD, START, END, UNKNOWN = range(4)


class LSTMStylerConfig(PreTrainedConfig):
    """
    Args:
        words: The vocabulary in lower case, shared by source and target. It begins with `SPECIAL_WORDS`.
        embedding_size: Width of the shared word embeddings.
        hidden_size: Width of the encoder and the decoder.
        attention: `global` (Luong) attends from the decoder's new state, and `bahdanau` from the one before.
        pointer: Mix the word distribution with a copy of the attended source words.
        dropout: On the embeddings and before the output layer.
    """

    model_type = "mmtg_lstm_styler"

    words: list[str] | tuple[str, ...] = SPECIAL_WORDS
    embedding_size: int = 192
    hidden_size: int = 256
    attention: str = "global"
    pointer: bool = False
    dropout: float = 0.2

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.attention not in ("global", "bahdanau"):
            raise ValueError(f"attention is {self.attention}. Choose global or bahdanau.")


LSTMStylerConfig.register_for_auto_class()
