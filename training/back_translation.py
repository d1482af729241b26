"""More pairs for a styler, from old text alone: a model trained in reverse writes their modern side."""

import re
from collections import Counter
from collections.abc import Sequence

import torch
from tqdm.auto import trange

from mmtg.data.corpus import Corpus
from mmtg.data.pairs import Pair
from mmtg.shakespeare.prose import join_marks, split_marks
from mmtg.shakespeare.styler import Styler

# It opens the modern side of a made pair, so that the styler can tell those from real ones (Caswell et al., 2019).
TAG = "verse :"
_BATCH_SIZE = 1024
_OLD_WORD = re.compile(r"\b(thou|thee|thy|thine|ye|hath|doth|dost|hast|wilt|shalt|ere|[a-z]+(eth|'st))\b|'tis", re.I)
_PLAIN_LINE = re.compile(r"[A-Za-z ,;:.!?'-]{15,90}")


def old_lines(corpus: Sequence[str]) -> list[str]:
    """The lines of poetry that have a word of Shakespeare's time, as tokenised sentences."""
    lines = (line.replace("’", "'") for work in Corpus(corpus).read(Counter()) for line in work.lines)
    old = dict.fromkeys(line for line in lines if _PLAIN_LINE.fullmatch(line) and _OLD_WORD.search(line))
    return [split_marks(line if line[-1] in ".!?" else line.rstrip(",;: -") + ".") for line in old]


@torch.no_grad()
def back_translate(folder: str, originals: Sequence[str]) -> list[Pair]:
    """The modern sides are sampled, so an original that is given twice gets two."""
    reverse, originals, pairs = Styler(folder), sorted(originals, key=len), []
    if reverse.tokenizer is None:
        raise ValueError(f"{folder} is an LSTM, which cannot sample. Give a back_translator with a base_model.")
    for start in trange(0, len(originals), _BATCH_SIZE, desc="Back-translating"):
        batch = originals[start : start + _BATCH_SIZE]
        inputs = reverse.tokenizer(list(map(join_marks, batch)), padding=True, return_tensors="pt")
        ids = reverse.model.generate(
            **inputs.to(reverse.model.device), do_sample=True, top_k=10, max_new_tokens=inputs["input_ids"].shape[1] + 8
        )
        moderns = reverse.tokenizer.batch_decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        pairs += [Pair(f"{TAG} {split_marks(modern)}", original) for modern, original in zip(moderns, batch)]
    return pairs
