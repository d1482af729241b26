"""What the `evaluate` modules in `metrics/` share."""

import evaluate
from datasets import Features, List, Value

TEXT = Value("string")
TEXTS = List(TEXT)


def describe(module: object, **features: Value | List) -> evaluate.MetricInfo:
    """A module's docstring is its description."""
    return evaluate.MetricInfo(description=module.__doc__, citation="", features=Features(features))
