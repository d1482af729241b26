"""A list that is written inside one cell, by JSON, pandas or numpy."""

import ast
import json
import re
import warnings

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_NOTHING = "null|None|nan|NaN"
_ITEM = re.compile(rf"{_STRING}|{_NOTHING}|-?[\d.]++")
_LOOKS_LIKE_A_LIST = re.compile(rf"""\[\s*+(?:(?:["']|(?:{_NOTHING})\b).*)?\]""", re.DOTALL)
_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})\s*+,?\s*+)*+\]")


def read_list(cell: str) -> list[str | None] | None:
    """`["a", null]`, `['a', nan]` and `['a' None]` are the same list. Other text gives `None`."""
    if not _LOOKS_LIKE_A_LIST.fullmatch(cell := cell.strip()):
        return None
    try:
        if _LIST.fullmatch(cell):
            with warnings.catch_warnings(action="ignore"):  # on a backslash that escapes nothing
                return [_read_item(item) for item in _ITEM.findall(cell)]
    except (ValueError, SyntaxError):
        pass
    raise ValueError("A cell starts as a list but is not one. Check its quotes and backslashes.")


def _read_item(item: str) -> str | None:
    if item[0] in "\"'":
        return json.loads(item, strict=False) if item[0] == '"' else ast.literal_eval(item)
    return None if item.isalpha() else item
