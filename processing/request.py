"""The Request: what the user asked, checked, with its experiences paired. It needs no torch, so a refusal is quick."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike

from .album import check_pick, keep_steps, sorted_steps, steps_by_day
from .experiences import Experiences, as_row, embedded_experiences, pair_experiences
from .picture_sources import fetched
from .pictures import check_pictures
from .refusals import check_types, refusal, refusing
from .templates import MOST_LINES, Shape
from .texts import tidy_text

_SHAPE_OPTIONS = {one.name for one in fields(Shape)}
REQUEST_OPTIONS = {
    "topic",
    "images",
    "text",
    "embeds",
    "order",
    "pick",
    "group",
    "seed",
    "style",
    "occasion",
    "include",
    "avoid",
    *_SHAPE_OPTIONS,
}
_TYPES = {
    **dict.fromkeys({"order", "group", "style", "occasion", *_SHAPE_OPTIONS}, (str, "a string")),
    **dict.fromkeys(("pick", "seed"), (Integral, "a whole number")),
    "lines": (Integral | str, "a whole number, or lengths in a string"),
    "rhyme": (str | bool, "a character or False"),
    "poem": (Iterable, "a string or a list of lines"),
    "rewrite": (Integral | Iterable, "a whole number or a list of them"),
}
_MOST_WORDS, _LONGEST_WORD = 100, 20
_MOST_STEPS = MOST_LINES // 2


@dataclass(frozen=True)
class Request:
    experiences: Experiences
    shape: Shape
    pick: int | None = None
    style: str | None = None
    occasion: str | None = None
    include: Sequence[str] = ()
    avoid: Sequence[str] = ()
    seed: int | None = None
    kept: Sequence[int] = ()  # where each step stood among those given, if they were sorted, picked or grouped
    days: Mapping[str, Sequence[int]] = field(default_factory=dict)  # each one's steps, if each is to have a poem
    date: str | None = None  # of one of those days
    source: str = field(default="", compare=False)  # where it was read, for a refusal to name

    @property
    def keywords(self) -> dict[str, object]:
        """The same request for a pipeline that runs its folder's own code, which knows only the documented call."""
        topic, images, text, embeds = self.experiences
        given = {"images": images, "text": text} if embeds is None else {"embeds": embeds}
        others = {name: value or None for name, value in vars(self).items() if name in REQUEST_OPTIONS}
        others |= {"seed": self.seed, "group": "day" if self.days else None, **vars(self.shape)}
        return {"topic": topic, **given, **{name: value for name, value in others.items() if value is not None}}

    def of_steps(self, steps: Sequence[int]) -> "Request":
        kept = [self.kept[step] for step in steps] if self.kept else steps
        pick = self.pick and min(self.pick, len(steps))
        return replace(self, experiences=keep_steps(self.experiences, steps), kept=kept, pick=pick, days={})

    def by_day(self) -> list["Request"]:
        return [replace(self.of_steps(steps), date=date) for date, steps in self.days.items()]


