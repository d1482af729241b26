"""Opening a model: the bundled starter, a folder or a Hub id."""

import json
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from mmtg.processing.refusals import refusing
from mmtg.sources import check_format, find_folder
from mmtg.version import __version__

if TYPE_CHECKING:
    from torch.types import Device

    from mmtg.processing.prosody import Prosody
    from mmtg.shakespeare.styler import Styler

    from .pipeline import LoadedPipeline

STARTER = Path(str(files("mmtg") / "starter"))
BUNDLED = {"zh": STARTER, "en": STARTER.with_name("english")}
STYLER = STARTER.with_name("styler")
_DOWNLOADED = ["*.json", "*.safetensors", "*.py", "*.md"]


def find_styler(styler: str | Path | None) -> Path:
    folder = find_folder(styler or STYLER, "model", _DOWNLOADED)
    if not (folder / "styler.json").is_file():
        raise ValueError(f"{styler}: there is no styler.json. Give a styler that this package trained or exported.")
    return folder


def find_model(model: str | Path | None, language: str | None = None) -> Path:
    """The model's folder on this machine. It is checked before anything heavy is imported."""
    if language not in (None, *BUNDLED):
        raise ValueError(f"There is no bundled model for {language}. Choose {' or '.join(BUNDLED)}.")
    if model and language:
        raise ValueError("The language chooses a bundled model, and a model is given too. Leave one of them out.")
    folder = find_folder(model or BUNDLED[language or "zh"], "model", _DOWNLOADED)
    try:
        kind = json.loads((folder / "config.json").read_bytes()).get("model_type")
    except (FileNotFoundError, ValueError, RecursionError, AttributeError):
        raise ValueError(f"{model}: config.json is missing or damaged. Give a model's folder.") from None
    if kind != "mmtg":
        raise ValueError(f"{model}: this is a model of type {kind}, not mmtg. Give one that this package trained.")
    return folder


def model_name(folder: Path) -> str:
    """What a poem records: a bundled model with this release, a Hub id with its commit, or a folder."""
    if folder in BUNDLED.values():
        return f"mmtg {__version__} {folder.name}"
    if folder.parent.name == "snapshots" and (repo := folder.parents[1].name).startswith("models--"):
        return f"{repo.removeprefix('models--').replace('--', '/')}@{folder.name}"
    return str(folder)


def is_adapter(folder: Path) -> bool:
    return (folder / "adapter_config.json").is_file()


def encoder_of(folder: Path) -> str:
    return json.loads((folder / "config.json").read_bytes())["encoder"]


def load_prosody() -> "Prosody":
    """The starter's rhyme books, forms and tunes, without its weights or torch."""
    from mmtg.processing.prosody import Prosody

    return Prosody(json.loads((STARTER / "processor_config.json").read_bytes())["prosody"])


@refusing("bad_model")
def load_pipeline(
    model: str | Path | None = None,
    trust_remote_code: bool = False,
    device: "Device" = None,
    language: str | None = None,
    int8: bool = False,
) -> "LoadedPipeline":
    """The writing pipeline, `MMTGPipeline`.

    Args:
        model: A folder or a Hub id. The default is the bundled starter.
        trust_remote_code: Run the code in the model's folder, if it has any, instead of this package's.
        device: Where the model and its encoder run. The default is a GPU if there is one.
        language: Which bundled model serves without `model`: `zh`, the default, or `en`.
        int8: Round the decoder's weights, so that a large one writes faster. It runs on the CPU.
    """
    if int8:
        if str(device or "cpu") != "cpu":
            raise ValueError(f"int8 is for the CPU, and the device is {device}. Leave one of them out.")
        from .int8 import to_int8

        pipe = load_pipeline(model, trust_remote_code, "cpu", language)
        to_int8(pipe.model)
        return pipe
    folder = find_model(model, language)

    from safetensors import SafetensorError
    from transformers import pipeline

    from mmtg.modeling.pipeline_mmtg import TASK
    from mmtg.processing.encoders import bars_on_a_terminal
    from mmtg.processing.processing_mmtg import MMTGProcessor

    from .pipeline import LoadedPipeline
    from .weights import open_model

    _check_device(device)
    try:
        with bars_on_a_terminal():
            if trust_remote_code and (folder / "modeling_mmtg.py").is_file():
                return pipeline(TASK, str(folder), trust_remote_code=True, device=device)
            if is_adapter(folder):
                from .adapters import load_adapted, open_processor

                loaded, processor = load_adapted(folder).merge_and_unload(), open_processor(folder)
            else:
                processor = MMTGProcessor.from_pretrained(folder, trust_remote_code=False)
                loaded = open_model(folder)
    except SafetensorError as error:
        raise ValueError(f"{model}: the weights are cut short or damaged ({error}). Copy them again.") from None
    pipe = LoadedPipeline(loaded, processor=processor, task=TASK, device=device)
    pipe.model_name = model_name(folder)
    return pipe


@refusing("bad_model")
def load_styler(model: str | Path | None = None, device: "Device" = None) -> "Styler":
    """A function from modern English to Shakespeare's. `model` is a folder or a Hub id, by default the bundled one."""
    folder = find_styler(model)

    import torch
    from peft import PeftModel
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from mmtg.processing.encoders import bars_on_a_terminal
    from mmtg.shakespeare.checked_styler import CheckedStyler
    from mmtg.shakespeare.checks import Checks
    from mmtg.shakespeare.modeling_styler import LSTMStyler
    from mmtg.shakespeare.styler import FORMAT_VERSION, SETTINGS, Styler

    from .adapters import base_of

    _check_device(device)
    settings = json.loads((folder / SETTINGS).read_bytes())
    check_format(folder, settings["format_version"], FORMAT_VERSION)
    known_words = settings.get("known_words", "").split()
    if settings["model_type"] == LSTMStyler.config_class.model_type:
        with bars_on_a_terminal():
            return Styler(LSTMStyler.from_pretrained(folder), None, known_words, device)
    base = base_of(folder) if is_adapter(folder) else folder
    try:
        tokenizer = AutoTokenizer.from_pretrained(base, trust_remote_code=False)
        with bars_on_a_terminal():
            loaded = AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32, trust_remote_code=False)
    except OSError as error:
        cause = str(error).strip().splitlines()[0].rstrip(".")
        raise OSError(f"The styler could not be loaded: {cause}. Its first use needs the network.") from error
    if is_adapter(folder):
        loaded = PeftModel.from_pretrained(loaded, str(folder)).merge_and_unload()
    if "checks" in settings:
        return CheckedStyler(loaded, tokenizer, Checks(**settings["checks"]), device)
    return Styler(loaded, tokenizer, known_words, device)


def _check_device(device: "Device") -> None:
    import torch

    if isinstance(device, str):
        try:
            torch.zeros(1, device=device).item()
        except (RuntimeError, AssertionError, ImportError):  # torch raises each, for one backend or another
            raise ValueError(f"This machine has no device {device}. Give cpu, or a GPU such as cuda or mps.") from None
