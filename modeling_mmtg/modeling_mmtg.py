"""`MMTGModel`: the experience encoder joined to a causal language model, by section 3.4.

The decoder sees only real tokens: lines are not padded to slots, and each token finds its e_k by counting line breaks.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from dataclasses import dataclass
from typing import Self

import torch
from torch import nn
from transformers import AutoModelForCausalLM, Cache, PreTrainedModel, initialization
from transformers.utils import ModelOutput

from .authors_variant import AuthorsEncoder, slot_layout
from .baselines import BASELINES
from .configuration_mmtg import MMTGConfig
from .critic import Critic
from .experience_encoder import Encoding, ExperienceEncoder, Masks
from .generation_mmtg import MMTGGenerationMixin
from .line_plan import Places, PlanEmbedding, PlanTensors, at_lines, complete_plan, in_plan, locate
from .pipeline_mmtg import CUSTOM_PIPELINES
from .recital import LearntLines
from .syllable_plan import SyllableEmbedding
from .vocabulary_bridge import TokenTable, VocabularyBridge

IGNORED_LABEL = -100


@dataclass
class MMTGOutput(ModelOutput):
    """
    Args:
        loss: The mean of `cross_entropy`. The trainer builds the paper's loss from that and `kl`.
        logits: `(batch, tokens, vocabulary)`.
        cache: The decoder's keys and values.
        cross_entropy: Each passage's mean over its labelled tokens, `(batch,)`.
        kl: Equation 5 for each input, `(batch,)`.
        alpha: Equation 3, `(batch, picture or text, heads, j, k)`.
        beta: Each step's share of topic, picture and text by equation 8, `(batch, steps, 3)`.
        fault_logits: The critic's, of a fault in each token's line and in a later one, `(batch, tokens, 2)`.
        hidden_states: The decoder's, with `output_hidden_states`.
        attentions: The decoder's, with `output_attentions`.
    """

    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    cache: Cache | None = None
    cross_entropy: torch.Tensor | None = None
    kl: torch.Tensor | None = None
    alpha: torch.Tensor | None = None
    beta: torch.Tensor | None = None
    fault_logits: torch.Tensor | None = None
    hidden_states: tuple[torch.Tensor, ...] | None = None
    attentions: tuple[torch.Tensor, ...] | None = None


class MMTGModel(PreTrainedModel, MMTGGenerationMixin):
    config_class = MMTGConfig
    base_model_prefix = "mmtg"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _supports_flash_attn = True
    image_mean: torch.Tensor | None

    def __init__(self, config: MMTGConfig, decoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        self.decoder = decoder if decoder is not None else AutoModelForCausalLM.from_config(config.text_config)
        vocab_size, width = self.decoder.get_input_embeddings().weight.shape
        self.token_table = TokenTable(vocab_size, config.embedding_size, config.table_dtype)
        self.bridge: VocabularyBridge | None = None
        self.projector: nn.Module | None = None
        if config.vocabulary_bridge:
            self.bridge = VocabularyBridge(vocab_size, config.embedding_size, config.medium_rank)
        else:
            inner = config.projector_size or config.hidden_size
            self.projector = nn.Sequential(nn.Linear(config.embedding_size, inner), nn.Tanh(), nn.Linear(inner, width))
        is_centred = config.embedding_scale and not config.vocabulary_bridge
        self.register_buffer("image_mean", torch.zeros(config.embedding_size) if is_centred else None)
        encoder_class = AuthorsEncoder if config.authors_variant else ExperienceEncoder
        self.experience_encoder = encoder_class(config, width if self.bridge else config.embedding_size)
        self.plan_embedding = PlanEmbedding(config, width) if config.plan_inputs else None
        self.syllable_embedding = SyllableEmbedding(config, vocab_size, width) if config.counts_syllables else None
        self.baseline = BASELINES[config.baseline](config, width) if config.baseline else None
        self.learnt_lines = LearntLines(config.learnt_line_bytes) if config.learnt_line_bytes else None
        self.critic = (
            Critic(config.text_config.num_hidden_layers, width, config.critic_size) if config.critic_size else None
        )
        self.post_init()
        if self.projector is not None and not self.decoder.config.tie_word_embeddings:
            self.get_input_embeddings().requires_grad_(False)  # the token table stands in for them

    @classmethod
    def from_decoder(cls, decoder: PreTrainedModel, **config: object) -> Self:
        """A new model around a causal language model, whose weights are kept."""
        # A new config resets the attention of those inside it, and a decoder without one attends with no causal mask.
        attention = decoder.config._attn_implementation
        return cls(MMTGConfig(text_config=decoder.config, attn_implementation=attention, **config), decoder)

    def save_pretrained(self, *args: object, **kwargs: object) -> None:
        """The folder also opens through `AutoModelForCausalLM` and `transformers.pipeline`."""
        self.config.auto_map = dict.fromkeys(("AutoModel", "AutoModelForCausalLM"), "modeling_mmtg.MMTGModel")
        self.config.custom_pipelines = deepcopy(CUSTOM_PIPELINES)
        super().save_pretrained(*args, **kwargs)

    def get_input_embeddings(self) -> nn.Module:
        return self.decoder.get_input_embeddings()

    def set_input_embeddings(self, embeddings: nn.Module) -> None:
        self.decoder.set_input_embeddings(embeddings)

    def get_output_embeddings(self) -> nn.Module:
        return self.decoder.get_output_embeddings()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.GRU):
            for parameter in module.parameters():
                initialization.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        elif module is self.experience_encoder.output:
            # e_k starts small beside the token embeddings, so a pre-trained decoder is not thrown off.
            initialization.normal_(module.weight, std=0.02 * module.in_features**-0.5)

    def encode_experiences(
        self,
        topic_embeds: torch.Tensor | None = None,
        image_embeds: torch.Tensor | None = None,
        text_embeds: torch.Tensor | None = None,
        topic_mask: torch.Tensor | None = None,
        image_mask: torch.Tensor | None = None,
        text_mask: torch.Tensor | None = None,
        step_mask: torch.Tensor | None = None,
        word_ids: torch.Tensor | None = None,
    ) -> Encoding:
        """Without a mask, a part is present unless its embedding is zero, and no step is padding.

        `word_ids` is `(batch, 1 + 2 * steps, words, width)`, padded with -1: what the topic, the pictures and the
        texts read as, where the processor knows that. Such a part needs no embedding.
        """
        topic, images, texts = self._complete_embeds(topic_embeds, image_embeds, text_embeds)
        steps = images.new_ones(images.shape[:2], dtype=torch.bool) if step_mask is None else step_mask.bool()
        masks = Masks(
            _present(topic, topic_mask) & ("topic" in self.config.inputs),
            _present(images, image_mask) & steps & ("image" in self.config.inputs),
            _present(texts, text_mask) & steps & ("text" in self.config.inputs),
            steps,
        )
        if self.config.average_steps:
            images, texts = _mean_step(images, masks.image), _mean_step(texts, masks.text)
        present = torch.cat([masks.topic[:, None], masks.image, masks.text], 1)
        if self.bridge is None:
            if self.image_mean is not None:
                topic, texts = self._scaled(topic, self.token_table.mean), self._scaled(texts, self.token_table.mean)
                images = self._scaled(images, self.image_mean)
            reading, parts = None, torch.cat([topic[:, None], images, texts], 1) * present[..., None]
        else:
            reading = self.bridge(self.token_table, topic, images, texts, present)
            if word_ids is not None:
                reading = reading.with_words(word_ids)
                is_read = reading.weights.any(-1)
                masks = Masks._make((is_read[:, 0], *is_read[:, 1:].chunk(2, dim=1), steps))
            parts = (self.get_input_embeddings()(reading.token_ids) * reading.weights[..., None]).sum(-2)
        parts = parts.to(self.experience_encoder.output.weight.dtype)  # FSDP casts weights, but not the tables
        return Encoding(self.experience_encoder(parts[:, 0], *parts[:, 1:].chunk(2, dim=1), masks), masks, reading)

    def _scaled(self, embeds: torch.Tensor, mean: torch.Tensor) -> torch.Tensor:
        scale = self.config.embedding_scale
        return (embeds - mean) * scale if scale else embeds

    def table_inputs(self, token_ids: torch.Tensor) -> torch.Tensor:
        """The tokens as the projector takes them."""
        return self._scaled(self.token_table(token_ids), self.token_table.mean)

    def _complete_embeds(
        self, topic: torch.Tensor | None, images: torch.Tensor | None, texts: torch.Tensor | None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        if images is None:
            if texts is not None:
                images = torch.zeros_like(texts)
            elif topic is not None:
                images = topic.new_zeros(len(topic), 2, topic.shape[-1])
            else:
                raise ValueError("The model needs topic_embeds, image_embeds or text_embeds, and got none.")
        texts = torch.zeros_like(images) if texts is None else texts
        topic = torch.zeros_like(images[:, 0]) if topic is None else topic
        if images.shape[1] != texts.shape[1]:
            raise ValueError(f"There are {images.shape[1]} steps of pictures but {texts.shape[1]} of texts.")
        if images.shape[1] > self.config.max_steps:
            raise ValueError(f"There are {images.shape[1]} experiences, and the model takes {self.config.max_steps}.")
        for embeds in (topic, images, texts):
            if embeds.shape[-1] != self.config.embedding_size:
                raise ValueError(
                    f"The embeddings are {embeds.shape[-1]} wide, and the model takes {self.config.embedding_size}, "
                    f"from {self.config.encoder}."
                )
        dtype = self.token_table.mean.dtype
        return topic.to(dtype), images.to(dtype), texts.to(dtype)

    def embed_tokens(
        self, input_ids: torch.Tensor, places: Places, plan: PlanTensors, experience_embeds: torch.Tensor
    ) -> torch.Tensor:
        """Equation 9: add e_k to the tokens of its own lines. The topic prompt gets none."""
        planned = in_plan(places, plan)[..., None]
        experience = at_lines(experience_embeds, at_lines(plan.line_steps, places.line)) * planned
        tokens = self.get_input_embeddings()(input_ids) if self.projector is None else self.table_inputs(input_ids)
        embeds = tokens + (experience if self.config.combination == "add" else tokens * experience)
        if self.projector is not None:
            embeds = self.projector(embeds.to(experience.dtype))
        if self.plan_embedding is not None:
            embeds = embeds + self.plan_embedding(places, plan, self.get_input_embeddings()) * planned
        return embeds

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        topic_embeds: torch.Tensor | None = None,
        image_embeds: torch.Tensor | None = None,
        text_embeds: torch.Tensor | None = None,
        topic_mask: torch.Tensor | None = None,
        image_mask: torch.Tensor | None = None,
        text_mask: torch.Tensor | None = None,
        step_mask: torch.Tensor | None = None,
        word_ids: torch.Tensor | None = None,
        line_steps: torch.Tensor | None = None,
        line_lengths: torch.Tensor | None = None,
        line_rhymes: torch.Tensor | None = None,
        line_pins: torch.Tensor | None = None,
        line_tones: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        experience_embeds: torch.Tensor | None = None,
        sequence_ids: torch.Tensor | None = None,
        cache: Cache | None = None,
        position_ids: torch.Tensor | None = None,
        use_cache: bool | None = None,
        logits_to_keep: int = 0,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        **kwargs: object,
    ) -> MMTGOutput:
        """Takes what `MMTGProcessor` returns, padded on either side.

        `generate` passes two more: `experience_embeds`, e_k as encoded once, and `sequence_ids`, every token so far,
        of which `input_ids` is the part that `cache` does not hold.
        """
        kl = alpha = beta = None
        if experience_embeds is None:
            encoded, masks, _ = self.encode_experiences(
                topic_embeds, image_embeds, text_embeds, topic_mask, image_mask, text_mask, step_mask, word_ids
            )
            (experience_embeds, kl, alpha, beta), step_mask = encoded, masks.step
        elif step_mask is None:
            step_mask = experience_embeds.new_ones(experience_embeds.shape[:2])
        plan = complete_plan(step_mask.bool(), line_steps, line_lengths, line_rhymes, line_pins, line_tones)

        if sequence_ids is None:
            if cache is not None and cache.get_seq_length() > 0:
                raise ValueError("With a filled cache, pass every token so far as sequence_ids: lines are counted.")
            sequence_ids = input_ids
        new, places, added = input_ids.shape[1], locate(sequence_ids, self.config), 0
        if self.config.authors_variant:
            places, positions, types = slot_layout(sequence_ids, places, self.config)
            position_ids, added = positions[:, -new:], self.get_input_embeddings()(types[:, -new:])
        elif position_ids is None and attention_mask is not None:
            position_ids = (attention_mask.long().cumsum(-1) - 1).clamp(min=0)[:, -new:]
        if self.baseline is not None:
            own = self.baseline(sequence_ids, places, plan, new, self.get_input_embeddings())
            added = added + own * in_plan(places, plan)[:, -new:, None]
        if self.syllable_embedding is not None:
            own = self.syllable_embedding(sequence_ids, places, plan, new)
            added = added + own * in_plan(places, plan)[:, -new:, None]
        places = Places(*(values[:, -new:] for values in places))

        output_attentions = self.config.output_attentions if output_attentions is None else output_attentions
        if output_hidden_states is None:
            output_hidden_states = self.config.output_hidden_states
        with self._eager_attention() if output_attentions else nullcontext():
            decoded = self.decoder(
                inputs_embeds=self.embed_tokens(input_ids, places, plan, experience_embeds) + added,
                attention_mask=attention_mask,
                position_ids=position_ids,
                cache=cache,
                use_cache=labels is None if use_cache is None else use_cache,
                logits_to_keep=logits_to_keep,
                output_attentions=output_attentions,
                output_hidden_states=output_hidden_states or self.critic is not None,
            )
        fault_logits = None
        if self.critic is not None:
            fault_logits = self.critic([states[:, -logits_to_keep:] for states in decoded.hidden_states[1:]])
        cross_entropy = None if labels is None else _cross_entropy(decoded.logits, labels)
        return MMTGOutput(
            loss=None if cross_entropy is None else cross_entropy.mean(),
            logits=decoded.logits,
            cache=decoded.cache,
            cross_entropy=cross_entropy,
            kl=kl,
            alpha=alpha,
            beta=beta,
            fault_logits=fault_logits,
            hidden_states=decoded.hidden_states if output_hidden_states else None,
            attentions=decoded.attentions,
        )

    @contextmanager
    def _eager_attention(self) -> Iterator[None]:
        """The fused kernels return no weights."""
        usual = self.decoder.config._attn_implementation
        self.decoder.set_attn_implementation("eager")
        try:
            yield
        finally:
            self.decoder.set_attn_implementation(usual)


def _present(embeds: torch.Tensor, mask: torch.Tensor | None) -> torch.Tensor:
    return embeds.ne(0).any(-1) if mask is None else mask.bool()


def _mean_step(embeds: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
    weights = present / present.sum(-1, keepdim=True).clamp(min=1)
    return (embeds * weights[..., None].to(embeds.dtype)).sum(1, keepdim=True).expand_as(embeds)


def _cross_entropy(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    targets = nn.functional.pad(labels[:, 1:], (0, 1), value=IGNORED_LABEL)
    losses = nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
    return losses.view_as(targets).sum(-1) / (targets != IGNORED_LABEL).sum(-1).clamp(min=1)


MMTGModel.register_for_auto_class("AutoModel")
