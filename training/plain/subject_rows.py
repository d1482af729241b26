"""The part of the table of subjects that depends on the encoder."""

from collections.abc import Sequence

import torch
from torch.nn.functional import normalize

from mmtg.data.embedding_cache import CachedEncoder
from mmtg.processing.encoders import Encoder
from mmtg.processing.packing import Packed, pack

_TEMPLATE = "a photo of {}"
_LEVELLING = 0.4  # how much is taken off of what a subject shares with every photo


def embed_subjects(
    glosses: Sequence[Sequence[str]], encoder: Encoder, image_mean: torch.Tensor
) -> tuple[Packed, list[float]]:
    """The `rows` and `offsets` of a `SubjectTable`."""
    phrases = [_TEMPLATE.format(phrase) for own in glosses for phrase in own]
    embedded = torch.from_numpy(CachedEncoder(encoder).embed_texts(phrases, "Embedding subjects")).float()
    rows = normalize(torch.stack([own.mean(0) for own in embedded.split([len(own) for own in glosses])]), dim=-1)
    rows -= rows.mean(0)
    return pack(rows.numpy()), [round(offset, 5) for offset in (-_LEVELLING * rows @ image_mean).tolist()]
