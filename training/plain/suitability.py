"""How well each subject suits each occasion, which decides between the close readings of a photo."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from .corpus import PlainPoem

_TRUST_IN_HABIT = 0.8
_TRUST_IN_VERDICTS = 4.0
_LINES_OF_A_PRIOR = 20


def suited(occasions: Sequence[str], subjects: Sequence[str], poems: Sequence[PlainPoem]) -> np.ndarray:
    """`(occasions, subjects)`: nats for how often the corpus has the two together, and a judge passed their line."""

    def counted(pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        counts = Counter(pairs)
        return np.array([[counts[occasion, subject] for subject in subjects] for occasion in occasions])

    written = counted((poem.occasion, subject) for poem in poems if poem.faults is None for subject in poem.subjects)
    verdicts = [
        ((poem.occasion, subject), number not in poem.faults)
        for poem in poems
        if poem.faults is not None
        for number, line in enumerate(poem.lines, 1)
        for subject in poem.subjects
        if subject in line
    ]
    judged, passed = counted(pair for pair, _ in verdicts), counted(pair for pair, is_sound in verdicts if is_sound)
    share = (passed.sum() + 1) / (judged.sum() + 1)
    for some, of_all in ((passed.sum(0), judged.sum(0)), (passed, judged)):  # each is the prior of the next
        share = (some + _LINES_OF_A_PRIOR * share) / (of_all + _LINES_OF_A_PRIOR)
    return _TRUST_IN_HABIT * np.log1p(written + written.mean(0)) + _TRUST_IN_VERDICTS * np.log(share)
