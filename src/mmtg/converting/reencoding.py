"""Moving a bridged model to another encoder. It depends on its encoder only through the token table and two means."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.modeling import MMTGModel
from mmtg.modeling.vocabulary_bridge import TokenTable
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.assembling.vocabulary import add_glosses, embed_tokens
from mmtg.training.examples.imagination import sample_photos, typical_picture


def reencode(model: MMTGModel, processor: MMTGProcessor, encoder: str, photos: Sequence[Path]) -> None:
    """`photos` should be varied, since their mean is taken for what every photo has in common."""
    if model.bridge is None:
        raise ValueError(
            "This model has no vocabulary bridge, so its weights were learnt for its own encoder. Train it again."
        )
    ids, texts = model.token_table.scales.nonzero()[:, 0], processor.token_texts()
    processor.encoder, processor.encoder_revision = encoder, None
    pictures = CachedEncoder(processor.clip).embed_pictures(photos, "Embedding pictures")
    rows = embed_tokens([texts[index] for index in ids], processor, model.config.token_templates)

    # In float32: rounding to int8 depends on the encoder's axes, and would add noise of its own.
    model.config.update({"encoder": encoder, "embedding_size": rows.shape[1], "table_dtype": "float32"})
    table = torch.zeros(len(model.token_table.rows), rows.shape[1]).index_copy(0, ids, rows)
    model.token_table = TokenTable(len(table), table.shape[1], "float32")
    model.token_table.fill(table)
    add_glosses(model, processor)
    model.bridge.image_mean = typical_picture(sample_photos(np.asarray(pictures)))
