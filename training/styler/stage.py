"""Training a styler on pairs of modern and original sentences: one of the paper's LSTMs, or a Hub model with LoRA."""

import json
import logging
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path

import torch
from peft import (
    LoraConfig,
    PeftModel,
    PeftModelForSeq2SeqLM,
    convert_to_lora,
    get_peft_model,
    set_peft_model_state_dict,
)
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollator,
    DataCollatorForSeq2Seq,
    PreTrainedModel,
    Trainer,
    TrainingArguments,
    set_seed,
)

from mmtg.data.pairs import Pair, read_pairs
from mmtg.data.text_files import read_text
from mmtg.publishing.cards import write_styler_card
from mmtg.shakespeare.checks import Checks
from mmtg.shakespeare.configuration_styler import SPECIAL_WORDS, LSTMStylerConfig
from mmtg.shakespeare.modeling_styler import LSTMStyler, pad
from mmtg.shakespeare.prose import join_marks, words_of
from mmtg.shakespeare.styler import FORMAT_VERSION, SETTINGS
from mmtg.training.arguments import make_arguments
from mmtg.training.recipe import StyleRecipe
from mmtg.training.recipe_file import refuse_unknown
from mmtg.training.run_folder import Run, digest_of, digest_of_files, digest_of_model, last_whole_checkpoint

from .checked_pairs import as_prompted, checked_pairs, read_wordings
from .word_embeddings import reduced_embeddings, retrofit

logger = logging.getLogger(__name__)

Encode = Callable[[Sequence[str]], list[list[int]]]  # tokenised sentences to ids
_LONGEST_TRAINED = 60  # tokens
_FEWEST_USES = 2  # of a word in the LSTMs' vocabulary
_USES_TO_BE_KNOWN = 3


def train_styler(recipe: StyleRecipe, overwrite: bool = False) -> Path:
    run = Run(recipe, overwrite)
    defaults = {"label_names": ["labels"], "prediction_loss_only": True, "train_sampling_strategy": "group_by_length"}
    args = make_arguments(TrainingArguments, defaults | recipe.training, run.out / "checkpoints" / "style")
    if recipe.wordings and not recipe.base_model:
        raise ValueError("`wordings` are for a pretrained model. Give `base_model`, or leave them out.")
    if recipe.poems and not recipe.wordings:
        raise ValueError("The lines of `poems` are chosen by the checks. Give `wordings`, or leave `poems` out.")
    with run.writing([recipe.pairs, recipe.base_model, recipe.embeddings, recipe.wordings, recipe.poems]) as out:
        _train(run, out, recipe, args)
    return run.out


def _train(run: Run, out: Path, recipe: StyleRecipe, args: TrainingArguments) -> None:
    pairs, validation = (read_pairs(Path(recipe.pairs), split) for split in ("train", "validation"))
    tables = read_wordings(Path(recipe.wordings)) if recipe.wordings else None
    if tables:
        pairs, validation = checked_pairs(recipe, pairs, Checks(**tables)), [*map(as_prompted, validation)]
    else:
        pairs *= recipe.repeats
    contents = digest_of([*pairs, digest_of_files(recipe.pairs, "dictionary.tsv")])
    with args.main_process_first():
        run.compare(len(pairs), pairs=contents, base_model=digest_of_model(recipe.base_model))
        run.begin()
    set_seed(args.seed)
    model, encode, collator = _hub_model(recipe) if recipe.base_model else _lstm(recipe, pairs)
    short = [pair for pair in pairs if max(len(side.split()) for side in pair) <= _LONGEST_TRAINED]
    trainer = Trainer(model, args, collator, _rows(short, encode), _rows(sorted(validation, key=_length), encode))
    trainer.train(resume_from_checkpoint=last_whole_checkpoint(Path(args.output_dir)))
    if recipe.kept_rank and isinstance(model, PeftModel):
        model = _cut_rank(model, recipe.kept_rank)
        trainer = Trainer(model, args, collator, eval_dataset=trainer.eval_dataset)
    logger.info("Validation: %s", trainer.evaluate())

    if trainer.is_world_process_zero():
        (model.half() if recipe.base_model else model).save_pretrained(out)
        settings: dict[str, object] = {"format_version": 1, "model_type": model.config.model_type}
        if tables:
            settings |= {"format_version": FORMAT_VERSION, "checks": tables}
        if recipe.keep_unknown_words:
            counts = Counter(word for pair in pairs for word in set(words_of(" ".join(pair))))
            settings["known_words"] = " ".join(sorted(word for word, n in counts.items() if n >= _USES_TO_BE_KNOWN))
        (out / SETTINGS).write_text(json.dumps(settings), encoding="utf-8")
        write_styler_card(out, recipe.card, recipe.license)


def _cut_rank(model: PeftModel, rank: int) -> PeftModel:
    """Each matrix keeps its largest singular values."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Converting a PEFT adapter to LoRA that is already")
        config, weights = convert_to_lora(model, rank)
    config.task_type = model.peft_config["default"].task_type
    smaller = PeftModelForSeq2SeqLM(model.unload(), config)
    set_peft_model_state_dict(smaller, weights)
    return smaller


def _rows(pairs: list[Pair], encode: Encode) -> list[dict[str, list[int]]]:
    return [{"input_ids": modern, "labels": original} for modern, original in zip(*map(encode, zip(*pairs)))]


def _length(pair: Pair) -> int:
    return len(pair.original)


def _hub_model(recipe: StyleRecipe) -> tuple[PreTrainedModel, Encode, DataCollator]:
    tokenizer = AutoTokenizer.from_pretrained(recipe.base_model)
    model = AutoModelForSeq2SeqLM.from_pretrained(recipe.base_model, dtype=torch.float32, **recipe.model)

    def encode(sentences: Sequence[str]) -> list[list[int]]:
        return tokenizer(list(map(join_marks, sentences)))["input_ids"]

    settings = {"task_type": "SEQ_2_SEQ_LM", "target_modules": "all-linear"} | recipe.lora
    return get_peft_model(model, LoraConfig(**settings)), encode, DataCollatorForSeq2Seq(tokenizer)


def _lstm(recipe: StyleRecipe, pairs: list[Pair]) -> tuple[PreTrainedModel, Encode, DataCollator]:
    refuse_unknown(recipe.model, [field.name for field in fields(LSTMStylerConfig)], "The recipe's `model`")
    counts = Counter(word for pair in pairs for side in pair for word in side.lower().split())
    words = [word for word, count in counts.most_common() if count >= _FEWEST_USES]
    model = LSTMStyler(LSTMStylerConfig(words=[*SPECIAL_WORDS, *words], **recipe.model))
    vectors = reduced_embeddings(words, recipe.embeddings, model.config.embedding_size)
    entries = read_text(Path(recipe.pairs, "dictionary.tsv")).lower().splitlines()
    dictionary = [cells for entry in entries if len(cells := entry.strip().split("\t")) == 2]
    model.embedding.weight.data[len(SPECIAL_WORDS) :] = retrofit(vectors, words, dictionary)
    return model, model.encode, lambda rows: {name: pad([row[name] for row in rows]) for name in rows[0]}
