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

from mmtg.data.embedding_cache import fastest_device
from mmtg.data.folder import EPassages

from .arguments import MMTGTrainingArguments
from .assembly import assemble
from .card import write_card
from .curriculum import PAPER_STAGES, Schedule
from .epochs import EpochDataset, LevelledDataset, TextDataset
from .examples import ExampleMaker
from .imagination import Imagination, sample_photos
from .recipe import Recipe, refuse_unknown
from .texts import read_works, split_works, windows
from .trainer import MMTGTrainer

logger = logging.getLogger(__name__)

PHASES = ("pretraining", "curriculum")
_FREE_TO_CHANGE = ("output_dir", "generation", "card")  # no checkpoint depends on these


def train(recipe: Recipe) -> Path:
    """Returns the folder that holds the trained model."""
    out = Path(recipe.output_dir)
    phases = {phase: _arguments(recipe, phase) for phase in PHASES if getattr(recipe, phase) is not None}
    if not phases:
        raise ValueError("The recipe trains nothing. Give `pretraining`, `curriculum` or both.")
    schedule, data = Schedule(recipe.levels or PAPER_STAGES), EPassages(recipe.dataset)
    seed = next(iter(phases.values())).seed
    with PartialState().main_process_first():
        _claim(out, recipe, data)
        works = read_works(recipe, data)
        set_seed(seed)
        model, processor, counts = assemble(recipe, data, works)
    works = [window for work in works for window in windows(work, model.config.max_lines)]
    imagination = Imagination(model, sample_photos(data.image_embeds), counts) if recipe.imagined else None
    maker = ExampleMaker(processor, model.config, imagination)

    training: EpochDataset
    validation: EpochDataset
    for phase, args in phases.items():
        if phase == "pretraining":
            training = TextDataset(works, maker, seed)
            validation = TextDataset(split_works(data, "validation"), maker, seed)
        else:
            size = round(len(data.rows(5, "train")) * schedule.width / (1 / recipe.imagined_share - 1))
            extra = TextDataset(works, maker, seed + 1, size) if recipe.imagined else None
            training = LevelledDataset(data, "train", schedule, maker, args.negative_loss == "pairwise", extra, seed)
            validation = LevelledDataset(data, "validation", Schedule({0: (5, 1)}), maker, rivals=True, seed=seed)
        logger.info("Phase: %s", phase)
        trainer = MMTGTrainer(model, args, train_dataset=training, eval_dataset=validation, processing_class=processor)
        trainer.train(resume_from_checkpoint=get_last_checkpoint(args.output_dir))
        trainer.evaluate()
    if trainer.is_world_process_zero():
        model.save_pretrained(out)
        processor.save_pretrained(out)
        write_card(out, model.config, recipe.card)
    return out


def _arguments(recipe: Recipe, phase: str) -> MMTGTrainingArguments:
    values: dict[str, Any] = {"dataloader_pin_memory": torch.cuda.is_available()} | recipe.training
    values |= getattr(recipe, phase)
    refuse_unknown(values, [field.name for field in fields(MMTGTrainingArguments)], "The recipe's training")
    if values.get("bf16") == "auto":
        values["bf16"] = fastest_device()[1] == torch.bfloat16
    values.setdefault("use_cpu", not torch.accelerator.is_available())
    return MMTGTrainingArguments(**values | {"output_dir": str(Path(recipe.output_dir, "checkpoints", phase))})


def _claim(out: Path, recipe: Recipe, data: EPassages) -> None:
    """Refuse a folder that holds anything but this same run, whose checkpoints would be resumed or files replaced."""
    settings = {name: value for name, value in asdict(recipe).items() if name not in _FREE_TO_CHANGE}
    run = json.dumps(settings | {"dataset_content": data.manifest["files"]}, ensure_ascii=False, indent=2)
    record = out / "checkpoints" / "recipe.json"
    if not record.exists() and out.exists() and any(path.is_file() for path in (out, *out.rglob("*"))):
        raise FileExistsError(f"{out} holds other files. Choose a new folder with output_dir=DIR.")
    if any(out.glob("checkpoints/*/checkpoint-*")) or (out / "config.json").exists():
        before, now = json.loads(record.read_text(encoding="utf-8")), json.loads(run)
        if changed := [name for name in before if before[name] != now.get(name)]:
            raise FileExistsError(
                f"{out} holds a run with another `{changed[0]}`. Choose a new folder with output_dir=DIR, or delete it."
            )
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(run, encoding="utf-8")
