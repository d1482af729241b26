"""The grammar of `thou`, `thine` and a few other old words. `meaning.py` sees to `doth` and `-eth`."""

import re

from .inflection import OF_THOU, PASTS, modernised, spelt_out

ADVERBS = frozenset(
    {"not", "ne'er", "never", "e'er", "ever", "oft", "still", "yet", "but", "just", "only", "already", "also", "too"}
    | {"now", "then", "all", "both", "so", "once", "always", "sometimes", "e'en", "even", "anon", "alone", "no"}
    | {"longer", "well-nigh", "first"}
)
AUXILIARIES = frozenset(
    {"am", "is", "are", "was", "were", "have", "has", "had", "do", "does", "did", "will", "can", "could", "would"}
    | {"should", "may", "might", "must"}
)
_BEFORE_A_SUBJECT = frozenset({"if", "when", "whilst", "because", "unless", "where", "what", "how", "whene'er"})
_PREPOSITIONS = frozenset({"to", "unto", "for", "with", "of", "from", "at", "by", "upon", "on", "in", "without"})
_MISUSES = (
    # `unto` is no mark of the infinitive. `like unto` and `day unto day` need no article.
    r"(?<![Ll]ike )(?<!(?:end|day) )(?<!year )[Uu]nto (?![A-Z0-9]|(?:the|an?|all|each|every|this|that|these|those|yon"
    r"|my|mine|thy|thine|his|her|its|our|their|your|me|thee|you|him|us|them|it|\w+self|\w+'s)\b)",
    r"(?:I|[Ww]e|[Tt]hey|do|dost|doth|did|didst|would|wouldst|not) like unto",
    r"next unto|ceas\w+ to |[Aa]ll yon|(?:[Hh]ow|[Tt]he|[Ss]o) (?:most|passing|right|full) |\w+[td]'d|[Oo]ne do ",
)
_MISUSED = re.compile(rf"\b(?:{'|'.join(_MISUSES)})")
_MOTION = re.compile(
    r"\b(?:go|went|c[ao]m|bring|brought|lead|led|take|took|send|sent|run|ran|fl[ye]|mov)", re.IGNORECASE
)
_PLURAL_YOU = re.compile(r"\b[Yy]ou (?:two|three|both|guys|boys|girls|kids|folks|people)\b|^(?:\w+ )?[Yy]ou all\b")
_VOWEL = r"(?!one\b|once\b|eu|ewe|uni[^mn]|u[bkrst][aeiou])(?:[aeiou]|hour|honest|hono|heir)"


def mend(styled: str, modern: str) -> str:
    """`thy` and `my` take their longer forms before a vowel, and only there."""
    if not re.search(r"\byours\b", modern, re.IGNORECASE):
        styled = re.sub(r"\b([Tt]h)ine(?= \w)", r"\1y", styled)
    if not re.search(r"\bmine\b", modern, re.IGNORECASE):
        styled = re.sub(r"\b([Mm])ine(?= \w)", r"\1y", styled)
    return re.sub(rf"\b([Tt]h|[Mm])y(?= (?i:{_VOWEL}))", r"\1ine", styled)


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and word not in ("fly", "reply", "apply", "rely", "supply"))


def _agrees_in_number(styled: str, modern: str) -> bool:
    """`ye` is for several, and `thou` for one."""
    wrong = r"\b(?:thou|thee|thy|thine)\b" if _PLURAL_YOU.search(modern) else r"\bye\b"
    return len(re.findall(wrong, styled, re.IGNORECASE)) <= len(re.findall(wrong, modern, re.IGNORECASE))


def is_grammatical(styled: str, modern: str) -> bool:
    """Every `thou` has a verb of its own form, every such verb has a `thou`, and `thee` is no subject."""
    is_misused = len(_MISUSED.findall(styled)) > len(_MISUSED.findall(modern))
    goes_nowhere = re.search(r"\b[WwTt]?[Hh]ither\b", styled) and not _MOTION.search(styled)
    if is_misused or goes_nowhere or not _agrees_in_number(styled, modern):
        return False
    given, words = spelt_out(modern), ["", *(word for word in spelt_out(styled) if not is_adverb(word)), "", ""]
    plain = modernised(words)
    for at, word in enumerate(words[1:-2], 1):
        before, after = words[at - 1], words[at + 1]
        if word == "thou":
            has_verb = {before, after} & {*OF_THOU, "must"}
            stands_alone = (after, words[at + 2]) == ("and", "i") or before == "than" or len(words) <= 6
            if not (has_verb or (stands_alone and not (AUXILIARIES | _PREPOSITIONS) & {before, after})):
                return False
            if after in AUXILIARIES - {"must"} and before not in OF_THOU:
                return False
        elif word in OF_THOU and word not in given:
            is_second_verb = before in ("and", "or", ",", "who", "that") and "thou" in words[:at]
            if not ("thou" in (before, after) or is_second_verb):
                return False
        elif word == "thee" and before not in _PREPOSITIONS:
            is_asked = plain[at - 1] in AUXILIARIES - {"have", "has", "had", "is", "was"}
            if is_asked or before in _BEFORE_A_SUBJECT or plain[at + 1] in AUXILIARIES - {"is", "was", "have", "do"}:
                return False
        if word == "dost" and (after in PASTS.keys() - {"lay"} or re.search("[^e]ed$", after)):
            return False
    return True
