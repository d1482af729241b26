"""Putting an album in order, and parting it into days."""

import math
import os
import warnings
from bisect import bisect
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import itemgetter
from pathlib import Path

from .experiences import Experiences
from .folders import name_some, natural_order
from .pictures import Picture, time_taken
from .refusals import refusal

ORDERS = ("name", "time")
_EPOCH = datetime.fromtimestamp(0, UTC)


def sorted_steps(images: Sequence[Picture | None], order: str | None) -> list[int]:
    """By file name, or by the time in the EXIF data."""
    if order is None:
        return [*range(len(images))]
    if order not in ORDERS:
        raise ValueError(f"The order is {order}. Choose {' or '.join(ORDERS)}.")
    steps = sorted(range(len(images)), key=lambda step: natural_order(Path(Path(name_of(images[step]) or "").name)))
    if order == "name":
        return steps
    times = dict(zip(steps, _times([images[step] for step in steps])))
    return sorted(steps, key=lambda step: math.inf if images[step] is None else (times[step] or _EPOCH).timestamp())


def steps_by_day(images: Sequence[Picture | None], order: str | None) -> dict[str, list[int]]:
    """By the date on the camera's clock. A day's pictures are in the order of time, unless that of names is asked."""
    steps = sorted_steps(images, "name" if order == "time" else order or "name")
    if not any(one is not None and time_taken(one) for one in images):
        raise refusal("no_dates", ValueError("No picture has a date, so there are no days. Leave out --group."))
    dated = [(time or _EPOCH, step) for time, step in zip(_times([images[step] for step in steps]), steps)]
    days: dict[str, list[int]] = {}
    for time, step in dated if order == "name" else sorted(dated, key=itemgetter(0)):
        days.setdefault(time.date().isoformat(), []).append(step)
    return dict(sorted(days.items()))


def _times(pictures: Sequence[Picture | None]) -> Sequence[datetime | None]:
    """An undated picture takes the time of the one before it, or else of the first dated one."""
    times = [None if picture is None else time_taken(picture) for picture in pictures]
    if undated := [name_of(one) or "a picture" for one, time in zip(pictures, times) if one is not None and not time]:
        warnings.warn(
            f"No date is recorded in {name_some(undated)}. Each stays beside its neighbour by name.", stacklevel=1
        )
    zoned = sorted((time for time in times if time and time.tzinfo), key=_on_the_clock)
    known = [_in_a_zone(time, zoned) if time else None for time in times]
    last = next(filter(None, known), None)
    return [last := time or last for time in known]


def _in_a_zone(time: datetime, zoned: Sequence[datetime]) -> datetime:
    """A time without a zone was taken in that of the picture whose clock was nearest."""
    after = bisect(zoned, _on_the_clock(time), key=_on_the_clock)
    nearest = min(
        zoned[max(after - 1, 0) : after + 1],
        key=lambda one: abs(_on_the_clock(one) - _on_the_clock(time)),
        default=None,
    )
    return time.replace(tzinfo=time.tzinfo or (nearest.tzinfo if nearest else UTC))


def _on_the_clock(time: datetime) -> datetime:
    return time.replace(tzinfo=None)


def keep_steps(experiences: Experiences, steps: Sequence[int]) -> Experiences:
    images, texts = experiences.images, experiences.texts
    return Experiences(experiences.topic, [images[step] for step in steps], [texts[step] for step in steps])


def check_pick(experiences: Experiences, pick: int) -> None:
    pictures = sum(picture is not None for picture in experiences.images)
    if not 1 <= pick <= pictures:
        raise ValueError(f"{pick} pictures cannot be picked from {pictures}. Pick fewer, or give more.")


def name_of(picture: Picture | None) -> str | None:
    """A picture's path, if it has one."""
    if isinstance(picture, str | os.PathLike):
        return os.fspath(picture)
    return getattr(picture, "filename", None) or None
