"""The one way in which commands write. Nothing is replaced but what mmtg wrote and nobody has changed since."""

from .files import amend, new_files
from .folder import Output

__all__ = ["Output", "amend", "new_files"]
