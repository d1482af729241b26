import os
import shutil

os.environ["HF_HUB_OFFLINE"] = "1"  # every model of the tests is made here, or bundled
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"

import mock_hub
import parts
import pytest
from huggingface_hub import constants
from hypothesis import settings

from mmtg import load_pipeline
from mmtg.cli import main
from mmtg.training.poet.phases import train

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test but the GPU's is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = [one.nodeid for one in reporter.stats.get("skipped", []) if "test_gpu.py" not in one.nodeid]
    if skipped and session.config.getoption("--no-skips"):
        reporter.write_line(f"\nOnly the GPU's tests may be skipped, and {skipped[0]} was.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MMTG_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return parts.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def pool(tmp_path_factory):
    return parts.save_pool(tmp_path_factory.mktemp("pool"))


@pytest.fixture(scope="session")
def dataset(tmp_path_factory, encoder, pool, private_cache):
    folder = tmp_path_factory.mktemp("dataset")
    corpus = parts.save_rows(folder / "corpus.jsonl", parts.random_works(18))
    options = ["--corpus", corpus, "--pool", pool, "--encoder", encoder, "--out", folder / "passages"]
    assert main(["dataset", "build", *map(str, options)]) == 0
    return folder / "passages"


@pytest.fixture(scope="session")
def trained(tmp_path_factory, dataset):
    """A tiny model with the starter's options."""
    return train(parts.tiny_recipe(dataset, tmp_path_factory.mktemp("trained")))


@pytest.fixture(scope="session")
def pipe(trained):
    return load_pipeline(trained)


@pytest.fixture
def v1(tmp_path, monkeypatch):
    """A copy of the files that version 0.1 wrote, as the working folder."""
    monkeypatch.chdir(folder := shutil.copytree(parts.ROOT / "tests" / "data" / "v1", tmp_path / "v1"))
    return folder


@pytest.fixture
def hub(monkeypatch):
    with mock_hub.serve() as server:
        downloads = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", downloads)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setenv("HF_TOKEN", "hf_test")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server


@pytest.fixture
def run(capsys):
    """Runs the command line, and returns what it printed."""

    def run(*args):
        capsys.readouterr()
        code = main([str(arg) for arg in args])
        printed = capsys.readouterr()
        assert code == 0, printed.err
        return printed.out

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail with one line, and returns that line."""

    def refusal(*args):
        capsys.readouterr()
        assert main([str(arg) for arg in args]) == 1
        printed = capsys.readouterr()
        assert printed.out == ""
        assert len(printed.err.splitlines()) == 1, printed.err
        return printed.err

    return refusal
