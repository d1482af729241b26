"""Embeddings in bulk, each computed once and kept under a hash of its content.

Every batch is stored as soon as it is computed, so a stopped job loses one batch at most. Each encoder has a file.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from PIL import Image
from tqdm.auto import tqdm

from mmtg.processing.encoders import Encoder
from mmtg.processing.pictures import Picture, PictureBytes, open_picture
from mmtg.processing.texts import normalize_text
from mmtg.sources import cached_commit

from .cache import Cache

BATCH_SIZE = 64

Item = TypeVar("Item")


def fastest_device() -> tuple[str, torch.dtype]:
    """A GPU if there is one, and bfloat16 where the hardware computes in it."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return "cpu", torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


class CachedEncoder:
    """Embeddings come back as `(items, embedding_size)` in float16, the type in which datasets hold them.

    With `exact` they are computed and kept in float32, as the processor's own are. `progress` names the usual bar.
    An encoder for which no device was chosen runs on the fastest.
    """

    def __init__(self, encoder: Encoder, exact: bool = False, progress: str | None = None) -> None:
        device, dtype = fastest_device()
        is_there = torch.device(encoder.device or device).type == device
        dtype = dtype if is_there and not exact else torch.float32
        self.encoder = replace(encoder, device=encoder.device or device, dtype=dtype)
        self.stored, self.progress = np.dtype(np.float32 if exact else np.float16), progress
        self.embedding_size = encoder.embedding_size
        self.name = f"{_identify(encoder)}{'-exact' * exact}"

    def embed_texts(self, texts: Sequence[str], progress: str | None = None) -> np.ndarray:
        """An empty text gives zeros."""
        plain = [normalize_text(text) for text in texts]
        keys = [_digest(b"text:" + text.encode()) if text else None for text in plain]
        return self._embed(keys, plain, self.encoder.embed_texts, progress)

    def embed_pictures(self, pictures: Sequence[Picture], progress: str | None = None) -> np.ndarray:
        keys = [_digest(_content(picture)) for picture in pictures]
        return self._embed(keys, pictures, self.encoder.embed_pictures, progress)

    def _embed(
        self,
        keys: Sequence[bytes | None],
        items: Sequence[Item],
        embed: Callable[[Sequence[Item], int], torch.Tensor],
        progress: str | None,
    ) -> np.ndarray:
        progress = progress or self.progress
        cache: Cache[bytes] = Cache(self.name, "embeddings", "key", "value")
        zeros = bytes(self.stored.itemsize * self.embedding_size)
        found: dict[bytes | None, bytes] = {None: zeros}
        for key, value in cache.get({key for key in keys if key}).items():
            if isinstance(value, bytes) and len(value) == len(zeros):
                found[key] = value
        missing = {key: item for key, item in zip(keys, items) if key and key not in found}
        pending = iter(missing)
        with tqdm(total=len(missing), desc=progress, disable=not (progress and missing)) as bar:
            while batch := list(islice(pending, BATCH_SIZE)):
                embeddings = embed([missing[key] for key in batch], BATCH_SIZE).numpy().astype(self.stored)
                rows = [(key, embedding.tobytes()) for key, embedding in zip(batch, embeddings)]
                cache.put(rows)
                found.update(rows)
                bar.update(len(batch))
        joined = bytearray().join(found[key] for key in keys)
        return np.frombuffer(joined, dtype=self.stored).reshape(len(keys), self.embedding_size)


def _content(picture: Picture) -> bytes:
    if isinstance(picture, Image.Image):
        opened = open_picture(picture)
        return f"pixels:{opened.size}".encode() + opened.tobytes()
    return b"picture:" + (picture.content if isinstance(picture, PictureBytes) else Path(picture).read_bytes())


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=16).digest()


def _identify(encoder: Encoder) -> str:
    """A Hub encoder is known by its id and any unusual revision, and a folder by its files' sizes and times."""
    parts: list[object] = [encoder.name, None if encoder.revision == cached_commit(encoder.name) else encoder.revision]
    if Path(encoder.name).is_dir():
        parts += [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in Path(encoder.name).iterdir()]
    return _digest(repr(sorted(map(repr, parts))).encode()).hex()
