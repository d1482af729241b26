"""One marker in stray files, folder names, file names and picture metadata. Nothing that is published holds it."""

import base64
import io
import json
import re
import shutil
from importlib import import_module
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from parts import (
    PHOTOS,
    ROOT,
    contents,
    random_picture,
    random_works,
    save_encoder,
    save_gpt2,
    save_rows,
    save_style_parts,
)
from PIL import Image
from transformers import BertTokenizer, T5Config, T5ForConditionalGeneration

from mmtg.cli import main
from mmtg.demo.photos import read_photo

MARKER = "xsecretx"


def leaks(files):
    """The files that hold the marker: in their name, their bytes, a compressed table or an embedded picture."""

    def opened(name, content):
        table = str(pq.read_table(io.BytesIO(content)).to_pydict()).encode() if name.endswith(".parquet") else b""
        pictures = map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", content) if name.endswith(".html") else [])
        return b"".join([name.encode(), content, table, *pictures])

    assert files
    return [name for name, content in files.items() if MARKER.encode() in opened(name, content)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A dataset, a model and its report, all made from and into marked places."""
    home = tmp_path_factory.mktemp(MARKER)
    (pool := home / f"{MARKER}-photos").mkdir()
    exif = Image.Exif()
    exif[0x010E] = MARKER
    for index in range(6):
        random_picture(index).save(pool / f"{MARKER}{index}.jpg", comment=MARKER, exif=exif, xmp=MARKER.encode())
    corpus = save_rows(home / f"{MARKER}.jsonl", random_works(9, 4))
    data, model = home / f"{MARKER}-data", home / f"{MARKER}-model"
    train = [f"dataset={data}", f"decoder={save_gpt2(home / 'gpt2')}", "encoder=null", f"output_dir={model}"]
    for command in (
        ["dataset", "build", "--corpus", corpus, "--pool", pool, "--encoder", save_encoder(home / "e"), "--out", data],
        ["train", "paper", *train, "model.hidden_size=8", "pretraining.max_steps=1", "curriculum=null"],
        ["evaluate", "--model", model, "--dataset", data, "--pool", pool, "--no-bertscore", "--out", home / "report"],
    ):
        assert main([*map(str, command), *["--samples", "1"] * (command[0] == "evaluate")]) == 0
    for folder in (data, data / "pool", model):
        (folder / "stray.py").write_text(MARKER)
    return home


def test_a_report_holds_pixels_and_no_names(home):
    assert (home / "report" / "report.html").read_text("utf-8").count("base64,") == 2
    assert leaks(contents(home / "report")) == []


def test_the_demos_copy_of_a_photo_holds_only_pixels(home):
    photo = read_photo((home / f"{MARKER}-photos" / f"{MARKER}0.jpg").read_bytes(), f"{MARKER}0.jpg")
    assert leaks({"photo": base64.b64decode(photo.jpeg)}) == []


def test_a_sheet_for_raters_still_names_the_pictures(home, run, tmp_path):
    run("dataset", "sheet", home / f"{MARKER}-data", "--out", tmp_path / "a.csv")
    run("rating", "sheet", home / "report" / "results.json", "--out", tmp_path / "b.csv")
    assert all(f"{MARKER}-photos/{MARKER}" in path.read_text("utf-8") for path in tmp_path.glob("*.csv"))


def test_a_pushed_dataset_holds_no_marker(home, hub, run):
    sources = ["--corpus", home / f"{MARKER}.jsonl", "--pool", home / f"{MARKER}-photos", "--encoder", home / "e"]
    run("dataset", "build", *sources, "--out", home / f"{MARKER}-data", "--push-to-hub", "me/poems")
    assert leaks(hub.files) == leaks({"requests": b"".join(hub.received)}) == []


@pytest.fixture
def cluttered_clone(tmp_path, monkeypatch):
    """Stray files among the package's own, in copies of two of its folders."""
    for name in ("mmtg.examples", "mmtg.demo"):
        package = import_module(name)
        copy = shutil.copytree(Path(package.__file__).parent, tmp_path / name)
        (copy / f"{MARKER}.py").write_text(MARKER)
        monkeypatch.setattr(package, "__path__", [str(copy)])
        monkeypatch.setattr(package.__spec__, "origin", str(copy / "__init__.py"))
    shutil.copy(PHOTOS / "moon.jpg", tmp_path / "mmtg.examples" / "photos" / f"{MARKER}.jpg")
    monkeypatch.setattr("mmtg.publishing.space.EXAMPLES", tmp_path / "mmtg.examples")


@pytest.mark.parametrize("options", [[], ["--space"]])
def test_a_pushed_model_or_space_holds_no_marker(home, hub, run, cluttered_clone, options):
    export = ["export", out := home / f"out{len(options)}", "--model", home / f"{MARKER}-model", *options]
    run(*export)
    (out / "stray.py").write_text(MARKER)
    run(*export, "--push-to-hub", "me/poems")
    assert b"model-index" in hub.files["model/README.md" if options else "README.md"]
    assert leaks(hub.files) == leaks({"requests": b"".join(hub.received)}) == []
    if options:
        assert {"LICENSE", "NOTICE"} < hub.files.keys()
        assert b"sdk: gradio" in hub.files["README.md"]
        assert (out / "mmtg" / "styler" / "adapter_model.safetensors").exists()


def test_a_card_of_version_1_loses_its_names(v1, hub, run):
    results = f"{{task: {{type: a}}, dataset: {{name: {MARKER}, type: {MARKER}}}, metrics: [{{type: b, value: 1}}]}}"
    (v1 / "model" / "README.md").write_text(f"---\nmodel-index: [{{name: {MARKER}, results: [{results}]}}]\n---\nText")
    run("export", "out", "--model", "model", "--push-to-hub", "me/poems")
    assert hub.files["README.md"].endswith(b"Text")
    assert leaks(hub.files) == []


def test_a_pushed_styler_holds_no_marker(home, hub, run):
    save_style_parts(home)
    BertTokenizer.from_pretrained(home / "bert").save_pretrained(home / "t5")
    sizes = {"vocab_size": 20, "d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "decoder_start_token_id": 0}
    T5ForConditionalGeneration(T5Config(**sizes)).save_pretrained(home / "t5")
    places = [f"pairs={home / 'pairs'}", f"base_model={home / 't5'}", f"output_dir={home / 'styler'}"]
    places += [f"wordings={shutil.copy(ROOT / 'corpora' / 'en-shakespeare' / 'wordings.yaml', home)}", "kept_rank=2"]
    run("train", "style-t5", *places, "training.max_steps=1", "training.bf16=false")
    run("export", home / "styled", "--style", "shakespeare", "--model", home / "styler", "--push-to-hub", "me/poems")
    assert json.loads((home / "styler" / "adapter_config.json").read_bytes())["r"] == 2
    assert b"methinks" in hub.files["styler.json"]
    assert leaks(hub.files) == []
