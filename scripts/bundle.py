"""Put a trained model into the package: `python scripts/bundle.py runs/starter src/mmtg/starter [TOPIC ...]`.

A whole decoder is stored in int8 and other weights in float16. All load as float32. The code is left out, since the
package has it, and so is an adapter's tokenizer, since its decoder has it. Each topic becomes a widget example on the
card, with its poem of seed 0.
"""

import json
import shutil
import sys
from pathlib import Path

import torch
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save

from mmtg import load_pipeline
from mmtg.loading import is_adapter
from mmtg.loading.weights import rounded
from mmtg.publishing.cards import language_of

_KEPT_EXACT = ("token_table.", "bridge.")


def bundle(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    left_out = (".", "trainer_state", "results", *["tokenizer"] * is_adapter(source))
    for path in source.iterdir():
        if path.suffix == ".safetensors":
            tensors = {
                name: tensor.half() if tensor.dtype == torch.float32 and not name.startswith(_KEPT_EXACT) else tensor
                for name, tensor in load_file(path).items()
            }
            (target / path.name).write_bytes(save(rounded(tensors), {"format": "pt"}))
        elif path.name == "processor_config.json":  # its tables are a third larger when indented
            tables = json.dumps(json.loads(path.read_bytes()), ensure_ascii=False, separators=(",", ":"))
            (target / path.name).write_text(tables + "\n", "utf-8")
        elif path.suffix in (".json", ".md") and not path.name.startswith(left_out):
            shutil.copyfile(path, target / path.name)
    print(f"{target}: {sum(path.stat().st_size for path in target.iterdir()):,} bytes")


def add_widget(folder: Path, topics: list[str]) -> None:
    pipe, card = load_pipeline(folder), ModelCard.load(folder / "README.md")
    card.data.widget = [
        {"text": topic, "output": {"text": "\n".join(pipe(topic, seed=0)[0]["lines"])}} for topic in topics
    ]
    card.data.license, card.data.language, card.data.pipeline_tag = "apache-2.0", language_of(topics), None
    card.save(folder / "README.md")


if __name__ == "__main__":
    bundle(Path(sys.argv[1]), Path(sys.argv[2]))
    if sys.argv[3:]:
        add_widget(Path(sys.argv[2]), sys.argv[3:])
