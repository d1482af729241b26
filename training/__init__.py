"""Pre-training and curriculum training, by sections 3.5 and 5.2."""

from .arguments import MMTGTrainingArguments
from .curriculum import CurriculumCallback
from .trainer import MMTGTrainer

__all__ = ["CurriculumCallback", "MMTGTrainer", "MMTGTrainingArguments"]