@refusing("bad_request")
def make_request(
    topic: object = None,
    images: object = None,
    text: object = None,
    embeds: Sequence[ArrayLike] | None = None,
    order: str | None = None,
    pick: int | None = None,
    style: str | None = None,
    occasion: str | None = None,
    include: object = None,
    avoid: object = None,
    group: str | None = None,
    seed: int | None = None,
    **shape: Any,
) -> Request:
    """
    Args:
        images: Paths, folders, bytes, open files, arrays, data URIs or PIL images, with `None` for a step without one.
        text: Strings, one for each picture, with `None` or `""` for a step without one.
        embeds: The topic's, the pictures' and the texts' embeddings, in the place of `images` and `text`.
        order: Sort the pictures by `name` or `time`.
        pick: Keep this many photos, as `picking.py` chooses them. With `group`, that many of each day.
        style: `plain`, `classical` or `lyric`, for a model that has them.
        occasion: The day that the poem is for. Without it, it is inferred.
        include: Words that must appear, as a list or with spaces between them.
        avoid: Words that must not.
        group: With `day`, each day gets a poem.
        seed: This input's own, in the place of one that comes from the call's.
        shape: The fields of `Shape`.
    """
    if unknown := shape.keys() - _SHAPE_OPTIONS:
        near = "".join(f" Did you mean {one}?" for one in get_close_matches(min(unknown), REQUEST_OPTIONS, 1))
        raise refusal(
            "unknown_option", ValueError(f"There is no option {min(unknown)}.{near or ' Check its spelling.'}")
        )
    check_types(dict(shape, order=order, pick=pick, style=style, occasion=occasion, group=group, seed=seed), _TYPES)
    for name, items in (("poem", (str, "made of strings")), ("rewrite", (Integral, "made of whole numbers"))):
        for item in as_row(shape.get(name)):
            check_types({name: item}, {name: items})
    if group not in (None, "day"):
        raise ValueError(f"Pictures cannot be grouped by {group}. Choose day.")
    if embeds is None:
        experiences = pair_experiences(topic, images, text)
    elif not as_row(images) and not as_row(text):
        experiences = embedded_experiences(topic, embeds)
    else:
        raise ValueError("There are embeddings as well as pictures or texts. Give one or the other.")
    asked = Shape(**shape)
    if embeds is None and not any(
        (experiences.topic, *experiences.images, *experiences.texts, asked.poem, asked.acrostic, include, occasion)
    ):
        raise ValueError("There is nothing to write from: no topic, 0 pictures and 0 texts. Give at least one.")
    if pick is not None:
        check_pick(experiences, pick)
    if not group:
        _check_room(pick or len(experiences.images))
    check_pictures(experiences.images, only_missing=bool(pick))
    days = steps_by_day(experiences.images, order) if group else {}
    for steps in days.values():
        _check_room(min(pick or len(steps), len(steps)))
    request = Request(experiences, asked, pick, style, occasion, _words(include), _words(avoid), seed, days=days)
    is_sorted = order is not None and embeds is None and not group
    return request.of_steps(sorted_steps(experiences.images, order)) if is_sorted else request


@refusing("too_many_pictures")
def _check_room(steps: int) -> None:
    if steps > _MOST_STEPS:
        raise ValueError(
            f"There are {steps:,} pictures or texts, and a poem has room for {_MOST_STEPS}. "
            "Give fewer, or --pick to keep the best."
        )


def _words(given: object) -> list[str]:
    if not all(isinstance(one, str) for one in as_row(given)):
        raise refusal("wrong_type", TypeError(f"The words to include or avoid are {given!r}. Give strings."))
    words = [word for one in as_row(given) for word in map(tidy_text, re.split(r"[\s,，、]", str(one))) if word]
    if len(words) > _MOST_WORDS or any(len(word) > _LONGEST_WORD for word in words):
        raise ValueError(f"Give at most {_MOST_WORDS} words to include or avoid, of up to {_LONGEST_WORD} characters.")
    return list(dict.fromkeys(words))


def as_request(given: object, shared: Mapping[str, object], fetch: bool = False) -> Request:
    """A request, a topic or a dict of keywords. `shared` holds the keywords that the last two leave out.

    URLs are fetched only with `fetch`, which is for pictures that a program names, and never for a file's.
    """
    if isinstance(given, Request):
        return given
    if given is None or isinstance(given, str):
        given = {"topic": given or None}
    if not isinstance(given, Mapping):
        message = f"An input must be a topic or a dict, not {type(given).__name__}. Pass pictures as images=."
        raise refusal("wrong_type", TypeError(message))
    keywords: dict[str, Any] = {**shared, **{str(name): value for name, value in given.items() if value is not None}}
    if fetch:
        keywords["images"] = [*map(fetched, as_row(keywords.get("images")))]
    return make_request(**keywords)
