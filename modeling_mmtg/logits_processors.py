"""What `generate` adds to transformers' own logits processors.

Each works out its place from the token ids, so it holds for any batch, sample or beam.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch.nn.functional import pad
from transformers import Cache, LogitsProcessor
from transformers.utils import ModelOutput

from .configuration_mmtg import MMTGConfig
from .line_plan import SPELLING, Places, PlanTensors, at_lines, locate, next_pins, next_tones
from .rhyming import opening_tokens, rhyming_tokens
from .vocabulary_bridge import Reading

_GROWTH_TOKENS = 8


class TokenClasses(NamedTuple):
    """What the processor knows of each token, all `(vocabulary,)`. A class of 0 is unknown, or has several readings."""

    rhyme: torch.Tensor
    tone: torch.Tensor
    is_letter: torch.Tensor  # whether the token is one character of a word, and so fills one place of a template
    rhyming_tone: torch.Tensor | None = None  # its tone at the end of a rhyming line, if the processor knows that


class Guidance(LogitsProcessor):
    """Classifier-free guidance against the same prompt and plan with every e_k zero.

    `unguided` takes the sequence and a cache, and runs the model that way. Beams swap rows, so they go without a cache.
    """

    def __init__(
        self, scale: float, unguided: Callable[[torch.Tensor, Cache | None], ModelOutput], use_cache: bool
    ) -> None:
        self.scale, self.unguided, self.use_cache = scale, unguided, use_cache
        self.cache = None

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        outputs = self.unguided(input_ids, self.cache)
        self.cache = outputs.cache if self.use_cache else None
        return outputs.logits[:, -1].to(scores).log_softmax(-1).lerp(scores.log_softmax(-1), self.scale)


class ReusePenalty(LogitsProcessor):
    """Takes `penalty` from a token's score for each time that the passage has used it, or a later line pins it."""

    def __init__(self, penalty: float, plan: PlanTensors, config: MMTGConfig) -> None:
        self.penalty, self.pins, self.config = penalty, plan.line_pins, config

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        places = locate(input_ids, self.config)
        in_line = (places.line >= 0) & (places.written > 0)
        later = torch.arange(self.pins.shape[1], device=scores.device) > places.line[:, -1:]
        ahead = ((self.pins >= 0) & later[..., None]).flatten(1)
        tokens = torch.cat([input_ids, self.pins.clamp(min=0).flatten(1) % SPELLING], 1)
        return scores.scatter_add(1, tokens, -self.penalty * torch.cat([in_line, ahead], 1).to(scores))


class Sparing(LogitsProcessor):
    """Runs another processor on every token but one. A repetition penalty must not count the line breaks."""

    def __init__(self, processor: LogitsProcessor, token_id: int) -> None:
        self.processor, self.token_id = processor, token_id

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        processed = self.processor(input_ids, scores.clone())
        processed[:, self.token_id] = scores[:, self.token_id]
        return processed


class ReadingBias(LogitsProcessor):
    """Favours the tokens that a step's experience reads as, until the step's lines have used them.

    `reading` is that of `Reading.by_step`. A token gains `bias` times its weight. The push fades as the picture is
    named, so that keywords do not pile up. It starts from nothing and grows over the step's first tokens, or else the
    picture's name would open every couplet.
    """

    def __init__(self, bias: float, reading: Reading, plan: PlanTensors, config: MMTGConfig) -> None:
        self.bias, self.plan, self.config = bias, plan, config
        self.token_ids, self.weights = reading

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        line = locate(input_ids, self.config).line
        steps = at_lines(self.plan.line_steps, line)
        token_ids, weights = (at_lines(part, steps[:, -1:])[:, 0] for part in (self.token_ids, self.weights))
        own = (steps == steps[:, -1:]) & (line >= 0)
        written = ((input_ids[:, None] == token_ids[..., None]) & own[:, None]).any(-1)
        left = weights * ~written * (1 - Reading(token_ids, weights).named(written)[:, None])
        growth = ((own.sum(-1, keepdim=True) - 1) / _GROWTH_TOKENS).clamp(0, 1)
        return scores.scatter_add(1, token_ids, self.bias * (growth * left).to(scores))


