"""The model card."""

from pathlib import Path

from huggingface_hub import ModelCard, ModelCardData

from mmtg.modeling import MMTGConfig

_BODY = """# MMTG

This model writes a poem from a topic and an ordered row of up to {max_steps} pictures and short texts. Each pair of
lines follows one of them. It implements [Multi-Modal Experience Inspired AI Creation](https://arxiv.org/abs/2209.02427).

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

inputs = processor(topic="故乡", text=["月光", "落叶"], return_tensors="pt")  # or images=["moon.jpg", "leaves.jpg"]
print(processor.batch_decode(model.generate(**inputs), skip_special_tokens=True)[0])
```

With the `mmtg` package: `mmtg write --model FOLDER --topic 故乡 --images moon.jpg leaves.jpg`."""
_ADAPTER_NOTE = (
    "This folder holds a LoRA adapter, which `mmtg` opens as it is. For `AutoModel`, first merge it with "
    "`mmtg export DIR --model FOLDER`."
)


def write_card(folder: Path, config: MMTGConfig, description: str = "", is_adapter: bool = False) -> None:
    """`description` is Markdown on what only the model's author knows: data, results and limits."""
    data = ModelCardData(
        library_name="transformers", pipeline_tag="image-text-to-text", tags=["mmtg", "poetry", "custom_code"]
    )
    if is_adapter:
        description = f"{_ADAPTER_NOTE}\n\n{description}"
    use = _IMPORTED if config.authors_variant else _USE.format(encoder=config.encoder)
    body = _BODY.format(max_steps=config.max_steps, use=use, description=description)
    ModelCard(f"---\n{data.to_yaml()}\n---\n\n{body.strip()}\n").save(folder / "README.md")
