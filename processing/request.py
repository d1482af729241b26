"""The Request: what the user asked, checked, with its experiences paired. It needs no torch, so a refusal is quick."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from numpy.typing import ArrayLike

from .album import check_pick, sort_steps
from .experiences import Experiences, as_row, embedded_experiences, pair_experiences
from .pictures import check_pictures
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
    "style",
    "occasion",
    "include",
    "avoid",
    *_SHAPE_OPTIONS,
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
    source: str = field(default="", compare=False)  # where it was read, for a refusal to name

    @property
    def keywords(self) -> dict[str, object]:
        """The same request for a pipeline that runs its folder's own code, which knows only the documented call."""
        topic, images, text, embeds = self.experiences
        given = {"images": images, "text": text} if embeds is None else {"embeds": embeds}
        others = {name: value or None for name, value in vars(self).items() if name in REQUEST_OPTIONS}
        return {"topic": topic, **given, **others, **vars(self.shape)}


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
    **shape: Any,
) -> Request:
    """
    Args:
        images: Paths, folders or PIL images, with `None` for a step without one.
        text: Strings, one for each picture, with `None` or `""` for a step without one.
        embeds: The topic's, the pictures' and the texts' embeddings, in the place of `images` and `text`.
        order: Sort the pictures by `name` or `time`.
        pick: Keep this many pictures, those that fit the topic best.
        style: `plain`, `classical` or `lyric`, for a model that has them.
        occasion: The day that the poem is for. Without it, it is inferred.
        include: Words that must appear, as a list or with spaces between them.
        avoid: Words that must not.
        shape: The fields of `Shape`.
    """
    if unknown := shape.keys() - _SHAPE_OPTIONS:
        raise ValueError(f"There is no option {min(unknown)}. Check its spelling.")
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
    if (steps := pick or len(experiences.images)) > _MOST_STEPS:
        raise ValueError(
            f"There are {steps:,} pictures or texts, and a poem has room for {_MOST_STEPS}. "
            "Give fewer, or a topic and --pick to keep those that fit it best."
        )
    check_pictures(experiences.images)
    if embeds is None:
        experiences = sort_steps(experiences, order)
    return Request(experiences, asked, pick, style, occasion, _words(include), _words(avoid))


def _words(given: object) -> list[str]:
    if not all(isinstance(one, str) for one in as_row(given)):
        raise ValueError(f"The words to include or avoid are {given!r}. Give strings.")
    words = [word for one in as_row(given) for word in map(tidy_text, re.split(r"[\s,，、]", str(one))) if word]
    if len(words) > _MOST_WORDS or any(len(word) > _LONGEST_WORD for word in words):
        raise ValueError(f"Give at most {_MOST_WORDS} words to include or avoid, of up to {_LONGEST_WORD} characters.")
    return list(dict.fromkeys(words))


def as_request(given: object, shared: Mapping[str, object]) -> Request:
    """A request, a topic or a dict of keywords. `shared` holds the keywords that the last two leave out."""
    if isinstance(given, Request):
        return given
    if given is None or isinstance(given, str):
        given = {"topic": given or None}
    if not isinstance(given, Mapping):
        raise ValueError(f"An input must be a topic or a dict, not {type(given).__name__}. Pass pictures as images=.")
    return make_request(**{**shared, **{name: value for name, value in given.items() if value is not None}})
