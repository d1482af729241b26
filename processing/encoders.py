"""The CLIP encoder of equation 11, which puts pictures and texts in one space.

Towers are loaded on first use and kept in a cache of this module, so a processor stays cheap to copy and to save.
SigLIP's towers load one at a time. Any other encoder with `get_image_features` and `get_text_features`, Chinese CLIP
among them, loads whole.
"""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol, TypeVar

import torch
import transformers
from numpy.typing import ArrayLike
from transformers import AutoConfig, AutoImageProcessor, AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedModel

from .pictures import Picture, open_picture
from .refusals import refusing

CHINESE_CLIP = "OFA-Sys/chinese-clip-vit-base-patch16"
WENLAN = "WenLan"  # the encoder of what `mmtg import` converts
_CHINESE_CLIP_TOKENS = 52  # it was trained on no more, though its text tower has 512 positions
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")  # BERT's Chinese vocabulary has no curly ones
_SIGLIP_TOWERS = {"image": "SiglipVisionModel", "text": "SiglipTextModel"}


Item = TypeVar("Item")


class Embedder(Protocol):
    """An `Encoder`, or one behind a cache."""

    def embed_pictures(self, pictures: Sequence[Picture], /) -> ArrayLike: ...

    def embed_texts(self, texts: Sequence[str], /) -> ArrayLike: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class Encoder:
    """A Hub id or a folder, and where to run it. Embeddings come back on the CPU, in float32, with length 1."""

    name: str
    revision: str | None = None
    device: str | None = None  # if none is chosen, the CPU
    dtype: torch.dtype = torch.float32

    @refusing("bad_encoder")
    def check(self) -> PreTrainedConfig:
        """Its config, if it is of a kind that can be used."""
        config = self._load(AutoConfig)
        if not self._is_siglip and not (hasattr(config, "projection_dim") and hasattr(config, "text_config")):
            raise ValueError(
                f"The encoder {self.name} is of type {config.model_type}, which cannot be used. "
                "Give a CLIP, a Chinese CLIP, or a SigLIP of fixed resolution, not NaFlex."
            )
        return config

    @property
    def embedding_size(self) -> int:
        config = self.check()
        return config.text_config.projection_size if self._is_siglip else config.projection_dim

    @property
    def max_text_tokens(self) -> int:
        config = self.check()
        if config.model_type == "chinese_clip":
            return _CHINESE_CLIP_TOKENS
        return config.text_config.max_position_embeddings

    def embed_pictures(self, pictures: Sequence[Picture], batch_size: int = 8) -> torch.Tensor:
        """`(pictures, embedding_size)`."""

        def prepare(batch: Sequence[Picture]) -> dict[str, torch.Tensor]:
            images = [open_picture(picture) for picture in batch]
            pixels = self._load(AutoImageProcessor)(images, input_data_format="channels_last", return_tensors="pt")
            return {"pixel_values": pixels["pixel_values"].to(self.dtype)}

        return self._embed("image", pictures, prepare, batch_size)

    def embed_texts(self, texts: Sequence[str], batch_size: int = 32) -> torch.Tensor:
        """`(texts, embedding_size)`. Texts over `max_text_tokens` are cut, with one warning."""
        if not texts:
            return torch.empty(0, self.embedding_size)
        limit, tokenizer = self.max_text_tokens, self._load(AutoTokenizer)
        # No token has 64 characters, so what lies beyond is never read and need not be tokenised.
        texts = [text[: limit * 64].lower() for text in texts]
        if self.check().model_type == "chinese_clip":
            texts = [text.translate(_STRAIGHT_QUOTES) for text in texts]
        lengths = map(len, tokenizer(texts, split_special_tokens=True, verbose=False)["input_ids"])
        if any(length > limit for length in lengths):
            warnings.warn(f"A text is longer than the {limit} tokens that the encoder reads, and is cut.", stacklevel=1)

        def prepare(batch: Sequence[str]) -> dict[str, torch.Tensor]:
            # SigLIP pools its last position and was trained on full-length rows without a mask.
            return tokenizer(
                list(batch),
                padding="max_length" if self._is_siglip else True,
                return_attention_mask=not self._is_siglip,
                truncation=True,
                max_length=limit,
                split_special_tokens=True,
                return_tensors="pt",
            )

        return self._embed("text", texts, prepare, batch_size)

    @property
    def _is_siglip(self) -> bool:
        return self._load(AutoConfig).model_type == "siglip"

    @refusing("bad_encoder")
    def _load(self, loader: AutoConfig) -> Any:
        if self.name == WENLAN:
            raise ValueError(
                "This model takes WenLan's embeddings, and WenLan is not public, so pictures and texts cannot be "
                "embedded for it. Write from an imported dataset's rows, with --dataset."
            )
        return _load(loader, self.name, self.revision)

    def _embed(
        self,
        modality: str,
        items: Sequence[Item],
        prepare: Callable[[Sequence[Item]], dict[str, torch.Tensor]],
        batch_size: int,
    ) -> torch.Tensor:
        embeddings, placed = [torch.empty(0, self.embedding_size)], replace(self, device=self.device or "cpu")
        for start in range(0, len(items), batch_size):
            prepared = prepare(items[start : start + batch_size])
            inputs = {key: value.to(placed.device) for key, value in prepared.items()}
            if self._is_siglip:
                tower = _load_weights(getattr(transformers, _SIGLIP_TOWERS[modality]), placed)
            else:
                tower = getattr(_load_weights(AutoModel, placed), f"get_{modality}_features")
            with torch.no_grad():
                embeddings.append(tower(**inputs).pooler_output.float().cpu())
        return torch.nn.functional.normalize(torch.cat(embeddings), dim=-1)


@cache
@refusing("bad_encoder")
def _load_weights(loader: AutoModel, encoder: Encoder) -> PreTrainedModel:
    # Building a model draws random numbers, which would make a seeded poem depend on what was loaded before it.
    with torch.random.fork_rng(devices=[]), _loading(encoder.name):
        return loader.from_pretrained(encoder.name, revision=encoder.revision, dtype=encoder.dtype).to(encoder.device)


@cache
def _load(loader: AutoConfig, name: str, revision: str | None) -> object:
    with _loading(name):
        return loader.from_pretrained(name, revision=revision, trust_remote_code=False)


@contextmanager
def bars_on_a_terminal() -> Iterator[None]:
    """transformers draws its bars into a log or a pipe too."""
    if sys.stderr and sys.stderr.isatty():
        yield
        return
    former = transformers.logging.set_tqdm_hook(
        lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True})
    )
    try:
        yield
    finally:
        transformers.logging.set_tqdm_hook(former)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Silence the report that lists the other tower's weights as unexpected, and shorten a failure to one line."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        with bars_on_a_terminal():
            yield
    except OSError as error:
        cause = str(error).strip().splitlines()[0].rstrip(".")
        raise OSError(
            f"The encoder {name} could not be loaded: {cause}. Its first use, or `mmtg download`, needs the network."
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
