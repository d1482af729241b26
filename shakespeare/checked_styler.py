"""`CheckedStyler`: a model proposes, and the checks choose."""

import re
from collections.abc import Sequence

from torch.types import Device
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .checks import Checks, Task
from .prose import WHOLE_PIECE, as_sentence, join_marks, replace_pieces, spans_of, split_marks, words_of
from .styler import Styler, in_batches, refuse_long
from .verse import rhyme_ends

_BEAMS = 6
_WRAPPED = re.compile(r"(?<=.{40}[A-Za-z,;:])\n(?=[a-z])")


class CheckedStyler(Styler):
    """The greedy result is taken if it passes with no shortcoming. Otherwise the best of it and the beams is, and if
    none passes, the sentence is kept.
    """

    def __init__(
        self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, checks: Checks, device: Device
    ) -> None:
        super().__init__(model, tokenizer, (), device)
        self.checks = checks

    def __call__(self, text: str, verse: bool | None = None) -> str:
        """Lines of verse keep their rhymes. Without `verse`, each stanza is judged by its looks."""
        ends = rhyme_ends(text, verse)
        joined = _unwrapped(text, ends)
        spans, tasks = spans_of(joined, WHOLE_PIECE), []
        for start, end in spans:
            sentence = join_marks(as_sentence(joined[start:end], joined[end : end + 1]))
            line_end = start + len(joined[start : start + 2000].partition("\n")[0])
            in_verse = any(at in ends for at in range(end, line_end + 1))
            tasks.append(Task(sentence, ends.get(end, False), not in_verse and _opens_a_paragraph(joined, start, end)))
        return replace_pieces(text, spans, self._styled(tasks))

    def translate(self, sentences: Sequence[str]) -> list[str]:
        refuse_long(sentences)
        return self._styled([Task(join_marks(sentence), may_open=True) for sentence in sentences])

    def _styled(self, tasks: list[Task]) -> list[str]:
        best: dict[Task, str] = {}
        pending = sorted({task for task in tasks if words_of(task.text)}, key=lambda task: (len(task.prompt), task))
        for beams in (1, _BEAMS):
            for batch in in_batches(pending):
                for task, candidates in zip(batch, self._candidates([task.prompt for task in batch], beams)):
                    earlier = [best[task]] if task in best else []
                    if styled := self.checks.best(task, [*earlier, *map(join_marks, candidates)]):
                        best[task] = styled
            pending = [task for task in pending if task not in best or any(self.checks.shortcomings(task, best[task]))]
        return [split_marks(best.get(task, task.text)) for task in tasks]


def _unwrapped(text: str, ends: dict[int, bool]) -> str:
    """Wrapped prose is styled by the sentence, since a verb must agree with a `thou` on the line above."""
    return _WRAPPED.sub(lambda found: "\n" if {found.start(), found.start() - 1} & ends.keys() else " ", text)


def _opens_a_paragraph(text: str, start: int, end: int) -> bool:
    """A heading or an item of a list has no final mark. A text of one line needs none."""
    is_first = re.search(r"(^|[.!?]\W*\n|\n\n)[^\w\n]*$", text[max(start - 20, 0) : start])
    return bool(is_first) and (text[end : end + 1] in (".", "!", "?") or not (start or text[end:].strip()))
