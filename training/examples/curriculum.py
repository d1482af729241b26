"""The curriculum of section 3.5: the plainest positives and negatives first, the harder levels later."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from mmtg.data.levels import LEVELS

if TYPE_CHECKING:
    from .epochs import EpochDataset

PAPER_STAGES = {0: (5, 1), 1: (5, 4, 2, 1), 3: (5, 4, 3, 2, 1)}


class Schedule:
    """`stages` maps an epoch, counted from 0, to the levels in use from then on."""

    def __init__(self, stages: Mapping[int, Sequence[int]] = PAPER_STAGES) -> None:
        if 0 not in stages or not all(levels and set(levels) <= set(LEVELS) for levels in stages.values()):
            raise ValueError(f"The curriculum {dict(stages)} must start at epoch 0, and list levels from 1 to 5.")
        self.stages = dict(sorted(stages.items()))
        self.all_levels = sorted({level for levels in stages.values() for level in levels}, reverse=True)
        self.width = max(map(len, stages.values()))

    def stage(self, epoch: int) -> int:
        """Counted from 1."""
        return sum(start <= epoch for start in self.stages)

    def levels(self, epoch: int) -> Sequence[int]:
        return list(self.stages.values())[self.stage(epoch) - 1]


class CurriculumCallback(TrainerCallback):
    """Tells the dataset which epoch begins. The dataset keeps its length and changes what its indices stand for."""

    def __init__(self, dataset: "EpochDataset") -> None:
        self.dataset = dataset

    def on_epoch_begin(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: object
    ) -> None:
        self.dataset.epoch = int(state.epoch or 0)
