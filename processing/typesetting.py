"""A poem as it is read: its title, its punctuation and its stanzas."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from .fitting import TemplateLine
from .patterns import tune_name
from .templates import Shape
from .texts import HAN_CHARACTER, keep_spelling

UNTITLED = "无题"
_MARK = re.compile(r"[”’」』\s]*([，。！？；：])")


def make_title(topic: str, shape: Shape, lines: Sequence[str], traditional: bool, date: str | None = None) -> str:
    """The tune's name, the topic and the day. Without any, a Chinese poem is 无题, and any other has no title."""
    parts = [part for part in (tune_name(shape.tune or ""), topic) if part]
    if date:
        day = datetime.fromisoformat(date)
        parts.append(f"{day.month}月{day.day}日" if _is_chinese(lines) else f"{day:%B} {day.day}")
    title = ("·" if _is_chinese(lines) else " · ").join(parts) or UNTITLED * _is_chinese(lines)
    return keep_spelling(title) if traditional else title


def typeset(
    lines: Sequence[str], template: Sequence[TemplateLine], shape: Shape, breaks: Collection[int], punctuate: bool
) -> str:
    """One line a row, with an empty row before each of `breaks`. A pasted poem keeps the marks that it came with."""
    rows, typed, opening = [], _typed_marks(shape), 0
    for at, (line, own) in enumerate(zip(lines, template)):
        opening = at if at in breaks else opening
        if punctuate and HAN_CHARACTER.match(line[-1:]):
            is_last = at + 1 in (len(lines), *breaks)
            ends_sentence = own.group if shape.tune else (at - opening) % 2
            line = "".join("、" * (place in own.pauses) + one for place, one in enumerate(line))
            line += typed.get(at) or ("。" if ends_sentence or is_last else "，")
        rows.append("\n" * (at in breaks) + line)
    return "\n".join(rows)


def _typed_marks(shape: Shape) -> dict[int, str]:
    """Those of a revision's kept lines."""
    if not isinstance(shape.poem, str) or shape.rewrite is None:
        return {}
    marks, at, poem = {}, 0, shape.poem.replace("、", "")
    for index, line in enumerate(shape.poem_lines):
        at = poem.find(line, at) + len(line) if line in poem[at:] else at
        if index + 1 not in shape.rewritten and (found := _MARK.match(poem, at)):
            marks[index] = found[1]
    return marks


def _is_chinese(lines: Sequence[str]) -> bool:
    return any(map(HAN_CHARACTER.search, lines))
