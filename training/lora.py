"""LoRA on the decoder, through peft. Everything outside the decoder trains in full, and is saved with the adapter.

An adapter's folder holds the config, the processor, peft's two files, and `tables.safetensors` with the frozen tables.
It names a decoder from the Hub, and keeps any other in `base/`, so that it does not depend on a folder that may change.
"""

import inspect
import json
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftConfig, PeftModel, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from mmtg.modeling import MMTGConfig, MMTGModel
from mmtg.processing.processing_mmtg import MMTGProcessor

BASE = "base"
_TABLES = "tables.safetensors"
_ROWS, _SCALES = "token_table.rows", "token_table.scales"  # only rows with a scale are stored
_TRAINED_IN_FULL = ("experience_encoder", "projector", "plan_embedding")


def add_lora(model: MMTGModel, settings: dict[str, Any], new_tokens: list[int]) -> PeftModel:
    """`settings` are those of `LoraConfig`. The embeddings of `new_tokens` train too, at the input and the output."""
    ends = {model.get_input_embeddings(), model.get_output_embeddings()}
    decoder = dict(model.decoder.named_modules(prefix="decoder"))
    layers = {name for name, module in decoder.items() if type(module).__name__ in ("Linear", "Conv1D")}
    inner = sorted({name.rpartition(".")[2] for name in layers if decoder[name] not in ends})
    defaults = {
        "target_modules": rf"decoder\..*\.({'|'.join(inner)})",
        "fan_in_fan_out": any(type(decoder[name]).__name__ == "Conv1D" for name in layers),
        "modules_to_save": [name for name in _TRAINED_IN_FULL if getattr(model, name) is not None],
        "trainable_token_indices": {name: new_tokens for name, module in decoder.items() if module in ends},
    }
    _untie(model.decoder)
    return get_peft_model(model, LoraConfig(**defaults | settings))


def save_adapter(adapted: PeftModel, out: Path, base: str) -> None:
    """`base` is the decoder's Hub id, or `BASE`."""
    model = adapted.get_base_model()
    adapted.peft_config["default"].base_model_name_or_path = base
    adapted.save_pretrained(str(out), save_embedding_layers=False)
    model.config.save_pretrained(out)
    model.generation_config.save_pretrained(out)
    tables = {name: table.cpu() for name, table in model.named_buffers() if not name.startswith("decoder.")}
    tables[_ROWS] = tables[_ROWS][tables[_SCALES] > 0]
    save_file(tables, out / _TABLES)


def is_adapter(folder: Path) -> bool:
    return (folder / "adapter_config.json").is_file()


def load_adapted(folder: Path, trainable: bool = False) -> PeftModel:
    """`merge_and_unload` turns the result into an `MMTGModel`."""
    config, base = MMTGConfig.from_pretrained(folder), _base_of(folder)
    with torch.random.fork_rng(devices=[]):
        try:
            decoder = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32, trust_remote_code=False)
        except OSError as error:
            raise OSError(f"The decoder {base} could not be loaded. Its first use needs the network.") from error
        if decoder.config.vocab_size != config.text_config.vocab_size:
            decoder.resize_token_embeddings(config.text_config.vocab_size, mean_resizing=False)
        _untie(decoder)
        config.text_config = decoder.config
        model, tables = MMTGModel(config, decoder), load_file(folder / _TABLES)
        model.token_table.rows[tables[_SCALES] > 0] = tables.pop(_ROWS)
        model.load_state_dict(tables, strict=False)
        model.generation_config = GenerationConfig.from_pretrained(folder)
        return PeftModel.from_pretrained(model, str(folder), is_trainable=trainable).eval()


def open_processor(folder: Path) -> MMTGProcessor:
    """A bundled adapter has no tokenizer of its own, and takes its decoder's."""
    if (folder / "tokenizer_config.json").is_file() or not is_adapter(folder):
        return MMTGProcessor.from_pretrained(folder)
    settings = json.loads((folder / "processor_config.json").read_bytes())
    known = settings.keys() & inspect.signature(MMTGProcessor).parameters.keys()
    return MMTGProcessor(AutoTokenizer.from_pretrained(_base_of(folder)), **{name: settings[name] for name in known})


def _base_of(folder: Path) -> str:
    base = PeftConfig.from_pretrained(str(folder)).base_model_name_or_path
    return str(folder / BASE) if base == BASE else base


def _untie(decoder: Any) -> None:
    """peft keeps tied embeddings in step only at a model's top level, and here they lie one level down."""
    head = decoder.get_output_embeddings()
    head.weight = deepcopy(head.weight)
    decoder.config.tie_word_embeddings = False
    decoder.all_tied_weights_keys = {}
