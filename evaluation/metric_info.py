"""What the `evaluate` modules in `metrics/` share."""

from typing import Any

import evaluate
from datasets import Features, List, Value

TEXT = Value("string")
TEXTS = List(TEXT)


def describe(module: Any, **features: Any) -> evaluate.MetricInfo:
    """A module's docstring is its description."""
    return evaluate.MetricInfo(description=module.__doc__, citation="", features=Features(features))
