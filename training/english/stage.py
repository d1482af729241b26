"""Training the English poet: LoRA on a causal language model, from poems for an occasion and a row of subjects."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig, set_seed

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.loading import BUNDLED, STARTER, encoder_of
from mmtg.loading.adapters import BASE, TABLES, start_as_newlines
from mmtg.modeling import MMTGModel
from mmtg.processing.english_prompt import line_ids, spaced
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.publishing.cards import record_in_card, write_card
from mmtg.publishing.exporting import prepare_to_save
from mmtg.sources import is_hub_id
from mmtg.training.arguments import MMTGTrainingArguments, make_arguments
from mmtg.training.lora import add_lora, save_adapter
from mmtg.training.plain.corpus import PlainPoem, read_plain_poems
from mmtg.training.poet.trainer import MMTGTrainer
from mmtg.training.recipe import EnglishRecipe
from mmtg.training.run_folder import Run, digest_of, digest_of_model, last_whole_checkpoint

from .dictionary import token_syllables
from .examples import EnglishDataset
from .narrow_head import narrow_head
from .tables import add_learnt_lines, english_tables

logger = logging.getLogger(__name__)

_LONGEST_LINE = 40  # tokens
_CLUE_TEMPLATE = "a photo of {}"


def train_english(recipe: EnglishRecipe, overwrite: bool = False) -> Path:
    run = Run(recipe, overwrite)
    args = make_arguments(MMTGTrainingArguments, recipe.training, run.out / "checkpoints" / "english")
    with run.writing([*recipe.corpus, recipe.dictionary, recipe.occasions, recipe.decoder]) as out:
        poems = [*read_plain_poems(recipe.corpus)]
        if all(poem.is_held_out for poem in poems):
            raise ValueError("The recipe has no poems to learn. Give a `corpus`, as in corpora/README.md.")
        with args.main_process_first():
            run.compare(len(poems), corpus=digest_of(poems), decoder=digest_of_model(recipe.decoder))
            set_seed(args.seed)
            model, processor = assemble(recipe, poems)
            run.begin()
        _train(out, recipe, args, poems, model, processor)
    return run.out


def assemble(recipe: EnglishRecipe, poems: Sequence[PlainPoem]) -> tuple[MMTGModel, MMTGProcessor]:
    """It has the starter's encoder, and the bundled poet's mean photo and axes of the medium."""
    tokenizer, pictures = AutoTokenizer.from_pretrained(recipe.decoder), load_file(BUNDLED["en"] / TABLES)
    processor = MMTGProcessor(tokenizer, encoder_of(STARTER), max_line_length=_LONGEST_LINE, subwords=True)
    decoder = AutoModelForCausalLM.from_pretrained(recipe.decoder, dtype=torch.float32)
    decoder.resize_token_embeddings(max(len(tokenizer), decoder.config.vocab_size), mean_resizing=False)
    medium, mean, speller = pictures["bridge.medium"], pictures["bridge.image_mean"], processor.speller
    fixed = {"encoder": processor.encoder, "embedding_size": len(mean), "medium_rank": len(medium)}
    fixed |= {"vocabulary_bridge": True, "counts_syllables": True, "max_line_length": _LONGEST_LINE}
    fixed |= {"newline_token_id": speller.as_typed(["\n"])[0][0], **processor.token_ids}
    model = MMTGModel.from_decoder(decoder, **recipe.model | fixed)
    start_as_newlines(model)
    assert model.bridge and model.syllable_embedding
    model.bridge.medium, model.bridge.image_mean = medium, mean
    processor.english = english_tables(recipe, poems, model)
    syllables = token_syllables(speller, processor.lexicographer.english.dictionary)
    model.syllable_embedding.syllables[: len(syllables)] = torch.tensor(syllables)
    for table in model.syllable_embedding.parameters():
        table.data.zero_()
    add_learnt_lines(model, poems, speller)
    if recipe.clues:
        _add_clues(model, processor, recipe.clues)
    ids = {name: processor.token_ids[name] for name in ("pad_token_id", "eos_token_id")}
    model.generation_config = GenerationConfig(**recipe.generation | ids)
    return model, processor


def _add_clues(model: MMTGModel, processor: MMTGProcessor, clues: dict[str, list[str]]) -> None:
    """They alone have rows in the token table."""
    words = [word for own in clues.values() for word in own]
    tokens = dict(zip(words, spaced(words, processor.speller)))
    if long := [word for word in words if len(tokens[word]) > 1]:
        raise ValueError(f"The clue {long[0]} is more than one token. Choose a commoner word.")
    embedded = CachedEncoder(processor.clip).embed_texts([*map(_CLUE_TEMPLATE.format, words)], "Embedding clues")
    rows = torch.zeros(model.token_table.rows.shape)
    rows[[tokens[word][0] for word in words]] = torch.from_numpy(embedded).float()
    model.token_table.fill(rows)
    model.config.clue_tokens = {kind: [tokens[word][0] for word in own] for kind, own in clues.items()}


def _train(
    out: Path,
    recipe: EnglishRecipe,
    args: MMTGTrainingArguments,
    poems: Sequence[PlainPoem],
    model: MMTGModel,
    processor: MMTGProcessor,
) -> None:
    base, speller = recipe.decoder if is_hub_id(recipe.decoder) else BASE, processor.speller
    if base == BASE and args.should_save:
        model.decoder.save_pretrained(out / BASE)
    assert model.syllable_embedding
    settings = (
        processor.lexicographer,
        model.syllable_embedding.syllables.tolist(),
        model.config.embedding_size,
        args.seed,
    )
    learnt, held_out = ([poem for poem in poems if poem.is_held_out == held] for held in (False, True))
    train, validation = EnglishDataset(learnt, *settings), EnglishDataset(held_out, *settings)
    tokens = {token for poem in poems for line in poem.lines for token in line_ids(line, True, speller)}
    adapted = add_lora(model, recipe.lora | {"trainable_token_indices": None}, [])
    with narrow_head(model, torch.tensor(sorted(tokens | {speller.line_break}))) as collator:
        trainer = MMTGTrainer(
            adapted,
            args,
            processing_class=processor,
            data_collator=collator,
            train_dataset=train,
            eval_dataset=validation,
        )
        trainer.train(resume_from_checkpoint=last_whole_checkpoint(Path(args.output_dir)))
        figures = trainer.evaluate() if held_out else {}
    logger.info("Validation: %s", figures or "none, since no poem is held out")
    if args.should_save:
        prepare_to_save(model.config, processor)
        save_adapter(adapted, out, base)
        processor.save_pretrained(out)
        write_card(out, model.config, recipe.card, True, "en", recipe.license)
        if figures:
            record_in_card(out, recipe.corpus[0], {"validation_loss": {"value": figures["eval_cross_entropy"]}})
