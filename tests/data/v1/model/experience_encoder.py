"""The encoder of figure 2: channels, spanning influence and fusion, from embeddings to one e_k for each step."""

from typing import NamedTuple

import torch
from torch import nn

from .channels import GRUChannel, TopicChannel, TransformerChannel
from .configuration_mmtg import MMTGConfig
from .fusion import Fusion
from .spanning_influence import SpanningInfluence, gaussian_kl


class Masks(NamedTuple):
    """Which parts are present, and which steps are not padding."""

    topic: torch.Tensor  # (batch,)
    image: torch.Tensor  # (batch, steps)
    text: torch.Tensor  # (batch, steps)
    step: torch.Tensor  # (batch, steps)


class EncodedExperiences(NamedTuple):
    embeds: torch.Tensor  # e_k: (batch, steps, size)
    kl: torch.Tensor  # (batch,)
    alpha: torch.Tensor  # (batch, picture or text, heads, j, k)
    beta: torch.Tensor  # each step's share of topic, picture and text: (batch, steps, 3)


class ExperienceEncoder(nn.Module):
    def __init__(self, config: MMTGConfig, size: int) -> None:
        """`size` is the width of the inputs and of e_k."""
        super().__init__()
        self.topic_channel = TopicChannel(size, config.hidden_size)
        self.image_channel, self.text_channel = (
            GRUChannel(size, config.hidden_size)
            if config.channel == "gru"
            else TransformerChannel(size, config.hidden_size, config.num_heads, config.max_steps)
            for _ in range(2)
        )
        self.image_spanning = SpanningInfluence(config.hidden_size, config.num_heads, config.max_steps)
        self.text_spanning = SpanningInfluence(config.hidden_size, config.num_heads, config.max_steps)
        self.fusion = Fusion(config.hidden_size)
        self.output = nn.Linear(config.hidden_size, size, bias=False)
        self.direct = nn.Linear(2 * size, size, bias=False) if config.direct_path else None

    def forward(
        self, topic: torch.Tensor, images: torch.Tensor, texts: torch.Tensor, masks: Masks
    ) -> EncodedExperiences:
        """Missing parts must be zeros. With every part missing e_k is zero, which guidance relies on."""
        image_parts, image_log_alpha = self.image_spanning(self.image_channel(images), masks.step)
        text_parts, text_log_alpha = self.text_spanning(self.text_channel(texts), masks.step)
        fused, beta = self.fusion(self.topic_channel(topic), image_parts, text_parts, *masks)

        # Equation 6 sums over steps² pairs. Their mean keeps one scale for any number of experiences.
        pairs = masks.step.sum(-1)[:, None, None] ** 2
        embeds = self.output(fused / pairs)
        if self.direct is not None:
            embeds = embeds + self.direct(torch.cat([images, texts], -1))
        return EncodedExperiences(
            embeds=embeds,
            kl=gaussian_kl(image_log_alpha, masks.image, masks.step)
            + gaussian_kl(text_log_alpha, masks.text, masks.step),
            alpha=torch.stack([image_log_alpha, text_log_alpha], 1).exp(),
            beta=beta.sum((1, 2)) / pairs,
        )
