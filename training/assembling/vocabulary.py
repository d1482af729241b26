"""What a model takes from its corpus before training: a tokenizer, the token table and the bridge's prior."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers
from torch.nn.functional import normalize
from transformers import PreTrainedTokenizerFast

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.modeling import MMTGModel
from mmtg.processing.layout import END_TOKEN, LINE_TOKEN, START_TOKEN
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.examples.texts import WORKS_AT_ONCE, Works, joined

PAD_TOKEN, UNKNOWN_TOKEN = "<|pad|>", "<|unknown|>"
PRIOR_WEIGHT = 0.8
_GLOSS_TEMPLATE = "a photo of {}"
_GLOSS_WEIGHT = 1.5  # beside the token's own text
_SHORTEST_GLOSSED_ROW = 1.2  # times the median row; a long row is a word that can be seen
_SHARE_OF_CHARACTERS = 0.9  # of a corpus's tokens, for a model that writes characters
_PROJECTOR_STEPS = 100
_FIRST_TOKENS = (PAD_TOKEN, START_TOKEN, LINE_TOKEN, END_TOKEN, UNKNOWN_TOKEN, *map(chr, range(32, 127)))


def character_tokenizer(works: Works, size: int, known: Sequence[str] = ()) -> PreTrainedTokenizerFast:
    """One token for each of ASCII and the `size` commonest other characters. `known` tokens keep their ids."""
    counts = works.character_counts
    written = [
        text for text, _ in counts.most_common() if not text.isascii() and unicodedata.category(text)[0] in "LNP"
    ]
    tokens = dict.fromkeys([*known, *_FIRST_TOKENS, *written[:size]])
    backend = Tokenizer(models.WordLevel({token: index for index, token in enumerate(tokens)}, UNKNOWN_TOKEN))
    backend.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    backend.decoder = decoders.Fuse()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token=PAD_TOKEN, unk_token=UNKNOWN_TOKEN, eos_token=END_TOKEN
    )
    tokenizer.add_tokens([token for token in tokens if len(token) > 1], special_tokens=True)
    return tokenizer


def has_character_tokenizer(processor: MMTGProcessor) -> bool:
    return isinstance(processor.tokenizer.backend_tokenizer.decoder, decoders.Fuse)


def count_tokens(works: Works, processor: MMTGProcessor, vocab_size: int) -> np.ndarray:
    counts = np.zeros(vocab_size, dtype=np.int64)
    if has_character_tokenizer(processor):
        for token, index in processor.tokenizer.get_vocab().items():
            counts[index] = works.character_counts[token]
        return counts
    for start in range(0, len(works), WORKS_AT_ONCE):
        rows = processor.tokenize([joined([work]) for work in works[start : start + WORKS_AT_ONCE]])
        counts += np.bincount(np.fromiter(chain.from_iterable(rows), int), minlength=vocab_size)
    return counts


def writes_subwords(processor: MMTGProcessor, counts: np.ndarray) -> bool:
    """The corpus decides: half of a Chinese BERT's vocabulary is `##` pieces, which Chinese text never uses."""
    uses = counts[: len(processor.tokenizer)] * (
        np.arange(len(processor.tokenizer)) != processor.tokenizer.unk_token_id
    )
    is_character = np.array([len(text) == 1 for text in processor.token_texts()])
    return bool(uses @ is_character < _SHARE_OF_CHARACTERS * uses.sum())


def table_rows(model: MMTGModel, processor: MMTGProcessor) -> dict[str, torch.Tensor]:
    """The embedding of each token that has a row."""
    ids = model.token_table.scales.nonzero()[:, 0]
    texts = processor.token_texts()
    return {texts[index]: row for index, row in zip(ids.tolist(), model.token_table(ids).float())}


def fill_table(
    model: MMTGModel,
    processor: MMTGProcessor,
    counts: np.ndarray,
    limit: int | None,
    known: Mapping[str, torch.Tensor],
    words: Collection[str] | None = None,
) -> None:
    """Give rows to the `known` tokens, and embed at most `limit` others, the commonest first.

    A bridge needs only the words of the corpus. A projector needs every token. With `words`, only a token that
    starts one of them after a space, and is all of it, gets a row.
    """
    texts = processor.token_texts()
    if words is not None:
        spelled = processor.tokenizer.batch_decode([[index] for index in range(len(texts))])
        texts = [text if text in words and raw == f" {text}" else "" for text, raw in zip(texts, spelled)]
    wanted = [
        texts[index]
        for index in np.argsort(-counts[: len(texts)], kind="stable")
        if (counts[index] and _is_word(texts[index]) if model.bridge else texts[index])
    ]
    new = [text for text in dict.fromkeys(wanted) if text not in known][:limit]
    rows = {**known, **dict(zip(new, embed_tokens(new, processor, model.config.token_templates)))}
    table = torch.zeros(model.token_table.rows.shape)
    for index, text in enumerate(texts):
        if text in rows:
            table[index] = rows[text]
    model.token_table.fill(table)


