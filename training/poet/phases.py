"""A recipe from start to end: pre-training (section 5.2), then the curriculum (section 3.5).

Each phase keeps its checkpoints under `checkpoints/` in the output folder, and the same command resumes from them.
"""

import logging
from pathlib import Path

from accelerate import PartialState

from mmtg.data.folder import EPassages
from mmtg.data.passages import Work
from mmtg.loading.adapters import BASE
from mmtg.modeling.options import Keywords
from mmtg.publishing.cards import language_of, record_in_card, write_card
from mmtg.publishing.exporting import prepare_to_save
from mmtg.sources import is_hub_id
from mmtg.training.arguments import MMTGTrainingArguments, make_arguments
from mmtg.training.examples.curriculum import PAPER_STAGES, Schedule
from mmtg.training.examples.epochs import EpochDataset, TextDataset
from mmtg.training.examples.imagination import Imagination, sample_photos
from mmtg.training.examples.items import ExampleMaker
from mmtg.training.examples.texts import Works, held_out_couplets, most_vivid, read_works, split_works, training_pieces
from mmtg.training.lora import add_lora, save_adapter
from mmtg.training.plain.corpus import PlainPoem, epoch_of, read_plain_corpus
from mmtg.training.plain.examples import PlainDataset
from mmtg.training.plain.levels import LevelledLyrics
from mmtg.training.recipe import Recipe
from mmtg.training.run_folder import Run, last_whole_checkpoint

from .resuming import assemble_for, compare_data
from .trainer import MMTGTrainer

logger = logging.getLogger(__name__)

PHASES = ("pretraining", "curriculum")


def train(recipe: Recipe, corpus: Works | None = None, overwrite: bool = False) -> Path:
    """Returns the folder that holds the trained model. `corpus` is the recipe's, if it has been read already."""
    run = Run(recipe, overwrite)
    phases = {
        phase: make_arguments(MMTGTrainingArguments, recipe.phases.training | values, run.out / "checkpoints" / phase)
        for phase in PHASES
        if (values := getattr(recipe.phases, phase)) is not None and (recipe.dataset or phase != "curriculum")
    }
    if not recipe.dataset and not (phases and recipe.texts.corpus and recipe.parts.start_from):
        raise ValueError("Give a `dataset`. Without one, a recipe needs `corpus`, `start_from` and `pretraining`.")
    if not recipe.dataset and (recipe.plain.plain_corpus or recipe.plain.lyric_corpus):
        raise ValueError("The plain and lyric styles need a `dataset`. Give one.")
    if not phases:
        raise ValueError("The recipe trains nothing. Give `pretraining`, `curriculum` or both.")
    if recipe.plain.lyric_corpus and "curriculum" in phases and phases["curriculum"].negative_loss == "pairwise":
        raise ValueError("The levels of `lyric_corpus` have no rivals. Give `negative_loss: bce`.")
    if not 0 < recipe.mix.imagined_share < 1:
        raise ValueError(f"imagined_share is {recipe.mix.imagined_share}. Give a share between 0 and 1.")
    if not 0 < recipe.texts.vivid_share <= 1 or (recipe.texts.vivid_share < 1 and not recipe.mix.imagined):
        raise ValueError(f"vivid_share is {recipe.texts.vivid_share}. Give a share from 0 to 1, and `imagined: true`.")
    sources = [entry if isinstance(entry, str) else entry.get("path") for entry in recipe.texts.corpus]
    decoder = recipe.parts.decoder if isinstance(recipe.parts.decoder, str) else None
    sources += [*recipe.plain.plain_corpus, *recipe.plain.lyric_corpus, *recipe.plain.judged_corpus]
    with run.writing([recipe.dataset or None, recipe.parts.start_from, decoder, *sources]) as out:
        _train(run, out, recipe, phases, corpus)
    return run.out


