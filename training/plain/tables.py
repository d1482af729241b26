"""The processor's tables of the plain style, from the corpus and from the lists of subjects and occasions."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import torch
import yaml
from scipy import optimize, sparse, special

from mmtg.data.text_files import read_text
from mmtg.modeling import MMTGConfig, MMTGModel
from mmtg.modeling.recital import BYTES_A_LINE, RUN_SIZES, LearntLines
from mmtg.processing.encoders import Encoder
from mmtg.processing.occasions import Occasion, OccasionTable, cues_of
from mmtg.processing.packing import pack
from mmtg.processing.plain import LYRIC_TOKEN, PLAIN, STEP_TOKEN, PlainTables, han_only, occasion_token
from mmtg.processing.processing_mmtg import FORMAT_VERSION, MMTGProcessor
from mmtg.processing.subjects import SubjectTable
from mmtg.reading import read_words
from mmtg.training.recipe import Plain

from .corpus import PlainPoem
from .subject_rows import embed_subjects
from .suitability import suited

_FUNCTION_CHARACTERS = (
    "的了着在和与跟给把被是很真最太都也就还又再我你他她它们这那有去来到吃啦呀吧吗呢个一祝送陪想要看带为向从对过走场之"
)
_FEWEST_TITLES = 4
_LEAST_ARRIVAL = 0.2
_NATS_OF_A_WORD = 5  # so that a keyword is worth less than a subject
_FAINTEST_CUE = 0.4
_CUE_DECAY = 0.5


def marker_tokens(recipe: Plain) -> list[str]:
    """The tokens that the plain style's prompt adds to the vocabulary."""
    if not (recipe.plain_corpus or recipe.lyric_corpus):
        return []
    occasions = yaml.safe_load(read_text(Path(recipe.occasions)))["occasions"]
    return [STEP_TOKEN, LYRIC_TOKEN, *map(occasion_token, occasions)]


def add_plain_style(model: MMTGModel, processor: MMTGProcessor, recipe: Plain, poems: Sequence[PlainPoem]) -> None:
    if not (model.bridge and model.plan_embedding and processor.speller.look_up([STEP_TOKEN])):
        raise ValueError("The plain style is taught to a model like the starter. Give one as `start_from`.")
    _learn_lines(model, processor, poems)
    if model.critic is None and any(poem.faults is not None for poem in poems):
        raise ValueError("`judged_corpus` teaches a critic, and the model has none. Give `model.critic_size: 128`.")
    all_poems, poems = poems, [poem for poem in poems if poem.faults is None]
    model.config.format_version, processor.format_version = MMTGConfig.format_version, FORMAT_VERSION
    subjects = _subjects(Path(recipe.subjects), poems, processor.clip, model.bridge.image_mean)
    occasions = _occasions(Path(recipe.occasions), poems)
    processor.plain = PlainTables(
        styles=list(dict.fromkeys([PLAIN, *(poem.style for poem in poems)])),
        subjects=subjects,
        fewest_uses=recipe.fewest_uses,
        occasions=occasions,
        suited=pack(suited(sorted(occasions["occasions"]), subjects["words"], all_poems)),
        keywords=_keywords(poems),
        function_characters=_FUNCTION_CHARACTERS,
    )


def _learn_lines(model: MMTGModel, processor: MMTGProcessor, poems: Sequence[PlainPoem]) -> None:
    """A line of a faulty poem counts as recited, and does not vouch for its runs."""
    sound = {line for poem in poems if not poem.faults for line in poem.lines}
    others = {line for poem in poems for line in poem.lines} - sound
    model.config.learnt_line_bytes = BYTES_A_LINE * len(sound) + len(others)
    model.learnt_lines = LearntLines(model.config.learnt_line_bytes)
    for texts, run_sizes in ((sound, RUN_SIZES), (others, ())):
        if lines := texts and processor.tokenize(list(texts)):
            width = max(map(len, lines))
            model.learnt_lines.add(torch.tensor([line + [-1] * (width - len(line)) for line in lines]), run_sizes)


