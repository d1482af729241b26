"""What goes wrong around a command gives one line, or a warning where the work can go on."""

import errno
import os
import signal
import sqlite3
import sys
from importlib.abc import MetaPathFinder
from pathlib import Path

import numpy as np
import pytest
from transformers import Siglip2Config

from mmtg.cli import main
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.data.picture_ids import recall, remember
from mmtg.output import Output
from mmtg.processing.encoders import Encoder


@pytest.mark.parametrize("fault", ["damaged", "no folder", "query_only = 1", "max_page_count = 1"])
def test_work_goes_on_without_its_cache(encoder, tmp_path, monkeypatch, caplog, fault):
    monkeypatch.setenv("MMTG_CACHE", str(cache := tmp_path / "cache"))
    cached, connect = CachedEncoder(Encoder(encoder), exact=True), sqlite3.connect

    def limited(*args, **options):
        (store := connect(*args, **options)).execute(f"PRAGMA {fault}")
        return store

    if fault == "no folder":
        cache.touch()
    elif fault == "damaged":
        cache.mkdir()
        for name in (cached.name, "picture-names"):
            (cache / f"{name}.sqlite").write_text("not a database")
    else:
        monkeypatch.setattr(sqlite3, "connect", limited)
    assert np.allclose(cached.embed_texts(["春", "江"]), Encoder(encoder).embed_texts(["春", "江"]), atol=1e-3)
    remember({"id": "name"})
    assert recall(["id"]) == {"id": "id"}
    assert caplog.text.count("going on without this cache") == 2


def test_a_damaged_embedding_is_computed_again(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("MMTG_CACHE", str(tmp_path))
    first = (cached := CachedEncoder(Encoder(encoder))).embed_texts(["春"])
    with sqlite3.connect(tmp_path / f"{cached.name}.sqlite") as store:
        store.execute("UPDATE embeddings SET value = x'00'")
    assert np.array_equal(cached.embed_texts(["春"]), first)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_gives_one_line(v1, monkeypatch, capsys):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:  # closing it flushes, as exiting does
        patch.setattr(sys, "stdout", full)
        assert main(["dataset", "passages", "corpus.jsonl"]) == 1
    assert "No space left" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    "command",
    [
        "dataset build --corpus missing.jsonl --pool photos --encoder encoder --out out/new",
        "dataset train-ranker dataset missing.csv --out out/new",
    ],
)
def test_a_read_only_folder_is_refused_before_the_work(v1, refusal, monkeypatch, command):
    def read_only(path, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system", path)

    (v1 / "out").mkdir()
    monkeypatch.setattr(os, "mkdir", read_only)  # permissions do not bind root
    message = refusal(*command.split())
    assert "could not be written" in message
    assert "Read-only file system" in message


def test_a_mounted_folder_is_written_and_a_mounted_file_refused(v1, run, refusal, monkeypatch):
    (v1 / "out").mkdir()
    before = (v1 / "out").stat().st_ino
    run("export", "out", "--model", "model")
    assert (v1 / "out").stat().st_ino == before  # a mount point can be neither moved nor removed
    monkeypatch.setattr(os.path, "ismount", lambda path: Path(path).name == "sheet.csv")
    assert "mount point" in refusal("dataset", "sheet", "dataset", "--out", "sheet.csv", "--overwrite")


@pytest.mark.parametrize("command", ["dataset sheet dataset", "rating sheet report/results.json"])
def test_a_sheet_makes_its_folder(v1, run, command):
    run(*command.split(), "--out", "new/sheet.csv")
    assert (v1 / "new" / "sheet.csv").stat().st_size


@pytest.mark.parametrize("content", ["", "item,input\n"])
def test_an_empty_rating_sheet_is_refused(v1, refusal, content):
    (v1 / "empty.csv").write_text(content)
    assert "empty.csv: the sheet has no ratings" in refusal("rating", "table", "empty.csv", "--key", "sheet.key.json")
    assert "empty.csv: 0 couplets" in refusal("dataset", "train-ranker", "dataset", "empty.csv", "--out", "new")


@pytest.mark.parametrize("module", ["mmtg.commands", "mmtg.inputs"])
def test_ctrl_c_during_an_import_gives_one_line(monkeypatch, capsys, module):
    class Interrupted(MetaPathFinder):
        def find_spec(self, name, path, target=None):
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("as an extension module reports it") from None

    main(["write"])
    monkeypatch.delitem(sys.modules, module)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "meta_path", [Interrupted()])
        code = main(["write", "--topic", "春"])
    signal.signal(signal.SIGINT, before)
    assert (code, capsys.readouterr().err.splitlines()[-1]) == (130, "mmtg: interrupted.")


@pytest.mark.parametrize("name", ["base64", "rot13", "undefined"])
def test_a_codec_that_is_not_for_text_is_refused(capsys, name):
    with pytest.raises(SystemExit):
        main(["write", "--input", "rows.csv", "--encoding", name])
    assert "not a known encoding" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("sheet.key.json", "rating table sheet.csv --key sheet.key.json"),
        ("report/results.json", "rating sheet report/results.json --out new.csv"),
        ("model/config.json", "write --topic 春 --model model"),
        ("dataset/mmtg.json", "dataset sheet dataset --out new.csv"),
        ("recipe.yaml", "train recipe.yaml"),
    ],
)
def test_deeply_nested_json_gives_one_line(v1, refusal, name, command):
    (v1 / name).write_text("[" * 3000)
    message = refusal(*command.split())
    assert Path(name).name in message or "nested too deeply" in message


def test_a_naflex_encoder_is_refused_before_the_pool_is_read(v1, refusal):
    Siglip2Config().save_pretrained(v1 / "naflex")
    options = ["--corpus", "corpus.jsonl", "--pool", "none", "--out", "out", "--encoder", "naflex"]
    assert "not NaFlex" in refusal("dataset", "build", *options)


def test_a_limit_on_tokens_never_cuts_a_poem_in_silence(pipe):
    with pytest.raises(ValueError, match="max_new_tokens is 31, and the poem needs 32"):
        pipe(acrostic="生日快乐", max_new_tokens=31)
    assert [line[0] for line in pipe(acrostic="生日快乐", max_new_tokens=32)[0]["lines"]] == list("生日快乐")
    with pytest.raises(ValueError, match="max_length cut a poem short"):
        pipe(acrostic="生日快乐", max_length=20)


def test_a_lock_that_cannot_be_deleted_while_open_stops_nothing(tmp_path, monkeypatch):
    unlink = Path.unlink

    def as_on_windows(path, **options):
        if path.name == ".mmtg-lock":
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    for text in ("first", "second"):
        with Output(tmp_path / "out", "report").writing() as folder:
            (folder / "results.md").write_text(text)
    assert (tmp_path / "out" / "results.md").read_text() == "second"
