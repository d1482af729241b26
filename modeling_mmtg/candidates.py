"""Candidates: the passages that a search finds for each stanza of a batch, from experiences that are encoded once."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import torch
from torch.nn.functional import pad

from .critic import doubt_of
from .experience_encoder import Encoding
from .generation_mmtg import EXPERIENCE_INPUTS, MMTGGenerationMixin
from .lexicon import Lexicon
from .line_plan import SPELLING, PlanTensors
from .line_search import LineSearch, best_distinct
from .options import Keywords, Lookup, Settings, look_up
from .scores import Evidence, score, total
from .syllable_plan import hide_cues
from .vocabulary_bridge import Reading
from .word_scores import spread_rhymes

CANDIDATES_FOR_EACH_REVISION = 8
_MOST_REVISIONS = 256
_ROWS_SCORED_AT_ONCE = 16  # each has logits for all its tokens
_LIMITS = ("max_new_tokens", "max_length", "max_time")
_NEED_THE_USUAL_LOOP = {"streamer", "max_new_tokens", "max_length"}


class Candidates(NamedTuple):
    """One stanza's distinct passages, the best first, and what they were written from."""

    passages: list[list[int]]  # the tokens of the lines, each with its BREAK
    scores: list[dict[str, float]]  # each passage's, unless there was nothing to rank
    line_steps: list[int]
    line_rhymes: list[int]
    beta: list[list[float]]  # each step's share of topic, picture and text
    readings: list[list[list[int]]]  # (picture and text, steps, tokens), the heaviest first
    pictures: torch.Tensor  # (steps, embedding)

    def endings(self, line_break: int) -> list[tuple[int, int]]:
        """The rhyme and last token of each line of the best passage."""
        return [*zip(self.line_rhymes, (token for token, after in pairwise(self.passages[0]) if after == line_break))]


