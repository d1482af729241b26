"""A lyric's shape. In its template or its poem, a space is a breath and an empty line ends a section."""

import re
from itertools import accumulate

from .templates import Shape

PAUSE = ","  # the token that stands for a breath
_LINE_END = re.compile(r"[/／\n]|\r\n?")
_SPACES = re.compile(r"(\s)\s+")


class Melody(Shape):
    @property
    def template_rows(self) -> list[str]:
        return [row for section in _sections(self.template or "") for row in section]

    @property
    def poem_lines(self) -> list[str]:
        rows = [row for section in _sections(self._poem_text) for row in section]
        return rows if len(rows) > 1 else super().poem_lines

    @property
    def breaks(self) -> list[int]:
        return [*accumulate(map(len, _sections(self.template or self._poem_text)[:-1]))]

    @property
    def _poem_text(self) -> str:
        return self.poem if isinstance(self.poem, str) else "\n".join(self.poem or ())


def _sections(text: str) -> list[list[str]]:
    rows = "\n".join(_SPACES.sub(r"\1", row).strip() for row in _LINE_END.split(text))
    return [section.split("\n") for section in re.split(r"\n{2,}", rows.strip()) if section]
