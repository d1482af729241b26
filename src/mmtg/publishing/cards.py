"""The model card."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import cast

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from mmtg.data.tables import Row
from mmtg.evaluation.tables import TITLES
from mmtg.loading import BUNDLED
from mmtg.modeling import MMTGConfig
from mmtg.output import amend
from mmtg.processing.texts import HAN_CHARACTER
from mmtg.sources import is_hub_id, public_name

_LINES_READ = 10_000
_TITLES = TITLES | {"validation_loss": "Validation cross-entropy"}
_SPACE_LINE = "To try it in a browser, run `mmtg demo --model FOLDER`, or make a Space with `mmtg export --space`."
_BODY = """# MMTG

This model writes a poem from a topic and an ordered row of up to {max_steps} pictures and short texts. Each pair of
lines follows one of them. It implements [Multi-Modal Experience Inspired AI Creation](https://arxiv.org/abs/2209.02427).

{space}

## Use

{use}

{description}"""
_IMPORTED = """These are the weights released by the paper's authors, converted. They take WenLan's
embeddings, and WenLan is not public, so they write only from the rows of the authors' data:
`mmtg write --model FOLDER --dataset DATASET`."""
_USE = """\
The folder carries its own code. It needs `torch`, `transformers`, `pillow`, `pillow-heif` and `opencc`, and downloads
the encoder `{encoder}` on first use.

```python
from transformers import AutoModel, AutoProcessor

folder = "."  # this model's folder or Hub id
processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
model = AutoModel.from_pretrained(folder, trust_remote_code=True)

inputs = processor(topic="{topic}", text={notes}, return_tensors="pt")  # or images=["moon.jpg", "leaves.jpg"]
print(processor.batch_decode(model.generate(**inputs), skip_special_tokens=True)[0])
```

With the `mmtg` package: `mmtg write --model FOLDER --topic {topic} --images moon.jpg leaves.jpg`."""
_EXAMPLES = {"zh": ("故乡", '["月光", "落叶"]'), "en": ("home", '["moonlight", "leaves"]')}
ADAPTER_NOTE = (
    "This folder holds a LoRA adapter, which `mmtg` opens as it is. For `AutoModel`, first merge it with "
    "`mmtg export DIR --model FOLDER`."
)
_STYLER = """# Shakespeare styler

This model puts modern English into Shakespeare's style, as in the paper "Prose for a Painting".
Use it with `mmtg shakespeare --model FOLDER "Your text."`, or in Python as
`mmtg.load_styler(folder)("Your text.")`.
"""


def write_card(
    folder: Path,
    config: MMTGConfig,
    description: str = "",
    is_adapter: bool = False,
    language: str | None = None,
    license: str = "unknown",
) -> None:
    """`description` is Markdown on what only the model's author knows: data, results and limits.

    There is no `pipeline_tag`, since the model loads under none of the Hub's tasks.
    """
    tags = ["mmtg", "poetry", "custom_code"]
    data = ModelCardData(library_name="transformers", language=language, license=license, tags=tags)
    if is_adapter:
        description = f"{ADAPTER_NOTE}\n\n{description}"
    topic, notes = _EXAMPLES[language or "zh"]
    use = _USE.format(encoder=public_name(config.encoder), topic=topic, notes=notes)
    use = _IMPORTED if config.authors_variant else use
    body = _BODY.format(max_steps=config.max_steps, space=_SPACE_LINE, use=use, description=description)
    ModelCard(f"---\n{data.to_yaml()}\n---\n\n{body.strip()}\n").save(folder / "README.md")


def language_of(lines: Iterable[str]) -> str | None:
    """`zh` or `en`, if most letters of the first lines are Chinese or ASCII."""
    letters = [one for line in islice(lines, _LINES_READ) for one in line if one.isalpha()]
    counts = {"zh": len(HAN_CHARACTER.findall("".join(letters))), "en": sum(map(str.isascii, letters))}
    return next((language for language, count in counts.items() if count > len(letters) / 2), None)


def copy_card(source: Path, folder: Path, config: MMTGConfig) -> None:
    """The card of a merged model, without the paths, folder names and `pipeline_tag` that version 0.1 put into it."""
    text = source.read_text(encoding="utf-8").replace(f"{ADAPTER_NOTE}\n", "")
    text = text.replace(f"`{config.encoder}`", f"`{public_name(config.encoder)}`")
    text = text.replace("pipeline_tag: image-text-to-text\n", "", 1)
    if "model-index:" in text and source.parent not in BUNDLED.values():
        text = _with_results(text, [])
    (folder / "README.md").write_text(text, encoding="utf-8")


def record_in_card(folder: Path, dataset: str, metrics: Row) -> None:
    """Put the metrics into the card's `model-index`, in the place of earlier ones for the same dataset."""
    path, label = folder / "README.md", dataset if is_hub_id(dataset) else public_name(Path(dataset).name)
    results = [
        EvalResult("image-text-to-text", label, label, name, round(metric["value"], 4), metric_name=_TITLES[name])
        for name, metric in metrics.items()
    ]
    text = path.read_text(encoding="utf-8") if path.is_file() else "---\nlibrary_name: transformers\n---\n"
    amend(path, _with_results(text, results))


def _with_results(text: str, new: list[EvalResult]) -> str:
    card = ModelCard(text)
    data = cast(ModelCardData, card.data)
    for result in data.eval_results or []:
        if result.dataset_name == result.dataset_type:  # as mmtg records them
            result.dataset_name = result.dataset_type = public_name(result.dataset_type)
    replaced = {result.dataset_name for result in new}
    data.eval_results = [result for result in data.eval_results or [] if result.dataset_name not in replaced] + new
    data.model_name = "MMTG"
    return str(card)


def link_space(folder: Path, space_id: str) -> None:
    """Put a link to the Space in the place of an earlier one or of the advice to make one, or else at the end."""
    path, link = folder / "README.md", f"Try it in [its Space](https://huggingface.co/spaces/{space_id})."
    earlier = rf"{re.escape(_SPACE_LINE)}|Try it in \[its Space\].*"
    text, found = re.subn(earlier, link, path.read_text(encoding="utf-8"))
    path.write_text(text if found else f"{text}\n{link}\n", encoding="utf-8")


def write_styler_card(folder: Path, description: str = "", license: str = "unknown") -> None:
    tags = ["mmtg", "style-transfer"]
    data = ModelCardData(library_name="transformers", language="en", license=license, tags=tags)
    ModelCard(f"---\n{data.to_yaml()}\n---\n\n{_STYLER}\n{description}").save(folder / "README.md")
