"""Ordinary text to the corpus's sentences and back.

A text is cut into pieces of plain words, which are styled, and everything between them, which is kept as it is: line
breaks, quotes, dashes, the marks that end a sentence, and any word with a letter that the models cannot spell.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

LONGEST_PIECE = 40  # words; the corpus has few longer sentences

_WORD = r"(?:['’](?=[Tt](?:is|was|were|will)\b))?[A-Za-z]+(?:['’-][A-Za-z]+)*"
_PLAIN = rf"(?<![\w/@\\<&#])(?<!\w[.'’-]){_WORD}(?![\w/@\\>]|[.'’:-][\w/])"
_TITLE = r"(?<=\bM[rs])\.|(?<=\bMrs)\.|(?<=\b[DS][rt])\."
_PIECE = re.compile(rf"{_PLAIN}(?:(?:[,;:]|{_TITLE})? {_PLAIN})*")
_NUMBER = r"(?<![\w/@\\<&#$.,:-])\$?[0-9]+(?:[.,:][0-9]+)*(?:st|nd|rd|th|%)?(?![\w/@\\>%]|[.,'’:-][\w/])"
_EITHER = f"(?:{_PLAIN}|{_NUMBER})"
WHOLE_PIECE = re.compile(
    rf"(?:{_NUMBER} )?{_PLAIN}(?:(?:[,;:]|{_TITLE})? {_EITHER})*"
)  # for a model that spells numbers
_MARKS = ",.;:!?"


def split_marks(text: str) -> str:
    """The corpus's tokenisation: a space before each mark that ends a word."""
    return " ".join(re.sub(rf"([{_MARKS}])(?=[{_MARKS}]*(\s|$))", r" \1", text).split())


def join_marks(text: str) -> str:
    return re.sub(rf" ([{_MARKS}])(?=\s|$)", r"\1", text)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def restyle(text: str, translate: Callable[[Sequence[str]], list[str]]) -> str:
    """`translate` takes and returns tokenised sentences."""
    spans = spans_of(text, _PIECE)
    sentences = [as_sentence(text[start:end], text[end : end + 1]) for start, end in spans]
    return replace_pieces(text, spans, translate(sentences))


def spans_of(text: str, piece: re.Pattern[str]) -> list[tuple[int, int]]:
    return [span for found in piece.finditer(text) for span in _shorten(text, *found.span())]


def replace_pieces(text: str, spans: Sequence[tuple[int, int]], sentences: Sequence[str]) -> str:
    apostrophe = "’" if re.search("[‘’“”]", text) else "'"
    parts, position = [], 0
    for (start, end), styled in zip(spans, sentences, strict=True):
        piece = text[start:end]
        parts += [text[position:start], _broken_like(_as_prose(styled, piece.replace("\n", " "), apostrophe), piece)]
        position = end
    return "".join(parts) + text[position:]


def _broken_like(styled: str, piece: str) -> str:
    """Put the piece's line breaks back, each after the word that took the place of the one before it."""
    if "\n" not in piece:
        return styled
    given, written = piece.split(), styled.split()
    lines, done, count = [], 0, 0
    changes = SequenceMatcher(None, given, written, autojunk=False).get_opcodes()
    for line in piece.split("\n"):
        count += len(line.split())
        first, last, start, end = next(change[1:] for change in changes if change[1] < count <= change[2])
        cut = len(written) if count == len(given) else end if count == last else min(start + count - first, end)
        lines.append(" ".join(written[done:cut]))
        done = cut
    return "\n".join(lines)


def _shorten(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A long piece is cut after its last clause that fits, or else after its last word that does."""
    words = [word.span() for word in re.compile(r"\S+").finditer(text, start, end)]
    first = 0
    while len(words) - first > LONGEST_PIECE:
        fitting = range(first + LONGEST_PIECE - 1, first, -1)
        last = next((index for index in fitting if text[words[index][1] - 1] in _MARKS), fitting[0])
        yield words[first][0], words[last][1] - (text[words[last][1] - 1] in _MARKS)
        first = last + 1
    yield words[first][0], end


def as_sentence(piece: str, after: str) -> str:
    """`after` is the character that follows the piece."""
    piece = (piece.lower() if _shouts(piece) else piece).replace("’", "'")
    return split_marks(piece[0].upper() + piece[1:] + (after if after in ("?", "!") else "."))


def _as_prose(styled: str, piece: str, apostrophe: str) -> str:
    styled = join_marks(styled).strip(f" {_MARKS}")
    if not words_of(styled) or words_of(styled) == words_of(piece):
        return piece
    names = {word.lower(): word for word in re.findall(r"(?<=[ '’-])[A-Za-z]+", piece) if not word.islower()}
    names |= {"i": "I", "o": "O"}
    styled = re.sub(r"(?<![\w'])(?!o')[a-z]+\b", lambda word: names.get(word[0], word[0]), styled)
    styled = re.sub(r"(?<![\w'])(?=[Tt](?:is|was|were)\b)", "'", styled)  # the corpus drops this apostrophe
    styled = re.sub(r" '(t|s|st|d)\b", r"'\1", styled).replace("'", apostrophe)
    if _shouts(piece):
        return styled.upper()
    is_capital = piece.lstrip("'’")[0].isupper()
    if re.match("[$0-9]", piece):
        return styled
    return re.sub("[A-Za-z]+", lambda word: _first_word(word[0], is_capital, names), styled, count=1)


def _first_word(word: str, is_capital: bool, names: dict[str, str]) -> str:
    return word[0].upper() + word[1:] if is_capital else names.get(word.lower(), word.lower())


def _shouts(piece: str) -> bool:
    return piece.isupper() and len(piece) > 1
