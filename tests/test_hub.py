"""`--push-to-hub`, against a local mock."""

import pytest
from parts import contents

from mmtg.cli import main

PUSH = ["--push-to-hub", "me/poems"]
EXPORT = ["export", "out", "--model", "model", *PUSH]
BUILD = ["dataset", "build", "--corpus", "corpus.jsonl", "--pool", "photos", "--encoder", "encoder", "--out", "out"]


@pytest.fixture
def refused(capsys, v1):
    """Runs an export whose push must fail, and returns the reason."""

    def refused(*options):
        capsys.readouterr()
        assert main([*EXPORT, *options]) == 1
        assert (v1 / "out" / "model.safetensors").exists()
        return capsys.readouterr().err.splitlines()[-1]

    return refused


@pytest.mark.parametrize(("options", "private"), [([], True), (["--private"], True), (["--public"], False)])
def test_an_export_is_pushed_whole_and_is_private_unless_asked(hub, run, v1, options, private):
    assert run(*EXPORT, *options).split()[-1] == f"{hub.url}/me/poems"
    assert hub.files.keys() == contents(v1 / "out").keys()
    assert hub.files["model.safetensors"] == (v1 / "out" / "model.safetensors").read_bytes()
    assert hub.private is private


def test_private_is_refused_for_a_public_repository(hub, refused):
    hub.private = False
    assert "public already" in refused("--private")
    assert not hub.files


def test_a_refused_push_keeps_the_folder_and_gives_the_servers_reason(hub, refused, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert "is saved, but could not be pushed to me/poems: Invalid credentials" in refused()
    assert not hub.files


@pytest.mark.parametrize("name", ["README.md", "model.safetensors", "adapter_config.json"])
def test_a_strangers_file_on_the_hub_goes_only_with_overwrite(hub, run, refused, name):
    hub.files |= {name: b"theirs", "notes.md": b"theirs"}
    assert f"{name} was not written by this command" in refused()
    assert hub.files == {name: b"theirs", "notes.md": b"theirs"}
    run(*EXPORT, "--overwrite")
    assert [one for one, content in hub.files.items() if content == b"theirs"] == ["notes.md"]


def test_edits_on_the_hub_outlive_a_push(hub, run, refused):
    run(*EXPORT)
    hub.files["README.md"] = b"edited"
    run(*EXPORT)
    assert hub.files["README.md"] == b"edited"
    hub.files["generation_config.json"] = b"{}"
    assert "generation_config.json has been changed" in refused()


@pytest.mark.parametrize("is_v1", [False, True])
def test_a_pushed_dataset_replaces_only_its_own_files(hub, run, v1, is_v1):
    if is_v1:
        hub.files |= contents(v1 / "dataset")
    else:
        run(*BUILD, *PUSH)
    hub.files["pool/photo.jpg"] = b"theirs"
    run(*BUILD, *PUSH, "--limit", 6)
    assert hub.files.keys() == contents(v1 / "out").keys() | {"pool/photo.jpg"}
    assert hub.type == "dataset"


def test_a_downloaded_model_writes_with_the_hub_gone(hub, run, v1, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    hub.files |= contents(v1 / "model")
    assert f"me/poems@{'0' * 40}" in run("download", "--model", "me/poems")
    hub.files.clear()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert f'"model": "me/poems@{"0" * 40}"' in run("write", "--model", "me/poems", "--topic", "春", "--json")
