"""Search by line: sample many next lines from the few best beginnings, score them, and keep the best.

It is a decoding method for `generate`, so the same logits processors hold as in any other. A line's samples are drawn
together and without replacement: after each token, the likeliest continuations of all of them go on, under some noise.
So no two are alike, and none is spent on an opening that has already failed. Those with one beginning share its cache.
A sample whose line has ended waits for the others: its cache gets masked positions, and it is padded on the left.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import torch
from torch.nn.functional import pad
from transformers import GenerationConfig, LogitsProcessorList

from .critic import THIS_LINE, doubt_of
from .generation_mmtg import MMTGGenerationMixin
from .line_plan import locate

_NOISE = 0.4  # times the temperature

Top = torch.return_types.topk  # each row's best next tokens, and their scores


class _Rows(NamedTuple):
    """All `(rows, tokens, ...)`."""

    ids: torch.Tensor
    surprise: torch.Tensor
    doubt: torch.Tensor  # the critic's, before each token
    mask: torch.Tensor  # of the cache, which lacks the last token

    def select(self, rows: torch.Tensor) -> "_Rows":
        return _Rows(*(part[rows] for part in self))

    def extend(
        self, tokens: torch.Tensor, surprise: torch.Tensor, doubt: torch.Tensor, writing: torch.Tensor, padding: int
    ) -> "_Rows":
        def grown(part: torch.Tensor, new: torch.Tensor, value: int = 0) -> torch.Tensor:
            longer = torch.cat([part, new[:, None]], 1)
            longer[~writing, 1:], longer[~writing, 0] = part[~writing], value
            return longer

        ids = grown(self.ids, tokens, padding)
        return _Rows(ids, grown(self.surprise, surprise), grown(self.doubt, doubt), self.mask)


@dataclass
class LineSearch:
    """
    Args:
        rank: From some beginnings' tokens, with the surprise and the critic's doubt of each, to their scores.
        beginnings: How many are kept after each line. Those after the last are returned, the best first.
        new_run_cost: What a token costs its line for each run that it ends and the corpus lacks, in nats. It
            counts as surprise.
        fault_cost: What the critic's doubt of a line costs it as it grows.
        spared: The tokens whose runs cost nothing, such as those of a name that is asked for.
        on_final: Called with the best beginning, and the number of lines on which all that are kept agree.
    """

    rank: Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]
    beginnings: int
    new_run_cost: float = 0.0
    fault_cost: float = 0.0
    spared: Sequence[int] = ()
    on_final: Callable[[torch.Tensor, int], None] | None = None

    def __call__(
        self,
        model: MMTGGenerationMixin,
        input_ids: torch.Tensor,
        logits_processor: LogitsProcessorList,
        generation_config: GenerationConfig,
        **kwargs: torch.Tensor,
    ) -> torch.Tensor:
        """`input_ids` holds one prompt, once for each sample."""
        line_break, padding = model.config.line_token_id, model.config.pad_token_id
        prompt, cache, deadline = input_ids[:1], None, time.monotonic() + (generation_config.max_time or torch.inf)
        zeros = torch.zeros_like(prompt, dtype=torch.float32)
        rows = _Rows(prompt, zeros, torch.stack([zeros, zeros], -1), torch.ones_like(prompt[:, 1:]))
        for _ in range(int((kwargs["line_steps"][0] >= 0).sum())):
            writing, worth = torch.ones_like(rows.ids[:, 0], dtype=torch.bool), rows.surprise.new_zeros(len(rows.ids))
            while writing.any():
                if time.monotonic() > deadline:
                    raise TimeoutError("max_time cut a poem short. Raise it, or leave it out.")
                rows = rows._replace(mask=torch.cat([rows.mask, writing[:, None]], 1))
                outputs = model.advance(rows.ids, rows.mask, cache, kwargs)
                logits, every = outputs.logits[:, -1].float(), torch.arange(len(input_ids)) % len(writing)
                scores = logits_processor(rows.ids[every], logits[every])[: len(writing)]  # they know all the rows
                log_probabilities, temperature = logits.log_softmax(-1), generation_config.temperature or 1.0
                top = scores.topk(min(len(input_ids), scores.shape[-1]))
                gains = _gains(top, log_probabilities, temperature)
                if self.new_run_cost and model.learnt_lines is not None:
                    costs = self.new_run_cost * self._new_runs(model, rows.ids, top.indices)
                    gains, log_probabilities = gains - costs, log_probabilities.scatter_add(1, top.indices, -costs)
                doubt = doubt_of(outputs.logits, outputs.fault_logits)[:, -1]
                charge = self.fault_cost * torch.where(writing[:, None], doubt, rows.doubt[:, -1])[:, THIS_LINE]
                kept, tokens, worth = _draw(top, gains, worth - charge, writing, len(input_ids))
                worth += charge[kept]  # the next token's doubt takes its place
                writing, surprise = writing[kept], -log_probabilities[kept, tokens]
                rows = rows.select(kept).extend(tokens, surprise, doubt[kept], writing, padding)
                cache, writing = outputs.cache, writing & (tokens != line_break)
                cache.reorder_cache(kept)

            ranked = best_distinct(rows.ids, self.rank(rows.ids, rows.surprise, rows.doubt))
            best = rows.ids.new_tensor(ranked[: self.beginnings])
            rows = rows.select(best)
            outputs.cache.reorder_cache(best)
            if self.on_final:
                self.on_final(rows.ids[0], _shared_lines(rows.ids, line_break, padding))
        return rows.ids

    def _new_runs(self, model: MMTGGenerationMixin, token_ids: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
        line, written = locate(token_ids, model.config)
        so_far = token_ids.masked_fill((line != line[:, -1:]) | (written == 0), -1)
        spared = tokens.new_tensor(self.spared)
        return model.learnt_lines.makes_new_runs(so_far, tokens, model.config.line_token_id, spared)


def best_distinct(token_ids: torch.Tensor, scores: torch.Tensor) -> list[int]:
    """The rows by falling score, without repeats."""
    rows, first = token_ids.tolist(), dict[tuple[int, ...], int]()
    for row in scores.argsort(descending=True, stable=True).tolist():
        first.setdefault(tuple(rows[row]), row)
    return list(first.values())


def _gains(top: Top, log_probabilities: torch.Tensor, temperature: float) -> torch.Tensor:
    """The processors' scores order a row's tokens, and the model's own probability of the first compares the rows.

    So a row pays for a rhyme or a pin that it does not lead to.
    """
    gains = log_probabilities.gather(1, top.indices[:, :1]) + temperature * (top.values - top.values[:, :1])
    return gains - _NOISE * temperature * torch.empty_like(gains).exponential_().log()  # Gumbel's


def _draw(
    top: Top, gains: torch.Tensor, worth: torch.Tensor, writing: torch.Tensor, count: int
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Up to `count` rows that go on, each one's next token, and its line's worth so far. A waiting row stays."""
    staying = pad(torch.zeros_like(gains[:, :1]), (0, gains.shape[1] - 1), value=-torch.inf)
    options = (worth[:, None] + torch.where(writing[:, None] & top.values.isfinite(), gains, staying)).flatten()
    best = options.topk(min(count, int(options.isfinite().sum())))
    return best.indices // gains.shape[1], top.indices.flatten()[best.indices], best.values


def _shared_lines(token_ids: torch.Tensor, line_break: int, padding: int) -> int:
    rows = [[token for token in row if token != padding] for row in token_ids.tolist()]
    return [*takewhile(lambda column: len(set(column)) == 1, zip(*rows))].count((line_break,) * len(rows))
