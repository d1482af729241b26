"""A model as a folder that opens without this package."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmtg.data.staging import check_replaceable, staged
from mmtg.loading import find_model, find_styler, load_pipeline, load_styler

from . import space

_MARKER = "modeling_mmtg.py"
_OWNED = ("*.py", "*.safetensors", "*config.json", "tokenizer*.json", "README.md", "__pycache__")


def check_out(out: Path) -> None:
    check_replaceable(out, _MARKER)


def export_model(
    out: Path,
    model: str | Path | None = None,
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
        from mmtg.converting.reencoding import reencode

        reencode(pipe.model, pipe.processor, encoder, photos)
    is_current = (source / "README.md").is_file() and not encoder  # its results hold for its own encoder
    save_model(out, pipe.model, pipe.processor, source / "README.md" if is_current else None, space_id)


def export_space(out: Path, *args: Any) -> None:
    """The demo as a Space, around the model that `export_model` makes of `args`."""
    with staged(out, space.MARKER, space.OWNED) as folder:
        export_model(folder / "model", *args)
        space.write_space(folder)


def export_styler(out: Path, styler: str | None = None) -> None:
    """An adapter is merged, so the folder opens with `AutoModelForSeq2SeqLM`, and an LSTM with `AutoModel`."""
    check_replaceable(out, "styler.json")
    source = find_styler(styler)
    loaded = load_styler(source, "cpu")
    with staged(out, "styler.json", (*_OWNED, "spiece.model")) as folder:
        loaded.model.save_pretrained(folder)
        if loaded.tokenizer:
            loaded.tokenizer.save_pretrained(folder)
        for path in (source / "styler.json", *source.glob("README.md")):
            shutil.copyfile(path, folder / path.name)


def save_model(out: Path, model: Any, processor: Any, card: Path | None = None, space_id: str | None = None) -> None:
    """Write the weights, the processor, their code and the card. An earlier export at `out` is replaced."""
    from .cards import ADAPTER_NOTE, link_space, write_card

    with staged(out, _MARKER, _OWNED) as folder:
        model.save_pretrained(folder)
        processor.save_pretrained(folder)
        if card:
            text = card.read_text(encoding="utf-8").replace(f"{ADAPTER_NOTE}\n", "")
            (folder / "README.md").write_text(text, encoding="utf-8")
        else:
            write_card(folder, model.config)
        if space_id:
            link_space(folder, space_id)
