"""What a styler with checks learns from: sentences, lines of verse, and those lines of a corpus of poems that pass."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml

from mmtg.data.pairs import Pair, read_pairs
from mmtg.data.tables import read_rows
from mmtg.data.text_files import read_text
from mmtg.shakespeare.checks import Checks, Tables, Task
from mmtg.shakespeare.prose import as_sentence
from mmtg.training.recipe import StyleRecipe

logger = logging.getLogger(__name__)

HELD_OUT = 20  # the first poem of every so many is never learnt
_USUALLY = 0.7


def read_wordings(path: Path) -> Tables:
    try:
        tables = yaml.load(read_text(path), yaml.BaseLoader)  # to which `no` and `on` are words
    except yaml.YAMLError as error:
        raise ValueError(f"{path}: this is not YAML: {' '.join(str(error).split())}") from error
    match tables:
        case {"wordings": dict(wordings), "archaic": str(archaic)} if all(
            isinstance(olds, list) and all(isinstance(one, str) and re.search(r"\w", one) for one in (modern, *olds))
            for modern, olds in wordings.items()
        ):
            return {"wordings": wordings, "archaic": archaic}
    raise ValueError(f"{path}: give `wordings`, with a list of phrases for each modern one, and `archaic`, as text.")


def checked_pairs(recipe: StyleRecipe, sentences: list[Pair], checks: Checks) -> list[Pair]:
    """The folder's own pairs are trusted, and repeated. They set the style that a poem's line must keep to."""
    folder = Path(recipe.pairs)
    verse = read_pairs(folder, "verse") if any(folder.glob("verse.*")) else []
    found = _passing(Path(recipe.poems), checks, [*sentences, *verse]) if recipe.poems else []
    logger.info("%d sentences, %d lines of verse, and %d lines of poems.", len(sentences), len(verse), len(found))
    own = [*map(as_prompted, sentences), *(as_prompted(pair, is_verse=True) for pair in verse)]
    return own * recipe.repeats + [as_prompted(pair, is_verse=True) for pair in found]


def as_prompted(pair: Pair, is_verse: bool = False) -> Pair:
    """Both sides with the capital and the final mark that every piece of a user's text is given."""
    modern, original = (as_sentence(side.rstrip(" ,.;:!?") or side, pair.modern[-1:]) for side in pair)
    return Pair(Task(modern, is_verse).prompt, original)


def read_poems(path: Path) -> Iterator[list[Pair]]:
    for number, row in read_rows(path):
        match row:
            case {"lines": list(lines), "shakespeare": list(styled)} if len(lines) == len(styled) and all(
                isinstance(line, str) and line.strip() for line in lines + styled
            ):
                yield list(map(Pair, lines, styled))
            case _:
                raise ValueError(f"{path}, row {number}: give `lines` and `shakespeare`, as lists of as many lines.")


def _passing(poems: Path, checks: Checks, own: list[Pair]) -> list[Pair]:
    uses = Counter(word for pair in own for word in _inner_words(pair.modern))
    changes = Counter(word for pair in own for word in _inner_words(pair.modern) - _inner_words(pair.original))
    usually_changed = {word for word, count in changes.items() if count >= max(2, _USUALLY * uses[word])}
    known, found = {pair.modern for pair in own}, {}
    for modern, original in (pair for at, poem in enumerate(read_poems(poems)) if at % HELD_OUT for pair in poem):
        task = Task(modern, keeps_last_word=True)
        # A line alone does not show that its `you` is plural.
        is_in_style = not _inner_words(original) & (usually_changed | {"ye"})
        if is_in_style and modern not in known and not any(checks.shortcomings(task, original)):
            found[modern] = checks.passed(task, original)
    return [Pair(modern, styled) for modern, styled in found.items() if styled]


def _inner_words(line: str) -> set[str]:
    return set(re.findall(r"[\w']+", line.lower())[:-1])
