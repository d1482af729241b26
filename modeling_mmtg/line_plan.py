"""The plan of the lines, and each token's place in it.

A sequence is `prompt START line BREAK line BREAK ... EOS`. START and each BREAK belong to the line that follows them,
since they predict its first token. A place is worked out from the token ids alone, so it holds under any padding,
beam or cache.
"""

from typing import NamedTuple

import torch
from torch import nn

from .configuration_mmtg import MMTGConfig

# A pin may carry a spelling that the vocabulary lacks, as `token + SPELLING * code point`.
SPELLING = 2**20
# A rhyme of a book that the model was not taught is `the nearest that it knows + OTHER_BOOK * the book's class`.
OTHER_BOOK = 2**8


class Places(NamedTuple):
    """Both `(batch, tokens)`."""

    line: torch.Tensor  # -1 in the prompt
    written: torch.Tensor  # tokens of that line so far, this one included


class PlanTensors(NamedTuple):
    """The fields carry the names of the model's arguments."""

    line_steps: torch.Tensor  # (batch, lines): the step that each line belongs to; -1 pads
    line_lengths: torch.Tensor  # (batch, lines): 0 is any length
    line_rhymes: torch.Tensor  # (batch, lines): the class of the last token; 0 is any; see `rhyming.py` for < 0
    line_pins: torch.Tensor  # (batch, lines, width): the token that must stand there; -1 is any
    line_tones: torch.Tensor  # (batch, lines, width): 1 is level, 2 oblique, 0 any; below 0, kept but not told

    @property
    def num_lines(self) -> torch.Tensor:
        return (self.line_steps >= 0).sum(-1)


def complete_plan(step_mask: torch.Tensor, steps: torch.Tensor | None, *parts: torch.Tensor | None) -> PlanTensors:
    """Fill in the fields that are not given. With none, the plan is two free lines for each step."""
    if steps is None:
        order = torch.arange(step_mask.shape[1], device=step_mask.device)
        steps = torch.where(step_mask, order, -1).repeat_interleave(2, dim=1)
    zeros = torch.zeros_like(steps)
    defaults = (zeros, zeros, zeros[..., None] - 1, zeros[..., None])
    return PlanTensors(steps, *(default if part is None else part for part, default in zip(parts, defaults)))


def locate(input_ids: torch.Tensor, config: MMTGConfig) -> Places:
    """A row without START has no prompt."""
    is_start = input_ids == config.start_token_id
    in_passage = (is_start.cumsum(-1) > 0) | ~is_start.any(-1, keepdim=True)
    is_break = (input_ids == config.line_token_id) & in_passage
    positions = torch.arange(input_ids.shape[1], device=input_ids.device)
    line_start = torch.where(is_start | is_break, positions, -1).cummax(-1).values
    return Places(torch.where(in_passage, is_break.cumsum(-1), -1), positions - line_start)


def at_lines(values: torch.Tensor, line: torch.Tensor) -> torch.Tensor:
    """Pick from `(batch, lines, ...)` by `(batch, tokens)`. A line outside the plan gets the nearest."""
    rows = torch.arange(len(values), device=values.device)[:, None]
    return values[rows, line.clamp(0, values.shape[1] - 1)]


def in_plan(places: Places, plan: PlanTensors) -> torch.Tensor:
    """Whether each token belongs to a planned line, `(batch, tokens)`."""
    return (places.line >= 0) & (places.line < plan.num_lines[:, None])


def next_pins(places: Places, plan: PlanTensors) -> tuple[torch.Tensor, torch.Tensor]:
    """The next pinned token of each token's line, and how far ahead it is. Where none follows, the distance is 0."""
    pins = at_lines(plan.line_pins, places.line)  # (batch, tokens, width)
    columns = torch.arange(pins.shape[-1], device=pins.device)
    ahead = (pins >= 0) & (columns >= places.written[..., None])
    column = ahead.int().argmax(-1)
    token = pins.gather(-1, column[..., None])[..., 0].clamp(min=0) % SPELLING
    return token, (column - places.written + 1) * ahead.any(-1)


def next_tones(places: Places, plan: PlanTensors) -> torch.Tensor:
    """The tone that the token after each token must have, `(batch, tokens)`."""
    tones = at_lines(plan.line_tones, places.line)
    return (tones * (torch.arange(tones.shape[-1], device=tones.device) == places.written[..., None])).sum(-1)


class PlanEmbedding(nn.Module):
    """Tells each token what its line and the passage still need."""

    def __init__(self, config: MMTGConfig, size: int) -> None:
        super().__init__()
        self.tokens_left = nn.Embedding(config.max_line_length + 2, size)
        self.line_length = nn.Embedding(config.max_line_length + 1, size)
        self.lines_left = nn.Embedding(config.max_lines + 1, size)
        self.rhyme = nn.Embedding(config.num_rhymes + 1, size)
        self.tone = nn.Embedding(3, size)
        self.pin_distance = nn.Embedding(config.max_line_length + 1, size)
        self.pin = nn.Linear(size, size, bias=False)

    def forward(self, places: Places, plan: PlanTensors, token_embedding: nn.Module) -> torch.Tensor:
        length = at_lines(plan.line_lengths, places.line)
        pin, distance = next_pins(places, plan)
        rhymes = plan.line_rhymes.clamp(min=0) % OTHER_BOOK
        if (highest := int(rhymes.max())) >= self.rhyme.num_embeddings:
            raise ValueError(f"The plan has rhyme class {highest}, and the model knows {len(self.rhyme.weight) - 1}.")
        return (
            _look_up(self.tokens_left, (length - places.written + 1) * (length > 0))
            + _look_up(self.line_length, length)
            + _look_up(self.lines_left, plan.num_lines[:, None] - places.line)
            + self.rhyme(at_lines(rhymes, places.line))
            + self.tone(next_tones(places, plan).clamp(min=0))
            + _look_up(self.pin_distance, distance)
            + self.pin(token_embedding(pin)) * (distance > 0)[..., None]
        )


def _look_up(table: nn.Embedding, index: torch.Tensor) -> torch.Tensor:
    return table(index.clamp(0, table.num_embeddings - 1))
