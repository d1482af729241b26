"""The options that a model has. The page shows and sends no others."""

from typing import TypedDict

from pypinyin import lazy_pinyin

from mmtg.processing.english import EnglishTables
from mmtg.processing.english_forms import FORMS, SCHEMES
from mmtg.processing.patterns import form_variants
from mmtg.processing.plain import CLASSICAL, PlainTables
from mmtg.processing.prosody import OWN_BOOK, Prosody, ProsodyTables

SHAKESPEARE = "shakespeare"

Choice = tuple[str, str]  # a value, and its Chinese name; of a tune, its pinyin
Offer = dict[str, list[Choice]]  # by option. One that is typed or ticked has no choices


class Tables(TypedDict, total=False):
    """Of a processor, or of its saved config."""

    subwords: bool
    prosody: ProsodyTables | None
    plain: PlainTables | None
    english: EnglishTables | None


def offer_of(language: str, tables: Tables, has_styler: bool) -> Offer:
    offer: Offer = {"topic": []}
    if language == "en":
        if english := tables.get("english"):
            offer |= {name: [] for name in ("include", "avoid", "acrostic", "rhyme", "no_rhyme")}
            offer["occasion"] = [(name, one["names"][0]) for name, one in english["occasions"]["occasions"].items()]
            offer |= {"form": [(name, "") for name in FORMS], "scheme": [(name, "") for name in SCHEMES]}
        return offer | ({"style": [(SHAKESPEARE, "")]} if has_styler else {})
    prosody, plain = Prosody(tables.get("prosody")), tables.get("plain")
    typed = ["acrostic", "traditional", *["include", "avoid", "template"] * (not tables.get("subwords"))]
    offer |= {name: [] for name in typed + ["rhyme", "no_rhyme"] * prosody.has_rhymes}
    tunes = sorted({*prosody.tunes, *prosody.tune_names}, key=lambda name: (-prosody.tune_uses.get(name, 0), name))
    chosen: Offer = {
        "form": [(name, name) for name in dict.fromkeys(form_variants(one, prosody)[0].name for one in prosody.forms)],
        "tune": [(name, "".join(lazy_pinyin(name))) for name in tunes],
    }
    if prosody.old_books:
        chosen["rhyme_book"] = [(name, prosody.book(name).title) for name in (OWN_BOOK, *prosody.old_books)]
    if plain:
        chosen["style"] = [(name, "") for name in (*plain["styles"], CLASSICAL)]
        chosen["occasion"] = [(name, one["names"][0]) for name, one in plain["occasions"]["occasions"].items()]
    return offer | {name: choices for name, choices in chosen.items() if choices}
