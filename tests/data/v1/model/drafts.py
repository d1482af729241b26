"""A poem on its way: written stanza by stanza, in batches with other poems, each stanza the best of its candidates."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch

from .generation_mmtg import EXPERIENCE_INPUTS
from .line_plan import SPELLING, at_lines, locate
from .vocabulary_bridge import Reading

FIT_WEIGHT = 3.0  # in nats a token: what naming every experience is worth beside naming none
_ROWS_SCORED_AT_ONCE = 16  # each has logits for all its tokens


@dataclass
class Draft:
    """`stanzas` are the processor's examples. The other lists grow by one item as each of those is written."""

    stanzas: Sequence[Any]
    passages: list[list[int]] = field(default_factory=list)  # the tokens of the lines, each with its BREAK
    weights: list[torch.Tensor] = field(default_factory=list)  # β, (steps, 3)
    readings: list[torch.Tensor | None] = field(default_factory=list)  # token ids, (picture and text, steps, top_k)


def write_drafts(
    model: Any, processor: Any, drafts: Sequence[Draft], batch_size: int, candidates: int = 1, **generation: Any
) -> None:
    """First stanzas share batches. A later stanza goes alone, since it has its own rhyme words to avoid."""
    generation["num_return_sequences"] = candidates
    for batch in _batches(drafts, batch_size):
        _write(model, processor, batch, processor.pad([draft.stanzas[0] for draft in batch]), generation)
    for draft in drafts:
        for stanza in draft.stanzas[1:]:
            _write(model, processor, [draft], _carry_rhymes(processor.pad([stanza]), draft, model.config), generation)


@torch.no_grad()
def score_passages(model: Any, processor: Any, written: Sequence[tuple[Any, list[int]]]) -> list[float]:
    """How good each stanza's passage is: its likelihood, less the reuse penalty, plus its fit to the experiences.

    The likelihood is a mean over tokens, with none pinned. So in a revision the kept lines count too, and a new line
    scores well if it leads into them.
    """
    penalty = getattr(model.generation_config, "reuse_penalty", None) or 0.0
    scores: list[float] = []
    for batch in _batches(written, _ROWS_SCORED_AT_ONCE):
        examples = [
            replace(
                stanza,
                plan=[line._replace(pins=()) for line in stanza.plan],
                passage_ids=[token % SPELLING for token in passage],
            )
            for stanza, passage in batch
        ]
        inputs = {name: value.to(model.device) for name, value in processor.pad(examples).items()}
        encoded, _, reading = model.encode_experiences(*(inputs[name] for name in EXPERIENCE_INPUTS))
        values = -model(**inputs, experience_embeds=encoded.embeds).cross_entropy
        if reading is not None:
            values += FIT_WEIGHT * _fit(reading.by_step(), inputs, model.config)
        for (_, passage), value in zip(batch, values.tolist()):
            scores.append(value - penalty * (1 - len(set(passage)) / max(len(passage), 1)))
    return scores


def _fit(reading: Reading, inputs: dict[str, torch.Tensor], config: Any) -> torch.Tensor:
    """The mean over steps of how fully a step's own lines name it."""
    ids, line = inputs["input_ids"], locate(inputs["input_ids"], config).line
    steps = torch.arange(reading.weights.shape[1], device=ids.device)[:, None]
    own = (at_lines(inputs["line_steps"], line)[:, None] == steps) & (line >= 0)[:, None]  # (batch, steps, tokens)
    written = ((ids[:, None, None] == reading.token_ids[..., None]) & own[:, :, None]).any(-1)
    return reading.named(written).sum(-1) / inputs["step_mask"].sum(-1)


def _batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


@torch.no_grad()
def _write(
    model: Any, processor: Any, drafts: Sequence[Draft], inputs: dict[str, torch.Tensor], generation: dict[str, Any]
) -> None:
    inputs, end = {name: value.to(model.device) for name, value in inputs.items()}, model.config.eos_token_id
    rows = model.generate(**inputs, **generation)[:, inputs["input_ids"].shape[1] :].tolist()
    passages = [tokens[: tokens.index(end)] if end in tokens else tokens for tokens in rows]
    if (count := len(rows) // len(drafts)) > 1:
        stanzas = [draft.stanzas[len(draft.passages)] for draft in drafts for _ in range(count)]
        scored = list(zip(score_passages(model, processor, list(zip(stanzas, passages))), passages))
        passages = [max(group)[1] for group in _batches(scored, count)]

    encoded, masks, reading = model.encode_experiences(*(inputs[name] for name in EXPERIENCE_INPUTS))
    for row, (draft, passage) in enumerate(zip(drafts, passages, strict=True)):
        draft.passages.append(passage)
        draft.weights.append(encoded.beta[row].float().cpu())
        if reading is None:
            draft.readings.append(None)
        else:
            present = torch.stack([masks.image[row], masks.text[row]])[..., None]
            draft.readings.append(reading.token_ids[row, 1:].unflatten(0, (2, -1)).masked_fill(~present, -1).cpu())


def _carry_rhymes(inputs: dict[str, torch.Tensor], draft: Draft, config: Any) -> dict[str, torch.Tensor]:
    """A group keeps the class that an earlier stanza chose, and earlier rhyme words leave their classes."""
    token_rhymes, taken = inputs["token_classes"][0], []
    for stanza, passage in zip(draft.stanzas, draft.passages):
        endings = [token % SPELLING for token, after in itertools.pairwise(passage) if after == config.line_token_id]
        for line, ending in zip(stanza.plan, endings):
            if line.rhyme < 0:
                inputs["line_rhymes"][inputs["line_rhymes"] == line.rhyme] = token_rhymes[ending]
            if line.rhyme:
                taken.append(ending)
    token_rhymes[taken] = 0
    return inputs