def _subjects(path: Path, poems: Sequence[PlainPoem], encoder: Encoder, image_mean: torch.Tensor) -> SubjectTable:
    rows = [
        (word, wider, gloss) for wider, own in yaml.safe_load(read_text(path)).items() for word, gloss in own.items()
    ]
    index = {word: number for number, (word, _, _) in enumerate(rows)}
    glosses = [gloss.split(" | ") for _, _, gloss in rows]
    uses = Counter(subject for poem in poems for subject in poem.subjects)
    embedded, offsets = embed_subjects(glosses, encoder, image_mean)
    return SubjectTable(
        words=[word for word, _, _ in rows],
        wider=[index.get(wider, -1) for _, wider, _ in rows],
        glosses=glosses,
        uses=[uses[word] for word, _, _ in rows],
        rows=embedded,
        offsets=offsets,
    )


def _occasions(path: Path, poems: Sequence[PlainPoem]) -> OccasionTable:
    titles = [set(cues_of(han_only(poem.title))) for poem in poems]
    return occasion_table(yaml.safe_load(read_text(path)), poems, str(path), titles)


def occasion_table(listed: dict, poems: Sequence[PlainPoem], path: str, titles: Sequence[set[str]]) -> OccasionTable:
    """`titles` holds the cues of each poem's."""
    occasions = {
        name: Occasion(names=one["names"].split(), signs=one.get("signs", "").split(), avoid=one["avoid"].split())
        for name, one in listed["occasions"].items()
    }
    if unknown := {poem.occasion for poem in poems} - occasions.keys():
        raise ValueError(f"The corpus has the occasion {min(unknown)}, which {path} lacks. Add it there.")
    groups = [
        (words.split(), more.split()) for words, _, more in (row.partition("|") for row in listed["only_if_asked"])
    ]
    cues = sorted(
        cue for cue, count in Counter(cue for own in titles for cue in own).items() if count >= _FEWEST_TITLES
    )
    column = {cue: number for number, cue in enumerate(cues)}
    cells = np.array(
        [(row, column[cue]) for row, own in enumerate(titles) for cue in own if cue in column], int
    ).reshape(-1, 2)
    features = sparse.csr_array((np.ones(len(cells)), tuple(cells.T)), shape=(len(poems), len(cues)))
    targets = np.eye(len(occasions))[[sorted(occasions).index(poem.occasion) for poem in poems]]
    weights = _regress(features, targets)
    kept = np.ptp(weights, axis=1) >= _FAINTEST_CUE
    return OccasionTable(
        occasions=occasions,
        only_if_asked=groups,
        hints_of_loss=listed["hints_of_loss"].split(),
        cues=[*compress(cues, kept)],
        weights=pack(weights[kept]),
    )


def _regress(features: sparse.csr_array, targets: np.ndarray) -> np.ndarray:
    """The weights of a multinomial logistic regression."""
    shape = features.shape[1], targets.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = special.log_softmax(features @ flat.reshape(shape), axis=1)
        gradient = (features.T @ (np.exp(log_odds) - targets)).ravel() + 2 * _CUE_DECAY * flat
        return -(log_odds * targets).sum() + _CUE_DECAY * flat @ flat, gradient

    return optimize.minimize(
        loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100}
    ).x.reshape(shape)


def _keywords(poems: Sequence[PlainPoem]) -> dict[str, float]:
    """The words of the titles. One is worth more the more often its poems have it, and the rarer it is in others."""
    asked, arrived = Counter[str](), Counter[str]()
    for title, lines in {han_only(poem.title): "/".join(poem.lines) for poem in poems}.items():
        for word in (one.text for one in read_words(title) if len(one.text) > 1):
            asked[word] += 1
            arrived[word] += word in lines
    everything = "/".join(line for poem in poems for line in poem.lines)

    def worth(word: str) -> float:
        share, usual = arrived[word] / asked[word], (everything.count(word) + 1) / len(poems)
        return round(max(share * math.log(share / usual) / _NATS_OF_A_WORD, 0), 2) if share >= _LEAST_ARRIVAL else 0

    return {word: worth(word) for word, count in asked.items() if count >= _FEWEST_TITLES}
