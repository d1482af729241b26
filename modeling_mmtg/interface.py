"""What the pipeline needs of a processor. It imports none, so that it travels with a saved model."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from os import PathLike
from typing import Any, Protocol, TypeVar

import torch


class Planned(Protocol):
    """A request that the processor has planned."""

    @property
    def title(self) -> str: ...

    @property
    def stanzas(self) -> Sequence[object]: ...

    @property
    def steps(self) -> Sequence[tuple[str | None, str | None]]:
        """Each experience's picture, as a path, and its text."""

    @property
    def readings(self) -> Sequence[tuple[list[str], list[str]]]:
        """The words of each step's picture and text, if the processor read them and not the model."""

    @property
    def style(self) -> str | None: ...

    @property
    def occasion(self) -> str | None: ...

    @property
    def revised(self) -> Sequence[str]:
        """The lines of the poem under revision, if there is one."""

    @property
    def breaks(self) -> Sequence[int]:
        """The lines that open a new section."""

    @property
    def first_steps(self) -> Sequence[int]:
        """Each stanza's. The parts of a long tune may share a step."""

    @property
    def book(self) -> Hashable:
        """What decides the rhymes and tones. Plans share a batch only if they share this."""

    @property
    def seed(self) -> int | None:
        """The input's own."""

    @property
    def date(self) -> str | None:
        """The day, if the album is written a day at a time."""

    @property
    def kept(self) -> Sequence[int]:
        """Where each step stood among those given, if they were sorted, picked or grouped."""

    def present(self, lines: Sequence[str], traditional: bool, /) -> tuple[str, str]:
        """The poem's title, and its text with punctuation and stanzas."""

    def spell(self, lines: Sequence[str], traditional: bool, /) -> list[str]:
        """A poem's first lines, as the user is to read them."""


PlanT = TypeVar("PlanT", bound=Planned)


class Processor(Protocol[PlanT]):
    def plan(self, given: object, shared: Mapping[str, object], /) -> PlanT:
        """Check a topic, a dict of keywords or a request. `shared` holds the keywords that it may leave out."""

    def choose(self, plan: PlanT, encoder: Any, /) -> list[PlanT]:
        """A plan for each poem of an input, which is one unless it is grouped, with the photos that it picks."""

    def refusing(self, code: str, /) -> AbstractContextManager[None]:
        """Gives this code to a refusal that has none."""

    def embed(self, plans: Sequence[PlanT], encoder: Any, /) -> list[PlanT]:
        """The plans, with their experiences embedded. Only the processor knows what kind of thing `encoder` is."""

    def tensors(self, plans: Sequence[PlanT], stanza: int, /) -> dict[str, torch.Tensor]:
        """The arguments of `generate`, for one stanza of each embedded plan."""

    def to(self, device: torch.device, /) -> object:
        """Where the encoder runs."""

    def save_pretrained(self, folder: str | PathLike[str], /) -> object: ...

    def decode(self, token_ids: Sequence[int], *, traditional: bool = False) -> str: ...
