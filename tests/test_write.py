"""The pipeline, and `mmtg write` in front of it."""

import json
import subprocess
import sys

import pytest
import torch
from parts import random_picture, save_rows
from PIL import Image


@pytest.fixture
def write(run, trained):
    return lambda *args: run("write", "--model", trained, "--seed", 0, *args)


def objects(printed):
    return [json.loads(line) for line in printed.splitlines()]


def test_five_photos_give_ten_lines_and_a_seed_the_same_ones(write, pool):
    args = ["--topic", "故乡", "--images", *(pool / f"{index}.png" for index in range(5))]
    assert list(map(len, write(*args).splitlines())) == [7] * 10
    assert write(*args) == write(*args) != write(*args, "--seed", 1)


def test_a_seed_leaves_the_callers_random_numbers_alone(pipe):
    state = torch.get_rng_state()
    pipe("春", seed=3)
    assert torch.equal(torch.get_rng_state(), state)


def test_json_shows_what_each_couplet_came_from(write, pool):
    poems = objects(write("--images", pool / "0.png", "", "--texts", "", "月光", "--samples", 2, "--json"))
    assert len(poems) == 2
    first, second = poems[0]["couplets"]
    assert first["lines"] + second["lines"] == poems[0]["lines"]
    assert (first["image"], first["text"], first["text_words"]) == (str(pool / "0.png"), None, [])
    assert (second["image"], second["text"], second["image_words"]) == (None, "月光", [])
    assert len(first["image_words"]) == len(second["text_words"]) == 5
    assert first["weights"]["topic"] == 0 < first["weights"]["image"]


def test_an_album_is_written_in_stanzas_that_drop_no_picture(write, pool):
    (poem,) = objects(write("--images", pool, "--json"))
    assert [couplet["image"] for couplet in poem["couplets"]] == [str(pool / f"{index}.png") for index in range(24)]


def test_pictures_can_be_ordered_by_exif_time(write, tmp_path):
    for name, time in (("a", None), ("b", "2024:05:02 08:00:00"), ("c", "2024:05:01 09:00:00")):
        exif = Image.Exif()
        if time:
            exif.get_ifd(0x8769)[0x9003] = time
        random_picture(0).save(tmp_path / f"{name}.jpg", exif=exif)
    (poem,) = objects(write("--images", tmp_path, "--order", "time", "--json"))
    assert [couplet["image"][-5] for couplet in poem["couplets"]] == ["c", "b", "a"]


def test_picking_keeps_the_pictures_nearest_to_the_topic(pipe, pool):
    paths = [str(pool / f"{index}.png") for index in range(24)]
    fit = pipe.processor.clip.embed_pictures(paths) @ pipe.processor.clip.embed_texts(["江"])[0]
    couplets = pipe(topic="江", images=pool, pick=3)[0]["couplets"]
    assert [couplet["image"] for couplet in couplets] == [paths[index] for index in sorted(fit.topk(3).indices)]


def test_traditional_characters_on_request(write):
    assert write("--topic", "春", "--template", "故乡/风云", "--traditional").split() == ["故鄉", "風雲"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_csv_file_gives_what_json_lines_give(write, pool, tmp_path, encoding):
    random_picture(0).save(tmp_path / "beside.png")
    rows = [
        {"topic": "故乡", "images": ["beside.png", str(pool / "1.png")], "texts": ["", "月光"]},
        {"topic": "春天的江水", "texts": ["山", "水", "风"]},
        {"topic": 2024},
    ]
    table = f"Topic,Images,Texts\r\n故乡,beside.png|{pool}/1.png,|月光\r\n\r\n"
    table += '春天的江水,,"[""山"",""水"",""风""]"\r\n2024,,\r\n'
    (tmp_path / "rows.csv").write_bytes(table.encode(encoding))
    poems = objects(write("--input", tmp_path / "rows.csv", "--json"))
    assert poems == objects(write("--input", save_rows(tmp_path / "rows.jsonl", rows), "--json"))
    assert [(poem["topic"], len(poem["lines"])) for poem in poems] == [("故乡", 4), ("春天的江水", 6), ("2024", 4)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"topic": "春"}, {"images": ["gone.jpg"]}], "row 2: gone.jpg: there is no such picture"),
        ([{"subject": "春"}], "the columns are subject"),
        ([{"topic": ["春"]}], "row 1: The topic must be a string"),
        ([], "no rows"),
    ],
)
def test_a_bad_table_is_refused_before_the_model_is_looked_for(refusal, tmp_path, rows, message):
    assert message in refusal("write", "--model", "none", "--input", save_rows(tmp_path / "rows.jsonl", rows))


def test_a_bad_model_is_refused(refusal, tmp_path, trained):
    args = ["write", "--topic", "春", "--model"]
    assert "no such model" in refusal(*args, tmp_path / "none")
    assert "config.json is missing" in refusal(*args, tmp_path)
    for path in trained.glob("*.*"):
        (tmp_path / path.name).write_bytes(path.read_bytes()[: 5000 if path.suffix == ".safetensors" else None])
    assert "cut short" in refusal(*args, tmp_path)


@pytest.mark.parametrize("args", [["--help"], ["write", "--samples", "0"], ["write"], ["write", "--images", "no.jpg"]])
def test_help_and_refusals_do_not_import_torch(args):
    script = f"import sys; sys.modules['torch'] = None; from mmtg.cli import main; sys.exit(main({args}))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert len(done.stderr.splitlines()) == (done.returncode != 0) == ("--help" not in args)
