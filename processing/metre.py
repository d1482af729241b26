"""The rules of tone, by which poems are both planned and checked.

A tune's pattern says all. That of a regulated form fixes only the even places and the last, and these rules give the
rest. They look at a line's last five characters, and count from its end.
"""

from collections.abc import Collection, Sequence

from .prosody import LEVEL, OBLIQUE

WRONG_TONE, LONE_LEVEL, THREE_LEVEL = "tone", "孤平", "三平尾"

Heard = Sequence[Collection[int]]  # the tones that each character can have; one of which none is known fits any

# By a line's last two tones: the ways to fix one more place so that it is safe, the usual one first.
_SAFEGUARDS = {
    (OBLIQUE, LEVEL): ((-5, LEVEL), (-3, LEVEL)),  # against 孤平
    (LEVEL, LEVEL): ((-3, OBLIQUE),),  # against 三平尾
    (OBLIQUE, OBLIQUE): ((-3, LEVEL), (-5, LEVEL)),  # against 三仄尾, which is no fault but is disliked
}


def tune_faults(heard: Heard, tones: Sequence[int]) -> list[tuple[int, str]]:
    """The place and kind of each."""
    return [(at, WRONG_TONE) for at, (own, tone) in enumerate(zip(heard, tones)) if tone and own and tone not in own]


def regulated_faults(heard: Heard, tones: Sequence[int], following: Heard = ()) -> list[tuple[int, str]]:
    """The two licences of the Tang poets hold: 平平仄平仄, and 仄仄平仄仄 where the following line makes up for it."""
    faults, length, ending = tune_faults(heard, tones), len(tones), (tones[-2], tones[-1])
    is_swapped = ending == (OBLIQUE, OBLIQUE) and _can(heard, -3, OBLIQUE) and _can(heard, -5, LEVEL)
    is_rescued = ending == (LEVEL, OBLIQUE) and bool(following) and _can(following, -3, LEVEL)
    if is_swapped or is_rescued:
        return [fault for fault in faults if fault[0] != length - 2]
    if ending == (OBLIQUE, LEVEL) and _can(heard, -4, LEVEL) and not (_can(heard, -5, LEVEL) or _can(heard, -3, LEVEL)):
        faults.append((length - 4, LONE_LEVEL))
    if ending == (LEVEL, LEVEL) and not any(_can(heard, at, OBLIQUE) for at in (-3, -2)) and _can(heard, -1, LEVEL):
        faults.append((length - 3, THREE_LEVEL))
    return sorted(faults)


def safe_tones(heard: Heard, tones: Sequence[int], previous: Heard = ()) -> list[int]:
    """A regulated line's tones, with one more fixed, so that whatever fills its free places has no fault."""
    safe, ending = list(tones), (tones[-2], tones[-1])
    ways = _SAFEGUARDS.get(ending, ())
    if ending == (OBLIQUE, LEVEL) and previous and not (_can(previous, -2, LEVEL) or _can(previous, -1, LEVEL)):
        ways = ways[::-1]  # the line before needs making up for
    for at, tone in [way for way in ways if _can(heard, *way)][:1]:
        safe[at] = tone
    return safe


def _can(heard: Heard, at: int, tone: int) -> bool:
    return not heard[at] or tone in heard[at]
