"""Refusals with codes. The checks raise Python's own errors, and each stage that calls them gives them its code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import UnionType


class Refusal(Exception):  # it is never raised alone: each kind below is also the error that Python would raise
    """What was asked cannot be done. The message says why, and `code` is for a program to test."""

    code: str


class RefusedValue(Refusal, ValueError): ...


class RefusedType(RefusedValue, TypeError): ...


class RefusedFile(Refusal, OSError): ...


class MissingFile(RefusedFile, FileNotFoundError): ...


class ExistingFile(RefusedFile, FileExistsError): ...


class ForbiddenFile(RefusedFile, PermissionError): ...


class OutOfTime(RefusedFile, TimeoutError): ...


_NARROWEST_FIRST = (MissingFile, ExistingFile, ForbiddenFile, OutOfTime, RefusedFile, RefusedType, RefusedValue)


def refusal(code: str, error: ValueError | OSError | TypeError) -> Refusal:
    refused = next(kind for kind in _NARROWEST_FIRST if isinstance(error, kind.__bases__[-1]))(str(error))
    refused.code = "out_of_time" if isinstance(refused, OutOfTime) else code
    return refused


@contextmanager
def refusing(code: str) -> Iterator[None]:
    """Also a decorator. The innermost code holds. Only `wrong_type` takes a `TypeError`, which is otherwise a bug."""
    caught = (TypeError,) if code == "wrong_type" else (ValueError, OSError)
    try:
        yield
    except Refusal:
        raise
    except caught as error:
        raise refusal(code, error).with_traceback(error.__traceback__) from error.__cause__


def wrong_type(name: str, value: object, wanted: str) -> Refusal:
    return refusal("wrong_type", TypeError(f"{name} must be {wanted}, not {type(value).__name__}."))


def check_types(values: Mapping[str, object], types: Mapping[str, tuple[type | UnionType, str]]) -> None:
    """`types` holds what each value may be beside `None`, and that in words. `True` is not a number."""
    for name, value in values.items():
        kind, wanted = types.get(name, (object, ""))
        if value is not None and (not isinstance(value, kind) or (value is True and "number" in wanted)):
            raise wrong_type(name, value, wanted)