class BannedWords(LogitsProcessor):
    """Bars each token that would complete a word, with the tokens before it and the pins after it.

    `words` is `(batch, words, width)`, padded with -1.
    """

    def __init__(self, words: torch.Tensor, plan: PlanTensors, config: MMTGConfig) -> None:
        self.reach, self.config = words.shape[-1] - 1, config
        self.pins = pad(
            torch.where(plan.line_pins < 0, -1, plan.line_pins % SPELLING),
            (0, config.max_line_length + self.reach + 1),
            value=-1,
        )
        # Each word once for each of its tokens, with that token in the middle: (batch, words * width, 2 * reach + 1).
        around = pad(words, (self.reach, self.reach), value=-1).unfold(-1, 2 * self.reach + 1, 1).flatten(1, 2)
        self.around = around[:, (around[..., self.reach] >= 0).any(0)]
        self.tokens = self.around[..., self.reach]
        self.is_free = (self.around < 0).index_fill(-1, words.new_tensor(self.reach), True)

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        line, written = (values[:, -1:] for values in locate(input_ids, self.config))
        written = written.clamp(max=self.config.max_line_length)  # a finished row goes on with padding
        ahead = at_lines(self.pins, line)[:, 0].gather(1, written + torch.arange(self.reach + 1, device=scores.device))
        context = torch.cat([pad(input_ids, (self.reach, 0), value=-1)[:, input_ids.shape[1] :], ahead], 1)
        completed = ((self.around == context[:, None]) | self.is_free).all(-1) & (self.tokens >= 0)
        return scores.scatter_add(1, self.tokens.clamp(min=0), torch.where(completed, -torch.inf, 0.0).to(scores))


class PlanEnforcer(LogitsProcessor):
    """Allows only tokens that keep the plan: its lengths, pins, tones and rhymes, with no rhyme word used twice."""

    def __init__(self, plan: PlanTensors, classes: TokenClasses, config: MMTGConfig) -> None:
        self.plan, self.classes, self.config = plan, classes, config

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        config, plan, classes = self.config, self.plan, self.classes
        everywhere = locate(input_ids, config)
        here = Places(*(values[:, -1:] for values in everywhere))
        length, tone = at_lines(plan.line_lengths, here.line), next_tones(here, plan).abs()
        limit = torch.where(length > 0, length, config.max_line_length)

        if (length > 0).all() and (here.written + 1 != limit).all() and not tone.any():
            allowed = classes.is_letter.clone()[None]  # most tokens are here, where one mask serves all the rows
            allowed[:, config.line_token_id] = False
        else:
            allowed = self._allowed(input_ids, everywhere, scores, limit)
        allowed[:, config.eos_token_id] = False
        scores = torch.where(allowed, scores, -torch.inf)

        pin, distance = next_pins(here, plan)
        forced = torch.where(here.written >= limit, config.line_token_id, torch.where(distance == 1, pin, -1))
        if config.authors_variant:
            forced = torch.where(input_ids[:, -1:] == config.line_token_id, config.start_token_id, forced)
        forced = torch.where(here.line >= plan.num_lines[:, None], config.eos_token_id, forced)[:, 0]
        scores[forced >= 0] = -torch.inf
        scores[forced >= 0, forced[forced >= 0]] = 0.0
        if scores.amax(-1).isneginf().any():
            raise ValueError("The vocabulary has no word left for this rhyme and tone. Choose another rhyme.")
        return scores

    def _allowed(
        self, input_ids: torch.Tensor, places: Places, scores: torch.Tensor, limit: torch.Tensor
    ) -> torch.Tensor:
        plan, classes, here = self.plan, self.classes, Places(*(values[:, -1:] for values in places))
        length, rhyme = at_lines(plan.line_lengths, here.line), at_lines(plan.line_rhymes, here.line)
        tones, rhyming = classes.tone, rhyming_tokens(input_ids, places, plan, classes.rhyme)
        is_rhyme, tone = (here.written + 1 >= length) & (rhyme != 0), next_tones(here, plan).abs()
        if classes.rhyming_tone is not None and is_rhyme.any():
            tones = torch.where(is_rhyme, classes.rhyming_tone, tones)
            rhyming &= opening_tokens(input_ids, places, plan, classes.rhyme, classes.rhyming_tone)
        allowed = classes.is_letter | (length == 0)
        if tone.any():
            allowed &= (tones == tone) | (tone == 0)
        # A small vocabulary may run out of a rhyme. One that the model chose for itself is then given up.
        exhausted = ~(rhyming & allowed & (scores > -torch.inf)).any(-1, keepdim=True)
        rhyming |= exhausted & (rhyme < 0)
        allowed &= rhyming | (here.written + 1 < limit)
        may_end = (length == 0) & (here.written > 0) & rhyming.gather(1, input_ids[:, -1:])
        allowed[:, self.config.line_token_id] = may_end[:, 0]
        return allowed


class OwnDraws(LogitsProcessor):
    """Samples each input's rows from a seed of its own, so that it gets in a batch the tokens that it would get alone.

    It comes last, and leaves `generate` one token to draw.
    """

    def __init__(self, seeds: Sequence[int], device: torch.device) -> None:
        self.generators = [torch.Generator(device).manual_seed(seed) for seed in seeds]

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        parts = zip(scores.softmax(-1).chunk(len(self.generators)), self.generators)
        drawn = torch.cat([torch.multinomial(part, 1, generator=generator) for part, generator in parts])
        return torch.full_like(scores, -torch.inf).scatter(1, drawn, 0.0)
