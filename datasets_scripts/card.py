"""The dataset card, whose front matter tells `datasets` where each config's files are."""

from collections import Counter
from pathlib import Path

from huggingface_hub import DatasetCard, DatasetCardData

from mmtg.sources import public_name

from .passages import SPLITS
from .tables import Row

_TEXT = """
# E-passages

E-passages for [MMTG](https://arxiv.org/abs/2209.02427): passages of verse, each with a topic and one experience (a
picture, and perhaps a text) for each couplet.

{description}

```python
from datasets import load_dataset

folder = "."  # this dataset's folder or Hub id
passages = load_dataset(folder)  # level_5
pool = load_dataset(folder, "pool", split="train")
```

| config | experiences of a ten-line passage | {splits} |
|---|---|---|---|---|
{levels}

A level's row has `topic`, `lines`, `author`, `level`, and for each couplet `experience_ids` (rows of `pool`),
`experience_ranks` (1, 3, or 0 for a random one) and `candidate_ids` (the three retrieved, best first). `topic_id` is a
row of `topics`, which has each `topic` with its `topic_embeds`.

`pool` has {pool:,} rows: `file_name` (an id), `text`, the credits `author`, `license` and `source`, and the embeddings
`image_embeds` and `text_embeds`, which is zeros where there is no text. The pictures themselves are not included.

The embeddings are by `{encoder}`, and suit only models of that encoder. The format version is {format_version}.
"""
_COMPOSITIONS = {
    5: "5 of rank 1",
    4: "3 of rank 1, 1 of rank 3, 1 random",
    3: "5 of rank 3",
    2: "1 of rank 1, 1 of rank 3, 3 random",
    1: "5 random",
}


def write_card(folder: Path, manifest: Row, rows: Counter[str]) -> None:
    configs: dict[str, list[dict[str, str]]] = {}
    for config in [*(f"level_{level}" for level in _COMPOSITIONS), "pool"]:
        for split in SPLITS:
            if path := manifest["files"].get(f"{config}/{split}"):
                configs.setdefault(config, []).append({"split": split, "path": path})
    configs["topics"] = [{"split": "train", "path": manifest["files"]["topics/all"]}]
    entries: list[Row] = [{"config_name": config, "data_files": files} for config, files in configs.items()]
    entries[0]["default"] = True
    data = DatasetCardData(
        task_categories=["text-generation", "image-to-text"],
        tags=["mmtg", "poetry"],
        configs=entries,
    )
    levels = (
        f"| `level_{level}` | {words} | " + " | ".join(f"{rows[f'level_{level}/{split}']:,}" for split in SPLITS) + " |"
        for level, words in _COMPOSITIONS.items()
    )
    text = _TEXT.format(
        splits=" | ".join(SPLITS),
        levels="\n".join(levels),
        pool=rows["pool/train"],
        **manifest | {"encoder": public_name(manifest["encoder"])},
    )
    DatasetCard(f"---\n{data.to_yaml()}\n---\n{text}").save(folder / "README.md")
