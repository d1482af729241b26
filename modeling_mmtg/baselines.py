"""The Plan and WM baselines of section 5.3, as what each adds to the shared decoder's inputs.

Both work from the token ids alone, so they hold under any padding, beam or cache. `docs/variants.md` says where they
depart from their sources.
"""

from collections.abc import Callable, Sequence

import torch
from torch import nn
from torch.nn.functional import pad

from .configuration_mmtg import MMTGConfig
from .line_plan import Places, PlanTensors, at_lines, in_plan
from .spanning_influence import masked_log_softmax

HISTORY_SLOTS = 4


class KeywordPlan(nn.Module):
    """Plan (Wang et al., 2016). The prompt is `topic BREAK keywords START`, with one token for each line.

    The decoder writes the keywords from the topic, and then each line's tokens are told their own.
    """

    def __init__(self, config: MMTGConfig, size: int) -> None:
        super().__init__()
        self.config, self.keyword = config, nn.Linear(size, size, bias=False)

    def forward(
        self, ids: torch.Tensor, places: Places, plan: PlanTensors, new: int, embedding: nn.Module
    ) -> torch.Tensor:
        """For the last `new` tokens, `(batch, new, size)`."""
        first = (ids == self.config.start_token_id).int().argmax(-1, keepdim=True) - plan.num_lines[:, None]
        if (first < 1).any() or (ids.gather(1, first - 1) != self.config.line_token_id).any():
            raise ValueError("The Plan baseline needs a keyword for each line, which generate and MMTGTrainer add.")
        return self.keyword(embedding(ids.gather(1, (first + places.line[:, -new:]).clamp(0, ids.shape[1] - 1))))

    def expand(
        self,
        prompts: torch.Tensor,
        num_lines: torch.Tensor,
        scores_before: Callable[[torch.Tensor, int], torch.Tensor],
        seeds: Sequence[int],
    ) -> torch.Tensor:
        """Draw distinct keywords into the left-padded `prompts`, which end with START.

        `scores_before` gives the logits for the token at a negative index.
        """
        config, counts = self.config, num_lines.tolist()
        rows = [
            prompt.new_tensor([*prompt[:-1].tolist(), *[config.line_token_id] * (count + 1), config.start_token_id])
            for prompt, count in zip(prompts, counts)
        ]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=config.pad_token_id, padding_side="left")
        generators = [torch.Generator().manual_seed(seed) for seed in seeds] or [torch.default_generator] * len(ids)
        with torch.random.fork_rng(devices=[]):  # so that an input gets in a batch the poem that it would get alone
            for at in range(-1 - max(counts), -1):
                chances = scores_before(ids, at).softmax(-1).cpu()
                for row, (count, generator) in enumerate(zip(counts, generators, strict=True)):
                    if at >= -1 - count:
                        ids[row, at] = int(torch.multinomial(chances[row], 1, generator=generator))
        return ids


class WorkingMemory(nn.Module):
    """WM (Yi et al., 2018). Each token reads three memories, guided by a global trace of the lines so far.

    The topic memory holds the prompt, and the local memory the line before. The history memory has a few slots, into
    which the tokens of all earlier lines write themselves, unless they choose the null slot.
    """

    def __init__(self, config: MMTGConfig, size: int) -> None:
        super().__init__()
        self.pad_token_id, hidden = config.pad_token_id, config.hidden_size
        self.topic = nn.Linear(size, hidden)
        self.line_encoder = nn.GRU(size, hidden, batch_first=True)
        self.trace = nn.GRU(hidden, hidden, batch_first=True)
        self.slots = nn.Embedding(HISTORY_SLOTS + 1, hidden)  # the last is the null slot
        self.address = nn.Linear(hidden, hidden)
        self.query = nn.Linear(size + hidden, hidden)
        self.output = nn.Linear(2 * hidden, size, bias=False)

    def forward(
        self, ids: torch.Tensor, places: Places, plan: PlanTensors, new: int, embedding: nn.Module
    ) -> torch.Tensor:
        """For the last `new` tokens, `(batch, new, size)`. It depends on earlier lines, and never on a token's own."""
        tokens, line = embedding(ids), places.line[:, -new:]
        local, present = self._lines_before(tokens, places, plan)
        trace = at_lines(self.trace(local.sum(2) / present.sum(2, keepdim=True).clamp(min=1))[0], line)
        query = self.query(torch.cat([tokens[:, -new:], trace], -1))

        width = int((places.line < 0).sum(-1).max())
        topic, is_topic = self.topic(tokens[:, :width]).tanh(), ((places.line < 0) & (ids != self.pad_token_id))
        lines = at_lines(torch.cat([self._history(local, present), local], 2), line)  # (batch, new, slots, hidden)
        memory = torch.cat([topic[:, None].expand(-1, new, -1, -1), lines], 2)
        in_lines = at_lines(pad(present, (HISTORY_SLOTS, 0), value=True), line)
        filled = torch.cat([is_topic[:, None, :width].expand(-1, new, -1), in_lines], 2)
        weights = masked_log_softmax((memory @ query[..., None])[..., 0], filled).exp().to(memory.dtype)
        return self.output(torch.cat([(weights[..., None] * memory).sum(2), trace], -1))

    def _lines_before(
        self, tokens: torch.Tensor, places: Places, plan: PlanTensors
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """For each line, the states of the one before it, `(batch, lines, width, hidden)`, and which there are."""
        written = places.written * (in_plan(places, plan) & (places.line + 1 < plan.num_lines[:, None]))
        rows, at = written.nonzero().T
        where = rows, places.line[rows, at] + 1, written[rows, at] - 1
        shape = (*plan.line_steps.shape, max(int(written.max()), 1))
        lines = tokens.new_zeros(*shape, tokens.shape[-1]).index_put(where, tokens[rows, at])
        present = written.new_zeros(shape).index_put(where, written[rows, at]) > 0
        return self.line_encoder(lines.flatten(0, 1))[0].unflatten(0, shape[:2]) * present[..., None], present

    def _history(self, local: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        """`(batch, lines, slots, hidden)`. A line is written to it when it leaves the local memory."""
        memories = [local.new_zeros(len(local), HISTORY_SLOTS, local.shape[-1])]
        for states, there in zip(local.unbind(1)[:-1], present.unbind(1)):
            keys = pad(memories[-1], (0, 0, 0, 1)) + self.slots.weight
            shares = ((keys @ self.address(states).mT).softmax(1)[:, :-1] * there[:, None]).to(states.dtype)
            content = shares @ states / shares.sum(-1, keepdim=True).clamp(min=1e-6)
            memories.append(memories[-1] + (content - memories[-1]) * (1 - (1 - shares).prod(-1, keepdim=True)))
        return torch.stack(memories, 1)


BASELINES = {"plan": KeywordPlan, "wm": WorkingMemory}
