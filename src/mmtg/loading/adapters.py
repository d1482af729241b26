"""Opening a LoRA adapter.

An adapter's folder holds the config, the processor, peft's two files, and `tables.safetensors` with the frozen tables.
It names a decoder from the Hub, and keeps any other in `base/`, so that it does not depend on a folder that may change.
"""

import inspect
import json
from copy import deepcopy
from pathlib import Path

import torch
from peft import PeftConfig, PeftModel
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig, PreTrainedModel

from mmtg.modeling import MMTGConfig, MMTGModel
from mmtg.processing.processing_mmtg import MMTGProcessor

from . import is_adapter

BASE = "base"
TABLES = "tables.safetensors"
ROWS, SCALES = "token_table.rows", "token_table.scales"  # only rows with a scale are stored


def load_adapted(folder: Path, trainable: bool = False) -> PeftModel:
    """`merge_and_unload` turns the result into an `MMTGModel`."""
    config, base = MMTGConfig.from_pretrained(folder), base_of(folder)
    with torch.random.fork_rng(devices=[]):
        try:
            decoder = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32, trust_remote_code=False)
        except OSError as error:
            raise OSError(f"The decoder {base} could not be loaded. Its first use needs the network.") from error
        if decoder.config.vocab_size != config.text_config.vocab_size:
            decoder.resize_token_embeddings(config.text_config.vocab_size, mean_resizing=False)
        untie(decoder)
        config.text_config = decoder.config
        model, tables = MMTGModel(config, decoder), load_file(folder / TABLES)
        start_as_newlines(model)
        model.token_table.rows[tables[SCALES] > 0] = tables.pop(ROWS)
        model.load_state_dict(tables, strict=False)
        model.generation_config = GenerationConfig.from_pretrained(folder)
        return PeftModel.from_pretrained(model, str(folder), is_trainable=trainable).eval()


def open_processor(folder: Path) -> MMTGProcessor:
    """A bundled adapter has no tokenizer of its own, and takes its decoder's."""
    if (folder / "tokenizer_config.json").is_file() or not is_adapter(folder):
        return MMTGProcessor.from_pretrained(folder)
    settings = json.loads((folder / "processor_config.json").read_bytes())
    known = settings.keys() & inspect.signature(MMTGProcessor).parameters.keys()
    return MMTGProcessor(AutoTokenizer.from_pretrained(base_of(folder)), **{name: settings[name] for name in known})


def base_of(folder: Path) -> str:
    base = PeftConfig.from_pretrained(str(folder)).base_model_name_or_path
    return str(folder / BASE) if base == BASE else base


@torch.no_grad()
def start_as_newlines(model: MMTGModel) -> None:
    """Where the config says so, the layout's tokens get the newline's embeddings, which the decoder knows already."""
    config, decoder = model.config, model.decoder
    layout = [config.start_token_id, config.line_token_id, config.eos_token_id]
    if config.newline_token_id is not None:
        for table in (decoder.get_input_embeddings().weight, decoder.get_output_embeddings().weight):
            table[layout] = table[config.newline_token_id].clone()


def untie(decoder: PreTrainedModel) -> None:
    """peft keeps tied embeddings in step only at a model's top level, and here they lie one level down."""
    head = decoder.get_output_embeddings()
    head.weight = deepcopy(head.weight)
    decoder.config.tie_word_embeddings = False
    decoder.all_tied_weights_keys = {}
