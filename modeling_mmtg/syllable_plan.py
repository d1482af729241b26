"""The plan of a model that writes subwords and counts syllables.

A line's length is in syllables. A line that answers a rhyme opens with a cue: the first token of the word that it
will end on. So the model chooses that word first, and writes towards it. The cue is no part of the poem.
"""

from itertools import pairwise

import torch
from torch import nn

from .configuration_mmtg import MMTGConfig
from .line_plan import SPELLING, Places, PlanTensors, at_lines, locate

_MOST_SYLLABLES = 12
_FAR_FROM_THE_END = 5  # lines
_ROLES = 5


def cued_lines(line_rhymes: torch.Tensor) -> torch.Tensor:
    """Those whose rhyme is given, or was chosen by an earlier line, `(batch, lines)`."""
    answers = (line_rhymes[:, :, None] == line_rhymes[:, None]).tril(-1).any(-1)
    return (line_rhymes > 0) | (answers & (line_rhymes < 0))


def cues(places: Places, line_rhymes: torch.Tensor) -> torch.Tensor:
    """Whether each token is a cue, `(batch, tokens)`."""
    return at_lines(cued_lines(line_rhymes), places.line) & (places.line >= 0) & (places.written == 1)


class SyllableEmbedding(nn.Module):
    """Tells each token the syllables that its line still needs, the line's place, and its part in the rhyme.

    It adds up `syllables`, a count for each token. That is near enough to lead the model, and the enforcer is exact.
    """

    syllables: torch.Tensor

    def __init__(self, config: MMTGConfig, vocab_size: int, size: int) -> None:
        super().__init__()
        self.register_buffer("syllables", torch.zeros(vocab_size, dtype=torch.uint8))
        self.syllables_left = nn.Embedding(_MOST_SYLLABLES + 1, size)
        self.line_length = nn.Embedding(_MOST_SYLLABLES + 1, size)
        self.lines_left = nn.Embedding(_FAR_FROM_THE_END + 1, size)
        self.place = nn.Embedding(2 * config.max_steps, size)
        self.role = nn.Embedding(_ROLES, size)

    def forward(self, token_ids: torch.Tensor, places: Places, plan: PlanTensors, new: int) -> torch.Tensor:
        """`(batch, new, size)`, for the last tokens of the sequence."""
        said = (self.syllables[token_ids % SPELLING] * ~cues(places, plan.line_rhymes)).cumsum(-1)
        line_start = torch.arange(token_ids.shape[1], device=token_ids.device) - places.written
        said = (said - said.gather(1, line_start.clamp(min=0)))[:, -new:]
        line, written = (values[:, -new:] for values in places)
        length, is_cued = at_lines(plan.line_lengths, line), at_lines(cued_lines(plan.line_rhymes), line)
        role = torch.where(is_cued, 2 + written.clamp(max=2), at_lines(plan.line_rhymes, line) != 0)
        return (
            self.syllables_left((length - said).clamp(0, _MOST_SYLLABLES))
            + self.line_length(length.clamp(max=_MOST_SYLLABLES))
            + self.lines_left((plan.num_lines[:, None] - line).clamp(0, _FAR_FROM_THE_END))
            + self.place(2 * at_lines(plan.line_steps, line).clamp(min=0) + line % 2)
            + self.role(role)
        )


def hide_cues(token_ids: torch.Tensor, line_rhymes: torch.Tensor, config: MMTGConfig) -> torch.Tensor:
    """Each cue gets the spelling of a space, so that it is decoded as nothing and can still be scored."""
    is_cue = cues(places := locate(token_ids, config), line_rhymes) & (places.line < line_rhymes.shape[1])
    is_cue &= (token_ids != config.eos_token_id) & (token_ids < SPELLING)
    return token_ids + is_cue * SPELLING * ord(" ")


def lines_of(tokens: list[int], config: MMTGConfig) -> tuple[tuple[int, ...], ...]:
    """A row's lines with their cues. The last is what follows its last break."""
    passage = [token % SPELLING for token in tokens[tokens.index(config.start_token_id) + 1 :]]
    breaks = [at for at, token in enumerate(passage) if token == config.line_token_id]
    return tuple(tuple(passage[start + 1 : stop]) for start, stop in pairwise([-1, *breaks, len(passage)]))
