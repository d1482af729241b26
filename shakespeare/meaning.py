"""Whether a styled sentence says what the modern one does.

Every word that was lost or added must be accounted for: by a listed wording, or as another form of the same verb in the
same tense and number. So names, numbers, negations and nouns come through, and only a verb in `-s` gets `doth` or
`-eth`.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from .grammar import AUXILIARIES, is_adverb
from .inflection import IN_ETH, PASTS, SAME_IN_THE_PAST, bases_of, modernised, spelt_out

Words = tuple[str, ...]
_HELPER_OF = {"s": "does", "past": "did", "is": "does", "'s": "does", "am": "do", "are": "do"}
_BE = ("am", "is", "are", "was", "were")
_NEVER_BEFORE_DO = AUXILIARIES | {"", "to", "he", "she", "it", "the", "a", "me", "him", "us", "them", "and", "or"}
_NEVER_AFTER_DO = AUXILIARIES | {"", "be", "the", "a", "my", "your", "our", "to", "in", "on", "of", "and", "with"}


class Meaning:
    """`wordings` gives what may stand for a modern word or phrase. A name changes only if listed with a capital."""

    def __init__(self, wordings: Mapping[str, Sequence[str]]) -> None:
        pairs = [(_words(modern), _words(old)) for modern, olds in wordings.items() for old in olds]
        self._wordings = sorted(pairs, key=lambda pair: -len(pair[0]) - len(pair[1]))
        self._titles = {modern for modern in wordings if modern.istitle()}

    def is_kept(self, styled: str, modern: str) -> bool:
        names = set(re.findall(r"(?<=[\w,] )[A-Z][A-Za-z]+", modern)) - self._titles
        given, written = _words(modern), _words(styled)
        lost, added = Counter(given) - Counter(written), Counter(written) - Counter(given)
        for old, new in self._wordings:
            if _holds(given, old) and _holds(written, new):
                out, into = Counter(old) - Counter(new), Counter(new) - Counter(old)
                while (out or into) and out <= lost and into <= added:
                    lost, added = lost - out, added - into
        self._match_verbs(given, written, lost, added)
        return (
            not +lost and not +added and names <= set(re.findall("[A-Za-z]+", styled)) and _is_in_order(given, written)
        )

    def _match_verbs(self, given: Words, written: Words, lost: Counter[str], added: Counter[str]) -> None:
        """Take `sings` and `doth sing` out of the counts, with their like."""
        helpers = Counter[str]()
        for word in list(lost.elements()):
            for verb, form in self._verbs_for(word):
                be = _before(given, given.index(word), ("is", "'s", "am", "are")) if form == "ing" else None
                helper = _HELPER_OF.get(be or form)
                if be and not lost[be] and not helpers[helper or ""]:
                    continue
                if helper == "does" and added[IN_ETH.get(verb, "")] > 0:
                    added[IN_ETH[verb]] -= 1
                elif helper and added[verb] > 0 and _is_helped(written, verb, helper):
                    added[verb] -= 1
                    helpers[helper] += 1
                else:
                    continue
                lost.subtract([word, be] if be else [word])
                break
        helpers["did"] += sum(word in SAME_IN_THE_PAST and _is_helped(written, word, "did") for word in set(given))
        helpers["do"] += sum(_is_emphatic(written, at) for at, word in enumerate(written) if word == "do")
        helpers["passing"] = sum(word == "passing" and written[at - 1] in _BE for at, word in enumerate(written))
        added.subtract(helpers)
        if "not" in given or _holds(written, ("have", "you")):  # I know not; hast thou
            del lost["do"]

    def _verbs_for(self, word: str) -> list[tuple[str, str]]:
        return [
            (verb, form)
            for base, form in bases_of(word)
            for verb in (base, *(new[0] for old, new in self._wordings if old == (base,) and len(new) == 1))
        ]


def _words(text: str) -> Words:
    return tuple(word for word in modernised(spelt_out(text)) if word not in ",.;:!?")


def _holds(words: Words, phrase: Words) -> bool:
    return phrase[0] in words and any(words[at : at + len(phrase)] == phrase for at in range(len(words)))


def _before(words: Words, at: int, wanted: Sequence[str]) -> str | None:
    """The wanted word that governs this one: next to it, or across a subject in a question, or across `and`."""
    earlier = [word for word in words[:at] if not is_adverb(word) or word == "then"]
    reach = earlier if earlier[-1:] in (["and"], ["or"], ["then"]) else earlier[-2:]
    return next((word for word in reversed(reach) if word in wanted), None)


def _is_helped(written: Words, verb: str, helper: str) -> bool:
    return any(word == verb and _before(written, at, [helper]) for at, word in enumerate(written))


def _is_emphatic(written: Words, at: int) -> bool:
    """Whether this `do` stands between a subject and a bare verb, as far as the words beside it can show."""
    before = next((word for word in reversed(written[:at]) if not is_adverb(word)), "")
    after = next((word for word in written[at + 1 :] if not is_adverb(word)), "")
    is_inflected = after in PASTS.keys() - {"lay"} or re.search("([^e]ed|[^su]s|[aeiou].*ing)$", after)
    is_wished = written[0] in ("may", "let") and before not in ("i", "you", "we", "they")
    return not (before in _NEVER_BEFORE_DO or after in _NEVER_AFTER_DO or is_inflected or is_wished)


def _is_in_order(given: Words, written: Words) -> bool:
    def kept(words: Words) -> list[str]:
        return [
            word
            for word in words
            if given.count(word) == written.count(word) and not is_adverb(word) and word not in AUXILIARIES
        ]

    return kept(given) == kept(written)
