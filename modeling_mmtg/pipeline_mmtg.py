"""The one function that writes: Request → Plan → Candidates → Scores → Poem."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, TypeVar, overload

import torch
from transformers import Pipeline

from .candidates import Candidates, Search, settings_of
from .interface import PlanT, Processor
from .options import CALL_OPTIONS, Call, Keywords
from .poem import Explainer, Poem
from .rhyming import carry_rhymes

TASK = "poem-writing"
CUSTOM_PIPELINES = {TASK: {"impl": "pipeline_mmtg.MMTGPipeline", "pt": ["AutoModel"]}}
_RANDOM_STATE = threading.Lock()  # sampling draws from torch's global generator
_SEED_STRIDE = 1_000_003  # from one batch of inputs to the next
Input = TypeVar("Input")


@dataclass
class Draft(Generic[PlanT]):
    """A poem on its way. A revision has one draft for all its samples."""

    plan: PlanT
    stanzas: list[Candidates] = field(default_factory=list)


class MMTGPipeline(Pipeline, Generic[PlanT]):
    """`pipe(topic="故乡", images=["moon.jpg", "sea.jpg"], seed=0)` returns a list of `samples` poems.

    The input may also be a topic, a dict of keywords or a `Request`. A list of those returns a list of lists, in
    order. An input's keywords are those of the processor's `make_request`, and a call's are those of `Call`.
    """

    processor: Processor[PlanT]
    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    @overload
    def __call__(self, inputs: str | Mapping[str, object] | None = None, **options: object) -> list[Poem]: ...

    @overload
    def __call__(self, inputs: list[Input], **options: object) -> list[list[Poem]]: ...

    def __call__(self, inputs: object = None, **options: object) -> list[Poem] | list[list[Poem]]:
        if isinstance(inputs, Iterable) and not isinstance(inputs, str | Mapping):
            return list(self.stream(inputs, **options))
        return next(self.stream([inputs], **options))

    def stream(self, inputs: Iterable[object], **options: object) -> Iterator[list[Poem]]:
        """Each input's poems, as they are written. All inputs are planned first, so a mistake is refused at once."""
        shared, asked, _ = self._sanitize_parameters(**options)
        call = Call.read({"batch_size": self._batch_size or Call.batch_size} | self._forward_params | asked)
        plans = self.preprocess(list(inputs), **self._preprocess_params | shared)
        size = max(call.batch_size // call.samples, 1)
        for number, start in enumerate(range(0, len(plans), size)):
            seeded = call if call.seed is None else replace(call, seed=call.seed + number * _SEED_STRIDE)
            yield from self.postprocess(self.forward(plans[start : start + size], call=seeded), call)

    def _sanitize_parameters(self, **options: object) -> tuple[Keywords, Keywords, Keywords]:
        if "num_return_sequences" in options:
            options["samples"] = options.pop("num_return_sequences")
        asked = {name: options.pop(name) for name in CALL_OPTIONS & options.keys()}
        return options, asked, {}

    def preprocess(self, inputs: Sequence[object], **shared: object) -> list[PlanT]:
        plans = []
        for number, given in enumerate(inputs, 1):
            try:
                plans.append(self.processor.plan(given, shared))
            except ValueError as error:
                source = getattr(given, "source", "") or (f"Input {number}" if len(inputs) > 1 else "")
                raise ValueError(f"{source}: {error}" if source else str(error)) from None
        return plans

    def _forward(self, plans: list[PlanT], call: Call) -> list[list[Draft[PlanT]]]:
        """New poems' first stanzas share batches. A later stanza goes alone, with its own rhyme words to avoid."""
        plans = self.processor.embed(plans, call.encoder)
        groups = [[Draft(plan) for _ in range(1 if plan.revised else call.samples)] for plan in plans]
        drafts = [draft for group in groups for draft in group]
        new = [draft for draft in drafts if not draft.plan.revised]
        with _RANDOM_STATE, torch.random.fork_rng(enabled=call.seed is not None):
            if call.seed is not None:
                torch.manual_seed(call.seed)
            for style, book in dict.fromkeys((draft.plan.style, draft.plan.book) for draft in new):
                alike = [draft for draft in new if (draft.plan.style, draft.plan.book) == (style, book)]
                size = 1 if settings_of(self.model, self._generation(style, call)).search == "line" else call.batch_size
                for start in range(0, len(alike), size):
                    self._write_stanza(alike[start : start + size], call)
            for draft in drafts:
                while len(draft.stanzas) < len(draft.plan.stanzas):
                    self._write_stanza([draft], call)
        return groups

    def _generation(self, style: str | None, call: Call) -> Keywords:
        """The call's options, over those that the generation config's `styles` holds for this style."""
        config = call.generation.get("generation_config") or self.model.generation_config
        own = (getattr(config, "styles", None) or {}).get(style, {})
        return own | call.generation

    def _write_stanza(self, drafts: Sequence[Draft[PlanT]], call: Call) -> None:
        first = drafts[0]
        inputs = self.processor.tensors([draft.plan for draft in drafts], len(first.stanzas))
        earlier = [line for stanza in first.stanzas for line in stanza.endings(self.model.config.line_token_id)]
        carry_rhymes(inputs["line_rhymes"], inputs["token_classes"][0], earlier)
        show = partial(self._show, first, inputs["line_steps"][0].tolist(), call) if call.on_lines else None
        found = Search(self.model, inputs, self._generation(first.plan.style, call)).run(
            call.samples if first.plan.revised else 0, show
        )
        if show:
            show(found[0].passages[0], len(found[0].line_steps))
        for draft, candidates in zip(drafts, found, strict=True):
            draft.stanzas.append(candidates)

    def _show(self, draft: Draft[PlanT], line_steps: list[int], call: Call, passage: list[int], count: int) -> None:
        parts = (*(stanza.line_steps for stanza in draft.stanzas), line_steps[:count])
        steps = [first + step for first, own in zip(draft.plan.first_steps, parts) for step in own]
        tokens = [token for stanza in draft.stanzas for token in stanza.passages[0]] + passage
        if call.on_lines and count:
            call.on_lines(
                [*zip(steps, Explainer(self.model, self.processor, call.traditional).lines(draft.plan, tokens))]
            )

    def postprocess(self, groups: list[list[Draft[PlanT]]], call: Call) -> list[list[Poem]]:
        explainer = Explainer(self.model, self.processor, call.traditional)
        return [
            [poem for draft in group for poem in explainer.poems(draft.plan, draft.stanzas, call.samples // len(group))]
            for group in groups
        ]
