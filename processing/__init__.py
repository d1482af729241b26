"""Files and strings in, tensors out.

The folder is flat and imports nothing else of the project, because it is copied into every saved model.
"""

__all__ = ["MMTGProcessor"]


def __getattr__(name: str) -> type:
    """Import on first use, so that pictures can be checked before torch is loaded."""
    if name != "MMTGProcessor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .processing_mmtg import MMTGProcessor

    return MMTGProcessor
