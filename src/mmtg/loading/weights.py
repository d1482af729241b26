"""Opening a model's weights. transformers would fill one that is missing with random numbers."""

from pathlib import Path

import torch

from mmtg.modeling import MMTGConfig, MMTGModel


def open_model(folder: str | Path, **changes: object) -> MMTGModel:
    """`changes` to the config may add a part, which starts untrained. They may not reshape a trained one."""
    saved, config = MMTGConfig.from_pretrained(folder), MMTGConfig.from_pretrained(folder, **changes)
    changed = [name for name in changes if getattr(saved, name) != getattr(config, name)]
    model, report = MMTGModel.from_pretrained(
        folder,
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
