"""Table 3's metrics for any system's output, one value for each input."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from mmtg.data.text_files import read_text

from .ngram_metrics import bleu2, distinct2, nnr

Groups = Sequence[Sequence[str]]  # each input's passages


def score_samples(samples: Groups, references: Sequence[str], with_bertscore: bool = True) -> dict[str, list[float]]:
    pairs = list(zip(samples, references, strict=True))
    scores = {
        "bleu2": [fmean(bleu2(sample, reference) for sample in group) for group, reference in pairs],
        "distinct2": [distinct2(group) for group in samples],
    }
    if with_bertscore:
        from .bertscore import bertscore  # loads torch, which a refusal need not wait for

        every, its_reference = zip(*((sample, reference) for group, reference in pairs for sample in group))
        flat = iter(bertscore(every, its_reference))
        scores["bertscore"] = [fmean(next(flat) for _ in group) for group in samples]
    return scores


def score_orders(ordered: Sequence[str], disordered: Groups) -> dict[str, list[float]]:
    pairs = list(zip(ordered, disordered, strict=True))
    return {f"nnr{n}": [fmean(nnr(first, other, n) for other in group) for first, group in pairs] for n in (1, 2)}


def read_groups(many: Path, one: Path, encoding: str | None = None) -> tuple[Groups, list[str]]:
    """The passages of `many`, in equal groups for those of `one`.

    An empty line is an empty sample. Empty lines at the end count only if the groups need them.
    """
    singles, passages = _read_lines(one, encoding), _read_lines(many, encoding)
    while singles and not singles[-1]:
        singles.pop()
    if not singles:
        raise ValueError(f"{one}: the file holds no passage. Give one a line.")
    written = max((number for number, passage in enumerate(passages, 1) if passage), default=1)
    size = -(-written // len(singles))
    if size * len(singles) > len(passages):
        raise ValueError(
            f"{many} has {len(passages)} lines, which is not a multiple of the {len(singles)} of {one}. "
            "Give every input the same number of passages, one a line."
        )
    return [passages[index * size : (index + 1) * size] for index in range(len(singles))], singles


def _read_lines(path: Path, encoding: str | None) -> list[str]:
    text = read_text(path, encoding)
    return [line.strip() for line in text.removesuffix("\n").split("\n")] if text else []
