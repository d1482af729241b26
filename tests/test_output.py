"""Every command that writes, against a stranger's files, its own inputs, and a write that fails half way."""

import csv
import errno
import json
import os
import pickle
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parts import authors_record, contents, random_works, save_authors_model, save_rows, save_style_parts

from mmtg.cli import main
from mmtg.output import Output
from mmtg.output.record import parse_record

BUILD = "dataset build --corpus corpus.jsonl --pool photos --encoder encoder --out {}"
EVALUATE = "--dataset dataset --samples 1 --no-bertscore --out {}"
VARIANT = (
    "decoder={{model_type:\tllama,hidden_size:\t8,intermediate_size:\t8,num_hidden_layers:\t1,num_attention_heads:\t2}}"
)
# Each command with `{}` for its output, and one of its inputs.
FOLDERS = {
    "export {} --model model": "model",
    "export {} --model model --space": "model",
    "export {} --model styler --style shakespeare": "styler",
    "import model ckpt.pth --token-table table.pkl --vocab vocab.txt --decoder-heads 4 --out {}": "vocab.txt",
    "import dataset --test test.pkl --out {}": "test.pkl",
    BUILD: "corpus.jsonl",
    f"evaluate --model model --no-card {EVALUATE}": "model",
    "train recipe.yaml start_from=model output_dir={}": "model",
    "train style-pointer pairs=pairs embeddings=bert model.embedding_size=8 model.hidden_size=8 training.max_steps=1 "
    "output_dir={}": "bert",
    "train english-actor-critic start_from=model dataset=dataset corpus=corpus.jsonl steps=1 batch_size=2 "
    "warmup_batches=1 discriminator_steps=1 output_dir={}": "model",
    f"variants --only gpt2 {EVALUATE} --set vocabulary=characters model.hidden_size=8 pretraining.max_steps=1 "
    f"curriculum.max_steps=1 processor.line_length=1 training.bf16=false {VARIANT}": "dataset",
}
FILES = {
    "dataset sheet dataset --out {}": "dataset/mmtg.json",
    "dataset train-ranker dataset rated.csv --epochs 1 --out {}": "rated.csv",
    "rating sheet report/results.json --out {}": "report/results.json",
}
COMMANDS = FOLDERS | FILES
THEIRS = ["README.md", "results.json", "results.md", "config.json", "mmtg.json", "modeling_mmtg.py", "mine.safetensors"]
THEIRS += ["pool/1.jpg", "report/results.json", "decoder/README.md"]


def each(commands):
    return pytest.mark.parametrize("command", commands, ids=lambda command: " ".join(command.split()[:5]))


def call(command, out, *options):
    return main([*(word.replace("\t", " ") for word in command.format(out).split(" ")), *options])


