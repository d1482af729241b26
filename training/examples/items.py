"""From a passage to what the model is trained on, and from those to a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from mmtg.data.passages import Work
from mmtg.modeling import MMTGModel
from mmtg.processing.layout import Example, Line, collate, count_couplets, spread_steps
from mmtg.processing.processing_mmtg import MMTGProcessor

from .imagination import Imagination
from .plans import PlanSampler

Embeds = tuple[np.ndarray, np.ndarray, np.ndarray]  # topic, pictures, texts


class Item(NamedTuple):
    """A dataset's item. `rival` is the same passage under a higher level, and `faults` a judge's line numbers."""

    example: Example
    level: int = 5
    rival: Example | None = None
    faults: Sequence[int] | None = None


@dataclass
class Collator:
    """Pads the items' examples and then their rivals into one batch, and adds, both `(items,)`:

    - `levels`, such as `[5, 1, 4, 2]`
    - `rivals`, the row of each item's rival or else its own, such as `[0, 4, 2, 5]`

    If any item was judged, it adds `faults`, `(items, lines)`: 1 for a faulty line, 0 for a sound one, and else -1.
    """

    pad_token_id: int

    def __call__(self, items: Sequence[Item]) -> dict[str, torch.Tensor]:
        examples, rivals = [item.example for item in items], list(range(len(items)))
        for row, item in enumerate(items):
            if item.rival is not None:
                rivals[row] = len(examples)
                examples.append(item.rival)
        levels = [item.level for item in items]
        batch = collate(examples, self.pad_token_id) | {"levels": torch.tensor(levels), "rivals": torch.tensor(rivals)}
        if any(item.faults is not None for item in items):
            batch["faults"] = torch.full_like(batch["line_steps"][: len(items)], -1)
            for row, item in zip(batch["faults"], items):
                if item.faults is not None:
                    row[: len(item.example.plan)], row[[number - 1 for number in item.faults]] = 0, 1
        return batch


class ExampleMaker:
    def __init__(
        self,
        processor: MMTGProcessor,
        model: MMTGModel,
        imagination: Imagination | None = None,
    ) -> None:
        if model.config.counts_syllables:
            raise ValueError("The English poet learns only by its own recipe. Train english-plain with your `corpus`.")
        self.processor = processor
        self.config = config = model.config
        self.imagination = imagination
        self.plan_sampler = PlanSampler(processor) if config.plan_inputs else None
        # A long row of the token table is a word that can be seen.
        self.weights = model.token_table.centred().norm(dim=-1).tolist() if config.baseline == "plan" else None

    def with_experiences(self, work: Work, embeds: Embeds, rng: np.random.Generator) -> Example:
        topic, *lines = self.processor.tokenize([work.topic, *work.lines])
        return self._example(topic, lines, embeds, rng)

    def from_text(self, work: Work, rng: np.random.Generator) -> Example:
        """With imagined experiences, or else with none."""
        topic, *lines = self.processor.tokenize([work.topic, *work.lines])
        num_steps = min(count_couplets(len(lines)), self.config.max_steps)
        if self.imagination is None:
            zeros = np.zeros((num_steps, self.config.embedding_size), np.float32)
            return self._example(topic, lines, (zeros[0], zeros, zeros), rng)

        if rng.random() < 0.15:
            num_steps = int(rng.integers(1, num_steps + 1))
        steps: list[list[int]] = [[] for _ in range(num_steps)]
        for step, line in zip(spread_steps(num_steps, len(lines)), lines):
            steps[step] += line
        # Most titles name an occasion or a friend. Users' topics name what the poem is about, or are absent.
        draw = rng.random()
        if draw < 0.35:
            topic = []
        elif draw < 0.65 or not topic:
            topic = self.imagination.choose([token for line in lines for token in line], rng)
        prompt = topic
        if rng.random() < 0.03:  # a topic in a script that the corpus lacks acts through its embedding alone
            prompt = rng.integers(len(self.processor.tokenizer), size=rng.integers(1, 8)).tolist()
        return self._example(prompt, lines, self.imagination(topic, steps, rng), rng)

    def _example(self, topic: list[int], lines: list[list[int]], embeds: Embeds, rng: np.random.Generator) -> Example:
        steps = spread_steps(len(embeds[1]), len(lines))
        plan = self.plan_sampler(lines, steps, rng) if self.plan_sampler else [Line(step) for step in steps]
        passage = [token for line in lines for token in (*line, self.config.line_token_id)]
        prompt = self.processor.prompt_ids(topic)
        if self.weights is not None:  # the Plan baseline learns to write its keywords too
            keywords = [max(line, key=self.weights.__getitem__, default=self.config.line_token_id) for line in lines]
            prompt, passage = [*prompt[:-1], self.config.line_token_id], [*keywords, prompt[-1], *passage]
        return Example(prompt, *embeds, plan, passage)
