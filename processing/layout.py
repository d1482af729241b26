"""The token layout, `prompt START line BREAK line BREAK ...`, and the padded batch that the model takes.

Writing and training both go through `collate`, so they cannot drift apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch

START_TOKEN = "<|poem|>"
LINE_TOKEN = "<|line|>"
END_TOKEN = "<|end|>"
IGNORED_LABEL = -100
# A pin may carry a spelling that the vocabulary lacks, as `token + SPELLING * code point`.
SPELLING = 2**20
# A rhyme of a book that the model was not taught is `the nearest that it knows + OTHER_BOOK * the book's class`.
OTHER_BOOK = 2**8

Words = Sequence[Sequence[int]]  # each word's tokens


class Line(NamedTuple):
    """What one line must be. The defaults leave it free."""

    step: int
    length: int = 0
    rhyme: int = 0
    pins: Sequence[int] = ()  # a token id for each position, or -1
    tones: Sequence[int] = ()  # 1 (level), 2 (oblique) or 0 for each position; negative if the model is not told
    is_parallel: bool = False  # to the line before


@dataclass
class Example:
    """One input, unpadded. A missing part's embedding is zeros."""

    prompt_ids: list[int]  # ends with START
    topic_embeds: np.ndarray  # (embedding,)
    image_embeds: np.ndarray  # (steps, embedding)
    text_embeds: np.ndarray  # (steps, embedding)
    plan: list[Line]
    passage_ids: list[int] = field(default_factory=list)  # the lines, each with its BREAK, when they are known
    words: Sequence[Words] = ()  # what the topic, each picture and each text read as, if that is known
    banned: Words = ()
    lexicon: np.ndarray | None = None  # (words, columns): all that a model that counts syllables may write


def count_couplets(num_lines: int) -> int:
    """An odd last line joins the last couplet."""
    return max(num_lines // 2, 1)


def spread_steps(num_steps: int, num_lines: int) -> list[int]:
    """Each line's step, with the steps spread evenly over the couplets."""
    couplets = count_couplets(num_lines)
    if num_steps > couplets:
        raise ValueError(
            f"{num_steps} experiences need at least {2 * num_steps} lines, and the poem has {num_lines}. "
            "Give fewer experiences or more lines."
        )
    return [min(line // 2, couplets - 1) * num_steps // couplets for line in range(num_lines)]


def collate(examples: Sequence[Example], pad_token_id: int) -> dict[str, torch.Tensor]:
    """Pad a batch. Prompts are padded on the left, to be continued; passages on the right, and they get `labels`."""
    known = any(example.passage_ids for example in examples)
    rows = [example.prompt_ids + example.passage_ids for example in examples]
    batch = {
        "input_ids": _pad(rows, pad_token_id, left=not known),
        "attention_mask": _pad([[1] * len(row) for row in rows], 0, left=not known),
        "topic_embeds": np.stack([example.topic_embeds for example in examples]).astype(np.float32),
        "image_embeds": _pad_steps([example.image_embeds for example in examples]),
        "text_embeds": _pad_steps([example.text_embeds for example in examples]),
        "step_mask": _pad([[1] * len(example.image_embeds) for example in examples], 0).astype(bool),
        "line_steps": _pad([[line.step for line in example.plan] for example in examples], -1),
        "line_lengths": _pad([[line.length for line in example.plan] for example in examples], 0),
        "line_rhymes": _pad([[line.rhyme for line in example.plan] for example in examples], 0),
        "line_pins": _pad_lines([[line.pins for line in example.plan] for example in examples], -1),
        "line_tones": _pad_lines([[line.tones for line in example.plan] for example in examples], 0),
    }
    for part in ("topic", "image", "text"):
        batch[f"{part}_mask"] = np.asarray(batch[f"{part}_embeds"].any(-1))
    if any(example.words for example in examples):
        batch["word_ids"] = _pad_words(examples, batch["step_mask"].shape[1])
    if any(example.banned for example in examples):
        batch["banned_ids"] = _pad_lines([example.banned for example in examples], -1)
    if any(line.is_parallel for example in examples for line in example.plan):
        batch["parallel_lines"] = _pad([[line.is_parallel for line in example.plan] for example in examples], 0)
    if lexicons := [example.lexicon for example in examples if example.lexicon is not None]:
        batch["lexicon"] = _pad_tables(lexicons)
    if known:
        labels = [[IGNORED_LABEL] * len(example.prompt_ids) + example.passage_ids for example in examples]
        batch["labels"] = _pad(labels, IGNORED_LABEL)
    return {name: torch.from_numpy(values) for name, values in batch.items()}


def _pad(rows: Sequence[Sequence[int]], value: int, left: bool = False) -> np.ndarray:
    padded = np.full((len(rows), max(map(len, rows))), value, dtype=np.int64)
    for target, row in zip(padded, rows):
        start = len(target) - len(row) if left else 0
        target[start : start + len(row)] = row
    return padded


def _pad_steps(rows: Sequence[np.ndarray]) -> np.ndarray:
    padded = np.zeros((len(rows), max(map(len, rows)), rows[0].shape[-1]), dtype=np.float32)
    for target, row in zip(padded, rows):
        target[: len(row)] = row
    return padded


def _pad_tables(tables: Sequence[np.ndarray]) -> np.ndarray:
    shape = np.max([table.shape for table in tables], 0)
    return np.stack([np.pad(one, [(0, more) for more in shape - one.shape], constant_values=-1) for one in tables])


def _pad_words(examples: Sequence[Example], steps: int) -> np.ndarray:
    """`(batch, 1 + 2 * steps, words, width)`: the topic, the pictures and the texts."""
    parts: list[Words] = []
    for example in examples:
        (topic, *rest), own = example.words or [()], len(example.words) // 2
        parts += [topic, *rest[:own], *[()] * (steps - own), *rest[own:], *[()] * (steps - own)]
    padded = _pad_lines([part or [()] for part in parts], -1)
    return padded.reshape(len(examples), -1, *padded.shape[1:])


def _pad_lines(plans: Sequence[Sequence[Sequence[int]]], value: int) -> np.ndarray:
    width = max(len(line) for plan in plans for line in plan)
    padded = np.full((len(plans), max(map(len, plans)), max(width, 1)), value, dtype=np.int64)
    for row, plan in enumerate(plans):
        for index, line in enumerate(plan):
            if line:
                padded[row, index, : len(line)] = line
    return padded
