"""Writing, through transformers' own cached loop. The experiences are encoded once, before it starts."""

from typing import Any, NamedTuple

import torch
from torch.nn.functional import pad
from transformers import GenerationConfig, GenerationMixin, LogitsProcessorList, RepetitionPenaltyLogitsProcessor

from .authors_variant import PadEndsLine
from .line_plan import SPELLING, Plan, at_lines, complete_plan, in_plan, line_endings, locate, settle_rhymes
from .logits_processors import Guidance, PlanEnforcer, ReadingBias, ReusePenalty, Sparing, TokenClasses
from .vocabulary_bridge import Reading

EXPERIENCE_INPUTS = (
    "topic_embeds",
    "image_embeds",
    "text_embeds",
    "topic_mask",
    "image_mask",
    "text_mask",
    "step_mask",
)


class Writing(NamedTuple):
    """What one call of `generate` hands to the hooks of the loop, which passes it on without copying it for samples."""

    classes: TokenClasses
    reading: Reading | None
    reuse_penalty: float
    reading_bias: float
    enforce_plan: bool


class MMTGGenerationMixin(GenerationMixin):
    @torch.no_grad()
    def generate(
        self,
        inputs: torch.Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        *,
        token_classes: torch.Tensor | None = None,
        enforce_plan: bool = True,
        **kwargs: Any,
    ) -> Any:
        """Takes what `MMTGProcessor` returns, and transformers' options. It adds these, here or in the config:

        - `reuse_penalty`: taken from a token's score for each time that the passage has used it.
        - `reading_bias`: added to the tokens that a step's experience reads as, until one is written.
        - `guidance_scale` is against the same prompt and plan without the experiences.
        """

        def setting(name: str) -> Any:
            found = (
                kwargs.get(name),
                getattr(generation_config, name, None),
                getattr(self.generation_config, name, None),
            )
            return next((value for value in found if value is not None), None)

        if setting("prefill_chunk_size"):
            raise ValueError("prefill_chunk_size is not supported: a token finds its line from the whole sequence.")
        input_ids = self._with_start(kwargs.pop("input_ids", inputs), kwargs)
        encoded, masks, reading = self.encode_experiences(*(kwargs.pop(name, None) for name in EXPERIENCE_INPUTS))
        plan = complete_plan(masks.step, *(kwargs.pop(name, None) for name in Plan._fields))
        weights = [setting(name) or 0.0 for name in ("reuse_penalty", "reading_bias")]
        writing = Writing(self._classes(token_classes), reading, weights[0], weights[1], enforce_plan)
        kwargs = {name: value for name, value in kwargs.items() if name not in Writing._fields}
        if setting("max_new_tokens") is None and setting("max_length") is None:
            kwargs["max_new_tokens"] = plan.line_steps.shape[1] * (self.config.max_line_length + 2)
        for name in ("eos_token_id", "pad_token_id"):
            if setting(name) is None:
                kwargs[name] = getattr(self.config, name)

        outputs = super().generate(
            input_ids, generation_config, experience_embeds=encoded.embeds, writing=writing, **plan._asdict(), **kwargs
        )
        if enforce_plan:
            self._spell_pins(outputs if isinstance(outputs, torch.Tensor) else outputs.sequences, plan)
        return outputs

    def prepare_inputs_for_generation(
        self, input_ids: torch.Tensor, writing: Writing | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        if writing is not None and (kwargs["line_rhymes"] < 0).any():
            endings = line_endings(input_ids, locate(input_ids, self.config), kwargs["line_rhymes"].shape[1])
            kwargs["line_rhymes"] = settle_rhymes(kwargs["line_rhymes"], endings, writing.classes.rhyme)
        return super().prepare_inputs_for_generation(input_ids, sequence_ids=input_ids, **kwargs)

    def _get_logits_processor(
        self, generation_config: GenerationConfig, logits_processor: Any, model_kwargs: dict[str, Any], **kwargs: Any
    ) -> LogitsProcessorList:
        """Guidance comes first, on the raw scores. The plan comes last before sampling, so nothing overrules it."""
        writing, plan = model_kwargs["writing"], Plan(*(model_kwargs[name] for name in Plan._fields))
        first: list[Any] = [PadEndsLine(self.config)] if self.config.authors_variant else []
        # transformers' own guidance would call the model without the prompt and the plan.
        scale, generation_config.guidance_scale = generation_config.guidance_scale, None
        if scale not in (None, 1):
            use_cache = generation_config.use_cache and generation_config.num_beams == 1
            first.append(Guidance(scale, self._unguided(model_kwargs), use_cache))
        if writing.reuse_penalty:
            first.append(ReusePenalty(writing.reuse_penalty, plan, self.config))
        if writing.reading_bias and writing.reading is not None:
            reading = Reading(*(_for_rows(part, len(plan.line_steps)) for part in writing.reading.by_step()))
            first.append(ReadingBias(writing.reading_bias, reading, plan, self.config))
        enforcer = PlanEnforcer(plan, writing.classes, self.config, writing.enforce_plan)
        usual = super()._get_logits_processor(
            generation_config=generation_config,
            logits_processor=LogitsProcessorList([*logits_processor, enforcer]),
            model_kwargs=model_kwargs,
            **kwargs,
        )
        line_break = self.config.line_token_id
        return LogitsProcessorList(
            first
            + [Sparing(one, line_break) if isinstance(one, RepetitionPenaltyLogitsProcessor) else one for one in usual]
        )

    def _unguided(self, model_kwargs: dict[str, Any]) -> Any:
        fixed = {name: model_kwargs[name] for name in (*Plan._fields, "writing")}
        fixed |= {"experience_embeds": torch.zeros_like(model_kwargs["experience_embeds"]), "logits_to_keep": 1}
        prompt_mask = model_kwargs["attention_mask"]

        def run(input_ids: torch.Tensor, cache: Any) -> Any:
            mask = prompt_mask
            if mask is not None:
                mask = pad(mask, (0, input_ids.shape[1] - mask.shape[1]), value=1)
            new = None if cache is None else 1
            inputs = {"next_sequence_length": new, "cache": cache, "attention_mask": mask, **fixed}
            return self(**self.prepare_inputs_for_generation(input_ids, **inputs))

        return run

    def _with_start(self, input_ids: torch.Tensor | None, kwargs: dict[str, Any]) -> torch.Tensor:
        """Ids that hold no START are all prompt."""
        if input_ids is None:
            raise ValueError("generate needs input_ids. Pass what the processor returns.")
        if (input_ids == self.config.start_token_id).any():
            return input_ids
        if kwargs.get("attention_mask") is not None:
            kwargs["attention_mask"] = pad(kwargs["attention_mask"], (0, 1), value=1)
        return pad(input_ids, (0, 1), value=self.config.start_token_id)

    def _classes(self, token_classes: torch.Tensor | None) -> TokenClasses:
        size = len(self.token_table.rows)
        if token_classes is None:
            token_classes = torch.tensor([[0], [0], [1]], device=self.device).expand(3, size)
        rhyme, tone, is_letter = pad(token_classes, (0, size - token_classes.shape[1]))
        return TokenClasses(rhyme, tone, is_letter.bool())

    def _spell_pins(self, sequences: torch.Tensor, plan: Plan) -> None:
        """Put each pin that carries a spelling in the place of the token that stood in for it."""
        plan = Plan(*(_for_rows(part, len(sequences)) for part in plan))
        places = locate(sequences, self.config)
        column = torch.arange(plan.line_pins.shape[-1], device=sequences.device) == places.written[..., None] - 1
        pins = (at_lines(plan.line_pins, places.line) * column).sum(-1) * in_plan(places, plan)
        sequences.copy_(torch.where((pins >= SPELLING) & (pins % SPELLING == sequences), pins, sequences))


def _for_rows(values: torch.Tensor, rows: int) -> torch.Tensor:
    """Each input's values once for each of its samples or beams."""
    return values.repeat_interleave(rows // len(values), 0)
