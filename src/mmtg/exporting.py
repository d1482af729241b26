"""A model as a folder that opens without this package."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmtg.data.staging import check_replaceable, staged
from mmtg.demo import space
from mmtg.loading import find_model, is_adapter, load_pipeline

_MARKER = "modeling_mmtg.py"
_OWNED = ("*.py", "*.safetensors", "*config.json", "tokenizer*.json", "README.md", "__pycache__")


def check_out(out: Path) -> None:
    check_replaceable(out, _MARKER)


def export_model(
    out: Path,
    model: str | None = None,
    trust_remote_code: bool = False,
    encoder: str | None = None,
    pools: Sequence[Path] = (),
    space_id: str | None = None,
) -> None:
    """An adapter is merged. With `encoder` and the pictures in `pools`, the model is moved to that encoder.

    The card links to the Space `space_id`.
    """
    if bool(encoder) != bool(pools):
        raise ValueError("Another encoder needs photos to find its mean picture. Give both --encoder and --pool.")
    check_out(out)
    source = find_model(model)
    if encoder:
        from mmtg.data.pool import read_pool

        photos = [experience.path for experience in read_pool(pools, Counter())]
    pipe = load_pipeline(source, trust_remote_code, "cpu")
    if encoder:
        from mmtg.training.reencoding import reencode

        reencode(pipe.model, pipe.processor, encoder, photos)
    # The source's card is kept unless it describes an adapter, or results under another encoder.
    is_current = (source / "README.md").is_file() and not (encoder or is_adapter(source))
    save_model(out, pipe.model, pipe.processor, source / "README.md" if is_current else None, space_id)


def export_space(out: Path, *args: Any) -> None:
    """The demo as a Space, around the model that `export_model` makes of `args`."""
    with staged(out, space.MARKER, space.OWNED) as folder:
        export_model(folder / "model", *args)
        space.write_space(folder)


def save_model(out: Path, model: Any, processor: Any, card: Path | None = None, space_id: str | None = None) -> None:
    """Write the weights, the processor, their code and the card. An earlier export at `out` is replaced."""
    from mmtg.training.card import link_space, write_card

    with staged(out, _MARKER, _OWNED) as folder:
        model.save_pretrained(folder)
        processor.save_pretrained(folder)
        if card:
            shutil.copyfile(card, folder / "README.md")
        else:
            write_card(folder, model.config)
        if space_id:
            link_space(folder, space_id)
