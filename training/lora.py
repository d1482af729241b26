"""LoRA on the decoder, through peft. Everything outside the decoder trains in full, and is saved with the adapter."""

from pathlib import Path

from peft import LoraConfig, PeftModel, get_peft_model
from safetensors.torch import save_file

from mmtg.loading.adapters import ROWS, SCALES, TABLES, untie
from mmtg.modeling import MMTGModel

_TRAINED_IN_FULL = ("experience_encoder", "projector", "plan_embedding", "syllable_embedding", "baseline", "critic")


def add_lora(model: MMTGModel, settings: dict[str, object], new_tokens: list[int]) -> PeftModel:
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
    untie(model.decoder)
    return get_peft_model(model, LoraConfig(**defaults | settings))


def save_adapter(adapted: PeftModel, out: Path, base: str) -> None:
    """`base` is the decoder's Hub id, or `BASE`."""
    model = adapted.get_base_model()
    adapted.peft_config["default"].base_model_name_or_path = base
    adapted.save_pretrained(str(out), save_embedding_layers=False)
    model.config.save_pretrained(out)
    model.generation_config.save_pretrained(out)
    tables = {name: table.cpu() for name, table in model.named_buffers() if not name.startswith("decoder.")}
    tables[ROWS] = tables[ROWS][tables[SCALES] > 0]
    save_file(tables, out / TABLES)
