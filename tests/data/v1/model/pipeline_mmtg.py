"""The one function that writes. It is handed a processor and imports none, so it travels with a saved model."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from transformers import GenerationConfig, Pipeline

from .drafts import Draft, score_passages, write_drafts

TASK = "poem-writing"
CUSTOM_PIPELINES = {TASK: {"impl": "pipeline_mmtg.MMTGPipeline", "pt": ["AutoModel"]}}
MOST_SAMPLES = 1000
MOST_CANDIDATES = 64
_CANDIDATES_FOR_EACH_REVISION = 8
_WORDS_SHOWN = 5
_GENERATION_OPTIONS = {
    *vars(GenerationConfig()),
    *("generation_config", "streamer", "logits_processor", "enforce_plan", "reuse_penalty", "reading_bias"),
}
_RANDOM_STATE = threading.Lock()  # sampling draws from torch's global generator


@dataclass
class Request:
    experiences: Any
    stanzas: list[Any]
    revised: str  # the poem under revision, without spaces or line ends; empty for a new poem


class MMTGPipeline(Pipeline):
    """`pipe(topic="故乡", images=["moon.jpg", "sea.jpg"], seed=0)` returns a list of `samples` poems.

    The input may also be a topic or a dict of the keywords. A list of those returns a list of lists, in order.

    Keywords of an input:
        topic, images, text: As for the processor. More experiences than the model takes are written as stanzas.
        lines, template, form, tune, acrostic, rhyme, poem, rewrite: As for the processor. Revisions come best first.
        embeds: The topic's, the pictures' and the texts' embeddings, in the place of `images` and `text`.
        order: Sort the pictures by `name` or `time`.
        pick: Keep this many pictures, those that fit the topic best.

    Keywords of a call:
        samples: Poems for each input.
        candidates: Each stanza is the best of this many. The default is the model's, and 1 for a `streamer`.
        seed: The same seed and inputs give the same poems.
        traditional: Write traditional characters.
        encoder: Embeds the pictures and texts in the place of the processor's own, such as one with a cache.
        Any option of `generate`, such as `temperature`.

    A poem has `topic`, `lines` and `couplets`. A couplet has its `lines`, its `step`, that step's `image` and `text`,
    the `image_words` and `text_words` that they read as, and the `weights` of topic, image and text (equation 8).
    A model with clues, such as the English one, adds `clues`: the picture's object, scene and sentiment.
    """

    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    def __call__(self, inputs: Any = None, *, batch_size: int | None = None, **options: Any) -> Any:
        shared, writing, spelling = (
            made | given
            for made, given in zip(
                (self._preprocess_params, self._forward_params, self._postprocess_params),
                self._sanitize_parameters(**options),
            )
        )
        is_one = inputs is None or isinstance(inputs, str | Mapping)
        requests = self.preprocess([inputs] if is_one else list(inputs), **shared)
        written = self.forward(requests, batch_size=batch_size or self._batch_size or 16, **writing)
        poems = self.postprocess(written, **spelling)
        return poems[0] if is_one else poems

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if "num_return_sequences" in options:
            options["samples"] = options.pop("num_return_sequences")
        spelling = {name: options.pop(name) for name in {"traditional"} & options.keys()}
        names = {"samples", "candidates", "seed", *_GENERATION_OPTIONS}
        writing = {name: options.pop(name) for name in names & options.keys()}
        return options, writing, spelling

    def preprocess(self, inputs: Sequence[Any], encoder: Any = None, **shared: Any) -> list[Request]:
        """Every input is planned before any is embedded, so that a mistake in the last is refused at once."""
        planned = []
        for number, given in enumerate(inputs, 1):
            try:
                planned.append(self._plan(**shared | _as_keywords(given)))
            except ValueError as error:
                raise ValueError(f"Input {number}: {error}" if len(inputs) > 1 else str(error)) from None
        embedded = self.processor.embed([(experiences, plan) for experiences, plan, _ in planned], encoder)
        return [Request(experiences, stanzas, revised) for (experiences, _, revised), stanzas in zip(planned, embedded)]

    def _plan(
        self,
        topic: Any = None,
        images: Any = None,
        text: Any = None,
        order: str | None = None,
        pick: int | None = None,
        embeds: Any = None,
        **shape: Any,
    ) -> tuple[Any, list[Any], str]:
        experiences = self.processor.pair(topic, images, text, order, embeds)
        if pick is not None:
            experiences = self.processor.pick(experiences, pick)
        plan = self.processor.plan(experiences, **shape)
        return experiences, plan, "".join("".join(shape.get("poem") or "").replace("/", "").split())

    def _forward(
        self,
        requests: list[Request],
        batch_size: int = 16,
        samples: int = 1,
        candidates: int | None = None,
        seed: int | None = None,
        **generation: Any,
    ) -> list[dict[str, Any]]:
        if not 1 <= samples <= MOST_SAMPLES:
            raise ValueError(f"The number of samples is {samples}. Ask for 1 to {MOST_SAMPLES}.")
        if candidates is None:
            candidates = self._usual_candidates(generation)
        if not 1 <= candidates <= MOST_CANDIDATES:
            raise ValueError(f"The number of candidates is {candidates}. Ask for 1 to {MOST_CANDIDATES}.")
        groups = [
            [Draft(request.stanzas) for _ in range(samples * (_CANDIDATES_FOR_EACH_REVISION if request.revised else 1))]
            for request in requests
        ]
        with _RANDOM_STATE, torch.random.fork_rng(enabled=seed is not None):
            if seed is not None:
                torch.manual_seed(seed)
            for is_revision, count in ((False, candidates), (True, 1)):
                chosen = (group for request, group in zip(requests, groups) if bool(request.revised) == is_revision)
                write_drafts(self.model, self.processor, list(chain(*chosen)), batch_size, count, **generation)
        return [
            {
                "experiences": {
                    "topic": request.experiences.topic,
                    "steps": self.processor.describe(request.experiences),
                },
                "drafts": self._best(request, group)[:samples] if request.revised else group,
            }
            for request, group in zip(requests, groups)
        ]

    def _usual_candidates(self, generation: dict[str, Any]) -> int:
        """Candidates differ only if they are sampled, and a streamer shows a poem before it could be judged."""
        config = generation.get("generation_config") or self.model.generation_config
        is_sampled = generation.get("do_sample", config.do_sample) and (generation.get("num_beams") or 1) == 1
        return getattr(config, "candidates", 1) if is_sampled and generation.get("streamer") is None else 1

    def _best(self, request: Request, drafts: list[Draft]) -> list[Draft]:
        """By score, with any draft that repeats a better one, or changes nothing, last."""
        written = [pair for draft in drafts for pair in zip(draft.stanzas, draft.passages)]
        scores = torch.tensor(score_passages(self.model, self.processor, written)).view(len(drafts), -1).sum(-1)
        seen = {request.revised}
        fresh: list[Draft] = []
        repeats: list[Draft] = []
        for _, draft in sorted(zip(scores.tolist(), drafts), key=lambda pair: -pair[0]):
            text = "".join("".join(self._decode(passage) for passage in draft.passages).split())
            (repeats if text in seen else fresh).append(draft)
            seen.add(text)
        return fresh + repeats

    def postprocess(self, written: list[dict[str, Any]], traditional: bool = False) -> list[list[dict[str, Any]]]:
        return [[self._poem(draft, traditional, **one["experiences"]) for draft in one["drafts"]] for one in written]

    def _poem(self, draft: Draft, traditional: bool, topic: str, steps: list[dict[str, Any]]) -> dict[str, Any]:
        couplets, first_step = [], 0
        for stanza, passage, weights, reading in zip(draft.stanzas, draft.passages, draft.weights, draft.readings):
            lines = self._decode(passage, traditional).split("\n")
            starts = range(0, max(len(lines) - 1, 1), 2)
            for start in starts:
                step = stanza.plan[start].step
                words = [[], []] if reading is None else [self._words(ids, traditional) for ids in reading[:, step]]
                couplets.append(
                    {
                        "lines": lines[start : None if start == starts[-1] else start + 2],
                        "step": first_step + step,
                        **(steps[first_step + step] if steps else {"image": None, "text": None}),
                        "image_words": words[0],
                        "text_words": words[1],
                        **self._clues(stanza.image_embeds[step], words[0]),
                        "weights": {
                            part: round(weight, 3)
                            for part, weight in zip(("topic", "image", "text"), weights[step].tolist())
                        },
                    }
                )
            first_step += len(stanza.image_embeds)
        return {"topic": topic, "lines": [line for one in couplets for line in one["lines"]], "couplets": couplets}

    def _clues(self, embedding: Any, words: list[str]) -> dict[str, Any]:
        """The picture's best word of each kind. Its object is the first word of its reading that is no other clue."""
        model = self.model
        if not (words and model.config.clue_tokens):
            return {}
        centred, clues = model.bridge.centre_pictures(torch.tensor(embedding, device=model.device)[None]), {}
        for kind, ids in model.config.clue_tokens.items():
            reading = model.bridge.read(model.token_table, centred, torch.tensor(ids, device=model.device))
            clues[kind] = self._words(reading.token_ids[0], False)[0]
        return {"clues": {"object": next((word for word in words if word not in clues.values()), words[0]), **clues}}

    def _decode(self, passage: list[int], traditional: bool = False) -> str:
        return self.processor.decode([self.model.config.start_token_id, *passage], traditional=traditional)

    def _words(self, token_ids: torch.Tensor, traditional: bool) -> list[str]:
        shown = token_ids[:_WORDS_SHOWN].tolist()
        return [self._decode([token], traditional) for token in shown if token >= 0]


def _as_keywords(given: Any) -> dict[str, Any]:
    if given is None or isinstance(given, str):
        return {"topic": given} if given else {}
    if not isinstance(given, Mapping):
        raise ValueError(f"An input must be a topic or a dict, not {type(given).__name__}. Pass pictures as images=.")
    return {name: value for name, value in given.items() if value is not None}
