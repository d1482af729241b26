"""Choosing from an album, and putting it in order."""

import os
from collections.abc import Sequence
from pathlib import Path

from .experiences import Experiences
from .pictures import Picture, natural_order, time_taken

ORDERS = ("name", "time")


def sort_steps(experiences: Experiences, order: str | None) -> Experiences:
    """By file name, or by the time in the EXIF data. Pictures without a time come last, by name."""
    if order is None:
        return experiences
    if order not in ORDERS:
        raise ValueError(f"The order is {order}. Choose {' or '.join(ORDERS)}.")

    def key(step: int) -> tuple[bool, str, object]:
        picture = experiences.images[step]
        time = time_taken(picture) if order == "time" and picture is not None else ""
        return not time, time, natural_order(Path(Path(name_of(picture) or "").name))

    return keep_steps(experiences, sorted(range(len(experiences.images)), key=key))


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
