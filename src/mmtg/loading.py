"""Opening a model: the bundled starter, a folder or a Hub id."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

STARTER = Path(str(files("mmtg") / "starter"))


def find_model(model: str | Path | None) -> Path:
    """The model's folder on this machine. It is checked before anything heavy is imported."""
    folder = STARTER if model is None else Path(model)
    if not folder.is_dir():
        try:
            if str(model).count("/") != 1 or folder.parent.is_dir():
                raise FileNotFoundError
            folder = Path(snapshot_download(str(model), allow_patterns=["*.json", "*.safetensors", "*.py", "*.md"]))
        except (OSError, ValueError) as error:
            raise FileNotFoundError(f"{model}: there is no such model, as a folder or on the Hub. Check it.") from error
    try:
        kind = json.loads((folder / "config.json").read_bytes()).get("model_type")
    except (FileNotFoundError, ValueError, AttributeError):
        raise ValueError(f"{model}: config.json is missing or damaged. Give a model's folder.") from None
    if kind != "mmtg":
        raise ValueError(f"{model}: this is a model of type {kind}, not mmtg. Give one that this package trained.")
    return folder


def is_adapter(folder: Path) -> bool:
    return (folder / "adapter_config.json").is_file()


def encoder_of(folder: Path) -> str:
    return json.loads((folder / "config.json").read_bytes())["encoder"]


def load_pipeline(model: str | Path | None = None, trust_remote_code: bool = False, device: Any = None) -> Any:
    """The writing pipeline, `MMTGPipeline`.

    Args:
        model: A folder or a Hub id. The default is the bundled starter.
        trust_remote_code: Run the code in the model's folder, if it has any, instead of this package's.
        device: Where the model runs. The default is a GPU if there is one.
    """
    folder = find_model(model)

    from safetensors import SafetensorError
    from transformers import pipeline

    from mmtg.modeling import MMTGModel
    from mmtg.modeling.pipeline_mmtg import TASK, MMTGPipeline
    from mmtg.processing.processing_mmtg import MMTGProcessor

    try:
        if trust_remote_code and (folder / "modeling_mmtg.py").is_file():
            return pipeline(TASK, str(folder), trust_remote_code=True, device=device)
        processor = MMTGProcessor.from_pretrained(folder, trust_remote_code=False)
        if is_adapter(folder):
            from mmtg.training.lora import load_adapter

            loaded = load_adapter(folder)
        else:
            loaded = MMTGModel.from_pretrained(folder, use_safetensors=True, trust_remote_code=False)
    except SafetensorError as error:
        raise ValueError(f"{model}: the weights are cut short or damaged ({error}). Copy them again.") from None
    return MMTGPipeline(loaded, processor=processor, task=TASK, device=device)
