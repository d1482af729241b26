"""Writing, through transformers' own cached loop. The experiences are encoded once, before it starts."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.functional import pad
from transformers import (
    Cache,
    GenerationConfig,
    GenerationMixin,
    LogitsProcessor,
    LogitsProcessorList,
    RepetitionPenaltyLogitsProcessor,
)
from transformers.utils import ModelOutput

from .authors_variant import PadEndsLine
from .experience_encoder import Encoding
from .lexicon import Lexicon
from .line_plan import SPELLING, PlanTensors, at_lines, complete_plan, in_plan, locate
from .logits_processors import (
    BannedWords,
    Guidance,
    OwnDraws,
    PlanEnforcer,
    ReadingBias,
    ReusePenalty,
    Sparing,
    TokenClasses,
)
from .options import Keywords, Lookup, Settings, look_up
from .rhyming import settle_rhymes
from .syllable_plan import hide_cues
from .vocabulary_bridge import Reading
from .word_enforcer import WordEnforcer

EXPERIENCE_INPUTS = (
    "topic_embeds",
    "image_embeds",
    "text_embeds",
    "topic_mask",
    "image_mask",
    "text_mask",
    "step_mask",
    "word_ids",
)


class Writing(NamedTuple):
    """What one call of `generate` hands to the hooks of the loop, which passes it on without copying it for samples."""

    classes: TokenClasses
    reading: Reading | None
    settings: Settings
    banned_ids: torch.Tensor | None
    seeds: Sequence[int] = ()
    lexicons: Sequence[Lexicon] = ()


class MMTGGenerationMixin(GenerationMixin):
    @torch.no_grad()
    def generate(
        self,
        inputs: torch.Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        *,
        token_classes: torch.Tensor | None = None,
        banned_ids: torch.Tensor | None = None,
        lexicon: torch.Tensor | None = None,
        parallel_lines: torch.Tensor | None = None,
        encoding: Encoding | None = None,
        seeds: Sequence[int] = (),
        **kwargs: Any,
    ) -> torch.Tensor | ModelOutput:
        """Takes what `MMTGProcessor` returns, and transformers' options. It adds those of `Settings`.

        `guidance_scale` is against the same prompt and plan without the experiences. `encoding` is what
        `encode_experiences` made of these inputs, if that is known. `parallel_lines` is for the pipeline's scorers.
        With `seeds`, each input is sampled from its own. `return_dict_in_generate` adds `alpha` and `beta`.
        """
        setting = look_up(kwargs, generation_config, self.generation_config)
        if setting("prefill_chunk_size"):
            raise ValueError("prefill_chunk_size is not supported: a token finds its line from the whole sequence.")
        input_ids = self._with_start(kwargs.pop("input_ids", inputs), kwargs)
        experiences = [kwargs.pop(name, None) for name in EXPERIENCE_INPUTS]
        encoded, masks, reading = encoding or self.encode_experiences(*experiences)
        plan = complete_plan(masks.step, *(kwargs.pop(name, None) for name in PlanTensors._fields))
        if self.config.counts_syllables and lexicon is None:
            raise ValueError("This model writes from a lexicon. Pass all that the processor returns.")
        lexicons = [] if lexicon is None else [*map(Lexicon, lexicon)]
        writing = Writing(self._classes(token_classes), reading, Settings.read(setting), banned_ids, seeds, lexicons)
        if self.config.baseline == "plan" and not (input_ids == self.config.line_token_id).any():
            input_ids = self._with_keywords(input_ids, plan, encoded.embeds, setting, seeds)
            kwargs["attention_mask"] = self.unpadded(input_ids)
        if setting("max_new_tokens") is None and setting("max_length") is None:
            kwargs["max_new_tokens"] = plan.line_steps.shape[1] * (self.config.max_line_length + 2)
        for name in ("eos_token_id", "pad_token_id"):
            if setting(name) is None:
                kwargs[name] = getattr(self.config, name)

        kwargs = {name: value for name, value in kwargs.items() if name not in Settings._fields}
        outputs = super().generate(
            input_ids, generation_config, experience_embeds=encoded.embeds, writing=writing, **plan._asdict(), **kwargs
        )
        self._spell_pins(outputs if isinstance(outputs, torch.Tensor) else outputs.sequences, plan)
        if not isinstance(outputs, torch.Tensor):
            outputs["alpha"], outputs["beta"] = encoded.alpha, encoded.beta
        return outputs

    def prepare_inputs_for_generation(
        self, input_ids: torch.Tensor, writing: Writing | None = None, **kwargs: torch.Tensor
    ) -> dict[str, object]:
        if writing is not None and (kwargs["line_rhymes"] < 0).any():
            places = locate(input_ids, self.config)
            kwargs["line_rhymes"] = settle_rhymes(input_ids, places, kwargs["line_rhymes"], writing.classes.rhyme)
        return super().prepare_inputs_for_generation(input_ids, sequence_ids=input_ids, **kwargs)

    def _get_logits_processor(
        self,
        generation_config: GenerationConfig,
        logits_processor: LogitsProcessorList,
        model_kwargs: Keywords,
        **kwargs: object,
    ) -> LogitsProcessorList:
        """Guidance comes first, on the raw scores. The plan comes last before sampling, so nothing overrules it."""
        writing, plan = model_kwargs["writing"], PlanTensors(*(model_kwargs[name] for name in PlanTensors._fields))
        first: list[LogitsProcessor] = [PadEndsLine(self.config)] if self.config.authors_variant else []
        # transformers' own guidance would call the model without the prompt and the plan.
        scale, generation_config.guidance_scale = generation_config.guidance_scale, None
        if scale not in (None, 1):
            use_cache = generation_config.use_cache and generation_config.num_beams == 1
            first.append(Guidance(scale, self._unguided(model_kwargs), use_cache))
        if writing.settings.reuse_penalty:
            first.append(ReusePenalty(writing.settings.reuse_penalty, plan, self.config))
        if writing.settings.reading_bias and writing.reading is not None:
            reading = Reading(*(for_rows(part, len(plan.line_steps)) for part in writing.reading.by_step()))
            first.append(ReadingBias(writing.settings.reading_bias, reading, plan, self.config))
        if writing.banned_ids is not None:
            first.append(BannedWords(for_rows(writing.banned_ids, len(plan.line_steps)), plan, self.config))
        enforcer = (
            WordEnforcer(plan, writing.lexicons, self.config)
            if writing.lexicons
            else PlanEnforcer(plan, writing.classes, self.config)
        )
        usual = super()._get_logits_processor(
            generation_config=generation_config,
            logits_processor=LogitsProcessorList([*logits_processor, enforcer]),
            model_kwargs=model_kwargs,
            **kwargs,
        )
        if writing.seeds and generation_config.do_sample:
            usual.append(OwnDraws(writing.seeds, self.device))
        for one in usual if self.config.baseline == "plan" else ():
            if isinstance(one, RepetitionPenaltyLogitsProcessor):  # it would keep a line from using its keyword
                one.prompt_ignore_length = kwargs["input_ids_seq_length"]
        line_break = self.config.line_token_id
        return LogitsProcessorList(
            first
            + [Sparing(one, line_break) if isinstance(one, RepetitionPenaltyLogitsProcessor) else one for one in usual]
        )

    def advance(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor, cache: Cache | None, model_kwargs: Keywords
    ) -> ModelOutput:
        """One pass, over the last token if there is a cache. `model_kwargs` are the loop's, and may have more rows."""
        given = {name: model_kwargs[name][: len(input_ids)] for name in (*PlanTensors._fields, "experience_embeds")}
        given |= {"next_sequence_length": None if cache is None else 1, "writing": model_kwargs["writing"]}
        given |= {"cache": cache, "attention_mask": attention_mask, "logits_to_keep": 1}
        return self(**self.prepare_inputs_for_generation(input_ids, **given))

    def unpadded(self, input_ids: torch.Tensor) -> torch.Tensor:
        """The attention mask of rows that are padded on the left."""
        return (input_ids != self.config.pad_token_id).cummax(-1).values.long()

    def _unguided(self, model_kwargs: Keywords) -> Callable[[torch.Tensor, Cache | None], ModelOutput]:
        blank = model_kwargs | {"experience_embeds": torch.zeros_like(model_kwargs["experience_embeds"])}
        return lambda input_ids, cache: self.advance(input_ids, self.unpadded(input_ids), cache, blank)

    def _with_start(self, input_ids: torch.Tensor | None, kwargs: Keywords) -> torch.Tensor:
        """Ids that hold no START are all prompt."""
        if input_ids is None:
            raise ValueError("generate needs input_ids. Pass what the processor returns.")
        if (input_ids == self.config.start_token_id).any():
            return input_ids
        if kwargs.get("attention_mask") is not None:
            kwargs["attention_mask"] = pad(kwargs["attention_mask"], (0, 1), value=1)
        return pad(input_ids, (0, 1), value=self.config.start_token_id)

    def _with_keywords(
        self, prompts: torch.Tensor, plan: PlanTensors, embeds: torch.Tensor, setting: Lookup, seeds: Sequence[int]
    ) -> torch.Tensor:
        """The Plan baseline's keywords are words of the token table, drawn with the lines' `top_k` and temperature."""
        barred = self.token_table.scales == 0
        barred[[self.config.line_token_id, *(setting("suppress_tokens") or ())]] = True
        top_k = min(setting("top_k") or len(barred), len(barred)) if setting("do_sample") else 1

        def scores_before(ids: torch.Tensor, at: int) -> torch.Tensor:
            outputs = self(ids, self.unpadded(ids), experience_embeds=embeds, use_cache=False, **plan._asdict())
            is_drawn = torch.arange(-ids.shape[1], 0, device=ids.device) >= -1 - plan.num_lines[:, None]
            scores = outputs.logits[:, at - 1].float().masked_fill(barred, -torch.inf)
            scores = scores.scatter(1, torch.where(is_drawn, ids, self.config.line_token_id), -torch.inf)
            scores = scores.masked_fill(scores < scores.topk(top_k).values[:, -1:], -torch.inf)
            return scores / (setting("temperature") or 1.0)

        return self.baseline.expand(prompts, plan.num_lines, scores_before, seeds)

    def _classes(self, token_classes: torch.Tensor | None) -> TokenClasses:
        size = len(self.token_table.rows)
        if token_classes is None:
            token_classes = torch.tensor([[0], [0], [1]], device=self.device).expand(3, size)
        rhyme, tone, is_letter, *rest = pad(token_classes, (0, size - token_classes.shape[1]))
        return TokenClasses(rhyme, tone, is_letter.bool(), *rest)

    def _spell_pins(self, sequences: torch.Tensor, plan: PlanTensors) -> None:
        """Put each pin that carries a spelling in the place of the token that stood in for it. Hide the cues."""
        plan = PlanTensors(*(for_rows(part, len(sequences)) for part in plan))
        if self.config.counts_syllables:
            sequences.copy_(hide_cues(sequences, plan.line_rhymes, self.config))
        places = locate(sequences, self.config)
        column = torch.arange(plan.line_pins.shape[-1], device=sequences.device) == places.written[..., None] - 1
        pins = (at_lines(plan.line_pins, places.line) * column).sum(-1) * in_plan(places, plan)
        sequences.copy_(torch.where((pins >= SPELLING) & (pins % SPELLING == sequences), pins, sequences))


def for_rows(values: torch.Tensor, rows: int) -> torch.Tensor:
    """Each input's values once for each of its samples or beams."""
    return values.repeat_interleave(rows // len(values), 0)
