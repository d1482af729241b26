"""Laying a pasted poem over a pattern, though it is punctuated otherwise or has a character too many or too few."""

from functools import cache, lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

_MOST_REGROUPED = 3
_WRONG_LENGTH, _LINE_LEFT_OUT = 4, 5


class Block(NamedTuple):
    """Some of the poem's lines, and those of the pattern that they stand for. Either may be none."""

    own: range
    wanted: range


@lru_cache(maxsize=1024)
def align(lengths: tuple[int, ...], wanted: tuple[int, ...]) -> tuple[Block, ...]:
    """The blocks cover both in order. As many as can be hold equally many characters on their two sides."""
    if len(lengths) == len(wanted) and sum(one != other for one, other in zip(lengths, wanted)) < 2:
        return tuple(Block(range(at, at + 1), range(at, at + 1)) for at in range(len(wanted)))
    ends, wanted_ends = [0, *accumulate(lengths)], [0, *accumulate(wanted)]
    if ends[-1] == wanted_ends[-1]:
        shared = [(ends.index(end), at) for at, end in enumerate(wanted_ends) if end in ends]
        blocks = tuple(Block(range(a, c), range(b, d)) for (a, b), (c, d) in pairwise(shared))
        if len(lengths) == 1 or all(len(block.wanted) <= _MOST_REGROUPED for block in blocks):
            return blocks
    return _cheapest(lengths, wanted)


def _cheapest(lengths: tuple[int, ...], wanted: tuple[int, ...]) -> tuple[Block, ...]:
    ends, wanted_ends = [0, *accumulate(lengths)], [0, *accumulate(wanted)]

    @cache
    def rest(at: int, wanted_at: int) -> tuple[int, tuple[Block, ...]]:
        left, wanted_left = len(lengths) - at, len(wanted) - wanted_at
        if not left or not wanted_left:
            block = Block(range(at, len(lengths)), range(wanted_at, len(wanted)))
            return _LINE_LEFT_OUT * (left + wanted_left), (block,) * bool(left or wanted_left)
        moves = [(0, 1, 1)]
        if lengths[at] != wanted[wanted_at]:
            counts = product(*(range(1, min(most, _MOST_REGROUPED) + 1) for most in (left, wanted_left)))
            moves = [(_WRONG_LENGTH, 1, 1), (_LINE_LEFT_OUT, 1, 0), (_LINE_LEFT_OUT, 0, 1)] + [
                (count + other - 2, count, other)
                for count, other in counts
                if ends[at + count] - ends[at] == wanted_ends[wanted_at + other] - wanted_ends[wanted_at]
            ]
        cost, count, other = min(moves, key=lambda move: move[0] + rest(at + move[1], wanted_at + move[2])[0])
        later_cost, later = rest(at + count, wanted_at + other)
        return cost + later_cost, (Block(range(at, at + count), range(wanted_at, wanted_at + other)), *later)

    return rest(0, 0)[1]