def fit_projector(model: MMTGModel, counts: np.ndarray) -> None:
    """Map the token table to the decoder's own embeddings, the common tokens best, so that it keeps what it knows."""
    if (projector := model.projector) is None:
        raise ValueError("A model with the vocabulary bridge has no projector. Leave `fit_projector` out.")
    ids = torch.arange(len(counts))
    inputs, targets = model.table_inputs(ids), model.get_input_embeddings()(ids).detach()
    weights = torch.from_numpy(counts).float().sqrt()
    weights[model.config.line_token_id] = weights.max()
    optimizer = torch.optim.LBFGS(projector.parameters(), max_iter=_PROJECTOR_STEPS, line_search_fn="strong_wolfe")

    def error() -> torch.Tensor:
        optimizer.zero_grad()
        loss = (projector(inputs) - targets).square().sum(-1) @ weights / weights.sum()
        loss.backward()
        return loss

    optimizer.step(error)
    optimizer.zero_grad()


def add_glosses(model: MMTGModel, processor: MMTGProcessor) -> None:
    """Turn a token's row towards its English glosses. Their own mean is taken off, since it stands for the language."""
    if not (glosses := model.config.token_glosses):
        return
    phrases = [phrase for group in glosses.values() for phrase in group]
    embedded = embed_tokens(phrases, processor, [_GLOSS_TEMPLATE])
    groups = (embedded - embedded.mean(0)).split([len(group) for group in glosses.values()])
    directions = {text: normalize(group.sum(0), dim=0) for text, group in zip(glosses, groups)}
    table, rows = model.token_table, model.token_table.centred()
    lengths = rows.norm(dim=-1)
    shortest = _SHORTEST_GLOSSED_ROW * lengths[lengths > 0].median()
    for index, text in enumerate(processor.token_texts()):
        if text in directions and lengths[index]:
            turned = rows[index] / lengths[index] + _GLOSS_WEIGHT * directions[text]
            rows[index] = normalize(turned, dim=0) * lengths[index].clamp(min=shortest)
    table.fill((rows + table.mean) * (lengths > 0)[:, None])


def whole_words(works: Works, processor: MMTGProcessor, counts: np.ndarray) -> set[str]:
    """The lower-case words of three letters or more whose token mostly stands for that word, not for a part of one."""
    uses = Counter(re.findall(r" ([a-z]{3,})\b(?!['’])", joined(works)))
    spelled = processor.tokenizer.batch_decode([[index] for index in range(len(processor.tokenizer))])
    return {raw[1:] for raw, count in zip(spelled, counts) if raw[:1] == " " and uses[raw[1:]] > count / 2}


def embed_tokens(texts: Sequence[str], processor: MMTGProcessor, templates: Sequence[str]) -> torch.Tensor:
    if not texts:
        return torch.empty(0)
    encoder = CachedEncoder(processor.clip)
    parts = [encoder.embed_texts([form.format(text) for text in texts], "Embedding tokens") for form in templates]
    return normalize(torch.from_numpy(np.sum(parts, 0, dtype=np.float32)), dim=-1)


def frequency_prior(counts: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(PRIOR_WEIGHT * np.log(np.maximum(counts, 1))).float()


def unwritable_tokens(model: MMTGModel, processor: MMTGProcessor, counts: np.ndarray) -> list[int]:
    """Special tokens, other line breaks, spare rows of the embedding, and characters that no corpus has shown.

    A model of characters also avoids those beyond Unicode's first plane, which few fonts have.
    """
    tokenizer = processor.tokenizer
    texts = tokenizer.batch_decode([[index] for index in range(len(tokenizer))])
    unwritable = {*tokenizer.all_special_ids, *tokenizer.added_tokens_decoder, *range(len(texts), len(counts))}
    unwritable |= {index for index, text in enumerate(texts) if len(f"a{text}a".splitlines()) > 1}
    if not processor.subwords:  # BERT's `##` pieces and `[unused]` rows
        unwritable |= {index for index, text in enumerate(texts) if len(text.strip()) > 1 and not counts[index]}
    if has_character_tokenizer(processor):
        unwritable |= set(np.flatnonzero((counts == 0) & (model.token_table.scales == 0).numpy()).tolist())
        unwritable |= {index for index, text in enumerate(texts) if text > "\uffff"}
    return sorted(unwritable - {model.config.line_token_id, model.config.eos_token_id})


def _is_word(text: str) -> bool:
    return text.isalpha() and (len(text) > 1 or not text.isascii())
