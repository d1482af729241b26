"""Pre-training and curriculum training, by sections 3.5 and 5.2."""

from .arguments import MMTGTrainingArguments
from .examples.curriculum import CurriculumCallback
from .poet.trainer import MMTGTrainer

__all__ = ["CurriculumCallback", "MMTGTrainer", "MMTGTrainingArguments"]
