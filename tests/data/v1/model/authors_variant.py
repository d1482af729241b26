"""What the authors' released code computes where it departs from their paper, so that their checkpoint can be used.

Their lines stand in slots of fixed width: `START tokens PAD... BREAK`. A token's position is worked out from its line,
so the same weights run on such a padded sequence and on one without the padding.
"""

import torch
from torch import nn
from transformers import LogitsProcessor

from .channels import GRUChannel, TopicChannel
from .configuration_mmtg import MMTGConfig
from .experience_encoder import EncodedExperiences, Masks
from .line_plan import Places
from .spanning_influence import log_gaussian_prior, masked_log_softmax

PROMPT_SLOT = 15


class SelfAttention(nn.Module):
    """In the place of spanning influence. It has no output projection, and its KL runs from the prior."""

    def __init__(self, hidden_size: int, num_heads: int) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.query, self.key, self.value = (nn.Linear(hidden_size, hidden_size) for _ in range(3))

    def forward(self, hidden: torch.Tensor, steps: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The context `(batch, k, hidden)`, the weights `(batch, heads, j, k)` and the KL term `(batch,)`."""
        query, key, value = (
            layer(hidden).unflatten(-1, (self.num_heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        log_weights = masked_log_softmax(query @ key.mT / query.shape[-1] ** 0.5, steps[:, None, None])
        log_prior = log_gaussian_prior(steps)
        kl = ((log_prior.exp() * (log_prior - log_weights)).sum((1, 3)) * steps).sum(-1) / steps.sum(-1)
        weights = log_weights.exp().to(value.dtype)
        return (weights @ value).transpose(1, 2).flatten(2), weights.mT, kl


class AuthorsEncoder(nn.Module):
    def __init__(self, config: MMTGConfig, size: int) -> None:
        super().__init__()
        self.topic_channel = TopicChannel(size, config.hidden_size)
        self.image_channel = GRUChannel(size, config.hidden_size)
        self.text_channel = GRUChannel(size, config.hidden_size)
        self.image_attention = SelfAttention(config.hidden_size, config.num_heads)
        self.text_attention = SelfAttention(config.hidden_size, config.num_heads)
        self.step_scores = nn.Linear(config.hidden_size, config.max_steps)
        self.output = nn.Linear(config.hidden_size, size)

    def forward(
        self, topic: torch.Tensor, images: torch.Tensor, texts: torch.Tensor, masks: Masks
    ) -> EncodedExperiences:
        images, image_weights, image_kl = self.image_attention(self.image_channel(images), masks.step)
        texts, text_weights, text_kl = self.text_attention(self.text_channel(texts), masks.step)
        parts = torch.stack([self.topic_channel(topic)[:, None].expand_as(images), images, texts], 2)
        beta = self.step_scores(parts).diagonal(dim1=1, dim2=3).mT.softmax(-1)  # step k has its own scorer
        embeds = self.output((beta[..., None] * parts).sum(2))
        return EncodedExperiences(embeds, image_kl + text_kl, torch.stack([image_weights, text_weights], 1), beta)


def slot_layout(
    sequence_ids: torch.Tensor, places: Places, config: MMTGConfig
) -> tuple[Places, torch.Tensor, torch.Tensor]:
    """Each token's place, position and type. Here a BREAK closes its line's slot, and a START opens the next."""
    width = config.max_line_length + 2
    is_break, is_pad = sequence_ids == config.line_token_id, sequence_ids == config.pad_token_id
    is_end = sequence_ids == config.eos_token_id
    line = places.line - is_break.long()
    offset = torch.where(is_break, width - 1, places.written * ~is_end)
    in_prompt = (~is_pad).cummax(-1).values.cumsum(-1) - 1
    positions = torch.where(line < 0, in_prompt, PROMPT_SLOT + width * line + offset)
    types = torch.where(line < 0, 1, (line // 2 % 4 + 1) * (places.written > 0)) * ~(is_pad | is_end)
    return Places(line, offset), positions.clamp(0, config.text_config.max_position_embeddings - 1), types


class PadEndsLine(LogitsProcessor):
    """Their model ends a line by predicting PAD."""

    def __init__(self, config: MMTGConfig) -> None:
        self.pad, self.line_break = config.pad_token_id, config.line_token_id

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        scores = scores.clone()
        scores[:, self.line_break] = scores[:, self.line_break].logaddexp(scores[:, self.pad])
        scores[:, self.pad] = -torch.inf
        return scores
