"""The Poem: its lines, its couplets, and why each says what it does. This last stage alone makes text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, NotRequired, TypedDict

import torch

from .candidates import Candidates
from .generation_mmtg import MMTGGenerationMixin
from .interface import PlanT, Processor

_WORDS_SHOWN = 5


class Couplet(TypedDict):
    lines: list[str]
    step: int
    image: str | None
    text: str | None
    image_words: list[str]  # what the picture reads as
    text_words: list[str]
    weights: dict[str, float]  # of topic, image and text, by equation 8
    clues: NotRequired[dict[str, str]]  # the picture's object, scene and sentiment, for a model that has clues


class Poem(TypedDict):
    topic: str
    title: str
    text: str  # the lines with their punctuation and stanzas
    style: NotRequired[str]
    occasion: NotRequired[str]
    lines: list[str]
    breaks: NotRequired[list[int]]  # the lines that open a new section, counted from 0
    couplets: list[Couplet]
    scores: NotRequired[dict[str, float]]  # of a revision: each scorer's part of the sum that ranked it
    kept: NotRequired[list[int]]  # where each step's picture stood among those given, if that has changed
    date: NotRequired[str]  # of a day's poem
    stanzas: NotRequired[list[list[str]]]  # and its lines, stanza by stanza
    model: NotRequired[str]
    seed: NotRequired[int]
    pinyin: NotRequired[list[str]]  # these three are added by the package, for each line
    gloss: NotRequired[list[list[dict[str, str]]]]
    styled: NotRequired[list[str]]


@dataclass
class Explainer(Generic[PlanT]):
    model: MMTGGenerationMixin
    processor: Processor[PlanT]
    traditional: bool

    def poems(self, plan: PlanT, stanzas: Sequence[Candidates], count: int) -> list[Poem]:
        """The `count` best. A revision that changes nothing comes last, and none comes twice."""
        if not plan.revised:
            return [self._poem(plan, stanzas, 0)]
        ranks = [*range(max(len(stanza.passages) for stanza in stanzas))]
        ranks.sort(key=lambda rank: self._lines_at(plan, stanzas, rank) == list(plan.revised))
        return [self._poem(plan, stanzas, rank) for rank in ranks[:count]]

    def lines(self, plan: PlanT, tokens: Sequence[int]) -> list[str]:
        return plan.spell(self._decode(tokens).split("\n"), self.traditional)

    def _lines_at(self, plan: PlanT, stanzas: Sequence[Candidates], rank: int) -> list[str]:
        return self.lines(plan, [*chain(*(stanza.passages[rank % len(stanza.passages)] for stanza in stanzas))])

    def _poem(self, plan: PlanT, stanzas: Sequence[Candidates], rank: int) -> Poem:
        lines, steps = self._lines_at(plan, stanzas, rank), plan.steps
        couplets: list[Couplet] = []
        first_line = 0
        for stanza, first_step in zip(stanzas, plan.first_steps):
            own = lines[first_line : first_line + len(stanza.line_steps)]
            starts = range(0, max(len(own) - 1, 1), 2)
            for start in starts:
                step = stanza.line_steps[start]
                image, text = steps[first_step + step] if steps else (None, None)
                if plan.readings:
                    words = [*plan.readings[first_step + step]]
                else:
                    words = [self._words(part[step]) for part in stanza.readings]
                weights = {
                    part: round(weight, 3) for part, weight in zip(("topic", "image", "text"), stanza.beta[step])
                }
                couplet = Couplet(
                    lines=own[start : None if start == starts[-1] else start + 2],
                    step=first_step + step,
                    image=image,
                    text=text,
                    image_words=words[0],
                    text_words=words[1],
                    weights=weights,
                )
                if words[0] and self.model.config.clue_tokens:
                    couplet["clues"] = self._clues(stanza.pictures[step], words[0])
                couplets.append(couplet)
            first_line += len(own)
        title, whole = plan.present(lines, self.traditional)
        poem = Poem(topic=plan.title, lines=lines, couplets=couplets, title=title, text=whole)
        if plan.style:
            poem["style"] = plan.style
        if plan.occasion:
            poem["occasion"] = plan.occasion
        if plan.kept:
            poem["kept"] = list(plan.kept)
        if plan.date:
            rest = iter(lines)
            poem["date"] = plan.date
            poem["stanzas"] = [[next(rest) for _ in part.split("\n")] for part in whole.split("\n\n")]
        if plan.breaks:
            poem["breaks"] = list(plan.breaks)
        if plan.revised and (scored := [one.scores[rank % len(one.scores)] for one in stanzas if one.scores]):
            poem["scores"] = {name: round(sum(own[name] for own in scored), 3) for name in scored[0]}
        return poem

    def _clues(self, picture: torch.Tensor, words: list[str]) -> dict[str, str]:
        """The picture's best word of each kind. Its object is the first word of its reading that is no other clue."""
        model = self.model
        centred, clues = model.bridge.centre_pictures(picture[None]), {}
        for kind, ids in model.config.clue_tokens.items():
            reading = model.bridge.read(model.token_table, centred, torch.tensor(ids, device=model.device))
            clues[kind] = self._words(reading.token_ids[0].tolist())[0]
        return {"object": next((word for word in words if word not in clues.values()), words[0]), **clues}

    def _words(self, token_ids: list[int]) -> list[str]:
        return [self._decode([token], self.traditional) for token in token_ids[:_WORDS_SHOWN]]

    def _decode(self, tokens: Sequence[int], traditional: bool = False) -> str:
        return self.processor.decode([self.model.config.start_token_id, *tokens], traditional=traditional)
