"""A one-layer LSTM encoder and decoder with attention, and its pointer variant."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from transformers import PreTrainedModel, initialization
from transformers.utils import ModelOutput

from .configuration_styler import END, PAD, START, UNKNOWN, LSTMStylerConfig

State = tuple[torch.Tensor, torch.Tensor]


@dataclass
class StylerOutput(ModelOutput):
    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None  # log-probabilities, (batch, target, words)


class Source(NamedTuple):
    ids: torch.Tensor  # (batch, source)
    states: torch.Tensor  # (batch, source, hidden)
    keys: torch.Tensor  # (batch, source, hidden)


class LSTMStyler(PreTrainedModel):
    """The output layer is the shared embedding too."""

    config_class = LSTMStylerConfig

    def __init__(self, config: LSTMStylerConfig) -> None:
        super().__init__(config)
        size, hidden, is_bahdanau = config.embedding_size, config.hidden_size, config.attention == "bahdanau"
        self.embedding = nn.Embedding(len(config.words), size)
        self.encoder = nn.LSTM(size, hidden, batch_first=True)
        self.decoder = nn.LSTM(size + hidden * is_bahdanau, hidden, batch_first=True)
        self.key = nn.Linear(hidden, hidden, bias=False)
        self.query = nn.Linear(hidden, hidden) if is_bahdanau else None
        self.score = nn.Linear(hidden, 1, bias=False) if is_bahdanau else None
        self.combine = nn.Linear(2 * hidden + size, size)
        self.word_bias = nn.Parameter(torch.zeros(len(config.words)))
        self.gate = nn.Linear(2 * hidden + size, 1) if config.pointer else None
        self.dropout = nn.Dropout(config.dropout)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.LSTM | nn.Linear):
            bound = (module.hidden_size if isinstance(module, nn.LSTM) else module.in_features) ** -0.5
            for parameter in module.parameters():
                initialization.uniform_(parameter, -bound, bound)
        elif isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=module.embedding_dim**-0.5)

    def forward(self, input_ids: torch.Tensor, labels: torch.Tensor, **_: Any) -> StylerOutput:
        """Both end with END and are padded with PAD."""
        previous = nn.functional.pad(labels[:, :-1], (1, 0), value=START)
        log_probabilities = self._decode(previous, *self._encode(input_ids))[0]
        loss = nn.functional.nll_loss(log_probabilities.flatten(0, 1), labels.flatten(), ignore_index=PAD)
        return StylerOutput(loss, log_probabilities)

    def to_ids(self, sentences: Sequence[str]) -> torch.Tensor:
        """Tokenised sentences as a padded batch."""
        ids = {word: index for index, word in enumerate(self.config.words) if index > UNKNOWN}
        rows = [[*(ids.get(word, UNKNOWN) for word in one.lower().split()), END] for one in sentences]
        return pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=PAD)

    @torch.no_grad()
    def translate(self, sentences: Sequence[str]) -> list[str]:
        """Greedy, on tokenised sentences. An unknown word is replaced by the most attended source word."""
        source, state = self._encode(self.to_ids(sentences).to(self.device))
        previous = torch.full_like(source.ids[:, :1], START)
        ended = torch.zeros_like(previous, dtype=torch.bool)
        steps: list[torch.Tensor] = []
        while not ended.all() and len(steps) < 2 * source.ids.shape[1] + 5:
            log_probabilities, attention, state = self._decode(previous, source, state)
            previous = (log_probabilities[..., END:].argmax(-1) + END).masked_fill(ended, END)
            ended |= previous == END
            steps.append(torch.cat([previous, (attention * (source.ids > END)[:, None]).argmax(-1)], -1))
        results = []
        for sentence, row in zip(sentences, torch.stack(steps, 1).tolist()):
            given = sentence.split() or [""]
            words = (given[place] if word == UNKNOWN else self.config.words[word] for word, place in row if word != END)
            results.append(" ".join(words))
        return results

    def _embed(self, ids: torch.Tensor) -> torch.Tensor:
        return self.dropout(self.embedding(ids) * self.config.embedding_size**0.5)

    def _encode(self, ids: torch.Tensor) -> tuple[Source, State]:
        packed = pack_padded_sequence(self._embed(ids), (ids != PAD).sum(-1).cpu(), True, enforce_sorted=False)
        states, state = self.encoder(packed)
        states = pad_packed_sequence(states, batch_first=True, total_length=ids.shape[1])[0]
        return Source(ids, states, self.key(states)), state

    def _decode(self, previous: torch.Tensor, source: Source, state: State) -> tuple[torch.Tensor, torch.Tensor, State]:
        """The next words' log-probabilities, the attention `(batch, target, source)`, and the new state."""
        embeds, padding = self._embed(previous), (source.ids == PAD)[:, None]
        if self.query is None or self.score is None:
            outputs, state = self.decoder(embeds, state)
            attention = (outputs @ source.keys.mT).masked_fill(padding, -torch.inf).softmax(-1)
        else:
            steps = []
            for embed in embeds.split(1, 1):
                scores = self.score(torch.tanh(source.keys + self.query(state[0][0, :, None]))).mT
                weights = scores.masked_fill(padding, -torch.inf).softmax(-1)
                output, state = self.decoder(torch.cat([embed, weights @ source.states], -1), state)
                steps.append((output, weights))
            outputs, attention = (torch.cat(part, 1) for part in zip(*steps))

        features = self.dropout(torch.cat([outputs, attention @ source.states, embeds], -1))
        logits = nn.functional.linear(self.combine(features), self.embedding.weight, self.word_bias).float()
        if self.gate is None:
            return logits.log_softmax(-1), attention, state
        copy = self.gate(features).float().sigmoid()
        mixed = (logits.softmax(-1) * (1 - copy)).scatter_add(
            -1, source.ids[:, None].expand_as(attention), attention.float() * copy
        )
        return (mixed + 1e-9).log(), attention, state


LSTMStyler.register_for_auto_class("AutoModel")
