"""A model as a folder that opens without this package."""

import shutil
from pathlib import Path

from mmtg.loading import load_styler
from mmtg.modeling import MMTGConfig, MMTGModel
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.sources import cached_commit

from .cards import copy_card, write_card


def save_model(folder: Path, model: MMTGModel, processor: MMTGProcessor, card: Path | None = None) -> None:
    """Write the weights, the processor, their code, and a new card unless there is one to copy."""
    prepare_to_save(model.config, processor)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    if card and card.is_file():
        copy_card(card, folder, model.config)
    else:
        write_card(folder, model.config)


def save_styler(folder: Path, source: Path) -> None:
    """An adapter is merged, so the folder opens with `AutoModelForSeq2SeqLM`, and an LSTM with `AutoModel`."""
    loaded = load_styler(source, "cpu")
    loaded.model.save_pretrained(folder)
    if loaded.tokenizer:
        loaded.tokenizer.save_pretrained(folder)
    for path in (source / "styler.json", *source.glob("README.md")):
        shutil.copyfile(path, folder / path.name)


def prepare_to_save(config: MMTGConfig, processor: MMTGProcessor) -> None:
    """Forget the path that the decoder was read from, and record the encoder's commit."""
    processor.encoder_revision = processor.encoder_revision or cached_commit(processor.encoder)
    config.text_config.name_or_path = ""
