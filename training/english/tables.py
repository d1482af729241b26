"""The English poet's tables: from the corpus, the dictionary, the list of occasions and the starter's subjects."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import yaml

from mmtg.data.text_files import read_text
from mmtg.loading import STARTER
from mmtg.modeling import MMTGModel
from mmtg.modeling.recital import BYTES_A_LINE, LearntLines
from mmtg.modeling.vocabulary_bridge import VocabularyBridge
from mmtg.processing.english import EnglishTables, as_searched, forms_of, typed_words, word_cues
from mmtg.processing.english_prompt import line_ids
from mmtg.processing.occasions import OccasionTable
from mmtg.processing.packing import pack, unpack
from mmtg.processing.pronouncing import Dictionary, pack_dictionary, words_of
from mmtg.processing.spelling import Speller
from mmtg.processing.subjects import SubjectTable
from mmtg.training.plain.corpus import PlainPoem
from mmtg.training.plain.tables import occasion_table
from mmtg.training.recipe import EnglishRecipe

from .dictionary import onset, read_phones, sounds_of
from .examples import heard_rhymes

_FEWEST_USES = 3  # of a subject, a keyword, or a function word at the end of a line
_LEAST_ARRIVAL = 0.3
_NATS_OF_A_WORD = 5


def english_tables(recipe: EnglishRecipe, poems: Sequence[PlainPoem], model: MMTGModel) -> EnglishTables:
    listed, phones = yaml.safe_load(read_text(Path(recipe.occasions))), read_phones(Path(recipe.dictionary))
    packed = pack_dictionary((word, sounds_of(ways)) for word, ways in phones.items())
    dictionary, subjects = Dictionary(packed), _subjects(listed, poems, model)
    lines = [words_of(line) for poem in poems for line in poem.lines]
    # A line's first word has a capital whatever it is, and a name can open a line too.
    inner = Counter(word for line in lines for word in line[1:])
    proper = {word for word in inner if word[0].isupper() and not re.match("I$|I'", word)}
    function_words, last = listed["function_words"].split(), Counter(line[-1].lower() for line in lines if line)
    common = {*inner, *function_words, *(word for phrase in subjects["words"] for word in words_of(phrase))}
    common = {word for word in common if word.islower() and word in dictionary and not re.match("i$|i'", word)}
    endings = {
        word: one for word, one in _endings(poems, dictionary).items() if word not in listed["weak_rhymes"].split()
    }
    return EnglishTables(
        dictionary=packed,
        vocabulary=" ".join(sorted(common | {word for word in inner if re.match("I$|I'", word)})),
        proper=" ".join(sorted(proper)),
        function_words=" ".join(function_words),
        dangling=" ".join(word for word in function_words if last[word] < _FEWEST_USES),
        endings={word: (rhyme, onset(phones[word], rhyme)) for word, rhyme in endings.items()},
        keywords=_keywords(poems),
        subjects=subjects,
        occasions=_occasions(listed, poems, recipe.occasions),
        precedence=" ".join(listed["occasions"]),
    )


def add_learnt_lines(model: MMTGModel, poems: Sequence[PlainPoem], speller: Speller) -> None:
    """Each line both without a cue and with one, since a scorer sees the cue."""
    rows = [line_ids(line, is_cued, speller) for poem in poems for line in poem.lines for is_cued in (False, True)]
    width = max(map(len, rows))
    model.config.learnt_line_bytes = BYTES_A_LINE * len(rows) * 3 // 4
    model.learnt_lines = LearntLines(model.config.learnt_line_bytes)
    model.learnt_lines.add(torch.tensor([row + [-1] * (width - len(row)) for row in rows]))


def _endings(poems: Sequence[PlainPoem], dictionary: Dictionary) -> dict[str, str]:
    """Each rhyme word's rhyme. That of wind or tears is the one that the corpus mostly gives it."""
    heard = defaultdict[str, Counter[str]](Counter)
    for poem in poems:
        groups = heard_rhymes(poem.lines, dictionary)
        for group in set(groups) - {0}:
            pair = [line for line, own in zip(poem.lines, groups) if own == group]
            for line in pair:
                heard[words_of(line)[-1].lower()].update(sorted(dictionary.rhyme(*pair)))
    return {word: counts.most_common(1)[0][0] for word, counts in sorted(heard.items())}


def _keywords(poems: Sequence[PlainPoem]) -> dict[str, float]:
    """A word is worth more the more often the poems that are told it have it, and the rarer it is in others."""
    asked, arrived, usual = Counter[str](), Counter[str](), Counter[str]()
    for poem in poems:
        usual.update(said := set(words_of(" ".join(poem.lines).lower())))
        for word in {word.lower() for text in (poem.title, *poem.subjects) for word in typed_words(text)}:
            asked[word] += 1
            arrived[word] += not said.isdisjoint(forms_of(word))

    def worth(word: str) -> float:
        if (share := arrived[word] / asked[word]) < _LEAST_ARRIVAL:
            return 0
        return round(max(share * math.log(share * len(poems) / (usual[word] + 1)) / _NATS_OF_A_WORD, 0), 2)

    return {word: worth(word) for word, count in sorted(asked.items()) if count >= _FEWEST_USES}


def _subjects(listed: dict[str, list[str]], poems: Sequence[PlainPoem], model: MMTGModel) -> SubjectTable:
    """The starter's, each called by its first gloss."""
    assert model.bridge
    table: SubjectTable = json.loads((STARTER / "processor_config.json").read_bytes())["plain"]["subjects"]
    words = [re.sub("^(a|an|the) ", "", glosses[0]) for glosses in table["glosses"]]
    uses = Counter(subject for poem in poems for subject in poem.subjects)

    def serves(word: str, wider: int) -> bool:
        is_known = uses[word] >= _FEWEST_USES or wider < 0 or words[wider] in listed["wide_subjects"]
        return is_known and word not in listed["vague_subjects"]

    served = [int(serves(*own)) for own in zip(words, table["wider"])]
    return without_medium({**table, "words": words, "uses": served}, model.bridge)


def without_medium(table: SubjectTable, bridge: VocabularyBridge) -> SubjectTable:
    """With rows that ignore how paintings differ from photos, so that a painting reads as what it shows."""
    rows = unpack(table["rows"])
    kept = bridge.centre_pictures(torch.from_numpy(rows) + bridge.image_mean).numpy()
    offsets = np.array(table["offsets"]) + (rows - kept) @ bridge.image_mean.numpy()
    return {**table, "rows": pack(kept), "offsets": offsets.round(5).tolist()}


def _occasions(listed: dict, poems: Sequence[PlainPoem], source: str) -> OccasionTable:
    """Each word gets a space on both sides, as `as_searched` gives the text's."""

    def whole(words: Sequence[str]) -> list[str]:
        return [f" {word.replace('_', ' ')} " for word in words]

    table = occasion_table(listed, poems, source, [set(word_cues(as_searched(poem.title))) for poem in poems])
    for occasion in table["occasions"].values():
        occasion["signs"], occasion["avoid"] = whole(occasion["signs"]), whole(occasion["avoid"])
    table["only_if_asked"] = [(whole(words), whole(more)) for words, more in table["only_if_asked"]]
    table["hints_of_loss"] = whole(table["hints_of_loss"])
    return table
