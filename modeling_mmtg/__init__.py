"""The model of "Multi-Modal Experience Inspired AI Creation", one file for each section of the paper.

The folder is flat and imports nothing else of the project, because it is copied into every saved model.
"""

from .configuration_mmtg import MMTGConfig
from .modeling_mmtg import MMTGModel

__all__ = ["MMTGConfig", "MMTGModel"]
