"""The one function that writes: Request → Plan → Candidates → Scores → Poem."""

import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from os import PathLike
from typing import Generic, TypeVar, overload

import torch
from transformers import Pipeline

from .candidates import Candidates, Search, ranks_candidates, shares_batches
from .interface import PlanT, Processor
from .options import CALL_OPTIONS, Call, Keywords
from .poem import Explainer, Poem
from .rhyming import carry_rhymes

TASK = "poem-writing"
CUSTOM_PIPELINES = {TASK: {"impl": "pipeline_mmtg.MMTGPipeline", "pt": ["AutoModel"]}}
_WRITING = threading.RLock()  # sampling draws from torch's global generator, and so does loading the encoder
_SEEDS = 2**32
_NEXT_INPUT, _NEXT_SAMPLE, _NEXT_STANZA = 2_654_435_761, 1_000_000_007, 1_000_003  # what each adds to a seed
Input = TypeVar("Input")


@dataclass
class Draft(Generic[PlanT]):
    """A poem on its way. A revision has one draft for all its samples."""

    plan: PlanT
    seed: int
    stanzas: list[Candidates] = field(default_factory=list)

    @property
    def stanza_seed(self) -> int:
        """The days of an album share a seed, and must not share their random numbers."""
        return (self.seed + len(self.stanzas) * _NEXT_STANZA + zlib.crc32((self.plan.date or "").encode())) % _SEEDS


class MMTGPipeline(Pipeline, Generic[PlanT]):
    """`pipe(topic="故乡", images=["moon.jpg", "sea.jpg"], seed=0)` returns a list of `samples` poems.

    The input may also be a topic, a dict of keywords or a `Request`. A list of those returns a list of lists, in
    order. An input's keywords are those of the processor's `make_request`, and a call's are those of `Call`.
    """

    processor: Processor[PlanT]
    model_name = ""  # what a poem records, if that is not the name that the model was loaded by
    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        self.processor.to(self.device)

    def save_pretrained(self, save_directory: str | PathLike[str], **kwargs: object) -> None:
        """The folder opens with `pipeline(model=folder, trust_remote_code=True)`."""
        self.model.config.text_config.name_or_path = ""  # it may be a path of this machine
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)

    @overload
    def __call__(self, inputs: str | Mapping[str, object] | None = None, **options: object) -> list[Poem]: ...

    @overload
    def __call__(self, inputs: list[Input], **options: object) -> list[list[Poem]]: ...

    def __call__(self, inputs: object = None, **options: object) -> list[Poem] | list[list[Poem]]:
        if isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes | Mapping):
            return list(self.stream(inputs, **options))
        return next(self.stream([inputs], **options))

    def stream(self, inputs: Iterable[object], **options: object) -> Iterator[list[Poem]]:
        """Each input's poems, as they are written. All inputs are planned first, so a mistake is refused at once."""
        shared, asked, _ = self._sanitize_parameters(**options)
        with self.processor.refusing("bad_option"), self.processor.refusing("wrong_type"):
            call = Call.read({"batch_size": self._batch_size or Call.batch_size} | self._forward_params | asked)
        plans = self.preprocess(list(inputs), **self._preprocess_params | shared)
        with _WRITING:
            seed = int(torch.randint(_SEEDS, ()) if call.seed is None else call.seed)
        seeded = [(plan, seed + at * _NEXT_INPUT if plan.seed is None else plan.seed) for at, plan in enumerate(plans)]
        size = max(call.batch_size // call.samples, 1)
        for start in range(0, len(plans), size):
            with _WRITING:
                poems = self.postprocess(self.forward(seeded[start : start + size], call=call), call)
            yield from poems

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
                error.args = (f"{source}: {error}",) if source else error.args
                raise
        return plans

    def _forward(self, seeded: list[tuple[PlanT, int]], call: Call) -> list[list[Draft[PlanT]]]:
        """New poems' first stanzas share batches. A later stanza goes alone, with its own rhyme words to avoid."""
        chosen = [self.processor.choose(plan, call.encoder) for plan, _ in seeded]
        embedded = iter(self.processor.embed([plan for own in chosen for plan in own], call.encoder))
        groups = [
            [
                Draft(plan, (int(seed) + sample * _NEXT_SAMPLE) % _SEEDS)
                for plan in islice(embedded, len(own))
                for sample in range(1 if plan.revised else call.samples)
            ]
            for own, (_, seed) in zip(chosen, seeded)
        ]
        drafts = [draft for group in groups for draft in group]
        new = [draft for draft in drafts if not draft.plan.revised]
        with self.processor.refusing("bad_option"), torch.random.fork_rng():
            for style, book in dict.fromkeys((draft.plan.style, draft.plan.book) for draft in new):
                alike = [draft for draft in new if (draft.plan.style, draft.plan.book) == (style, book)]
                size = max(call.batch_size, 1) if shares_batches(self.model, self._generation(style, call)) else 1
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
        if not ranks_candidates(self.model, own | call.generation):
            own = {name: value for name, value in own.items() if name != "candidates"}
        if any(call.generation.get(name) for name in ("candidates", "beginnings")):
            own = own | {"wide_lines": 0}
        return own | call.generation

    def _write_stanza(self, drafts: Sequence[Draft[PlanT]], call: Call) -> None:
        first = drafts[0]
        inputs = self.processor.tensors([draft.plan for draft in drafts], len(first.stanzas))
        earlier = [line for stanza in first.stanzas for line in stanza.endings(self.model.config.line_token_id)]
        carry_rhymes(inputs["line_rhymes"], inputs["token_classes"][0], earlier)
        show = partial(self._show, first, inputs["line_steps"][0].tolist(), call) if call.on_lines else None
        torch.manual_seed(first.stanza_seed)
        seeds = {"seeds": [draft.stanza_seed for draft in drafts]} if len(drafts) > 1 else {}
        search = Search(self.model, inputs, self._generation(first.plan.style, call) | seeds)
        found = search.run(call.samples if first.plan.revised else 0, show)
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
            [
                {**poem, "model": self.model_name or self.model.name_or_path, "seed": draft.seed}
                for draft in group
                for poem in explainer.poems(draft.plan, draft.stanzas, call.samples if draft.plan.revised else 1)
            ]
            for group in groups
        ]
