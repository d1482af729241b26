"""Between text and the decoder's tokens."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

import torch
from transformers import PreTrainedTokenizerBase

from .layout import END_TOKEN, LINE_TOKEN, OTHER_BOOK, SPELLING, START_TOKEN
from .prosody import Book, Prosody
from .texts import normalize_text, tidy_spaces, to_traditional


def rhyme_code(rhyme: int, book: Book) -> int:
    """A line's or a token's rhyme, as the model takes it."""
    return book.told(rhyme) + OTHER_BOOK * rhyme if rhyme > 0 and book.tables else rhyme


class Speller:
    def __init__(self, tokenizer: PreTrainedTokenizerBase, prosody: Prosody) -> None:
        self.tokenizer, self.prosody = tokenizer, prosody
        self.start, self.line_break, self.end = tokenizer.convert_tokens_to_ids([START_TOKEN, LINE_TOKEN, END_TOKEN])
        self.pad = self.end if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        self._classes: dict[Book, torch.Tensor] = {}

    @cached_property
    def texts(self) -> list[str]:
        """Each token's text without the spaces around it. A special token, and a part of a character, have none."""
        texts = self.tokenizer.batch_decode([[index] for index in range(len(self.tokenizer))], skip_special_tokens=True)
        return ["" if "\ufffd" in text else text.strip() for text in texts]

    def classes(self, book: Book) -> torch.Tensor:
        """Each token's rhyme, its tone, whether it is one letter and, given the old books, its tone as a rhyme word."""
        if book not in self._classes:
            rows = [
                (
                    rhyme_code(book.written_rhyme(text[-1:]), book),
                    book.written_tone(text),
                    len(text) == 1 and text.isalpha(),
                    book.rhyming_tone(text),
                )
                for text in self.texts
            ]
            self._classes[book] = torch.tensor(rows).T[: 4 if self.prosody.old_books else 3]
        return self._classes[book]

    def as_typed(self, texts: Sequence[str]) -> list[list[int]]:
        """Text that spells a special token stays text."""
        if not texts:
            return []
        return self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return self.tokenizer.get_vocab()

    def look_up(self, tokens: Iterable[str]) -> list[int]:
        """The ids of those that the vocabulary has."""
        return [self._vocabulary[token] for token in tokens if token in self._vocabulary]

    def whole(self, words: Iterable[str]) -> list[list[int]]:
        """The tokens of each word that a model of characters can write."""
        return [ids for word in words if len(ids := self.look_up(word)) == len(word)]

    def known(self, token_ids: Sequence[int]) -> list[int]:
        left_out = (self.start, self.line_break, self.end, self.pad, self.tokenizer.unk_token_id)
        return [token for token in token_ids if token not in left_out]

    def pin(self, character: str) -> int:
        """The character's token. It carries its spelling too, since the vocabulary may lack or simplify it."""
        tokens = self.as_typed([normalize_text(character)])[0]
        stand_in = self.pad if self.tokenizer.unk_token_id is None else self.tokenizer.unk_token_id
        if stand_in == self.end:
            stand_in = self.as_typed(["_"])[0][0]
        token = tokens[0] if len(tokens) == 1 else stand_in
        return token if self.tokenizer.decode([token]) == character else token + SPELLING * ord(character)

    def decode(self, ids: list[int], skip_special_tokens: bool, traditional: bool) -> str:
        if not skip_special_tokens:
            return self._spell(ids, False)
        if self.start in ids:
            ids = ids[ids.index(self.start) + 1 :]
        runs = groupby(ids, lambda token: token == self.line_break)
        text = "\n".join(tidy_spaces(self._spell(list(run), True)) for is_break, run in runs if not is_break)
        return (to_traditional(text) if traditional else text).rstrip("\n")

    def _spell(self, ids: list[int], skip_special_tokens: bool) -> str:
        pieces: list[str] = []
        for spelled, run in groupby(ids, lambda token: token >= SPELLING):
            if spelled:
                pieces.extend(chr(token // SPELLING) for token in run)
            else:
                pieces.append(self.tokenizer.decode(list(run), skip_special_tokens=skip_special_tokens))
        return "".join(pieces)
