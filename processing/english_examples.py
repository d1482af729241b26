"""From an English plan and its embeddings to the model's examples: what each part reads as, and the lexicon."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from .embedding import Embeds, by_stanza
from .english import typed_words
from .english_lexicon import Lexicographer, Wanted
from .english_planning import EnglishPlan
from .english_prompt import Told, example_of, passage_ids
from .layout import Example
from .pronouncing import words_of

_WORDS_SHOWN = 5
_WORDS_OF_A_TEXT = 2


def english_examples(plan: EnglishPlan, embeds: Embeds, words: Lexicographer) -> EnglishPlan:
    english, banned, (topic, images, texts) = words.english, set(plan.banned), embeds
    avoided = {word.lower() for word in plan.request.avoid}

    def allowed(phrase: str) -> bool:
        """A mother and son may be anyone's, so they read as something wider unless the user spoke of a son."""
        return avoided.isdisjoint(own := phrase.lower().split()) and not banned.issuperset(own[-1:])

    def read(text: str, embedding: np.ndarray, most: int) -> list[str]:
        if embedding.any() and not typed_words(text):
            return english.subjects.read_text(embedding, allowed)[:1]
        return [word for word in english.keywords(text, most) if word.lower() not in banned]

    notes = plan.request.experiences.texts or [""] * len(texts)
    shown = [english.subjects.read_picture(one, allowed)[:_WORDS_SHOWN] if one.any() else [] for one in images]
    noted = [read(text, one, _WORDS_OF_A_TEXT) for text, one in zip(notes, texts)]
    told = [own + [word for step, word in plan.included if step == at] for at, own in enumerate(noted)]
    keywords = read(plan.title, topic, _WORDS_SHOWN)
    title = plan.title.replace("’", "'") if typed_words(plan.title) else " ".join(keywords)

    examples, first = [], 0
    for steps, lines in by_stanza(plan):
        pictures, own = [found[:1] for found in shown[steps]], slice(first, first + len(lines))
        parts = [[one for phrase in part for one in english.keywords(phrase)] for part in pictures]
        parts = [keywords, *parts, *told[steps]]
        wanted = Wanted(
            asked=_asked(
                [plan.title, *notes[steps]], [*map(" ".join, pictures), *keywords, *chain(*told[steps])], words
            ),
            banned=banned,
            parts=parts,
            owed=[(line - first, word) for line, word in plan.owed if own.start <= line < own.stop],
            initials=plan.request.shape.initials[own],
            rhymes=plan.rhymes,
            taken=[words_of(text)[-1] for text in plan.kept_lines if words_of(text)],
        )
        example = example_of(
            Told(str(plan.occasion), title, keywords, pictures, told[steps]), lines, words.speller, len(topic)
        )
        # The words stand in for the pictures, whose embeddings serve only for their clues.
        examples.append(replace(example, image_embeds=images[steps], lexicon=words(wanted)))
        first = own.stop
    return replace(plan, examples=examples, readings=[*zip(shown, noted)])


def with_english_target(plan: EnglishPlan, lines: Sequence[str], words: Lexicographer) -> list[Example]:
    """The poem as the model would write it under this plan, with each line's true length."""
    if (planned := sum(map(len, plan.stanzas))) != len(lines):
        raise ValueError(f"The text_target has {len(lines)} lines, and the options ask for {planned}. Change one.")
    rest, examples = iter(lines), []
    for example in plan.examples:
        own, rhymes = [next(rest) for _ in example.plan], [line.rhyme for line in example.plan]
        counts = map(words.english.dictionary.counts, own)
        told = [
            one._replace(length=one.length if one.length in its else min(its)) for one, its in zip(example.plan, counts)
        ]
        examples.append(replace(example, plan=told, passage_ids=passage_ids(own, rhymes, words.speller), lexicon=None))
    return examples


def _asked(typed: Sequence[str], read: Sequence[str], words: Lexicographer) -> set[str]:
    """What the user typed and what the parts read as, with the words that those call for, such as Mom for mother."""
    english, texts = words.english, [*typed, *read]
    names = {name for text in texts for name in english.names_in(text)}
    asked = names | {word.lower() for text in texts for word in typed_words(text) if word not in names}
    said = f" {' '.join(sorted(asked)).lower()} "
    groups = english.tables["occasions"]["only_if_asked"]
    return asked | {word.strip() for own, more in groups if any(one in said for one in (*own, *more)) for word in own}
