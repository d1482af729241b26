"""Moving a bridged model to another encoder. It depends on its encoder only through the tables and means."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.examples import EXAMPLES
from mmtg.modeling import MMTGModel
from mmtg.modeling.vocabulary_bridge import TokenTable
from mmtg.processing.folders import list_pictures
from mmtg.processing.processing_mmtg import MMTGProcessor
from mmtg.training.assembling.vocabulary import add_glosses, embed_tokens
from mmtg.training.english.tables import without_medium
from mmtg.training.examples.imagination import sample_photos, typical_picture
from mmtg.training.plain.subject_rows import embed_subjects

_PICTURE_WEIGHT = 10.0  # beside a token's row
_MOST_PHOTOS = 200
_RIDGE = 1e-3


def reencode(model: MMTGModel, processor: MMTGProcessor, encoder: str, photos: Sequence[Path]) -> None:
    """`photos` should be varied, since their mean is taken for what every photo has in common."""
    if model.bridge is None:
        raise ValueError(
            "This model has no vocabulary bridge, so its weights were learnt for its own encoder. Train it again."
        )
    ids, texts = model.token_table.scales.nonzero()[:, 0], processor.token_texts()
    former, former_rows = (
        CachedEncoder(processor.clip) if model.config.medium_rank else None,
        model.token_table.centred(),
    )
    former_mean = model.bridge.image_mean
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
    if processor.plain:
        subjects = processor.plain["subjects"].copy()
        subjects["rows"], subjects["offsets"] = embed_subjects(
            subjects["glosses"], processor.clip, model.bridge.image_mean
        )
        processor.plain = {**processor.plain, "subjects": subjects}
    if former and model.bridge.medium is not None:
        shown = [*list_pictures(EXAMPLES / "paintings"), *photos[:: len(photos) // _MOST_PHOTOS + 1]]
        before, after = (
            torch.from_numpy(one.embed_pictures(shown, "Embedding paintings").astype(np.float32))
            for one in (former, CachedEncoder(processor.clip))
        )
        model.bridge.medium = carry_axes(
            model.bridge.medium,
            torch.cat([_PICTURE_WEIGHT * (before - former_mean), former_rows[ids]]),
            torch.cat([_PICTURE_WEIGHT * (after - model.bridge.image_mean), model.token_table.centred()[ids]]),
        )
    if processor.english:
        subjects = processor.english["subjects"].copy()
        subjects["rows"], subjects["offsets"] = embed_subjects(
            subjects["glosses"], processor.clip, model.bridge.image_mean
        )
        processor.english = {**processor.english, "subjects": without_medium(subjects, model.bridge)}


def carry_axes(axes: torch.Tensor, before: torch.Tensor, after: torch.Tensor) -> torch.Tensor:
    """Orthonormal axes in a new space, by the linear map that best takes some things from `before` to `after`.

    The paintings that gave the medium's axes are not kept, so the axes cannot be learnt again.
    """
    gram = before.T @ before
    gram += _RIDGE * gram.diagonal().median() * torch.eye(len(gram))
    return torch.linalg.qr(after.T @ before @ torch.linalg.solve(gram, axes.T)).Q.T.contiguous()
