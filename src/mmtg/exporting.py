"""A model as a folder that opens without this package."""

import shutil
from pathlib import Path

from mmtg.data.staging import check_replaceable, staged
from mmtg.loading import find_model, load_pipeline

_MARKER = "modeling_mmtg.py"
_OWNED = ("*.py", "*.safetensors", "*config.json", "tokenizer*.json", "README.md", "__pycache__")


def export_model(out: Path, model: str | None = None, trust_remote_code: bool = False) -> None:
    """Write the weights, the processor, their code and the card. An earlier export at `out` is replaced."""
    check_replaceable(out, _MARKER)
    source = find_model(model)
    pipe = load_pipeline(source, trust_remote_code, "cpu")

    from mmtg.training.card import write_card

    with staged(out, _MARKER, _OWNED) as folder:
        pipe.model.save_pretrained(folder)
        pipe.processor.save_pretrained(folder)
        if (source / "README.md").is_file():
            shutil.copyfile(source / "README.md", folder / "README.md")
        else:
            write_card(folder, pipe.model.config)
