"""A Hugging Face Space that runs the demo. It carries this package and its model, so it needs neither published."""

import shutil
from importlib import import_module, metadata
from pathlib import Path

from huggingface_hub import SpaceCard, SpaceCardData

MARKER = "mmtg/demo/space.py"
OWNED = ("app.py", "README.md", "requirements.txt", "packages.txt", "mmtg", "model")
_SUBPACKAGES = ("modeling", "processing", "data", "evaluation", "training", "shakespeare", "examples")
_OLDEST_GRADIO = "6.34.0"
_APP = """from pathlib import Path

from mmtg import load_pipeline
from mmtg.demo.app import launch

launch(load_pipeline(Path(__file__).parent / "model"), host="0.0.0.0")
"""


def write_space(folder: Path) -> None:
    """Everything but `model/`."""
    ignore = shutil.ignore_patterns("__pycache__", "starter")
    shutil.copytree(Path(__file__).parents[1], folder / "mmtg", ignore=ignore)
    for name in _SUBPACKAGES:  # in a checkout they lie apart
        source = next(iter(import_module(f"mmtg.{name}").__path__))
        shutil.copytree(source, folder / "mmtg" / name, ignore=ignore, dirs_exist_ok=True)
    requirements = [line for line in metadata.requires("mmtg") or [] if "extra ==" not in line]
    (folder / "requirements.txt").write_text("\n".join(requirements) + "\n")
    (folder / "packages.txt").write_text("fonts-noto-cjk\n")
    (folder / "app.py").write_text(_APP)
    data = SpaceCardData(
        title="MMTG", sdk="gradio", sdk_version=_OLDEST_GRADIO, python_version="3.11", app_file="app.py"
    )
    SpaceCard(f"---\n{data.to_yaml()}\n---\n\nDrop in photos, and get a poem that follows them.\n").save(
        folder / "README.md"
    )
