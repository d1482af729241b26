"""What a recipe can say. `docs/training.md` describes the fields.

In YAML a group's fields stand at the top level. `Annotated` names the class whose arguments a section holds.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

from peft import LoraConfig
from transformers import TrainingArguments

from mmtg.modeling import MMTGConfig
from mmtg.processing.processing_mmtg import MMTGProcessor

from .arguments import MMTGTrainingArguments

Section = dict[str, Any]
Phase = Annotated[Section, MMTGTrainingArguments]


@dataclass
class Texts:
    """The corpus, and which pieces of it are learnt."""

    corpus: list[str | Section] = field(default_factory=list)
    window_lines: int | None = None
    whole_sentences: bool = False
    leave_out: str | None = None
    vivid_share: float = 1.0


@dataclass
class Parts:
    """What the model is made of."""

    encoder: str | None = None
    start_from: str | None = None
    new_experience_encoder: bool = False
    fit_projector: bool = False
    decoder: str | Section | None = None
    model: Annotated[Section, MMTGConfig] = field(default_factory=dict)
    processor: Annotated[Section, MMTGProcessor] = field(default_factory=dict)
    generation: Section = field(default_factory=dict)
    lora: Annotated[Section, LoraConfig] | None = None


@dataclass
class Words:
    """The tokens, their table, and how pictures are read as them."""

    vocabulary: str = "decoder"
    vocabulary_size: int = 4500
    table_size: int | None = None
    glosses: dict[str, list[str]] = field(default_factory=dict)
    function_words: str = ""
    medium_pictures: str | None = None
    medium_words: list[str] = field(default_factory=list)
    clues: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Mix:
    """What an epoch holds."""

    imagined: bool = False
    imagined_share: float = 0.5
    epoch_size: int | None = None
    levels: dict[int, list[int]] | None = None


@dataclass
class Plain:
    """The plain style. With `plain_corpus`, `corpus` is the classical verse that the model must not forget."""

    plain_corpus: list[str] = field(default_factory=list)
    plain_poems: list[int] = field(default_factory=list)  # as in `range`: a count, or a start and a stop
    stressed_poems: int = 0
    stressed_lyrics: int = 0
    stressed_judged: int = 0
    stress: int = 3
    acrostic_stress: int = 0
    rehearsed_share: float = 1.0
    lyric_corpus: list[str] = field(default_factory=list)
    lyric_poems: list[int] = field(default_factory=list)
    judged_corpus: list[str] = field(default_factory=list)  # poems with their `faults`, which teach the critic
    judged_poems: list[int] = field(default_factory=list)
    classical_share: float = 0.15
    subjects: str = "corpora/zh-subjects.yaml"
    occasions: str = "corpora/zh-occasions.yaml"
    fewest_uses: int = 12


@dataclass
class Phases:
    training: Phase = field(default_factory=dict)
    pretraining: Phase | None = None
    curriculum: Phase | None = None


@dataclass
class Recipe:
    output_dir: str = "runs/mmtg"
    dataset: str = "e-passages"
    card: str = ""
    license: str = "unknown"
    texts: Texts = field(default_factory=Texts)
    parts: Parts = field(default_factory=Parts)
    words: Words = field(default_factory=Words)
    mix: Mix = field(default_factory=Mix)
    plain: Plain = field(default_factory=Plain)
    phases: Phases = field(default_factory=Phases)


@dataclass
class StyleRecipe:
    output_dir: str = "runs/styler"
    pairs: str = "data/shakespeare"
    base_model: str | None = None
    lora: Annotated[Section, LoraConfig] = field(default_factory=dict)
    embeddings: str = "sentence-transformers/all-MiniLM-L6-v2"
    model: Section = field(default_factory=dict)
    keep_unknown_words: bool = False
    wordings: str | None = None
    poems: str | None = None
    repeats: int = 1
    kept_rank: int | None = None
    training: Annotated[Section, TrainingArguments] = field(default_factory=dict)
    card: str = ""
    license: str = "unknown"


@dataclass
class ActorCriticRecipe:
    output_dir: str = "runs/actor-critic"
    start_from: str = "runs/english"
    dataset: str = "e-passages"
    corpus: list[str] = field(default_factory=list)
    lines: int = 4
    warmup_batches: int = 6
    discriminator_steps: int = 150
    steps: int = 100
    batch_size: int = 16
    learning_rate: float = 2e-4
    fit_weight: float = 0.8
    kl_weight: float = 0.05
    seed: int = 0
    card: str = ""
    license: str = "unknown"


@dataclass
class EnglishRecipe:
    output_dir: str = "runs/english-plain"
    decoder: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    corpus: list[str] = field(default_factory=list)
    dictionary: str = "data/cmudict.dict"
    occasions: str = "corpora/en-occasions.yaml"
    clues: dict[str, list[str]] = field(default_factory=dict)
    lora: Annotated[Section, LoraConfig] = field(default_factory=dict)
    model: Annotated[Section, MMTGConfig] = field(default_factory=dict)
    generation: Section = field(default_factory=dict)
    training: Phase = field(default_factory=dict)
    card: str = ""
    license: str = "unknown"
