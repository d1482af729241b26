"""Search by line: sample many next lines from the few best beginnings, score them, and keep the best.

It is a decoding method for `generate`, so the same logits processors hold as in any other. A beginning is computed
once, and its samples start from copies of its cache. A sample whose line has ended waits for the others: its cache
gets masked positions, and its tokens are padded on the left.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

import torch
from torch.nn.functional import pad
from transformers import LogitsProcessorList

from .generation_mmtg import MMTGGenerationMixin


@dataclass
class LineSearch:
    """
    Args:
        rank: From some beginnings' tokens and the surprise of each to their scores.
        beginnings: How many are kept after each line. Those after the last are returned, the best first.
        on_final: Called with the best beginning, and the number of lines on which all that are kept agree.
    """

    rank: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
    beginnings: int
    on_final: Callable[[torch.Tensor, int], None] | None = None

    def __call__(
        self,
        model: MMTGGenerationMixin,
        input_ids: torch.Tensor,
        logits_processor: LogitsProcessorList,
        **kwargs: torch.Tensor,
    ) -> torch.Tensor:
        """`input_ids` holds one prompt, once for each sample."""
        samples = len(input_ids)
        line_break, padding = model.config.line_token_id, model.config.pad_token_id
        ids, cache, surprise = input_ids[:1], None, torch.zeros_like(input_ids[:1], dtype=torch.float32)
        mask = torch.ones_like(ids[:, 1:])  # of the cache, which lacks the last token
        for _ in range(int((kwargs["line_steps"][0] >= 0).sum())):
            mask = pad(mask, (0, 1), value=1)
            outputs = model.advance(ids, mask, cache, kwargs)
            rows = torch.arange(samples, device=ids.device) % len(ids)
            ids, mask, surprise, logits = ids[rows], mask[rows], surprise[rows], outputs.logits[rows]
            cache, writing = outputs.cache, torch.ones_like(rows, dtype=torch.bool)
            cache.reorder_cache(rows)
            while True:
                logits = logits[:, -1].float()
                tokens = _sample(logits_processor(ids, logits))
                surprise = _extend(surprise, -logits.log_softmax(-1).gather(1, tokens), writing, 0)
                ids = _extend(ids, tokens, writing, padding)
                writing &= tokens[:, 0] != line_break
                if not writing.any():
                    break
                mask = torch.cat([mask, writing[:, None]], 1)
                logits = model.advance(ids, mask, cache, kwargs).logits

            kept = best_distinct(ids, self.rank(ids, surprise))[: self.beginnings]
            ids, mask, surprise = ids[kept], mask[kept], surprise[kept]
            cache.reorder_cache(torch.tensor(kept, device=ids.device))
            if self.on_final:
                self.on_final(ids[0], _shared_lines(ids, line_break, padding))
        return ids


def best_distinct(token_ids: torch.Tensor, scores: torch.Tensor) -> list[int]:
    """The rows by falling score, without repeats."""
    rows, first = token_ids.tolist(), dict[tuple[int, ...], int]()
    for row in scores.argsort(descending=True, stable=True).tolist():
        first.setdefault(tuple(rows[row]), row)
    return list(first.values())


def _extend(rows: torch.Tensor, new: torch.Tensor, writing: torch.Tensor, padding: int) -> torch.Tensor:
    return torch.where(writing[:, None], torch.cat([rows, new], 1), pad(rows, (1, 0), value=padding))


def _sample(scores: torch.Tensor) -> torch.Tensor:
    """`multinomial` would draw a random number for every token of the vocabulary, and this draws one a row."""
    cumulative = scores.softmax(-1).cumsum(-1)
    return torch.searchsorted(cumulative, (1 - torch.rand_like(cumulative[:, -1:])) * cumulative[:, -1:])


def _shared_lines(token_ids: torch.Tensor, line_break: int, padding: int) -> int:
    rows = [[token for token in row if token != padding] for row in token_ids.tolist()]
    return [*takewhile(lambda column: len(set(column)) == 1, zip(*rows))].count((line_break,) * len(rows))
