"""The examples of the README and the docs, run in their order with the bundled models. They are the public interface.

A command that would take minutes gets options that shorten it, and the files that a reader brings are made here.
"""

import csv
import json
import pickle
import re
import shlex
import shutil
from pathlib import Path

import parts
import pytest
from huggingface_hub import try_to_load_from_cache
from parts import PHOTOS, ROOT

from mmtg.cli import main

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODELS = ("google/siglip2-base-patch16-224", "HuggingFaceTB/SmolLM2-135M-Instruct", "google-t5/t5-small")
SHORT = "training.per_device_train_batch_size=2 training.bf16=false pretraining.max_steps=1 curriculum=null"
FEW = "--inputs 1 --samples 1 --poems 1 --no-bertscore"
# By a command's first words. The last that fits is taken.
ADDED = {
    "train": SHORT,
    "train starter": f"{SHORT} corpus=lyrics dataset=tiny-passages pretraining.per_device_train_batch_size=2",
    "train plain": f"{SHORT} corpus=lyrics dataset=tiny-passages plain_poems=200 lyric_poems=50",
    "evaluate": FEW,
    "variants": f"{FEW} --only gpt2 --seeds 1 --set pretraining.max_steps=1 curriculum.max_steps=1 training.bf16=false "
    "training.per_device_train_batch_size=2",
    "score": "--no-bertscore",
    "import model": "--decoder-heads 4",
}


def examples(page):
    """A page's Python blocks, and the `mmtg` commands of its shell blocks, each once."""
    found = []
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if language == "python":
            found.append(block)
        elif language == "sh":
            lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
            found += [tuple(words[1:]) for words in lines if words[:1] == ["mmtg"]]
    return list(dict.fromkeys(found))


@pytest.fixture(scope="module")
def brought(tmp_path_factory, dataset):
    """The files that the examples name."""
    home = tmp_path_factory.mktemp("reader")
    for name in ("examples", "e-passages", "corpora"):
        shutil.copytree(ROOT / name, home / name)
    shutil.copytree(dataset, home / "tiny-passages")
    for name in ("photos", "lyrics", "data"):
        (home / name).mkdir()
    photos = [shutil.copy(photo, home / "photos") for photo in sorted(PHOTOS.iterdir())[:5]]
    works = parts.random_works(6, 6)
    for work in works:
        (home / "lyrics" / f"{work['title']}.txt").write_text("\n".join(work["lines"]), "utf-8")
    parts.save_rows(home / "corpus.jsonl", works)
    kinds = {word: {"characters": word, "photos": [Path(one).name]} for word, one in zip("春江", photos)}
    parts.save_rows(home / "kinds.json", [{"kinds": kinds}])
    for name, count in {"samples": 2, "references": 1, "ordered": 1, "disordered": 10}.items():
        (home / f"{name}.txt").write_text("春江花月夜，山水风云雨\n" * count, "utf-8")
    parts.save_rows(home / "REQUESTS.jsonl", [{"topic": "春", "images": [Path(photos[0]).name], "shows": ["树"]}])
    parts.save_authors_model(home)
    (home / "test.pkl").write_bytes(pickle.dumps([parts.authors_record(0)]))
    return home


def fill_in(sheet, filled, shift=0):
    with Path(sheet).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    column = "rating" if "rating" in rows[0] else "Overall"
    with Path(filled).open("w", encoding="utf-8", newline="") as file:
        rated = (row | {column: 1 + (index + shift) % 5} for index, row in enumerate(rows))
        csv.writer(file).writerows([rows[0], *(row.values() for row in rated)])


@pytest.mark.skipif(
    not all(try_to_load_from_cache(name, "model.safetensors") for name in MODELS), reason="models are not downloaded"
)
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, brought, encoder, run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(brought, tmp_path / "home"))
    monkeypatch.setattr("mmtg.demo.app.launch", lambda *_: print("The demo has tests of its own."))
    stand_ins = {
        r"\w*PHOTOS|CAPTIONED": "photos",
        "LYRICS": "lyrics",
        r"KINDS\.json": "kinds.json",
        r"data/.*\.jsonl\.gz|corpora/zh-lyrics.*": "corpus.jsonl",
        "data/subject-passages": "e-passages",
        "OFA-Sys/.*": encoder,
        r"mmtg_ckpt\.pth": "ckpt.pth",
        r"token_id2emb_dict\.pkl": "table.pkl",
    }
    for example in examples(page):
        if isinstance(example, str):
            exec(example, {})
            continue
        words = [next((new for old, new in stand_ins.items() if re.fullmatch(old, one)), one) for one in example]
        if words[:2] == ["dataset", "train-ranker"]:
            fill_in("sheet.csv", "sheet.csv")
        for number, rater in enumerate(word for word in words if word.startswith("rater")):
            fill_in("runs/sheet.csv", rater, number)
        for number, reader in enumerate(word for word in words if word.startswith("reader")):
            items = json.loads(Path("runs/blind.key.json").read_bytes())["blind"]
            rows = [f"{item},0,{3 + number},0,2,1" for item in items]
            Path(reader).write_text("\n".join(["item,bad_lines,thread,pictures,occasion,sendable", *rows]))
        added = [options for start, options in ADDED.items() if " ".join(words).startswith(start)]
        assert run(*words, *"".join(added[-1:]).split()).strip(), example


def test_every_option_that_the_docs_name_exists(capsys):
    def helps(*words):
        with pytest.raises(SystemExit):
            main([*words, "--help"])
        text = capsys.readouterr().out
        return text + "".join(helps(*words, one) for one in re.findall(r"^    ([a-z][\w-]*)", text, re.MULTILINE))

    offered = set(re.findall(r"--[a-z][\w-]*", helps()))
    for page in PAGES:
        spans = re.findall(r"`((?:mmtg |--)[^`]*)`", page.read_text("utf-8"))
        assert set(re.findall(r"--[a-z][\w-]*", " ".join(spans))) <= offered, page.name
