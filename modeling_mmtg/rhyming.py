"""Keeping the rhymes that the processor planned.

A line's rhyme is a class, 0 for none, or a negative number for a group whose first line chooses the class.
"""

from collections.abc import Iterable

import torch

from .line_plan import SPELLING, Places, PlanTensors, at_lines

_WORDS_FOR_EACH_LINE = 6


def settle_rhymes(
    input_ids: torch.Tensor, places: Places, line_rhymes: torch.Tensor, token_rhymes: torch.Tensor
) -> torch.Tensor:
    """`line_rhymes`, in which a group's first line, once it is written, has given the others its class."""
    first = (line_rhymes[:, :, None] == line_rhymes[:, None]).int().argmax(-1)
    ending = _line_endings(input_ids, places, line_rhymes.shape[1]).gather(1, first)
    chosen = token_rhymes[ending] * (ending >= 0) * (first < torch.arange(first.shape[1], device=first.device))
    return torch.where((line_rhymes < 0) & (chosen > 0), chosen, line_rhymes)


def rhyming_tokens(
    input_ids: torch.Tensor, places: Places, plan: PlanTensors, token_rhymes: torch.Tensor
) -> torch.Tensor:
    """The tokens that may end the current line, `(batch, vocabulary)`. No rhyme word serves twice."""
    rhyme = at_lines(settle_rhymes(input_ids, places, plan.line_rhymes, token_rhymes), places.line[:, -1:])
    fits = torch.where(rhyme > 0, token_rhymes == rhyme, token_rhymes > 0)
    is_last = (plan.line_lengths - 1)[..., None] == torch.arange(plan.line_pins.shape[-1], device=rhyme.device)
    endings = _line_endings(input_ids, places, plan.line_rhymes.shape[1])
    used = torch.where(endings >= 0, endings, torch.where(is_last, plan.line_pins, -1).amax(-1))
    rows, lines = ((plan.line_rhymes != 0) & (used >= 0)).nonzero().T
    fits[rows, used[rows, lines] % SPELLING] = False
    return fits | (rhyme == 0)


def opening_tokens(
    input_ids: torch.Tensor, places: Places, plan: PlanTensors, token_rhymes: torch.Tensor, token_tones: torch.Tensor
) -> torch.Tensor:
    """The tokens with which a group's first line may choose its class, `(batch, vocabulary)`. Other lines take any.

    The class must have words to spare for all the group's lines, in their tones. A change of rhyme takes a new class.
    """
    rhymes = settle_rhymes(input_ids, places, plan.line_rhymes, token_rhymes)
    group = at_lines(rhymes, places.line[:, -1:])
    classes, members = token_rhymes.unique(return_inverse=True)
    is_last = (plan.line_lengths - 1)[..., None] == torch.arange(plan.line_tones.shape[-1], device=group.device)
    tones = torch.arange(3, device=group.device)
    needed = (((plan.line_tones.abs() * is_last).sum(-1)[..., None] == tones) & (rhymes == group)[..., None]).sum(1)
    has_tone = (token_tones[:, None] == tones) | (tones == 0)
    words = needed.new_zeros(len(classes), 3).index_add(0, members, has_tone.long())
    room = torch.where(needed[:, None] > 0, words / needed[:, None], torch.inf).amin(-1)  # (batch, classes)
    room = room * (room >= 1) * (classes > 0)
    room = torch.where((rhymes[..., None] == classes).any(1), room.clamp(max=0.5), room)
    return (room >= room.amax(-1, keepdim=True).clamp(max=_WORDS_FOR_EACH_LINE))[:, members] | (group >= 0)


def carry_rhymes(line_rhymes: torch.Tensor, token_rhymes: torch.Tensor, earlier: Iterable[tuple[int, int]]) -> None:
    """Change a stanza's tensors for the rhyme and last token of each `earlier` line.

    A group keeps the class that an earlier stanza chose, and earlier rhyme words leave their classes.
    """
    classes = token_rhymes.clone()
    for rhyme, ending in earlier:
        if rhyme < 0:
            line_rhymes[line_rhymes == rhyme] = classes[ending % SPELLING]
        if rhyme:
            token_rhymes[ending % SPELLING] = 0


def _line_endings(input_ids: torch.Tensor, places: Places, num_lines: int) -> torch.Tensor:
    """The last token of each finished line, and -1 for the others, `(batch, lines)`."""
    line = places.line[:, :-1]
    is_last = (places.line[:, 1:] > line) & (line >= 0) & (line < num_lines)
    endings = input_ids.new_full((len(input_ids), num_lines + 1), -1)
    return endings.scatter(1, torch.where(is_last, line, num_lines), input_ids[:, :-1])[:, :-1]
