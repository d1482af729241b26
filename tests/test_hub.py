import mock_hub
import pytest
from huggingface_hub import constants


@pytest.fixture
def hub(monkeypatch):
    with mock_hub.serve() as server:
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setenv("HF_TOKEN", "hf_test")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_export_is_pushed_whole(hub, run, trained, tmp_path):
    printed = run("export", tmp_path / "model", "--model", trained, "--push-to-hub", "me/poems", "--private")
    assert printed.split()[-1] == f"{hub.url}/me/poems"
    assert hub.files == contents(tmp_path / "model")
    assert hub.created[0].get("private") or hub.created[0].get("visibility") == "private"


def test_a_pushed_dataset_replaces_its_old_files(hub, run, dataset, pool, encoder, tmp_path):
    hub.files |= {"level_5/train-old.parquet": b"", "notes.md": b"mine"}
    sources = ["--corpus", dataset.parent / "corpus.jsonl", "--pool", pool, "--encoder", encoder]
    run("dataset", "build", *sources, "--out", tmp_path / "d", "--push-to-hub", "me/poems")
    assert hub.files == contents(tmp_path / "d") | {"notes.md": b"mine"}
    assert hub.created[0]["type"] == "dataset"


def test_a_refused_push_keeps_the_folder(hub, trained, tmp_path, monkeypatch, capsys):
    from mmtg.cli import main

    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert main(["export", str(tmp_path / "m"), "--model", str(trained), "--push-to-hub", "me/poems"]) == 1
    assert "is saved, but could not be pushed" in capsys.readouterr().err
    assert (tmp_path / "m" / "model.safetensors").exists()
    assert not hub.files
