"""Which of a model's candidates may be shown, and which is best."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypedDict

from .grammar import is_grammatical, mend
from .inflection import OF_THOU
from .meaning import Meaning
from .prose import join_marks, split_marks, words_of

VERSE = "verse: "  # tells the model to keep the last word
_OPENING = re.compile(r"(?:Verily|Forsooth|In sooth|Prithee|Pray|O|Come(?=, let)), (?=\S)")
_THOU = frozenset({"thou", "thee", "thy", "thine", "thyself", "ye", *OF_THOU})


class Tables(TypedDict):
    wordings: dict[str, list[str]]
    archaic: str


class Task(NamedTuple):
    """A sentence or a line. With `may_open`, it can gain an opening such as `Forsooth,`."""

    text: str
    keeps_last_word: bool = False
    may_open: bool = False

    @property
    def prompt(self) -> str:
        return VERSE * self.keeps_last_word + self.text


class Checks:
    def __init__(self, wordings: Mapping[str, Sequence[str]], archaic: str) -> None:
        self._meaning, self._archaic = Meaning(wordings), _THOU | {"there be", *archaic.split()}

    def best(self, task: Task, candidates: Iterable[str]) -> str | None:
        """The first with the fewest shortcomings. One that fails is tried again, last, with a change undone."""
        shown = {one: self.passed(task, one) for one in candidates}
        second = dict.fromkeys(less for one in shown if not shown[one] for less in _less_one_change(one, task.text))
        passed = filter(None, [*shown.values(), *(self.passed(task, one) for one in second)])
        return min(passed, key=lambda styled: self.shortcomings(task, styled), default=None)

    def passed(self, task: Task, candidate: str) -> str | None:
        """The candidate as it would be shown, if its grammar, its meaning and its rhyme are right."""
        styled = bare = self._sparing_yon(task, mend(candidate, task.text))
        if (opening := _OPENING.match(styled)) and not self._meaning.is_kept(styled, task.text):
            bare = styled[opening.end() :]
            styled = styled if task.may_open else re.sub("[A-Za-z]", lambda first: first[0].upper(), bare, count=1)
        keeps_rhyme = not task.keeps_last_word or words_of(styled)[-1:] == words_of(task.text)[-1:]
        is_right = keeps_rhyme and is_grammatical(bare, task.text) and self._meaning.is_kept(bare, task.text)
        return styled if is_right else None

    def shortcomings(self, task: Task, styled: str) -> tuple[bool, bool, bool]:
        """Worst first: it mixes `you` with `thou`, nothing in it is archaic, and it is unchanged."""
        new = set(_spelt(styled)) - set(_spelt(task.text))
        is_mixed = bool(new & _THOU - {"ye"} and {"you", "your"} & set(words_of(styled)))
        return is_mixed, not self._is_heard(task, styled), not new

    def _is_heard(self, task: Task, styled: str) -> bool:
        new = set(_spelt(styled)) - set(_spelt(task.text))
        return any(word in self._archaic or word.endswith(("eth", "'d")) for word in new)

    def _sparing_yon(self, task: Task, styled: str) -> str:
        """`yon` points where `the` does not, so it stays only where nothing else is heard."""
        plainer = re.sub(r"\b([Yy])on\b", lambda yon: "The" if yon[1] == "Y" else "the", styled)
        return plainer if self._is_heard(task, plainer) and self._meaning.is_kept(plainer, task.text) else styled


def _less_one_change(styled: str, modern: str) -> Iterator[str]:
    """Changes that touch each other look like one, so the first and last word of each are also undone alone."""
    given, written = split_marks(modern).split(), split_marks(styled).split()
    for kind, first, last, start, end in SequenceMatcher(None, given, written, autojunk=False).get_opcodes():
        undone = [(first, last, start, end)] if kind != "equal" else []
        if kind == "replace":
            undone += [(last - 1, last, end - 1, end), (first, first + 1, start, start + 1)]
        for old_start, old_end, new_start, new_end in undone:
            yield join_marks(" ".join(written[:new_start] + given[old_start:old_end] + written[new_end:]))


def _spelt(text: str) -> list[str]:
    return re.findall(r"there be\b|[\w'-]+", text.lower())
