"""From plans to the model's examples: the encoder runs over all inputs at once, and each stanza gets its own steps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .encoders import Embedder, Item
from .english import typed_words
from .english_planning import EnglishPlan
from .layout import Example, Line
from .plain import PlainStyle, han_only
from .planning import Plan
from .spelling import Speller
from .texts import normalize_text

Embeds = tuple[np.ndarray, ...]  # of the topic, the pictures and the texts
_WORDS_SHOWN = 5


def embed_experiences(plans: Sequence[Plan], encoder: Embedder, size: Callable[[], int]) -> list[tuple[Plan, Embeds]]:
    """Each plan with its embeddings. A missing part's is zeros."""
    raw = [plan for plan in plans if plan.request.experiences.embeds is None]
    pictures = _embed([plan.request.experiences.images for plan in raw], encoder.embed_pictures, size)
    texts = _embed([_texts_to_embed(plan) for plan in raw], encoder.embed_texts, size)
    made = ((words[0], images, words[1:]) for images, words in zip(pictures, texts))
    return [_with_steps(plan, *plan.request.experiences.embeds or next(made)) for plan in plans]


def _texts_to_embed(plan: Plan) -> list[str]:
    """The plain style reads its own language itself, which spares loading the text tower."""
    texts = [normalize_text(text) for text in (plan.title, *plan.request.experiences.texts)]
    if isinstance(plan, EnglishPlan):
        return ["" if typed_words(text) else text for text in texts]
    if not plan.is_told_in_words:
        return texts
    return ["" if han_only(text) else text for text in texts]


def _embed(
    rows: Sequence[Sequence[Item | None]], embed: Callable[[Sequence[Item]], ArrayLike], size: Callable[[], int]
) -> list[np.ndarray]:
    if not rows:
        return []
    items = [item for row in rows for item in row]
    embeddings = np.zeros((len(items), size()), np.float32)
    embeddings[np.flatnonzero([bool(item) for item in items])] = np.asarray(embed([item for item in items if item]))
    return np.split(embeddings, np.cumsum([len(row) for row in rows[:-1]], dtype=int))


def _with_steps(plan: Plan, topic: np.ndarray, images: np.ndarray, texts: np.ndarray) -> tuple[Plan, Embeds]:
    if not len(images):  # a topic alone has empty steps
        images = texts = np.zeros((plan.stanzas[-1][-1].step + 1, len(topic)), np.float32)
    return plan, (topic, images, texts)


def by_stanza(plan: Plan) -> list[tuple[slice, list[Line]]]:
    """Each stanza's steps, and its lines with those counted from 0."""
    return [
        (slice(lines[0].step, lines[-1].step + 1), [line._replace(step=line.step - lines[0].step) for line in lines])
        for lines in plan.stanzas
    ]


def from_embeddings(plan: Plan, embeds: Embeds, prompt: list[int], speller: Speller) -> Plan:
    topic, images, texts = embeds
    banned = speller.whole(plan.banned)
    examples = [Example(prompt, topic, images[own], texts[own], lines, banned=banned) for own, lines in by_stanza(plan)]
    return replace(plan, examples=examples)


@dataclass(frozen=True)
class PlainExamples:
    style: PlainStyle
    speller: Speller

    def __call__(self, plan: Plan, embeds: Embeds) -> Plan:
        def allowed(word: str) -> bool:
            return not any(banned in word for banned in plan.banned)

        def read(text: str, embedding: np.ndarray) -> list[str]:
            if embedding.any() and not han_only(text):
                return self.style.subjects.read_text(embedding, allowed)[:1]
            return [*filter(allowed, self.style.words_of(normalize_text(text)))]

        topic, images, texts = embeds
        readings = self.style.read_pictures(images, str(plan.occasion), normalize_text(plan.title), allowed)
        shown = [words[:_WORDS_SHOWN] for words in readings]
        noted = [read(text, one) for text, one in zip(plan.request.experiences.texts or [""] * len(texts), texts)]
        told = [words + [word for step, word in plan.included if step == at] for at, words in enumerate(noted)]
        keywords = read(plan.title, topic)
        title = normalize_text(plan.title) if han_only(plan.title) else "".join(keywords)
        pictures, banned = [words[:1] for words in shown], self.speller.whole(plan.banned)
        heading = str(plan.style), str(plan.occasion), title
        examples = [
            replace(self.example(*heading, keywords, pictures[own], told[own], lines, len(topic)), banned=banned)
            for own, lines in by_stanza(plan)
        ]
        return replace(plan, examples=examples, readings=[*zip(shown, noted)])

    def example(
        self,
        style: str,
        occasion: str,
        title: str,
        keywords: list[str],
        pictures: Sequence[list[str]],
        texts: Sequence[list[str]],
        lines: list[Line],
        embedding_size: int,
    ) -> Example:
        """Writing and training both come through here. `pictures` and `texts` hold each step's words."""
        steps = [[word for word in own + more if self.speller.whole([word])] for own, more in zip(pictures, texts)]
        prompt = self.speller.known(self.speller.look_up(self.style.prompt(style, occasion, title, steps)))
        blank = np.zeros((len(steps), embedding_size), np.float32)
        words = [self.speller.whole(part) for part in (keywords, *pictures, *texts)]
        return Example([*prompt, self.speller.start], blank[0], blank, blank, lines, words=words)
