"""The package's refusals and warnings, in the page's words and in both its languages."""

import re
from functools import cache
from pathlib import Path

import yaml

from .schema import Message

CATALOGUE = Path(__file__).with_name("messages.yaml")
_FIELD = re.compile(r"\{(\w+)\}")


def reword(text: str, code: str = "") -> Message:
    """What the catalogue lacks is told by its code, or else quoted."""
    by_code = _catalogue()["codes"].get(code)
    return known(text) or (Message(**by_code) if by_code else Message(en=text, zh=f"没能完成：{text}"))


def known(text: str) -> Message | None:
    for beginning, wording in _catalogue()["messages"].items():
        if found := _pattern(beginning).match(text):
            fields = found.groupdict()
            chinese = {name: _catalogue()["terms"].get(value, value) for name, value in fields.items()}
            return Message(
                en=wording["en"].format(**fields) if "en" in wording else text, zh=wording["zh"].format(**chinese)
            )
    return None


@cache
def _catalogue() -> dict[str, dict]:
    return yaml.safe_load(CATALOGUE.read_bytes())


@cache
def _pattern(beginning: str) -> re.Pattern[str]:
    parts = _FIELD.split(beginning)
    return re.compile("".join(f"(?P<{part}>.+?)" if at % 2 else re.escape(part) for at, part in enumerate(parts)))
