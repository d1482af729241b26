"""The pipeline, and `mmtg write` in front of it."""

import json
import subprocess
import sys

import pytest
import torch
from parts import batch_of, random_example, random_model, random_picture, save_rows
from PIL import Image

from mmtg import MMTGProcessor, load_pipeline
from mmtg.cli import main
from mmtg.loading.int8 import to_int8
from mmtg.processing.encoders import Encoder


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
    for name, time in (("a", "2024:05:03 07:00:00"), ("b", "2024:05:02 08:00:00"), ("c", "2024:05:01 09:00:00")):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = time
        random_picture(0).save(tmp_path / f"{name}.jpg", exif=exif)
    (poem,) = objects(write("--images", tmp_path, "--order", "time", "--json"))
    assert [couplet["image"][-5] for couplet in poem["couplets"]] == ["c", "b", "a"]


def test_traditional_characters_leave_what_was_typed_alone(pipe):
    plan = pipe.processor.plan({"topic": "范小云生日", "template": "_____/于_岳_"})
    assert plan.spell(["范小云看云", "于风岳万"], True) == ["范小云看雲", "于風岳萬"]
    poem = pipe(topic="范小云", acrostic="范小云", traditional=True, seed=0)[0]
    assert poem["topic"] == "".join(line[0] for line in poem["lines"][:3]) == "范小云"


@pytest.mark.parametrize("name", ["王乾", "王暐", "故鄉"])
@pytest.mark.parametrize("traditional", [False, True])
def test_a_typed_name_is_kept_in_the_title_the_notes_and_the_lines(pipe, name, traditional):
    poem = pipe(topic=name, text=[name], template=f"{name}__/____", traditional=traditional)[0]
    assert poem["topic"] == poem["couplets"][0]["text"] == poem["lines"][0][:2] == name


def test_a_name_that_the_model_takes_from_the_topic_is_spelt_as_there(pipe):
    assert pipe.processor.plan("王乾的故鄉").spell(["王干回故乡", "干杯"], False) == ["王乾回故乡", "干杯"]


def test_a_table_is_checked_whole_and_then_printed_as_it_is_written(trained, tmp_path, capsys, refusal, monkeypatch):
    table = save_rows(tmp_path / "rows.jsonl", [{"topic": "春"}] * 40 + [{"topic": "春", "form": "ballad"}])
    assert "rows.jsonl, row 41: This model knows no form" in refusal("write", "--model", trained, "--input", table)
    embed, batches = MMTGProcessor.embed, []

    def interrupted(*args):
        batches.append(args)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return embed(*args)

    monkeypatch.setattr(MMTGProcessor, "embed", interrupted)
    save_rows(table, [{"topic": "春"}] * 40)
    assert main(["write", "--model", str(trained), "--input", str(table), "--json"]) == 130
    assert len(objects(capsys.readouterr().out)) == 16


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


@pytest.mark.parametrize(("option", "most"), [("--candidates", 64), ("--samples", 1000)])
def test_too_many_are_refused_before_the_model_is_loaded(refusal, trained, tmp_path, option, most):
    (tmp_path / "config.json").write_bytes((trained / "config.json").read_bytes())
    assert f"Ask for 1 to {most}" in refusal("write", "--model", tmp_path, "--topic", "春", option, most + 1)


def test_a_table_embeds_each_picture_once_and_writes_what_the_pictures_alone_would(write, tmp_path, monkeypatch):
    random_picture(101).save(picture := tmp_path / "new.png")
    alone, embedded, embed = write("--images", picture, picture), [], Encoder.embed_pictures
    monkeypatch.setattr(Encoder, "embed_pictures", lambda *args: embedded.extend(args[1]) or embed(*args))
    table = save_rows(tmp_path / "rows.jsonl", [{"images": [str(picture)] * 2}])
    assert write("--input", table) == write("--input", table) == alone
    assert embedded == [str(picture)]


@pytest.mark.parametrize("bridge", [False, True], ids=["gpt2", "llama"])
@torch.no_grad()
def test_int8_rounds_the_decoder_and_keeps_its_scores(bridge):
    model, inputs = random_model(bridge), batch_of(random_example(0, 3), random_example(1, 2))
    exact, rounded = model(**inputs).logits, to_int8(model)(**inputs).logits
    assert model.get_output_embeddings().rows.dtype == torch.int8
    assert 0 < (rounded - exact).norm() / exact.norm() < 0.05


def test_int8_writes_on_the_cpu_alone(write, trained):
    assert len(write("--topic", "春", "--int8").split()) == 4
    with pytest.raises(ValueError, match="int8 is for the CPU"):
        load_pipeline(trained, device="cuda", int8=True)
