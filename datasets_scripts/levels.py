"""The five levels of section 5.1."""

from collections.abc import Sequence

import numpy as np

RANDOM = 0
# Each level's ranks, in the order in which a passage of fewer than five steps takes them.
LEVELS = {
    1: (RANDOM,) * 5,
    2: (RANDOM, 3, RANDOM, 1, RANDOM),
    3: (3,) * 5,
    4: (1, 3, 1, RANDOM, 1),
    5: (1,) * 5,
}
LOWEST_POSITIVE_LEVEL = 4
NUM_CANDIDATES = 3


def compose_level(
    level: int, candidates: Sequence[Sequence[int]], pool_size: int, rng: np.random.Generator
) -> tuple[list[int], list[int]]:
    """Each step's experience and its rank, from its three candidates, best first.

    A random experience is none of the passage's candidates or, in a pool too small for that, none of its step's.
    """
    ranks = rng.permutation(LEVELS[level][: len(candidates)]).tolist()
    everyone = {candidate for step in candidates for candidate in step}
    ids = []
    for rank, step in zip(ranks, candidates):
        taken = everyone if len(everyone) < pool_size else set(step)
        ids.append(_draw_other(taken, pool_size, rng) if rank == RANDOM else step[rank - 1])
    return ids, ranks


def _draw_other(taken: set[int], pool_size: int, rng: np.random.Generator) -> int:
    drawn = int(rng.integers(pool_size - len(taken)))
    for other in sorted(taken):
        drawn += drawn >= other
    return drawn
