"""Poems and lyrics from experiences: a topic and an ordered row of pictures and texts."""

from importlib import import_module
from typing import TYPE_CHECKING

from mmtg.version import __version__

if TYPE_CHECKING:
    from mmtg.card import Card
    from mmtg.loading import load_pipeline, load_styler
    from mmtg.modeling import MMTGConfig, MMTGModel
    from mmtg.processing.processing_mmtg import MMTGProcessor
    from mmtg.processing.refusals import Refusal

__all__ = ["Card", "MMTGConfig", "MMTGModel", "MMTGProcessor", "Refusal", "__version__", "load_pipeline", "load_styler"]

_HOMES = {
    "Card": "mmtg.card",
    "MMTGConfig": "mmtg.modeling",
    "MMTGModel": "mmtg.modeling",
    "MMTGProcessor": "mmtg.processing",
    "Refusal": "mmtg.processing.refusals",
    "load_pipeline": "mmtg.loading",
    "load_styler": "mmtg.loading",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `mmtg --help` does not wait for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module 'mmtg' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
