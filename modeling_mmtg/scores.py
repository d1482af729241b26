"""Scores: one named number for each scorer, for each candidate. To add a scorer, write one function here."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch.nn.functional import cosine_similarity, pad

from .critic import LATER_LINES, THIS_LINE
from .generation_mmtg import MMTGGenerationMixin
from .lexicon import Lexicon
from .line_plan import SPELLING, PlanTensors, at_lines, locate
from .options import Settings
from .vocabulary_bridge import Reading


class Evidence(NamedTuple):
    """What a scorer sees of a stanza's candidates, which are whole passages or their first lines."""

    token_ids: torch.Tensor  # (candidates, tokens), with the prompt
    written: torch.Tensor  # (candidates, tokens): the tokens of the lines, and their breaks
    surprise: torch.Tensor  # (candidates, tokens): the negative log-probability of those, and 0 elsewhere
    doubt: torch.Tensor  # (candidates, tokens, 2): the critic's before each token, of its line and of later ones
    plan: PlanTensors  # of one row, as is `reading`, which is by step
    reading: Reading | None
    word_ids: torch.Tensor | None  # (1 + 2 * steps, words, width): the words of the topic, the pictures and the texts
    settings: Settings
    model: MMTGGenerationMixin
    parallel_lines: torch.Tensor | None = None  # (lines,): those that should be parallel to the one before
    lexicon: Lexicon | None = None

    @property
    def nothing(self) -> torch.Tensor:
        return self.surprise.new_zeros(len(self.surprise))

    @property
    def prompt(self) -> torch.Tensor:
        ids = self.token_ids[:1] % SPELLING
        return ids[locate(ids, self.model.config).line < 0]

    def by_step(self, steps: int) -> torch.Tensor:
        """Which tokens belong to each step's lines, `(candidates, steps, tokens)`."""
        line = locate(self.token_ids, self.model.config).line
        token_steps = at_lines(self.plan.line_steps.expand(len(line), -1), line)
        return (token_steps[:, None] == torch.arange(steps, device=line.device)[:, None]) & self.written[:, None]

    def by_line(self, values: torch.Tensor | None = None) -> torch.Tensor:
        """The lines' tokens, or their `values`, as `(candidates, lines, width)` and padded with -1."""
        values = self.token_ids % SPELLING if values is None else values
        line, written = locate(self.token_ids, self.model.config)
        rows, at = (self.written & (written > 0)).nonzero().T
        lines = values.new_full((len(line), int(line[rows, at].max()) + 1, int(written[rows, at].max())), -1)
        return lines.index_put((rows, line[rows, at], written[rows, at] - 1), values[rows, at])


_FRESH_ENOUGH = 4.0  # nats
Scorer = Callable[[Evidence], torch.Tensor]
Scores = dict[str, torch.Tensor]
SCORERS: dict[str, tuple[Scorer, float]] = {}


def scorer(weight: float) -> Callable[[Scorer], Scorer]:
    """Weights are in nats a token. `score_weights` in the generation config overrides one by the function's name."""
    return lambda function: SCORERS.setdefault(function.__name__, (function, weight))[0]


def score(evidence: Evidence) -> Scores:
    """Each scorer's values times its weight. Their sum ranks the candidates."""
    if unknown := evidence.settings.score_weights.keys() - SCORERS.keys():
        raise ValueError(f"There is no scorer {min(unknown)}. Choose among: {', '.join(SCORERS)}.")
    weights = {name: evidence.settings.score_weights.get(name, usual) for name, (_, usual) in SCORERS.items()}
    return {name: weight * SCORERS[name][0](evidence) for name, weight in weights.items() if weight}


def total(evidence: Evidence) -> torch.Tensor:
    return sum(score(evidence).values(), evidence.nothing)


@scorer(1.0)
def likelihood(evidence: Evidence) -> torch.Tensor:
    return -evidence.surprise.sum(-1) / evidence.written.sum(-1).clamp(min=1)


