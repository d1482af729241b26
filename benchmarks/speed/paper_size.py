"""The paper's model with random weights, on passages of ten lines of eight characters."""

import time
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from measuring import race, report_cost, report_gain
from transformers import RepetitionPenaltyLogitsProcessor, TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from mmtg import MMTGConfig, MMTGModel, load_pipeline
from mmtg.data.folder import EPassages
from mmtg.loading.int8 import to_int8
from mmtg.processing.layout import Example, Line, collate

LINES, LENGTH, PROMPT = 10, 8, 7
SLOT, PADDED_PROMPT = 22, 15
TOKENS = LINES * (LENGTH + 1) + 1
SAMPLING = {"do_sample": True, "top_k": 10, "top_p": 0.7, "temperature": 1.1, "repetition_penalty": 1.5}


def paper_model(device: str) -> MMTGModel:
    torch.manual_seed(0)
    model = MMTGModel(MMTGConfig())
    model.token_table.fill(torch.randn(model.token_table.rows.shape))
    return model.to(device).eval()


def batch(model: MMTGModel, rows: int = 1, prompt: int = PROMPT, line: int = 0, end: int = 0) -> dict[str, Any]:
    """With `line`, each line has that many tokens and its break. `end` more tokens follow the last."""
    rng, config = np.random.default_rng(0), model.config
    embeds = rng.standard_normal((1 + LINES, config.embedding_size), np.float32)
    words = partial(rng.integers, 200, 13_000)
    passage = [token for _ in range(LINES) for token in (*words(line), config.line_token_id)] + [*words(end)]
    plan = [Line(number // 2, line or LENGTH) for number in range(LINES)]
    ids = [*words(prompt - 1), config.start_token_id]
    example = Example(ids, embeds[0], *np.split(embeds[1:], 2), plan, passage if line else [])
    return {name: value.to(model.device) for name, value in collate([example] * rows, config.pad_token_id).items()}


def write(model: MMTGModel, samples: int) -> None:
    assert len(model.generate(**batch(model), **SAMPLING, num_return_sequences=samples).tolist()[0]) == PROMPT + TOKENS


def write_bare(model: MMTGModel, samples: int) -> None:
    inputs = {name: batch(model)[name] for name in ("input_ids", "attention_mask")}
    options = {"max_new_tokens": TOKENS, "num_return_sequences": samples, "eos_token_id": None, "pad_token_id": 0}
    assert len(model.decoder.generate(**inputs, **SAMPLING, **options).tolist()[0]) == PROMPT + TOKENS


@torch.no_grad()
def write_as_the_authors(model: MMTGModel) -> tuple[float, float]:
    """The whole model runs over the whole padded sequence for each of a slot's twenty places.

    Returns the seconds of all passes, and of those that choose a token. Once a line has ended, the rest only add a pad.
    """
    inputs, config = batch(model, prompt=PADDED_PROMPT + 1), model.config
    ids = inputs.pop("input_ids")
    del inputs["attention_mask"]
    steps = (
        RepetitionPenaltyLogitsProcessor(1.5),
        TemperatureLogitsWarper(1.1),
        TopKLogitsWarper(10),
        TopPLogitsWarper(0.7),
    )
    seconds = np.zeros((LINES, SLOT - 2))
    for line, place in np.ndindex(seconds.shape):
        start = time.perf_counter()
        scores = model(ids, **inputs, use_cache=False).logits[:, -1]
        for step in steps:
            scores = step(ids, scores)
        token = int(scores.softmax(-1).multinomial(1))
        added = [token if place < LENGTH else config.pad_token_id]
        added += [config.line_token_id, config.start_token_id] * (place == SLOT - 3)
        ids = torch.cat([ids, ids.new_tensor([added])], 1)
        seconds[line, place] = time.perf_counter() - start
    return seconds.sum(), seconds[:, : LENGTH + 1].sum()


def tokens(device: str) -> None:
    model = paper_model(device)
    rounded = [to_int8(deepcopy(model))] if device == "cpu" else []
    for samples in (1, 10):
        jobs = [partial(write, one, samples) for one in (model, *rounded)]
        bare, ours, *fast = np.array(race(partial(write_bare, model, samples), *jobs)) / TOKENS
        report_cost(f"A token in fp32, {samples} at once, beside bare GPT-2", ours, bare)
        for seconds in fast:
            report_gain(f"A token in int8, {samples} at once, beside bare GPT-2", seconds, bare)


def passages(device: str) -> None:
    model = paper_model(device)
    write(model, 1)
    whole, choosing = write_as_the_authors(model)
    fastest = to_int8(model) if device == "cpu" else model
    for samples in (1, 10):
        (seconds,) = race(partial(write, fastest, samples), rounds=3)
        report_gain(f"A passage, {samples} at once, beside the authors' method", seconds / samples, whole)
        report_gain("  without its passes that only add a pad", seconds / samples, choosing)


def step(device: str) -> None:
    model = paper_model(device).train()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)  # `Trainer`'s default

    def train(inputs: dict[str, Any]) -> None:
        outputs = model(**inputs)
        (outputs.loss + 0.2 * outputs.kl.mean()).backward()
        optimizer.step()
        optimizer.zero_grad()
        outputs.loss.item()  # waits for a GPU

    ours, padded = batch(model, 8, line=LENGTH), batch(model, 8, PADDED_PROMPT, SLOT - 1, end=1)
    work = f"A training step on {ours['input_ids'].shape[1]} positions, beside {padded['input_ids'].shape[1]}"
    report_gain(work, *race(partial(train, ours), partial(train, padded), rounds=3))


@torch.no_grad()
def perplexity(device: str) -> None:
    """What int8 costs the starter, on the passages that it never trained on. It runs on the CPU on any machine."""
    data = EPassages(str(Path(__file__).parents[2] / "e-passages"))
    rows = [row for split in ("validation", "test") for row in data.rows(5, split)]
    values = []
    for int8 in (False, True):
        pipe, examples = load_pipeline(device="cpu", int8=int8), []
        for row in rows:
            topic, *lines = pipe.processor.tokenize([row["topic"], *row["lines"]])
            passage = [token for line in lines for token in (*line, pipe.model.config.line_token_id)]
            plan = [Line(number // 2, len(line)) for number, line in enumerate(lines)]
            examples.append(Example(pipe.processor.prompt_ids(topic), *data.embeds_of(row), plan, passage))
        values.append(float(pipe.model(**pipe.processor.pad(examples)).loss.exp()))
    print(f"Held-out perplexity in int8: {values[1] / values[0]:.4f} times ({values[1]:.1f}, {values[0]:.1f})")
