"""Opening a model: the bundled starter, a folder or a Hub id."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

STARTER = Path(str(files("mmtg") / "starter"))
BUNDLED = {"zh": STARTER, "en": STARTER.with_name("english")}
STYLER = STARTER.with_name("styler")


def find_styler(styler: str | Path | None) -> Path:
    folder = _find_folder(styler or STYLER)
    if not (folder / "styler.json").is_file():
        raise ValueError(f"{styler}: there is no styler.json. Give a styler that this package trained or exported.")
    return folder


def _find_folder(name: str | Path) -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        if str(name).count("/") != 1 or Path(name).parent.is_dir():
            raise FileNotFoundError
        return Path(snapshot_download(str(name), allow_patterns=["*.json", "*.safetensors", "*.py", "*.md"]))
    except (OSError, ValueError) as error:
        raise FileNotFoundError(f"{name}: there is no such model, as a folder or on the Hub. Check it.") from error


def find_model(model: str | Path | None, language: str | None = None) -> Path:
    """The model's folder on this machine. It is checked before anything heavy is imported."""
    if language not in (None, *BUNDLED):
        raise ValueError(f"There is no bundled model for {language}. Choose {' or '.join(BUNDLED)}.")
    folder = _find_folder(model or BUNDLED[language or "zh"])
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


def load_pipeline(
    model: str | Path | None = None,
    trust_remote_code: bool = False,
    device: Any = None,
    language: str | None = None,
    int8: bool = False,
) -> Any:
    """The writing pipeline, `MMTGPipeline`.

    Args:
        model: A folder or a Hub id. The default is the bundled starter.
        trust_remote_code: Run the code in the model's folder, if it has any, instead of this package's.
        device: Where the model runs. The default is a GPU if there is one.
        language: Which bundled model serves without `model`: `zh`, the default, or `en`.
        int8: Round the decoder's weights, so that a large one writes faster. It runs on the CPU.
    """
    if int8:
        if str(device or "cpu") != "cpu":
            raise ValueError(f"int8 is for the CPU, and the device is {device}. Leave one of them out.")
        from mmtg.int8 import to_int8

        pipe = load_pipeline(model, trust_remote_code, "cpu", language)
        to_int8(pipe.model)
        return pipe
    folder = find_model(model, language)

    from safetensors import SafetensorError
    from transformers import pipeline

    from mmtg.modeling import MMTGModel
    from mmtg.modeling.pipeline_mmtg import TASK, MMTGPipeline
    from mmtg.processing.processing_mmtg import MMTGProcessor

    try:
        if trust_remote_code and (folder / "modeling_mmtg.py").is_file():
            return pipeline(TASK, str(folder), trust_remote_code=True, device=device)
        if is_adapter(folder):
            from mmtg.training.lora import load_adapted, open_processor

            loaded, processor = load_adapted(folder).merge_and_unload(), open_processor(folder)
        else:
            processor = MMTGProcessor.from_pretrained(folder, trust_remote_code=False)
            loaded = MMTGModel.from_pretrained(folder, use_safetensors=True, trust_remote_code=False)
    except SafetensorError as error:
        raise ValueError(f"{model}: the weights are cut short or damaged ({error}). Copy them again.") from None
    return MMTGPipeline(loaded, processor=processor, task=TASK, device=device)


def load_styler(model: str | Path | None = None, device: Any = None) -> Any:
    """A function from modern English to Shakespeare's. `model` is a folder or a Hub id, by default the bundled one."""
    folder = find_styler(model)

    from mmtg.shakespeare.styler import Styler

    try:
        return Styler(folder, device)
    except OSError as error:
        cause = str(error).strip().splitlines()[0].rstrip(".")
        raise OSError(f"The styler could not be loaded: {cause}. Its first use needs the network.") from error
