"""`text_target`: an input together with the poem that the model should write for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from .experiences import as_row
from .layout import Example
from .planning import Plan
from .refusals import wrong_type
from .texts import split_verse

_SET_THE_LINES = ("lines", "form", "tune", "template", "poem")


def target_lines(target: object) -> list[str]:
    """A poem as it would be pasted, or a list of its lines."""
    given = as_row(target)
    if not all(isinstance(line, str) for line in given):
        raise wrong_type("text_target", target, "a string or a list of lines")
    if not (lines := split_verse(target) if isinstance(target, str) else [*map(str, given)]):
        raise ValueError("A text_target is empty. Give a poem for each input.")
    return lines


def asked_for(lines: Sequence[str], options: Mapping[str, object]) -> dict[str, object]:
    """The options, with the target's number of lines unless one of them sets that."""
    return {**options} if any(options.get(name) for name in _SET_THE_LINES) else {**options, "lines": len(lines)}


def with_target(
    plan: Plan, lines: Sequence[str], tokenize: Callable[[Sequence[str]], list[list[int]]], line_break: int
) -> list[Example]:
    """An embedded plan's examples, one for each stanza. A line that was to have a length is told its true one."""
    if (planned := sum(map(len, plan.stanzas))) != len(lines):
        raise ValueError(f"The text_target has {len(lines)} lines, and the options ask for {planned}. Change one.")
    rows, examples = iter(tokenize(lines)), []
    for example in plan.examples:
        own = [next(rows) for _ in example.plan]
        told = [line._replace(length=len(row) if line.length else 0) for line, row in zip(example.plan, own)]
        examples.append(replace(example, plan=told, passage_ids=[one for row in own for one in (*row, line_break)]))
    return examples
