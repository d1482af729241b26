"""Choosing from an album, and putting it in order."""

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

ORDERS = ("name", "time")


def sort_steps(experiences: Experiences, order: str | None) -> Experiences:
    """By file name, or by the time in the EXIF data."""
    if order is None:
        return experiences
    if order not in ORDERS:
        raise ValueError(f"The order is {order}. Choose {' or '.join(ORDERS)}.")
    images = experiences.images
    steps = sorted(range(len(images)), key=lambda step: natural_order(Path(Path(name_of(images[step]) or "").name)))
    if order == "time":
        steps = [step for _, step in sorted(zip(_moments([images[step] for step in steps]), steps), key=itemgetter(0))]
    return keep_steps(experiences, steps)


def _moments(pictures: Sequence[Picture | None]) -> list[float]:
    """An undated picture takes the moment of the one before it, or else of the first dated one. A text comes last."""
    times = [None if picture is None else time_taken(picture) for picture in pictures]
    if undated := [name_of(one) or "a picture" for one, time in zip(pictures, times) if one is not None and not time]:
        warnings.warn(
            f"No date is recorded in {name_some(undated)}. Each stays beside its neighbour by name.", stacklevel=1
        )
    zoned = sorted((time for time in times if time and time.tzinfo), key=_on_the_clock)
    known = [_in_a_zone(time, zoned).timestamp() if time else None for time in times]
    last, moments = next((moment for moment in known if moment is not None), 0.0), []
    for picture, moment in zip(pictures, known):
        last = last if moment is None else moment
        moments.append(math.inf if picture is None else last)
    return moments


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
    if not experiences.topic:
        raise ValueError("Pictures are picked by how well they fit the topic, and there is none. Give a topic.")
    if not 1 <= pick <= pictures:
        raise ValueError(f"{pick} pictures cannot be picked from {pictures}. Pick fewer, or give more.")


def name_of(picture: Picture | None) -> str | None:
    """A picture's path, if it has one."""
    if isinstance(picture, str | os.PathLike):
        return os.fspath(picture)
    return getattr(picture, "filename", None) or None
