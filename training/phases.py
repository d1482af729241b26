"""A recipe from start to end: pre-training (section 5.2), then the curriculum (section 3.5).

Each phase keeps its checkpoints under `checkpoints/` in the output folder, and the same command resumes from them.
"""

import json
import logging
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from transformers import set_seed
from transformers.trainer_utils import get_last_checkpoint

from mmtg.data.folder import EPassages

from .arguments import MMTGTrainingArguments
from .assembly import assemble
from .curriculum import PAPER_STAGES, Schedule
from .epochs import EpochDataset, LevelledDataset, TextDataset
from .examples import ExampleMaker
from .imagination import Imagination, sample_photos
from .recipe import Recipe, refuse_unknown
from .texts import read_works, split_works, windows
from .trainer import MMTGTrainer

logger = logging.getLogger(__name__)

PHASES = ("pretraining", "curriculum")


def train(recipe: Recipe) -> Path:
    out = Path(recipe.output_dir)
    phases = {phase: _arguments(recipe, phase) for phase in PHASES if getattr(recipe, phase) is not None}
    if not phases:
        raise ValueError("The recipe trains nothing. Give `pretraining`, `curriculum` or both.")
    schedule, data = Schedule(recipe.levels or PAPER_STAGES), EPassages(recipe.dataset)
    seed = next(iter(phases.values())).seed
    with PartialState().main_process_first():
        works = read_works(recipe, data)
        set_seed(seed)
        model, processor, counts = assemble(recipe, data, works)
    works = [window for work in works for window in windows(work, model.config.max_lines)]
    imagination = Imagination(model, sample_photos(data.image_embeds), counts) if recipe.imagined else None
    maker = ExampleMaker(processor, model.config, imagination)

    for phase, args in phases.items():
        datasets: tuple[EpochDataset, EpochDataset]
        if phase == "pretraining":
            datasets = TextDataset(works, maker, seed), TextDataset(split_works(data, "validation"), maker, seed)
        else:
            size = round(len(data.rows(5, "train")) * schedule.width / (1 / recipe.imagined_share - 1))
            extra = TextDataset(works, maker, seed + 1, size) if recipe.imagined else None
            datasets = (
                LevelledDataset(data, "train", schedule, maker, args.negative_loss == "pairwise", extra, seed),
                LevelledDataset(data, "validation", Schedule({0: (5, 1)}), maker, rivals=True, seed=seed),
            )
        trainer = MMTGTrainer(model, args, train_dataset=datasets[0], eval_dataset=datasets[1], processing_class=processor)
        last = get_last_checkpoint(args.output_dir)
        trainer.train(resume_from_checkpoint=last)
        trainer.evaluate()
    trainer.save_model(str(out))
    return out


def _arguments(recipe: Recipe, phase: str) -> MMTGTrainingArguments:
    values: dict[str, Any] = {"dataloader_pin_memory": torch.cuda.is_available()} | recipe.training
    values |= getattr(recipe, phase)
    refuse_unknown(values, [field.name for field in fields(MMTGTrainingArguments)], "The recipe's training")
    return MMTGTrainingArguments(**values | {"output_dir": str(Path(recipe.output_dir, "checkpoints", phase))})
