"""Opening a model's weights. transformers would fill one that is missing with random numbers."""

from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from transformers import GenerationConfig

from mmtg.modeling import MMTGConfig, MMTGModel

_ROWS, _SCALES = "weight_rows", "weight_scales"


def rounded(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """With the decoder's matrices in int8, and a scale a row. The bundled model is stored so, in half the bytes."""
    stored = dict(tensors)
    for name, weight in tensors.items():
        if name.startswith("decoder.") and weight.ndim == 2:
            stem, scales = name.removesuffix("weight"), weight.float().abs().amax(-1, keepdim=True) / 127
            stored[stem + _ROWS] = (stored.pop(name) / scales.clamp(min=1e-12)).round().to(torch.int8)
            stored[stem + _SCALES] = scales
    return stored


def _unrounded(path: Path) -> dict[str, torch.Tensor] | None:
    """The file's weights, if `rounded` made them."""
    if not path.is_file():
        return None
    with safe_open(path, "pt") as file:
        stems = [name.removesuffix(_ROWS) for name in file.keys() if name.endswith(_ROWS)]  # noqa: SIM118
    tensors = load_file(path) if stems else {}
    for stem in stems:
        tensors[f"{stem}weight"] = tensors.pop(stem + _ROWS) * tensors.pop(stem + _SCALES)
    return tensors or None


def open_model(folder: str | Path, **changes: object) -> MMTGModel:
    """`changes` to the config may add a part, which starts untrained. They may not reshape a trained one."""
    saved, config = MMTGConfig.from_pretrained(folder), MMTGConfig.from_pretrained(folder, **changes)
    changed = [name for name in changes if getattr(saved, name) != getattr(config, name)]
    tensors = _unrounded(Path(folder, "model.safetensors"))
    model, report = MMTGModel.from_pretrained(
        None if tensors else folder,
        state_dict=tensors,
        generation_config=GenerationConfig.from_pretrained(folder) if tensors else None,
        config=config,
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
        ignore_mismatched_sizes=True,  # they are refused below, in one line
        output_loading_info=True,
    )
    # With and without the bridge, the experience encoder reads different things, so it is another part.
    new = ("experience_encoder.",) if "vocabulary_bridge" in changed else ()
    lost = [name for name, *_ in report["mismatched_keys"] if not name.startswith(new)]
    if lost := sorted([*lost, *([] if changed else report["missing_keys"])]):
        advice = f"Leave model.{changed[0]} as it is, or train a new model" if changed else "Copy the model again"
        raise ValueError(f"{folder}: the weight {lost[0]} is missing or does not fit the config. {advice}.")
    return model
