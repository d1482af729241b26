"""Put a trained model into the package: `python scripts/bundle.py runs/starter src/mmtg/starter`.

The weights are stored in float16 and load as float32. The code is left out, since the package has it.
"""

import shutil
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

_KEPT_EXACT = ("token_table.", "bridge.")


def bundle(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    for path in source.iterdir():
        if path.suffix == ".safetensors":
            tensors = {
                name: tensor.half() if tensor.dtype == torch.float32 and not name.startswith(_KEPT_EXACT) else tensor
                for name, tensor in load_file(path).items()
            }
            save_file(tensors, target / path.name, {"format": "pt"})
        elif path.suffix in (".json", ".md") and not path.name.startswith(("trainer_state", "results")):
            shutil.copyfile(path, target / path.name)
    print(f"{target}: {sum(path.stat().st_size for path in target.iterdir()):,} bytes")


if __name__ == "__main__":
    bundle(*map(Path, sys.argv[1:]))