def plant(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("theirs")


def results(folder):
    """A run keeps its checkpoints through a failure, and variants their finished models."""
    apart = ("/checkpoints/", ".lock")
    return {name: one for name, one in contents(folder).items() if not any(part in name for part in apart)}


@pytest.fixture
def home(v1):
    """A working folder with every command's inputs."""
    save_authors_model(v1)
    save_style_parts(v1)
    (v1 / "test.pkl").write_bytes(pickle.dumps([authors_record(0)]))
    assert call("dataset sheet dataset --out {}", "rated.csv") == 0
    with (v1 / "rated.csv").open(encoding="utf-8-sig") as file:
        rows = [row | {"rating": 1 + index % 3} for index, row in enumerate(csv.DictReader(file))]
    with (v1 / "rated.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return v1


@each(COMMANDS)
def test_a_strangers_files_and_a_commands_own_inputs_are_never_lost(home, command, capsys):
    plant(home / "thesis", THEIRS)
    before = contents(home)
    capsys.readouterr()
    assert call(command, "thesis" if command in FOLDERS else "thesis/results.md") == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert contents(home) == before
    for options in ([], ["--overwrite"]):
        call(command, COMMANDS[command], *options)
        assert contents(home).items() >= before.items()


@each(COMMANDS)
def test_a_write_that_fails_half_way_loses_nothing(home, command, capsys, monkeypatch):
    """The disk fills up when the new files are whole, and some have moved in."""
    assert call(command, "out/it") == 0
    folder = home / "out" / "it" / "report" if command.startswith("variants") else home / "out" / "it"
    for path in folder.iterdir() if command in FOLDERS else [folder]:
        if path.is_file() and not path.name.startswith("."):
            path.write_text("former")
    before, replace = results(home), os.replace

    def full(source, target):
        if Path(target).name in ("it", "results.md", "mmtg.json", "model.safetensors", "app.py") and (
            ".mmtg-" not in str(target)
        ):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", full)
        assert call(command, "out/it", "--overwrite") == 1
    assert "could not be written" in capsys.readouterr().err.splitlines()[-1]
    assert results(home) == before
    assert call(command, "out/it", "--overwrite") == 0
    assert b"former" not in contents(home).values()


@each(FOLDERS)
def test_a_command_runs_again_into_its_own_output_and_leaves_what_was_added(home, command):
    added = ["mine.py", "mine.safetensors", "pool/1.jpg", "model/notes.txt"]
    assert call(command, "out") == 0
    plant(home / "out", added)
    assert call(command, "out") == 0
    assert {(home / "out" / name).read_text() for name in added} == {"theirs"}


@pytest.mark.parametrize(
    ("command", "out", "edited"),
    [
        ("export {} --model adapter", "model", "README.md"),
        ("export {} --model ../styler --style shakespeare", "styler", "README.md"),
        (f"{BUILD} --limit 6", "dataset", "README.md"),
        (f"evaluate --model model --no-card {EVALUATE}", "report", "results.md"),
    ],
)
def test_the_output_of_version_1_is_replaced_and_an_edit_in_it_is_kept_aside(v1, command, out, edited):
    shutil.copytree(v1 / "styler", v1.parent / "styler")
    plant(v1 / out, [edited, "mine.py"])
    assert call(command, out) == 0
    assert (v1 / out / edited).read_text("utf-8") != "theirs"
    assert (v1 / out / ".mmtg-replaced-1" / edited).read_text() == (v1 / out / "mine.py").read_text() == "theirs"


def test_a_trained_model_is_no_earlier_export(v1, refusal, run):
    run("train", "recipe.yaml", "output_dir=run")
    for part in ("", "checkpoints", ".mmtg-run.json"):  # without the last two, it is as version 1 left it
        shutil.move(v1 / "run" / part, v1) if part else None
        assert "holds something else" in refusal("export", "run", "--model", "model")


def test_an_edited_readme_is_kept_and_any_other_edit_is_refused(v1, run, refusal):
    export = ["export", "space", "--space", "--model", "model"]
    run(*export)
    plant(v1 / "space", ["README.md"])
    run(*export)
    assert (v1 / "space" / "README.md").read_text() == "theirs"
    plant(v1 / "space", ["mmtg/demo/app.py"])
    assert "app.py has been changed" in refusal(*export)
    run(*export, "--overwrite")
    assert b"theirs" not in contents(v1 / "space").values()


def test_photos_inside_the_dataset_outlive_a_build(v1):
    shutil.copytree(v1 / "photos", v1 / "dataset" / "pool", dirs_exist_ok=True)
    for _ in range(2):
        assert call(BUILD.replace("photos", "dataset/pool"), "dataset") == 0
        assert contents(v1 / "dataset" / "pool").items() >= contents(v1 / "photos").items()


def test_two_runs_cannot_share_a_folder(v1, refusal):
    with Output(v1 / "run", "run").writing():
        assert "another process" in refusal("train", "recipe.yaml", "output_dir=run")


def test_a_library_that_fills_the_disk_gives_one_line(v1, refusal):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, limits[1]))
    try:
        message = refusal("export", "new/out", "--model", "model")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "new/out could not be written" in message
    assert not (v1 / "new").exists()


@pytest.mark.parametrize("is_v1", [True, False])
def test_a_run_is_not_resumed_on_edited_lyrics(v1, run, capsys, is_v1):
    train = ["train", "recipe.yaml", "output_dir=run"]
    if not is_v1:
        run(*train)
    works = random_works(12, 4)
    # Swapped lines leave the vocabulary as it was, so only a run that knows its data can tell.
    works[3]["lines"] = ["猫狗猫狗猫", *works[3]["lines"]] if is_v1 else works[3]["lines"][::-1]
    save_rows(v1 / "corpus.jsonl", works)
    before = contents(v1 / "run")
    assert main(train) == 1
    assert "has changed since" in capsys.readouterr().err.splitlines()[-1]
    assert contents(v1 / "run") == before
    run(*train, "--overwrite")
    run(*train)
    assert ("猫" in (v1 / "run" / "tokenizer.json").read_text("utf-8")) == is_v1


def test_a_run_from_the_starter_outlives_a_new_starter(v1, run, monkeypatch):
    train = ["train", "recipe.yaml", "start_from=starter", "output_dir=mine"]
    monkeypatch.setattr("mmtg.training.assembling.assembly.STARTER", v1 / "model")
    run(*train)
    finished = (v1 / "mine" / "model.safetensors").read_bytes()
    shutil.rmtree(v1 / "mine" / "checkpoints" / "pretraining" / "checkpoint-4")
    (v1 / "mine" / "model.safetensors").unlink()
    shutil.rmtree(v1 / "model")
    run(*train)
    assert (v1 / "mine" / "model.safetensors").read_bytes() == finished


NAMES = st.sampled_from(["a", "a/b", "../a", "/a", "a/../../b"])
JSON = st.recursive(st.none() | st.text(max_size=2), lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner))


@given(JSON)
def test_no_record_speaks_for_a_file_outside_its_folder(files):
    assert parse_record(json.dumps({"format_version": 1, "files": files}).encode(), "").keys() <= {"a", "a/b"}
