"""The shape of an English poem: each line's syllables, and which lines rhyme."""

import re
from collections.abc import Mapping, Sequence

from .pronouncing import Dictionary
from .refusals import refusing
from .templates import MOST_LINES, Shape

SCHEMES = ("AABB", "ABAB", "ABCB")
QUATRAIN, SONNET, HAIKU = "quatrain", "sonnet", "haiku"
FORMS = {QUATRAIN: 4, SONNET: 14, HAIKU: 3}  # with their numbers of lines
SHORTEST_LINE, LONGEST_LINE = 3, 12
_CHINESE_OPTIONS = ("tune", "rhyme_book", "traditional", "pinyin", "gloss")
_HAIKU = (5, 7, 5)
_A_BROKEN_RHYME = 0.4  # counts so much against a scheme, and a whole one 1 for it


@refusing("bad_option")
def refuse_chinese(options: Mapping[str, object]) -> None:
    if given := [name.replace("_", "-") for name in _CHINESE_OPTIONS if options.get(name)]:
        raise ValueError(f"--{given[0]} is for Chinese poems, and this model writes English. Leave it out.")


def check_shape(shape: Shape) -> None:
    """`shape` has its form in small letters and its scheme in capitals."""
    refuse_chinese(vars(shape))
    if shape.template is not None:
        raise ValueError("A template counts Chinese characters, and this model writes words. Leave --template out.")
    if shape.form not in (None, *FORMS):
        raise ValueError(f"English has no form {shape.form}. Leave --form out, or choose one of: {', '.join(FORMS)}.")
    if shape.scheme not in (None, *SCHEMES):
        raise ValueError(f"There is no rhyme scheme {shape.scheme}. Choose one of: {', '.join(SCHEMES)}.")
    if shape.scheme and shape.rhyme is False:
        raise ValueError("There is a rhyme scheme, and the poem is not to rhyme. Leave out --scheme or --no-rhyme.")
    if shape.form == HAIKU and (shape.scheme or (isinstance(shape.rhyme, str) and shape.rhyme)):
        raise ValueError(f"A haiku does not rhyme. Leave out {'--scheme' if shape.scheme else '--rhyme'}, or the form.")
    if not re.fullmatch("[A-Za-z]*", shape.initials):
        raise ValueError(f"An English acrostic has the letters A to Z, and {shape.acrostic} has others. Change it.")


def count_lines(shape: Shape, steps: int) -> int:
    """An acrostic has a line for each letter, unless its pictures or another option ask for more."""
    given = shape.poem_lines
    counts = {
        str(shape.form): FORMS.get(shape.form or ""),
        "the line count": len(_typed_lengths(shape.lines)) if isinstance(shape.lines, str) else shape.lines,
        "the poem": None if shape.rewrite is None else len(given),
    }
    counts = {name: count for name, count in counts.items() if count is not None}
    if len(set(counts.values())) > 1:
        found = ", ".join(f"{count} by {name}" for name, count in counts.items())
        raise ValueError(f"The numbers of lines disagree: {found}. Leave one out.")
    usual = max(2 * steps, len(shape.initials) or FORMS[QUATRAIN], len(given) // 2 * 2 + 2)
    count = next(iter(counts.values()), usual)
    if count is None or not 1 <= count <= MOST_LINES:
        raise ValueError(f"A poem cannot have {count!r} lines. Ask for a whole number from 1 to {MOST_LINES}.")
    if len(shape.initials) > count:
        raise ValueError(f"The acrostic has {len(shape.initials)} characters, and the poem {count} lines. Shorten it.")
    return count


def rhyme_groups(scheme: str, count: int) -> list[int]:
    """A number for each line, which the lines that rhyme share, or 0.

    Each four lines follow the scheme. Two that are left are a couplet, and an odd one rhymes with the line before.
    """
    quatrain = [ord(letter) - ord("@") if scheme.count(letter) > 1 else 0 for letter in scheme]
    groups = [group and group + start for start in range(0, count - 3, 4) for group in quatrain]
    groups += [count] * 2 * (count % 4 > 1)
    return groups + (groups[-1:] or [0]) * (count % 2)


def choose_scheme(shape: Shape, count: int, dictionary: Dictionary) -> str:
    """The one asked for, or the one that a given poem keeps best, or the usual one for its length."""
    usual = "ABAB" if shape.form == SONNET else "ABCB" if count == FORMS[QUATRAIN] else "AABB"
    given = shape.poem_lines

    def kept(scheme: str) -> float:
        groups = rhyme_groups(scheme, count)[: len(given)]
        pairs = [(groups.index(group), at) for at, group in enumerate(groups) if group and groups.index(group) < at]
        return sum(1 if dictionary.rhyme(given[first], given[at]) else -_A_BROKEN_RHYME for first, at in pairs)

    best = max(SCHEMES, key=kept)
    return shape.scheme or (best if kept(best) > max(kept(usual), 0) else usual)


def line_lengths(shape: Shape, scheme: str, count: int, dictionary: Dictionary) -> list[int]:
    """A line that is written again keeps its length, and one that goes on with a poem takes the last but one's."""
    if isinstance(shape.lines, str):
        return _typed_lengths(shape.lines)
    if shape.form in (HAIKU, SONNET):
        return [*_HAIKU] if shape.form == HAIKU else [10] * count
    is_couplet = [scheme == "AABB" or at >= count // 4 * 4 for at in range(count)]
    lengths = [_length_of(line, dictionary) for line in shape.poem_lines]
    for at in range(len(lengths), count):
        lengths.append(lengths[at - 2] if shape.poem and at > 1 else 8 if is_couplet[at] or at % 2 == 0 else 6)
    return lengths


def is_haiku(lines: Sequence[str], dictionary: Dictionary) -> bool:
    return len(lines) == len(_HAIKU) and all(count in dictionary.counts(line) for count, line in zip(_HAIKU, lines))


def _length_of(line: str, dictionary: Dictionary) -> int:
    """In whole feet, if it can be read so."""
    counts = dictionary.counts(line)
    return min(max(min(counts, key=lambda count: (count % 2, count)) // 2 * 2, SHORTEST_LINE + 1), LONGEST_LINE)


def _typed_lengths(typed: str) -> list[int]:
    parts = [part.strip() for part in re.split("[,，、]", typed)]
    if not all(part.isdecimal() and len(part) < 3 and SHORTEST_LINE <= int(part) <= LONGEST_LINE for part in parts):
        raise ValueError(
            f"A poem cannot have {typed!r} lines. Give their number, or each one's syllables, "
            f"from {SHORTEST_LINE} to {LONGEST_LINE}, as in 8,6,8,6."
        )
    return [*map(int, parts)]
