"""Between the pipeline's poems and the page's: its lines, its script, its readings and its card."""

from itertools import pairwise
from typing import cast

from mmtg.card import Card
from mmtg.modeling.poem import Poem
from mmtg.processing.checker import Checker
from mmtg.processing.pictures import PictureBytes
from mmtg.processing.templates import Shape
from mmtg.processing.texts import HAN_CHARACTER, converter, keep_typed
from mmtg.processing.typesetting import make_title
from mmtg.reading import annotate, syllables

from .messages import reword
from .schema import CardOrder, Fault, Line, Order, Reading, Reason, Verse, Written


def pictures_of(order: Order) -> list[PictureBytes]:
    return [PictureBytes(step.jpeg) for step in order.steps]


def as_verse(poem: Poem) -> Verse:
    """A folder's own, older code gives no title and no punctuation."""
    rows = (poem.get("text") or "\n".join(poem["lines"])).split("\n")
    shown = [(row, not before) for before, row in pairwise(["title", *rows]) if row]
    steps = [couplet["step"] for couplet in poem["couplets"] for _ in couplet["lines"]]
    lines = [
        Line(text=text, shown=row, step=step, opens=opens)
        for text, (row, opens), step in zip(poem["lines"], shown, steps)
    ]
    reasons = [
        Reason(
            step=step,
            words=[*dict.fromkeys([*one.get("clues", {}).values(), *one["image_words"], *one["text_words"]])],
            weights=one["weights"],
        )
        for step, one in {couplet["step"]: couplet for couplet in poem["couplets"]}.items()
    ]
    title, style, occasion = poem.get("title", poem["topic"]), poem.get("style", ""), poem.get("occasion", "")
    return Verse(title=title, lines=lines, reasons=reasons, style=style, occasion=occasion, seed=poem.get("seed"))


def convert(written: Written) -> Verse:
    """The verse in the script of its order. Words that were typed, and an acrostic, keep their spelling."""
    options, verse = written.order.options, written.verse
    typed = [options.topic, options.include, options.template, *(step.note for step in written.order.steps)]
    simplify, shape = converter("t2s").convert, Shape(acrostic=options.acrostic, tune=options.tune)

    def spell(text: str, initial: str = "") -> str:
        spelt = keep_typed(simplify(text), typed, options.traditional)
        return initial + spelt[1:] if initial and simplify(initial) == simplify(text[:1]) else spelt

    lines = [
        line.model_copy(
            update={name: spell(getattr(line, name), shape.initials[at : at + 1]) for name in ("text", "shown")}
        )
        for at, line in enumerate(verse.lines)
    ]
    title = make_title(options.topic, shape, verse.texts, options.traditional)
    title = title if simplify(title) == simplify(verse.title) else spell(verse.title)
    return verse.model_copy(update={"title": title, "lines": lines})


def read_verse(written: Written, check: Checker | None) -> Reading:
    """The checker gets only the Chinese characters, so its lines are the page's even after an edit by hand."""
    options, verse = written.order.options, written.verse
    bare = {at: han for at, line in enumerate(verse.texts) if (han := "".join(HAN_CHARACTER.findall(line)))}
    reading = Reading(
        pinyin=[syllables(line.shown) for line in verse.lines],
        gloss=annotate(verse.texts, False, True)["gloss"],
        tones=[[] for _ in verse.lines],
        pattern="",
        faults=[],
    )
    if check and bare:
        poem = "\n".join("\n" * verse.lines[at].opens + han for at, han in bare.items())
        report = check(poem, options.form or None, options.tune or None, options.rhyme_book or None)
        tones, places = iter("".join(line["tones"] for line in report["lines"])), [*bare]
        reading.tones = [
            [next(tones, "") if HAN_CHARACTER.match(one) else "" for one in line.shown] for line in verse.lines
        ]
        reading.pattern = " · ".join(filter(None, (report["variant"], check.prosody.book(report["rhyme_book"]).title)))
        reading.faults = [
            Fault(line=places[min(cast("int", one["line"]), len(places)) - 1], message=reword(str(one["message"])))
            for one in report["faults"]
        ]
    return reading


def draw_card(card: CardOrder) -> bytes:
    couplets = [{"step": line.step, "lines": [line.text], "image": None} for line in card.verse.lines]
    poem = cast("Poem", {"title": card.verse.title, "lines": card.verse.texts, "couplets": couplets})
    return Card(card.size, card.columns, card.pinyin).draw(poem, pictures_of(card.order), "JPEG")
