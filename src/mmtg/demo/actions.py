"""What the page's controls do. Nothing is kept here: each visitor's photos and poem live in that visitor's state."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from mmtg.modeling.pipeline_mmtg import MMTGPipeline
from mmtg.modeling.poem import Poem
from mmtg.processing.pictures import WORKING_SIDE, open_picture

from .streaming import stream_poem
from .views import as_jpeg, partial_html, poem_html

MOST_PHOTOS = 10
ALTERNATIVES = 3


@dataclass
class Written:
    """A poem with the request that made it, so that a rewrite does not depend on what the controls hold by then."""

    photos: list[bytes]
    request: dict[str, object]
    poem: Poem
    pipe: MMTGPipeline
    styler: Callable[[str], str] | None = None
    alternatives: list[Poem] = field(default_factory=list)

    @property
    def html(self) -> str:
        styled = self.styler("\n".join(self.poem["lines"])).split("\n") if self.styler else ()
        return poem_html(self.poem, self.photos, styled)


def read_photos(paths: Sequence[Path], room: int) -> tuple[list[bytes], list[str]]:
    """Small copies of the readable photos, and a message for each of the others."""
    photos: list[bytes] = []
    messages = []
    for path in paths:
        try:
            if len(photos) >= room:
                raise ValueError(f"{path}: the page holds {MOST_PHOTOS} photos. Remove one first.")
            picture = open_picture(path)
        except (ValueError, OSError) as error:
            messages.append(str(error).replace(str(path), path.name))
        else:
            picture.thumbnail((WORKING_SIDE, WORKING_SIDE))
            photos.append(as_jpeg(picture))
    return photos, messages


def write(
    pipe: MMTGPipeline, photos: list[bytes], request: dict[str, object], styler: Callable[[str], str] | None = None
) -> Iterator[str | Written]:
    """The page as the lines arrive, and at last the poem. `request` holds the pipeline's keywords but `images`."""
    title = str(request["topic"] or "")
    yield partial_html(title, photos, [])
    for update in stream_poem(pipe, images=_open(photos), **request):
        if isinstance(update, list):
            yield partial_html(title, photos, update)
        else:
            yield Written(photos, request, update, pipe, styler)


def rewrite(written: Written, number: int) -> None:
    """Take the best new line. The alternatives end with the poem as it was."""
    options = written.request | {"poem": written.poem["lines"], "rewrite": [number], "samples": ALTERNATIVES}
    written.alternatives = [*written.pipe(None, images=_open(written.photos), **options), written.poem]
    written.poem = written.alternatives[0]


def _open(photos: Sequence[bytes]) -> list[Image.Image]:
    return [Image.open(io.BytesIO(photo)) for photo in photos]
