"""The pipeline, and `mmtg write` in front of it."""

import json
import subprocess
import sys

import pytest
import torch
from parts import batch_of, random_example, random_model, random_picture, save_rows
from PIL import Image

from mmtg import load_pipeline
from mmtg.loading.int8 import to_int8
from mmtg.modeling import drafts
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


def test_the_best_candidate_is_kept_in_every_stanza(pipe, pool, monkeypatch):
    scored = []

    def score(model, processor, written):
        scored.append([processor.decode(passage) for _, passage in written])
        return [index == 2 for index in range(len(written))]

    monkeypatch.setattr(drafts, "score_passages", score)
    (poem,) = pipe(images=[pool / f"{index}.png" for index in range(7)], candidates=4, seed=0)
    assert [len(set(group)) for group in scored] == [4, 4]
    assert "\n".join(poem["lines"]) == "\n".join(group[2] for group in scored)


def test_a_passage_scores_higher_for_naming_a_picture_in_its_own_couplet(pipe, pool, monkeypatch):
    processor, model = pipe.processor, pipe.model
    experiences = processor.pair(images=[pool / "0.png", None])
    ((stanza,),) = processor.embed([(experiences, processor.plan(experiences, template="_/_/_/_"))])
    reading = model.encode_experiences(image_embeds=torch.tensor(stanza.image_embeds)[None])[2]
    name, other, end = int(reading.token_ids[0, 1, 0]), processor.tokenize(["a"])[0][0], model.config.line_token_id
    written = [(stanza, [one for line in range(4) for one in (name if line == at else other, end)]) for at in (1, 2)]
    scores = torch.tensor(drafts.score_passages(model, processor, written))
    monkeypatch.setattr(drafts, "FIT_WEIGHT", drafts.FIT_WEIGHT - 1)
    assert (scores - torch.tensor(drafts.score_passages(model, processor, written))).tolist() == pytest.approx(
        [0.25, 0]
    )


def test_too_many_candidates_are_refused(refusal, trained):
    assert "Ask for 1 to 64" in refusal("write", "--model", trained, "--topic", "春", "--candidates", 65)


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
