"""The model with which a run begins, or goes on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from transformers import set_seed

from mmtg.data.folder import EPassages
from mmtg.processing.folders import list_pictures
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.assembling.assembly import Assembly, assemble
from mmtg.training.examples.texts import Works
from mmtg.training.plain.corpus import PlainPoem
from mmtg.training.recipe import Recipe
from mmtg.training.run_folder import Run, digest_of, digest_of_model, last_whole_checkpoint


def compare_data(
    run: Run, recipe: Recipe, data: EPassages | None, corpus: Works, plain: Sequence[PlainPoem] = ()
) -> None:
    start, folder = recipe.parts.start_from, recipe.words.medium_pictures
    paintings = list_pictures(folder, recursive=True) if folder and not start else []
    run.compare(
        data and data.manifest["files"],
        corpus=digest_of((work.topic, work.lines) for work in corpus),
        plain_corpus=digest_of(plain),
        start_from=digest_of_model(None if start == "starter" else start),
        decoder=digest_of_model(None if start else recipe.parts.decoder),
        medium_pictures=digest_of(path.stat().st_size for path in paintings),
    )


def assemble_for(
    run: Run, recipe: Recipe, data: EPassages | None, corpus: Works, plain: list[PlainPoem], seed: int
) -> Assembly:
    """Whatever a run has recorded, it never goes on under another tokenizer than that of its checkpoints."""
    last = (last_whole_checkpoint(phase) for phase in {checkpoint.parent for checkpoint in run.checkpoints()})
    checkpoint = None if run.is_afresh else max(filter(None, last), default=None)
    start = recipe
    is_from_starter = (recipe.parts.start_from or recipe.words.vocabulary) == "starter"
    if checkpoint and is_from_starter and Path(checkpoint, "model.safetensors").is_file():
        # An upgrade may have brought another starter since.
        size = recipe.words.vocabulary_size if recipe.parts.start_from else 0
        words = replace(recipe.words, glosses={}, vocabulary_size=size)
        start = replace(recipe, parts=replace(recipe.parts, start_from=checkpoint), words=words)
    set_seed(seed)
    assembly = assemble(start, data, corpus, [poem for poem in plain if not poem.is_held_out])
    if checkpoint and assembly.processor.token_texts() != MMTGProcessor.from_pretrained(checkpoint).token_texts():
        run.differs("a run with another vocabulary, so its corpus or its first model has changed since")
        return assemble_for(run, recipe, data, corpus, plain, seed)
    return assembly
