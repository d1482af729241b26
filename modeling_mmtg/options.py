"""The one list of the options of writing that are not transformers' own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from math import ceil
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

from transformers import GenerationConfig

MOST_SAMPLES = 1000
MOST_CANDIDATES = 64
SEARCHES = ("stanza", "line")

Keywords = dict[str, Any]  # on their way to or from transformers, which takes any
Lookup = Callable[[str], Any]


class Settings(NamedTuple):
    """What a generation config, or a call, may hold beside transformers' options.

    Args:
        reuse_penalty: Taken from a token's score for each time that the passage has used it.
        reading_bias: Added to the tokens that a step's experience reads as, until they are written.
        search: What is sampled and ranked: each whole `stanza`, or each `line`.
        candidates: How many of those are sampled.
        beginnings: How many of the best a search by line goes on from.
        wide_lines: If set, a stanza of more lines gets fewer of both, and so takes about as long.
        new_run_cost: What such a search charges a line, as it grows, for each run of tokens that the corpus lacks.
        fault_cost: How many nats it charges a growing line for the critic's log-odds of a fault.
        score_weights: By name, the scorers whose weight is not their usual one.
    """

    reuse_penalty: float = 0.0
    reading_bias: float = 0.0
    search: str = "stanza"
    candidates: int = 1
    beginnings: int = 2
    wide_lines: int = 0
    new_run_cost: float = 0.0
    fault_cost: float = 0.0
    score_weights: Mapping[str, float] = {}

    @classmethod
    def read(cls, setting: Lookup) -> Self:
        settings = cls(**{name: setting(name) for name in cls._fields if setting(name) is not None})
        if settings.search not in SEARCHES:
            raise ValueError(f"The search is {settings.search}. Choose {' or '.join(SEARCHES)}.")
        for name, count in (("candidates", settings.candidates), ("beginnings", settings.beginnings)):
            if not 1 <= count <= MOST_CANDIDATES:
                raise ValueError(f"The number of {name} is {count}. Ask for 1 to {MOST_CANDIDATES}.")
        return settings

    def for_lines(self, count: int) -> Self:
        if not 0 < self.wide_lines < count or self.search != "line":
            return self
        candidates, beginnings = (ceil(one * self.wide_lines / count) for one in (self.candidates, self.beginnings))
        return self._replace(candidates=candidates, beginnings=beginnings)


@dataclass(frozen=True)
class Call:
    """What one call of the pipeline asks for all its inputs.

    Args:
        samples: Poems for each input.
        seed: The same seed and inputs give the same poems. Without it, one is drawn.
        traditional: Write traditional characters.
        batch_size: Poems that are written together.
        encoder: Embeds the pictures and texts in the place of the processor's own, such as one with a cache.
        on_lines: Called with the step and text of each line so far, whenever more of a poem is final.
        generation: The `Settings`, and any option of `generate`, such as `temperature`.
    """

    samples: int = 1
    seed: int | None = None
    traditional: bool = False
    batch_size: int = 16
    encoder: object = None
    on_lines: Callable[[list[tuple[int, str]]], None] | None = None
    generation: Keywords = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 1 <= self.samples <= MOST_SAMPLES:
            raise ValueError(f"The number of samples is {self.samples}. Ask for 1 to {MOST_SAMPLES}.")

    @classmethod
    def read(cls, options: Keywords) -> Self:
        for name, value in options.items():
            kind, wanted = _TYPES.get(name, (object, ""))
            if value is not None and not isinstance(value, kind):
                raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}.")
        own = {name: value for name, value in options.items() if name in _OWN_OPTIONS and value is not None}
        return cls(**own, generation={name: value for name, value in options.items() if name not in _OWN_OPTIONS})


_OWN_OPTIONS = {one.name for one in fields(Call)} - {"generation"}
_WIDTHS = "candidates beginnings wide_lines"
_COUNTS = f"{_WIDTHS} samples seed batch_size top_k num_beams max_new_tokens max_length no_repeat_ngram_size"
_COSTS = "reuse_penalty reading_bias new_run_cost fault_cost"
_NUMBERS = f"{_COSTS} temperature top_p min_p repetition_penalty guidance_scale max_time"
_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(_COUNTS.split(), (Integral, "a whole number")),
    **dict.fromkeys(_NUMBERS.split(), (Real, "a number")),
    **dict.fromkeys(("traditional", "do_sample"), (int, "True or False")),
    "search": (str, "a string"),
    "score_weights": (Mapping, "a dict"),
    "on_lines": (Callable, "a function"),
    "generation_config": (GenerationConfig, "a GenerationConfig"),
}
_ARGUMENTS_OF_GENERATE = ("generation_config", "streamer", "logits_processor")
CALL_OPTIONS = {*_OWN_OPTIONS, *Settings._fields, *vars(GenerationConfig()), *_ARGUMENTS_OF_GENERATE}


def look_up(keywords: Keywords, *configs: GenerationConfig | None) -> Lookup:
    """Finds a name's value in the keywords, or else in the first config that has one."""

    def setting(name: str) -> object:
        found = (keywords.get(name), *(getattr(config, name, None) for config in configs))
        return next((value for value in found if value is not None), None)

    return setting