class Search:
    """The search for one batch of stanzas. `inputs` are the processor's, and `generation` the caller's options."""

    def __init__(self, model: MMTGGenerationMixin, inputs: dict[str, torch.Tensor], generation: Keywords) -> None:
        self.model, self.generation = model, generation
        self.inputs = {name: value.to(model.device) for name, value in inputs.items()}
        self.encoding: Encoding = model.encode_experiences(*map(self.inputs.get, EXPERIENCE_INPUTS))
        self.plan = PlanTensors(*(self.inputs[name] for name in PlanTensors._fields))
        self.settings = settings_of(model, generation).for_lines(int(self.plan.num_lines.max()))
        self.reading = None if self.encoding.reading is None else self.encoding.reading.by_step()
        self.lexicons = [*map(Lexicon, self.inputs.get("lexicon", ()))]

    def run(self, revisions: int = 0, on_lines: Callable[[list[int], int], None] | None = None) -> list[Candidates]:
        """A search by line takes one stanza, and tells `on_lines` its best passage and how many lines are final.

        A revision keeps more candidates to the end, since the lines after the new one count too.
        """
        settings, limit = self.settings, _look_up(self.model, self.generation)("max_new_tokens")
        lines = self.plan.line_steps >= 0
        if limit and limit < (needed := int(((self.plan.line_lengths.clamp(min=1) + 1) * lines).sum(-1).max())):
            raise ValueError(
                f"max_new_tokens is {limit}, and the poem needs {needed}. Raise it, or ask for fewer lines."
            )
        is_ranked = ranks_candidates(self.model, self.generation)
        kept = min(revisions * CANDIDATES_FOR_EACH_REVISION, _MOST_REVISIONS) if is_ranked else 0
        options: Keywords = self.generation | {"num_return_sequences": kept or settings.candidates}
        if settings.search == "line":
            search = LineSearch(
                self._rank_beginnings, kept or settings.beginnings, settings.new_run_cost, settings.fault_cost
            )
            search.spared = [token for lexicon in self.lexicons for token in lexicon.asked_tokens()]
            if on_lines and not revisions:
                search.on_final = lambda best, lines: on_lines(self._passage(self._shown(best)), lines)
            # Without `use_cache`, guidance keeps no cache of its own, whose rows the search could not move.
            options |= {"num_return_sequences": max(kept, settings.candidates), "use_cache": False}
            options["custom_generate"] = search
        options |= self.inputs
        found = self.model.generate(encoding=self.encoding, **options)
        # Scoring a large decoder's poems again would take a fifth of its time, and only a revision gains by it.
        keeps_only_best = bool(self.lexicons) and settings.search == "line" and not revisions
        stanzas = [
            self._ranked(row, ids[:1] if keeps_only_best else ids)
            for row, ids in enumerate(found.chunk(len(self.plan.line_steps)))
        ]
        limits = [name for name in _LIMITS if _look_up(self.model, self.generation)(name)]
        line_break = self.model.config.line_token_id
        if limits and any(one.passages[0].count(line_break) < len(one.line_steps) for one in stanzas):
            error = TimeoutError if "max_time" in limits else ValueError
            raise error(f"{' or '.join(limits)} cut a poem short. Raise it, or leave it out.")
        return stanzas

    def evidence(self, row: int, token_ids: torch.Tensor, known: tuple[torch.Tensor, ...] = ()) -> Evidence:
        """`known` is the tokens' surprise and doubt, if a search has them already."""
        plan = PlanTensors(*(part[row, None] for part in self.plan))
        reading = None if self.reading is None else Reading(*(part[row, None] for part in self.reading))
        parts = (self._reread(row, part % SPELLING) for part in token_ids.split(_ROWS_SCORED_AT_ONCE))
        surprise, doubt = known or map(torch.cat, zip(*parts))
        written, words = self._written(token_ids), self.inputs["word_ids"][row] if "word_ids" in self.inputs else None
        parallel = self.inputs["parallel_lines"][row] if "parallel_lines" in self.inputs else None
        lexicon = self.lexicons[row] if self.lexicons else None
        return Evidence(
            token_ids,
            written,
            surprise * written,
            doubt,
            plan,
            reading,
            words,
            self.settings,
            self.model,
            parallel,
            lexicon,
        )

    def _rank_beginnings(self, token_ids: torch.Tensor, *known: torch.Tensor) -> torch.Tensor:
        evidence = self.evidence(0, token_ids, known)
        return spread_rhymes(evidence, total(evidence))

    def _reread(self, row: int, token_ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """With no token pinned. So the kept lines of a revision count, and a new line gains by leading into them."""
        given = self.plan._asdict() | {"experience_embeds": self.encoding.experiences.embeds}
        given = {name: part[[row] * len(token_ids)] for name, part in given.items() if name != "line_pins"}
        outputs = self.model(token_ids, self.model.unpadded(token_ids), use_cache=False, **given)
        surprise = -outputs.logits[:, :-1].float().log_softmax(-1).gather(-1, token_ids[:, 1:, None])[..., 0]
        return pad(surprise, (1, 0)), pad(doubt_of(outputs.logits, outputs.fault_logits), (0, 0, 1, -1))

    def _written(self, token_ids: torch.Tensor) -> torch.Tensor:
        started = (token_ids == self.model.config.start_token_id).cumsum(-1).clamp(max=1).cumsum(-1) > 1
        return started & (((token_ids == self.model.config.eos_token_id) & started).cumsum(-1) == 0)

    def _shown(self, token_ids: torch.Tensor) -> torch.Tensor:
        return hide_cues(token_ids[None], self.plan.line_rhymes, self.model.config)[0] if self.lexicons else token_ids

    def _passage(self, token_ids: torch.Tensor) -> list[int]:
        return token_ids[self._written(token_ids)].tolist()

    def _ranked(self, row: int, token_ids: torch.Tensor) -> Candidates:
        scores = score(self.evidence(row, token_ids)) if len(token_ids) > 1 else {}
        order = best_distinct(token_ids, sum(scores.values(), torch.zeros_like(token_ids[:, 0])))
        (experiences, masks, reading), lines = self.encoding, self.plan.line_steps[row] >= 0
        read = torch.zeros_like(masks.step[row].repeat(2)[:, None], dtype=torch.long) - 1
        if reading is not None:
            read = reading.token_ids[row, 1:].masked_fill(reading.weights[row, 1:] == 0, -1)
        return Candidates(
            passages=[self._passage(token_ids[index]) for index in order],
            scores=[{name: float(own[index]) for name, own in scores.items()} for index in order if scores],
            line_steps=self.plan.line_steps[row, lines].tolist(),
            line_rhymes=self.plan.line_rhymes[row, lines].tolist(),
            beta=experiences.beta[row].tolist(),
            readings=[[ids[ids >= 0].tolist() for ids in part] for part in read.chunk(2)],
            pictures=self.inputs["image_embeds"][row, masks.step[row]],
        )


def settings_of(model: MMTGGenerationMixin, generation: Keywords) -> Settings:
    settings = Settings.read(_look_up(model, generation))
    if not ranks_candidates(model, generation):
        return settings._replace(search="stanza", candidates=generation.get("candidates") or 1)
    if _NEED_THE_USUAL_LOOP & generation.keys() or model.config.authors_variant:
        return settings._replace(search="stanza")
    return settings


def shares_batches(model: MMTGGenerationMixin, generation: Keywords) -> bool:
    """A search by line takes one stanza, and sampled beams cannot each have their own seed."""
    setting = _look_up(model, generation)
    has_sampled_beams = setting("do_sample") and (setting("num_beams") or 1) > 1
    return settings_of(model, generation).search != "line" and not has_sampled_beams


def ranks_candidates(model: MMTGGenerationMixin, generation: Keywords) -> bool:
    """Candidates differ only if they are sampled, and a streamer shows a poem before it could be judged."""
    setting = _look_up(model, generation)
    return bool(setting("do_sample")) and (setting("num_beams") or 1) == 1 and setting("streamer") is None


def _look_up(model: MMTGGenerationMixin, generation: Keywords) -> Lookup:
    return look_up(generation, generation.get("generation_config"), model.generation_config)
