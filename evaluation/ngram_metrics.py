"""BLEU-2, Distinct-2 and NNR, as the authors computed Table 3.

A passage is one string, its lines joined by a comma. Every character is a token, and bigrams cross the commas.
"""

import math
from collections import Counter
from collections.abc import Sequence

LINE_SEPARATOR = "，"
# The reorderings of five experiences that NNR is averaged over.
ORDERS = ("10234", "21034", "31204", "41230", "34201", "31402", "42301", "40123", "20413", "23041")
_MATCHES_IF_NONE = 0.1  # NLTK's smoothing method 1


def ngrams(text: str, n: int) -> list[str]:
    return [text[start : start + n] for start in range(len(text) - n + 1)]


def bleu2(sample: str, reference: str) -> float:
    matches = [(Counter(ngrams(sample, n)) & Counter(ngrams(reference, n))).total() for n in (1, 2)]
    if not matches[0]:
        return 0.0
    precisions = matches[0] / len(sample), (matches[1] or _MATCHES_IF_NONE) / max(len(sample) - 1, 1)
    return min(1.0, math.exp(1 - len(reference) / len(sample))) * math.sqrt(math.prod(precisions))


def distinct2(samples: Sequence[str]) -> float:
    """Over the samples of one input. Without a bigram it is 0."""
    bigrams = [bigram for sample in samples for bigram in ngrams(sample, 2)]
    return len(set(bigrams)) / max(len(bigrams), 1)


def nnr(ordered: str, disordered: str, n: int) -> float:
    """Equation 14. Without an n-gram it is 0."""
    before, after = set(ngrams(ordered, n)), set(ngrams(disordered, n))
    return len(after - before) / max(len(before | after), 1)
