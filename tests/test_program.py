"""The pipeline as a program uses it: pictures in memory, seeds, codes and threads."""

import base64
import io
import json
import pickle
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib import metadata

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from parts import ROOT, save_rows
from PIL import Image
from transformers import logging

import mmtg
from mmtg import Refusal, load_pipeline
from mmtg.cli import main
from mmtg.processing.pictures import open_picture


@pytest.fixture
def site(pool, monkeypatch):
    """The address of the pool, and the paths that were asked of it."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=pool)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_picture_is_the_same_however_it_is_held(pipe, pool, site):
    content, pixels = (pool / "0.png").read_bytes(), np.array(Image.open(pool / "0.png"))
    uri = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    held = [content, io.BytesIO(content), pixels, pixels / 255, torch.tensor(pixels).permute(2, 0, 1), uri]
    for one in (*held, f"{site[0]}/0.png"):
        for images, count in ((one, 1), ([one, one], 2)):
            pictures = pipe.processor.plan({"images": images}).request.experiences.images
            assert [np.array_equal(open_picture(picture), pixels) for picture in pictures] == [True] * count
    assert pipe(images=content, seed=0)[0]["lines"] == pipe(images=pool / "0.png", seed=0)[0]["lines"]


def test_a_table_fetches_no_url_and_the_pipeline_names_a_dead_one(pipe, trained, refusal, site, tmp_path):
    url, asked = site
    for row in ({}, {"pick": 1}):
        table = save_rows(tmp_path / "rows.jsonl", [{"images": [f"{url}/0.png"], **row}])
        assert "Download the picture" in refusal("write", "--model", trained, "--input", table)
    assert not asked
    with pytest.raises(OSError, match=r"none\.png.*404") as refused:
        pipe(images=f"{url}/none.png")
    assert refused.value.code == "unreachable_url"


@pytest.mark.parametrize("options", [{"candidates": 2}, {"search": "line", "candidates": 2}], ids=str)
def test_any_poem_of_a_batch_can_be_had_again_from_its_seed(pipe, pool, options):
    rows = [{"topic": "春"}, {"topic": "春"}, {"topic": "故乡", "images": pool / "0.png", "lines": 2, "seed": 7}]
    written = pipe(rows, samples=2, **options)
    assert written[2][0]["seed"] == 7
    assert len({poem["text"] for poems in written for poem in poems}) == 6
    for row, (_, poem) in zip(rows, written):
        assert pipe(row | {"seed": poem["seed"]}, **options)[0]["lines"] == poem["lines"]


def test_a_rows_seed_and_the_model_are_in_the_json(run, trained, tmp_path):
    (table := tmp_path / "rows.csv").write_text("topic,seed\n春,\n春,4294967295\n", "utf-8")
    first, second = map(
        json.loads, run("write", "--model", trained, "--input", table, "--seed", 5, "--json").splitlines()
    )
    assert (first["seed"], second["seed"], second["model"]) == (5, 2**32 - 1, str(trained))
    assert run("write", "--model", trained, "--topic", "春", "--seed", second["seed"]).split() == second["lines"]


@pytest.mark.parametrize(
    ("options", "kind", "code"),
    [
        ({"samples": "2"}, TypeError, "wrong_type"),
        ({"temperature": "hot"}, TypeError, "wrong_type"),
        ({"pick": "2"}, TypeError, "wrong_type"),
        ({"form": 7}, TypeError, "wrong_type"),
        ({"poem": ["春江", 1]}, TypeError, "wrong_type"),
        ({"images": 5}, ValueError, "wrong_type"),
        ({"images": io.StringIO("text")}, ValueError, "wrong_type"),
        ({"texts": ["月"]}, ValueError, "unknown_option"),
        ({"images": "none.jpg"}, FileNotFoundError, "bad_picture"),
        ({"images": b"text"}, ValueError, "bad_picture"),
        ({"images": np.full((8, 8, 3), np.nan)}, ValueError, "bad_picture"),
        ({"text": ["月"] * 501}, ValueError, "too_many_pictures"),
        ({"order": "size"}, ValueError, "bad_request"),
        ({"form": "sonnet"}, ValueError, "bad_form"),
        ({"style": "plain"}, ValueError, "unknown_style"),
        ({"samples": 0}, ValueError, "bad_option"),
        ({"temperature": -1.0}, ValueError, "bad_option"),
        ({"max_time": 1e-9}, TimeoutError, "out_of_time"),
        ({"max_time": 1e-9, "search": "line"}, TimeoutError, "out_of_time"),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else None,
)
def test_a_refusal_is_pythons_own_error_with_a_code(pipe, options, kind, code):
    with pytest.raises(kind) as refused:
        pipe(["春", "秋"], **options)
    copy = pickle.loads(pickle.dumps(refused.value))
    assert isinstance(copy, Refusal) and (copy.code, str(copy)) == (code, str(refused.value))


def test_loading_refuses_with_a_code_and_draws_no_bars_into_a_log(trained, capsys, monkeypatch):
    with pytest.raises(FileNotFoundError) as refused:
        load_pipeline("none")
    assert refused.value.code == "bad_model"
    monkeypatch.setattr(logging, "_tqdm_active", True)
    monkeypatch.setattr(logging, "_tqdm_hook", None)
    load_pipeline(trained)
    assert capsys.readouterr().err == ""
    mmtg.MMTGModel.from_pretrained(trained)
    assert "Loading weights" in capsys.readouterr().err


def test_the_version_is_the_installed_one(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"mmtg {mmtg.__version__}\n" == f"mmtg {metadata.version('mmtg')}\n"


def test_the_example_service_gives_eight_callers_at_once_what_each_gets_alone(trained, pool):
    client, together = (
        TestClient(runpy.run_path(ROOT / "examples/service/app.py")["make_app"](trained)),
        threading.Barrier(8),
    )

    def call(at, path="/poem", wait=lambda: None):
        wait()
        files = {"photos": (pool / f"{at}.png").read_bytes()}
        return client.post(path, data={"topic": "春江花月夜山水风"[at], "seed": at}, files=files)

    with client, ThreadPoolExecutor(8) as callers:
        at_once = [one.json() for one in callers.map(partial(call, wait=together.wait), range(8))]
        assert at_once == [call(at).json() for at in range(8)]
        assert len({poem["text"] for poem in at_once}) == 8 and len(at_once[0]["pinyin"]) == 4
        assert Image.open(io.BytesIO(call(0, "/card").content)).size == (1440, 1920)
        assert client.post("/poem", files={"photos": b"text"}).json()["code"] == "bad_picture"
