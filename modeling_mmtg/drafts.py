"""A poem on its way: written stanza by stanza, in batches with other poems, and scored if it is a revision."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch

from .generation_mmtg import EXPERIENCE_INPUTS
from .line_plan import SPELLING


@dataclass
class Draft:
    """`stanzas` are the processor's examples. The other lists grow by one item as each of those is written."""

    stanzas: Sequence[Any]
    passages: list[list[int]] = field(default_factory=list)  # the tokens of the lines, each with its BREAK
    weights: list[torch.Tensor] = field(default_factory=list)  # β, (steps, 3)
    readings: list[torch.Tensor | None] = field(default_factory=list)  # token ids, (picture and text, steps, top_k)


def write_drafts(model: Any, processor: Any, drafts: Sequence[Draft], batch_size: int, **generation: Any) -> None:
    """First stanzas share batches. A later stanza goes alone, since it has its own rhyme words to avoid."""
    for batch in _batches(drafts, batch_size):
        _write(model, batch, processor.pad([draft.stanzas[0] for draft in batch]), generation)
    for draft in drafts:
        for stanza in draft.stanzas[1:]:
            _write(model, [draft], _carry_rhymes(processor.pad([stanza]), draft, model.config), generation)


@torch.no_grad()
def score_drafts(model: Any, processor: Any, drafts: Sequence[Draft], batch_size: int) -> list[float]:
    """Each draft's log-likelihood with no character pinned, less the reuse penalty.

    The kept lines after a new one count too, so a line scores well if it leads into them.
    """
    pairs = [(index, *pair) for index, draft in enumerate(drafts) for pair in zip(draft.stanzas, draft.passages)]
    penalty = getattr(model.generation_config, "reuse_penalty", None) or 0.0
    scores = [0.0] * len(drafts)
    for batch in _batches(pairs, batch_size):
        examples = [
            replace(
                stanza,
                plan=[line._replace(pins=()) for line in stanza.plan],
                passage_ids=[token % SPELLING for token in passage],
            )
            for _, stanza, passage in batch
        ]
        inputs = {name: value.to(model.device) for name, value in processor.pad(examples).items()}
        for (index, _, passage), cross_entropy in zip(batch, model(**inputs).cross_entropy.tolist()):
            scores[index] -= cross_entropy * len(passage) + penalty * (len(passage) - len(set(passage)))
    return scores


def _batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


@torch.no_grad()
def _write(model: Any, drafts: Sequence[Draft], inputs: dict[str, torch.Tensor], generation: dict[str, Any]) -> None:
    inputs = {name: value.to(model.device) for name, value in inputs.items()}
    written = model.generate(**inputs, **generation)[:, inputs["input_ids"].shape[1] :].tolist()
    encoded, masks, reading = model.encode_experiences(*(inputs[name] for name in EXPERIENCE_INPUTS))
    end = model.config.eos_token_id
    for row, (draft, tokens) in enumerate(zip(drafts, written, strict=True)):
        draft.passages.append(tokens[: tokens.index(end)] if end in tokens else tokens)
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