def _train(run: Run, out: Path, recipe: Recipe, phases: dict[str, MMTGTrainingArguments], corpus: Works | None) -> None:
    schedule, state = Schedule(recipe.mix.levels or PAPER_STAGES), PartialState()
    data = EPassages(recipe.dataset) if recipe.dataset else None
    seed = next(iter(phases.values())).seed
    with state.main_process_first():
        corpus = corpus or read_works(recipe.texts, data)
        plain = read_plain_corpus(recipe.plain, held_out_couplets(data))
        compare_data(run, recipe, data, corpus, plain)
        model, processor, counts, new_tokens = assemble_for(run, recipe, data, corpus, plain, seed)
        run.begin()
    max_lines = recipe.texts.window_lines or model.config.max_lines
    works = training_pieces(corpus, max_lines, recipe.texts.whole_sentences, recipe.texts.leave_out)
    photos = sample_photos(data.image_embeds) if data else None
    imagination = Imagination(model, photos, counts) if recipe.mix.imagined else None
    if imagination and recipe.texts.vivid_share < 1:
        works = most_vivid(works, processor, imagination.vividness, recipe.texts.vivid_share)
    maker = ExampleMaker(processor, model, imagination)

    is_hub_decoder = not recipe.parts.start_from and is_hub_id(str(recipe.parts.decoder))
    if recipe.parts.lora is not None and not is_hub_decoder and state.is_main_process:
        model.decoder.save_pretrained(out / BASE)
    trained = model if recipe.parts.lora is None else add_lora(model, recipe.parts.lora, new_tokens)
    for phase, args in phases.items():
        logger.info("Phase: %s", phase)
        if args.use_cpu and args.bf16:  # there the fused attention's backward pass takes a fifth of a step
            model.decoder.set_attn_implementation("eager")
        datasets: Keywords
        if data is None:
            datasets = {"train_dataset": TextDataset(works, maker, seed)}
        elif plain:
            datasets = _plain_datasets(
                recipe, schedule if phase == "curriculum" else None, works, plain, data, maker, args.seed
            )
        elif phase == "pretraining":
            validation = TextDataset(split_works(data, "validation"), maker, seed)
            datasets = {"train_dataset": TextDataset(works, maker, seed), "eval_dataset": validation}
        else:
            datasets = _levelled_datasets(recipe, schedule, works, data, maker, args.seed)
        trainer = MMTGTrainer(trained, args, processing_class=processor, **datasets)
        trainer.train(resume_from_checkpoint=last_whole_checkpoint(Path(args.output_dir)))
        validation_figures = trainer.evaluate() if data else {}
        logger.info("Validation: %s", validation_figures or "none, without a dataset")

    weights = trainer.accelerator.get_state_dict(trainer.model_wrapped) if trainer.is_fsdp_enabled else None
    if state.is_main_process:
        prepare_to_save(model.config, processor)
        if recipe.parts.lora is None:
            model.save_pretrained(out, state_dict=weights)
        else:
            save_adapter(trained, out, str(recipe.parts.decoder) if is_hub_decoder else BASE)
        processor.save_pretrained(out)
        language = language_of(line for work in works for line in work.lines)
        write_card(out, model.config, recipe.card, recipe.parts.lora is not None, language, recipe.license)
        if loss := validation_figures.get("eval_cross_entropy", validation_figures.get("eval_dataset_cross_entropy")):
            record_in_card(out, recipe.dataset, {"validation_loss": {"value": loss}})


def _plain_datasets(
    recipe: Recipe,
    schedule: Schedule | None,
    works: list[Work],
    plain: list[PlainPoem],
    data: EPassages,
    maker: ExampleMaker,
    seed: int,
) -> Keywords:
    settings, share = (maker.processor, maker.config.embedding_size, seed), recipe.plain.classical_share
    learnt = epoch_of(recipe.plain, plain, seed)
    train = PlainDataset(learnt, *settings, TextDataset(works, maker, seed, round(len(learnt) * share / (1 - share))))
    validation: dict[str, EpochDataset] = {"dataset": TextDataset(split_works(data, "validation"), maker, seed)}
    for kind in sorted({poem.kind for poem in plain if poem.is_held_out}):
        validation[kind] = PlainDataset([poem for poem in plain if poem.is_held_out and poem.kind == kind], *settings)
    return {
        "train_dataset": LevelledLyrics(train, schedule, recipe.mix.epoch_size) if schedule else train,
        "eval_dataset": validation,
    }


def _levelled_datasets(
    recipe: Recipe, schedule: Schedule, works: list[Work], data: EPassages, maker: ExampleMaker, seed: int
) -> Keywords:
    share = recipe.mix.imagined_share if recipe.mix.imagined else 0
    total = recipe.mix.epoch_size or round(len(data.rows(5, "train")) * schedule.width / (1 - share))
    size = max(round(total * (1 - share)), 1)
    return {
        "train_dataset": {level: data.rows(level, "train") for level in schedule.all_levels},
        "eval_dataset": {level: data.rows(level, "validation") for level in (5, 1)},
        "pool": data.pool,
        "topics": data.topics,
        "curriculum": schedule.stages,
        "epoch_size": size,
        "extra_dataset": TextDataset(works, maker, seed + 1, total - size) if total > size else None,
    }
