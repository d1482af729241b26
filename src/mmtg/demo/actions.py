"""What the page asks of the models."""

import json
from collections.abc import Callable
from functools import cache, cached_property
from typing import cast

from mmtg.loading import BUNDLED, STYLER, load_pipeline, load_styler
from mmtg.loading.language import language_of
from mmtg.loading.pipeline import LoadedPipeline
from mmtg.modeling.pipeline_mmtg import MMTGPipeline
from mmtg.processing.checker import Checker
from mmtg.processing.encoders import Encoder
from mmtg.processing.picking import pick_steps
from mmtg.processing.pictures import PictureBytes, open_picture
from mmtg.processing.prosody import Prosody
from mmtg.processing.templates import Shape

from .offer import SHAKESPEARE, Offer, Tables, offer_of
from .photos import RecentEmbeddings
from .schema import ALTERNATIVES, MOST_LINES, Album, Line, Order, Revision, Verse, Written
from .verses import as_verse, pictures_of

Tell = Callable[[dict[str, object]], None]  # news for the page, while a job runs


class Poets:
    """The given model, and the bundled one of the other language, which is loaded when it is first asked for."""

    def __init__(self, pipe: LoadedPipeline) -> None:
        own = language_of(pipe.processor.tokenizer)
        self._pipes, self._tables = {own: pipe}, {own: cast("Tables", vars(pipe.processor))}
        for language, folder in BUNDLED.items():
            if language != own and folder.is_dir():
                self._tables[language] = json.loads((folder / "processor_config.json").read_bytes())
        self._encoders, self._styler = cache(RecentEmbeddings), cache(load_styler)
        self._device = pipe.device
        self._used: set[object] = set()

    @cached_property
    def offers(self) -> dict[str, Offer]:
        return {language: offer_of(language, tables, STYLER.is_dir()) for language, tables in self._tables.items()}

    @cached_property
    def checker(self) -> Checker | None:
        prosody = Prosody(self._tables.get("zh", {}).get("prosody"))
        return Checker(prosody) if prosody.has_rhymes else None

    def write(self, order: Order, tell: Tell) -> Verse:
        def show(lines: list[tuple[int, str]]) -> None:
            tell({"lines": lines})

        shape = Shape(template=order.options.template, acrostic=order.options.acrostic)
        if max(len(shape.template_rows), len(shape.initials)) > MOST_LINES:
            raise ValueError(f"The page writes at most {MOST_LINES} lines. Shorten the template or the acrostic.")
        return self._call(order, tell, {}, {"on_lines": show})[0]

    def rewrite(self, revision: Revision, tell: Tell) -> list[Line]:
        """Only new lines go back, so the others cannot change."""
        verse, at = revision.verse, revision.line
        asked = {"poem": verse.texts, "rewrite": [at + 1], "samples": ALTERNATIVES}
        asked |= {name: value for name, value in (("style", verse.style), ("occasion", verse.occasion)) if value}
        lines = [one.lines[at] for one in self._call(revision.order, tell, asked, {})]
        placed = {"step": verse.lines[at].step, "opens": verse.lines[at].opens}
        return [line.model_copy(update=placed) for line in lines]

    def pick(self, album: Album, tell: Tell) -> list[int]:
        self._announce((album.language, True), "picking", tell)
        processor = self._pipe(album.language).processor
        encoder = Encoder(processor.encoder, processor.encoder_revision)
        kept = pick_steps([*map(PictureBytes, album.jpegs)], album.topic, album.count, encoder)
        self._used.add((album.language, True))
        return kept

    def restyle(self, written: Written, tell: Tell) -> list[str]:
        self._announce(SHAKESPEARE, "writing", tell)
        styled = self._styler(device=self._device)("\n".join(written.verse.texts), verse=True).split("\n")
        self._used.add(SHAKESPEARE)
        return styled

    def _call(self, order: Order, tell: Tell, asked: dict[str, object], ours: dict[str, object]) -> list[Verse]:
        """`ours` are the keywords that a folder's own code may not know."""
        self._announce(use := (order.language, bool(order.steps)), "writing", tell)
        pipe = self._pipe(order.language)
        given = {name: value.strip() if isinstance(value, str) else value for name, value in order.options}
        keywords = {name: value for name, value in given.items() if value and (name, value) != ("style", SHAKESPEARE)}
        if keywords.pop("no_rhyme", False):
            keywords |= {"rhyme": False}
        keywords["text"] = [step.note for step in order.steps]
        if isinstance(pipe, MMTGPipeline):
            keywords |= ours | {"images": pictures_of(order), "encoder": self._encoders(pipe.processor.clip)}
        else:
            keywords["images"] = [*map(open_picture, pictures_of(order))]
        poems = pipe(None, **keywords | asked)
        self._used.add(use)
        return [*map(as_verse, poems)]

    def _announce(self, use: object, stage: str, tell: Tell) -> None:
        """A first use loads weights, and may download them."""
        tell({"stage": stage if use in self._used else "loading"})

    def _pipe(self, language: str) -> LoadedPipeline:
        if language not in self._tables:
            raise ValueError("This server has no model for that language. Choose another.")
        if language not in self._pipes:
            self._pipes[language] = load_pipeline(device=self._device, language=language)
        return self._pipes[language]