@scorer(3.0)
def fit(evidence: Evidence) -> torch.Tensor:
    """The mean over steps of how fully a step's own lines name it."""
    reading, ids = evidence.reading, evidence.token_ids % SPELLING
    if reading is None:
        return evidence.nothing
    own = evidence.by_step(reading.weights.shape[1])
    written = ((ids[:, None, None] == reading.token_ids[..., None]) & own[:, :, None]).any(-1)
    return reading.named(written).sum(-1) / (evidence.plan.line_steps.max() + 1)


@scorer(-1.0)
def repetition(evidence: Evidence) -> torch.Tensor:
    """The share of tokens that were used before, times the reuse penalty."""
    ordered = evidence.token_ids.masked_fill(~evidence.written, -1).sort(-1).values
    repeats = ((ordered.diff() == 0) & (ordered[:, 1:] >= 0)).sum(-1)
    return evidence.settings.reuse_penalty * repeats / evidence.written.sum(-1).clamp(min=1)


@scorer(0.0)
def step_words(evidence: Evidence) -> torch.Tensor:
    """How fully the words of the pictures and the texts are in their own steps' lines."""
    if evidence.word_ids is None:
        return evidence.nothing
    own = evidence.by_step(len(evidence.word_ids) // 2).repeat(1, 2, 1)
    return _arrival(evidence.word_ids[1:], evidence.token_ids, own)


@scorer(0.0)
def topic_words(evidence: Evidence) -> torch.Tensor:
    """How fully the topic's words are in the poem."""
    if evidence.word_ids is None:
        return evidence.nothing
    return _arrival(evidence.word_ids[:1], evidence.token_ids, evidence.written[:, None])


@scorer(0.0)
def echo(evidence: Evidence) -> torch.Tensor:
    """For each line, the pairs of neighbouring tokens that the passage has used before."""
    lines = evidence.by_line()
    pairs = torch.where(lines[..., 1:] >= 0, lines[..., :-1] * SPELLING + lines[..., 1:], -1).flatten(1).sort().values
    return ((pairs.diff() == 0) & (pairs[:, 1:] >= 0)).sum(-1) / lines.shape[1]


@scorer(0.0)
def faults(evidence: Evidence) -> torch.Tensor:
    """The critic's mean doubt of a whole line."""
    ends = evidence.written & (evidence.token_ids == evidence.model.config.line_token_id)
    return (evidence.doubt[..., THIS_LINE] * ends).sum(-1) / ends.sum(-1).clamp(min=1)


@scorer(0.0)
def faults_ahead(evidence: Evidence) -> torch.Tensor:
    """Its doubt that a beginning can be finished well, as when its rhyme suits no wish. It counts as a line's does."""
    lines = (evidence.written & (evidence.token_ids == evidence.model.config.line_token_id)).sum(-1)
    return evidence.doubt[:, -1, LATER_LINES] * (lines < evidence.plan.num_lines) / lines.clamp(min=1)


@scorer(0.0)
def recital(evidence: Evidence) -> torch.Tensor:
    """The share of lines that are the corpus's own. Likelihood alone rewards them."""
    learnt = evidence.model.learnt_lines
    return evidence.nothing if learnt is None else learnt.holds(evidence.by_line()).float().mean(-1)


@scorer(0.0)
def new_pairs(evidence: Evidence) -> torch.Tensor:
    """For each line, the pairs of neighbouring tokens that the corpus and the prompt lack. An invented word is one."""
    return _new_runs(evidence, 2)


@scorer(0.0)
def new_quadruples(evidence: Evidence) -> torch.Tensor:
    """The same for runs of four, of which a sound line still has a few."""
    return _new_runs(evidence, 4)


@scorer(0.0)
def forced_endings(evidence: Evidence) -> torch.Tensor:
    """The mean surprise of a line's last token, which is high where a word is there for the rhyme."""
    surprise = evidence.by_line(evidence.surprise)
    return surprise.gather(-1, ((surprise >= 0).sum(-1, keepdim=True) - 1).clamp(min=0))[..., 0].mean(-1)


@scorer(0.0)
def inverse_prompt(evidence: Evidence) -> torch.Tensor:
    """iPrompt (Zou et al., 2021): the mean log-probability of the topic's tokens, when a line is their prompt."""
    model, config, prompt = evidence.model, evidence.model.config, evidence.prompt
    topic = prompt[model.token_table.scales[prompt] > 0]
    if not len(topic):
        return evidence.nothing
    lines, which = evidence.by_line().flatten(0, 1).unique(dim=0, return_inverse=True)
    lines = lines.gather(1, (lines >= 0).int().argsort(stable=True))  # the padding goes to the left
    answer = pad(topic, (1, 0), value=config.start_token_id).expand(len(lines), -1)
    rows, blank = torch.cat([lines, answer], 1), model.token_table.mean.new_zeros(len(lines), config.embedding_size)
    logits = model(rows.clamp(min=0), (rows >= 0).long(), blank, use_cache=False, logits_to_keep=len(topic) + 1).logits
    each = logits[:, :-1].float().log_softmax(-1).gather(-1, answer[:, 1:, None]).mean((1, 2))
    return each[which].view(len(evidence.token_ids), -1).mean(-1)


@scorer(4.0)
def parallelism(evidence: Evidence) -> torch.Tensor:
    """In the couplets that should be parallel, how alike the decoder's embeddings of facing tokens are.

    Words of one kind, such as colours or numbers, have like embeddings. A token that faces itself gains nothing.
    """
    if evidence.parallel_lines is None:
        return evidence.nothing
    lines = evidence.by_line()
    (answers,) = evidence.parallel_lines[: lines.shape[1]].nonzero().T
    return facing_likeness(lines[:, answers - 1].flatten(1), lines[:, answers].flatten(1), evidence.model)


def facing_likeness(first: torch.Tensor, second: torch.Tensor, model: MMTGGenerationMixin) -> torch.Tensor:
    """The mean over the last axis, which is padded with -1."""
    table, faces = model.get_input_embeddings().weight.detach(), (first >= 0) & (second >= 0)
    centre = table.mean(0)
    likeness = cosine_similarity(table[first] - centre, table[second] - centre, dim=-1).float()
    return (likeness * faces * (first != second)).sum(-1) / faces.sum(-1).clamp(min=1)


@scorer(0.0)
def fresh_openings(evidence: Evidence) -> torch.Tensor:
    """The mean surprise of a line's first token, up to a limit. Likelihood alone would open every wish alike."""
    return evidence.by_line(evidence.surprise)[..., 0].clamp(max=_FRESH_ENOUGH).mean(-1)


def _new_runs(evidence: Evidence, size: int) -> torch.Tensor:
    learnt, prompt = evidence.model.learnt_lines, evidence.prompt
    return evidence.nothing if learnt is None else learnt.new_runs(evidence.by_line(), size, prompt).float().mean(-1)


def _arrival(words: torch.Tensor, token_ids: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    """The mean over `(parts, words, width)`: half for a word's share of tokens in `counted`, half for all in a row."""
    ids, is_token = torch.where(counted, token_ids[:, None] % SPELLING, -2), words >= 0  # (candidates, parts, tokens)
    runs = pad(ids, (0, words.shape[-1] - 1), value=-2).unfold(-1, words.shape[-1], 1)
    whole = ((runs[:, :, None] == words[:, :, None]) | ~is_token[:, :, None]).all(-1).any(-1)
    share = (ids[:, :, None, None] == words[..., None]).any(-1).sum(-1) / is_token.sum(-1).clamp(min=1)
    is_word = is_token.any(-1)
    return ((whole + share) / 2 * is_word).sum((1, 2)) / is_word.sum().clamp(min=1)
