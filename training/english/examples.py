"""An English poem as an example: asked for in one of the ways that users ask."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mmtg.processing.english_lexicon import Lexicographer
from mmtg.processing.english_prompt import Told, example_of, passage_ids, spaced
from mmtg.processing.layout import Example, Line, count_couplets, spread_steps
from mmtg.processing.occasions import USUAL_OCCASION
from mmtg.processing.pronouncing import Dictionary, words_of
from mmtg.training.examples.epochs import EpochDataset
from mmtg.training.examples.items import Item
from mmtg.training.plain.corpus import PlainPoem

_NEED_NO_TOPIC = (USUAL_OCCASION, "season", "travel", "pet")


def heard_rhymes(lines: Sequence[str], dictionary: Dictionary) -> list[int]:
    """As a plan has them: a negative number for each pair of lines that rhyme, and 0 for the others."""
    groups = [0] * len(lines)
    for at in range(len(lines)):
        for first in (at - 1, at - 2):
            if first >= 0 and not (groups[first] or groups[at]) and dictionary.rhyme(lines[first], lines[at]):
                groups[first] = groups[at] = -at
    return groups


class EnglishDataset(EpochDataset):
    def __init__(
        self, poems: Sequence[PlainPoem], words: Lexicographer, syllables: Sequence[int], embedding_size: int, seed: int
    ) -> None:
        self.poems, self.syllables, self.embedding_size, self.seed = poems, syllables, embedding_size, seed
        self.speller, self.dictionary = words.speller, words.english.dictionary
        self.function_words = words.english.function_words

    def __len__(self) -> int:
        return len(self.poems)

    def __getitem__(self, index: int) -> Item:
        return Item(self.example(self.poems[index], self.rng(index)))

    def lengths(self) -> np.ndarray:
        """Exact, so that a batch has next to no padding."""
        examples = (self[index].example for index in range(len(self)))
        return np.array([len(one.prompt_ids) + len(one.passage_ids) for one in examples])

    def example(self, poem: PlainPoem, rng: np.random.Generator) -> Example:
        subjects = poem.subjects if rng.random() > 0.08 else []
        steps = spread_steps(len(subjects) or min(count_couplets(len(poem.lines)), 5), len(poem.lines))
        pictures = [[subject] for subject in subjects] or [[] for _ in range(steps[-1] + 1)]
        couplets = [" ".join(line for line, own in zip(poem.lines, steps) if own == at) for at in range(len(pictures))]
        texts = [self._note(couplet, own, rng) for couplet, own in zip(couplets, pictures)]
        topic = poem.title if rng.random() > (0.15 if poem.occasion in _NEED_NO_TOPIC else 0.02) else ""
        occasion = poem.occasion if rng.random() > 0.05 or not topic else USUAL_OCCASION  # as when it is not inferred

        draw, rhymes = rng.random(), heard_rhymes(poem.lines, self.dictionary)
        if draw < 0.1:  # no rhyme, or a given one
            rhymes = [-rhyme * (draw < 0.05) for rhyme in rhymes]
        said = [sum(self.syllables[token] for token in line) for line in spaced(poem.lines, self.speller)]
        lengths = said if len(said) % 2 else [count // 2 * 2 for count in said]  # all but a haiku's are whole feet
        told = Told(occasion, topic, self._content(topic), pictures, texts)
        example = example_of(told, [*map(Line, steps, lengths, rhymes)], self.speller, self.embedding_size)
        return replace(example, passage_ids=passage_ids(poem.lines, rhymes, self.speller))

    def _note(self, couplet: str, subject: list[str], rng: np.random.Generator) -> list[str]:
        """Now and then, a word or two of the lines."""
        words = [word for word in self._content(couplet) if word.lower() not in " ".join(subject)]
        count = int(rng.choice(3, p=(0.82, 0.13, 0.05)))
        return [words[at] for at in sorted(rng.permutation(len(words))[:count])]

    def _content(self, text: str) -> list[str]:
        return [word for word in words_of(text) if word.lower() not in self.function_words]
