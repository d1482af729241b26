"""The untrained model and its processor, as a recipe describes them."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, GenerationConfig, PreTrainedModel

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.folder import EPassages
from mmtg.data.passages import Work
from mmtg.loading import STARTER
from mmtg.loading.weights import open_model
from mmtg.modeling import MMTGModel
from mmtg.modeling.vocabulary_bridge import TokenTable
from mmtg.processing.encoders import WENLAN
from mmtg.processing.folders import list_pictures
from mmtg.processing.plain import CLASSICAL
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.examples.imagination import sample_photos, typical_picture
from mmtg.training.examples.texts import Works
from mmtg.training.plain.corpus import PlainPoem
from mmtg.training.plain.tables import add_plain_style, marker_tokens
from mmtg.training.recipe import Recipe, Section

from . import vocabulary
from .mandarin import mandarin_prosody

VOCABULARIES = ("decoder", "characters", "starter", "starter-common")
_EQUALLY_COMMON_WORDS = 1000
_SHARED_LIMITS = ("max_steps", "max_lines", "max_line_length")


class Assembly(NamedTuple):
    model: MMTGModel
    processor: MMTGProcessor
    counts: np.ndarray  # each token's frequency in the corpus
    new_tokens: list[int]  # those that the decoder has no trained embedding for, and the layout's


def assemble(recipe: Recipe, data: EPassages | None, works: Works, plain: Sequence[PlainPoem] = ()) -> Assembly:
    if plain:
        works = Works([*works, *(Work(poem.title, [poem.title, *poem.subjects, *poem.lines]) for poem in plain)])
    if data and recipe.parts.encoder:
        data.require_encoder(recipe.parts.encoder)
    is_new = not recipe.parts.start_from
    assembly = _begin(recipe, data, works) if data and is_new else _continue(recipe, data, works)
    model, processor, counts, _ = assembly
    if recipe.words.glosses:
        if model.config.token_glosses:
            raise ValueError("The token table has been glossed already. Leave `glosses` out.")
        model.config.token_glosses = recipe.words.glosses
        vocabulary.add_glosses(model, processor)
    if data and model.image_mean is not None and "embedding_scale" in recipe.parts.model:
        model.image_mean.copy_(sample_photos(data.image_embeds).mean(0))
    if recipe.parts.fit_projector:
        vocabulary.fit_projector(model, counts)
    if model.bridge:
        model.bridge.prior[processor.tokenize([recipe.words.function_words])[0]] = 0
    if not processor.subwords:
        processor.prosody = mandarin_prosody(processor.token_texts())
        if "usually_rhymes" not in recipe.parts.processor:  # a model that is told no plan does not lead to a rhyme
            processor.usually_rhymes &= model.config.plan_inputs
    if not recipe.plain.judged_corpus:  # the decoder's states will change under it
        model.critic, model.config.critic_size = None, 0
    inherited = model.generation_config.to_diff_dict() if recipe.parts.start_from else {}
    if plain:
        add_plain_style(model, processor, recipe.plain, plain)
    elif processor.plain:  # what is learnt now has no occasions, so the model writes it by default
        processor.plain, model.learnt_lines, model.config.learnt_line_bytes = None, None, 0
        inherited |= inherited.pop("styles", {}).get(CLASSICAL, {})
    model.generation_config = GenerationConfig(
        **inherited
        | recipe.parts.generation
        | {name: processor.token_ids[name] for name in ("pad_token_id", "eos_token_id")}
        | {"suppress_tokens": vocabulary.unwritable_tokens(model, processor, counts)}
    )
    return assembly


def _begin(recipe: Recipe, data: EPassages, works: Works) -> Assembly:
    if recipe.parts.decoder is None:
        raise ValueError("The recipe names no model. Give `decoder` or `start_from`.")
    kind = recipe.words.vocabulary
    if kind not in VOCABULARIES or (kind == "decoder") != isinstance(recipe.parts.decoder, str):
        raise ValueError(
            f"The recipe's vocabulary is {kind}. A pre-trained decoder needs `decoder`, and a new one "
            "`characters`, `starter` or `starter-common`."
        )
    settings: Section = {
        "encoder": data.encoder,
        "embedding_size": data.image_embeds.shape[1],
        **recipe.parts.model,
    }
    known: dict[str, torch.Tensor] = {}
    if kind == "decoder":
        tokenizer = AutoTokenizer.from_pretrained(recipe.parts.decoder)
    else:
        if kind != "characters":
            starter, its_processor = _open("starter", data)
            known = vocabulary.table_rows(starter, its_processor)
            settings |= {name: getattr(starter.config, name) for name in ("token_templates", "token_glosses")}
        size, tokens = (0, _tokens(its_processor)) if kind == "starter" else (recipe.words.vocabulary_size, [])
        tokenizer = vocabulary.character_tokenizer(works, size, tokens)

    limits = {name: settings[name] for name in _SHARED_LIMITS if name in settings}
    processor = MMTGProcessor(tokenizer, data.encoder, data.encoder_revision, **limits | recipe.parts.processor)
    model = MMTGModel.from_decoder(_decoder(recipe.parts.decoder, processor), **settings | processor.token_ids)
    counts = vocabulary.count_tokens(works, processor, len(model.token_table.rows))
    if kind == "decoder" and "subwords" not in recipe.parts.processor:  # nothing that a decoder saves states it
        processor.subwords = vocabulary.writes_subwords(processor, counts)
    words = vocabulary.whole_words(works, processor, counts) if model.bridge and processor.subwords else set()
    vocabulary.fill_table(
        model, processor, counts, recipe.words.table_size, known, words - set(recipe.words.medium_words) or None
    )
    if model.bridge:
        model.bridge.image_mean.copy_(typical_picture(sample_photos(data.image_embeds)))
        # Function words are so common that their prior would outweigh any picture.
        ceiling = np.sort(counts)[-min(_EQUALLY_COMMON_WORDS, len(counts))] if words else counts.max()
        model.bridge.prior.copy_(vocabulary.frequency_prior(counts.clip(max=ceiling)))
        if recipe.words.medium_pictures:
            _learn_medium(model, processor, Path(recipe.words.medium_pictures))
        model.config.clue_tokens = {
            kind: _word_ids(model, processor, one) for kind, one in recipe.words.clues.items()
        } or None
    return Assembly(model, processor, counts, _new_tokens(model, len(counts)))


def _learn_medium(model: MMTGModel, processor: MMTGProcessor, folder: Path) -> None:
    """One axis for each folder of pictures in `folder`, such as oil and ink: from the mean photo to their mean."""
    assert model.bridge
    groups = [list(group) for _, group in groupby(list_pictures(folder, recursive=True), lambda path: path.parent)]
    encoder = CachedEncoder(processor.clip)
    means = [typical_picture(sample_photos(encoder.embed_pictures(group, "Embedding paintings"))) for group in groups]
    model.bridge.medium = torch.linalg.qr((torch.stack(means) - model.bridge.image_mean).T).Q.T.contiguous()
    model.config.medium_rank = len(means)


def _word_ids(model: MMTGModel, processor: MMTGProcessor, words: Sequence[str]) -> list[int]:
    texts = processor.token_texts()
    ids = [index for index in model.token_table.scales.nonzero()[:, 0].tolist() if texts[index] in words]
    if not ids:
        raise ValueError(f"None of the clues {', '.join(words)} has a row in the token table. Choose commoner words.")
    return ids


def _continue(recipe: Recipe, data: EPassages | None, works: Works) -> Assembly:
    """A model of characters learns those of the new corpus. Its bridge reads them as it does its rarest ones."""
    model, processor = _open(str(recipe.parts.start_from), data, **recipe.parts.model)
    for name, value in recipe.parts.processor.items():
        setattr(processor, name, value)
    if recipe.parts.new_experience_encoder:
        model.experience_encoder = MMTGModel(deepcopy(model.config)).experience_encoder
    known, old_size = vocabulary.table_rows(model, processor), len(model.token_table.rows)
    if vocabulary.has_character_tokenizer(processor):
        tokens = [*_tokens(processor), *marker_tokens(recipe.plain)]
        tokenizer = vocabulary.character_tokenizer(works, recipe.words.vocabulary_size, tokens)
        processor.tokenizer = MMTGProcessor(tokenizer).tokenizer
    size = max(len(processor.tokenizer), old_size)
    counts = vocabulary.count_tokens(works, processor, size)
    if size > old_size:
        model.decoder.resize_token_embeddings(size)
        if model.bridge:
            rarest = float(model.bridge.prior[model.token_table.scales > 0].min())
            model.bridge.prior = torch.nn.functional.pad(model.bridge.prior, (0, size - old_size), value=rarest)
        model.token_table = TokenTable(size, model.config.embedding_size, model.config.table_dtype)
        vocabulary.fill_table(model, processor, counts, recipe.words.table_size, known)
    return Assembly(model, processor, counts, _new_tokens(model, old_size))


def _new_tokens(model: MMTGModel, old_size: int) -> list[int]:
    layout = {model.config.start_token_id, model.config.line_token_id, model.config.eos_token_id}
    return sorted(layout | set(range(old_size, len(model.token_table.rows))))


def _open(name: str, data: EPassages | None, **changes: object) -> tuple[MMTGModel, MMTGProcessor]:
    folder = str(STARTER) if name == "starter" else name
    processor = MMTGProcessor.from_pretrained(folder)
    if processor.encoder == WENLAN:
        raise ValueError(f"{name}: a model imported from the authors' release writes, but cannot be trained further.")
    if data:
        data.require_encoder(processor.encoder)
    return open_model(folder, **changes), processor


def _decoder(description: str | Section, processor: MMTGProcessor) -> PreTrainedModel:
    size = len(processor.tokenizer)
    if isinstance(description, dict):
        ids = {name: processor.token_ids[name] for name in ("pad_token_id", "eos_token_id")}
        config = AutoConfig.for_model(**description, **ids, bos_token_id=None, vocab_size=size)
        return AutoModelForCausalLM.from_config(config)
    decoder = AutoModelForCausalLM.from_pretrained(description, dtype=torch.float32)
    if size > len(decoder.get_input_embeddings().weight):
        decoder.resize_token_embeddings(size)
    return decoder


def _tokens(processor: MMTGProcessor) -> list[str]:
    return processor.tokenizer.convert_ids_to_tokens(list(range(len(processor.tokenizer))))
