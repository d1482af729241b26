"""Picking and days. The choice is tested with an encoder that knows each scene, and documents with the real one."""

import json
import logging
import random
import runpy

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from parts import PHOTOS, ROOT, random_picture
from PIL import ExifTags, Image, ImageFilter, ImageFont
from pypdf import PdfReader

from mmtg import Refusal
from mmtg.card.lettering import FONTS
from mmtg.processing import picking
from mmtg.processing.encoders import Encoder
from mmtg.processing.looks import is_marked_as_screenshot, outline, sharpness
from mmtg.processing.picking import pick_steps

SIGLIP = "google/siglip2-base-patch16-224"
NAMES = ("autumn", "canyon", "city-night", "lavender", "lighthouse", "pier", "rain", "sea")
SCENES = {name: Image.open(PHOTOS / f"{name}.jpg").reduce(2) for name in NAMES}
pytestmark = pytest.mark.filterwarnings("ignore:This encoder cannot tell")


class Knowing:
    """It has an axis for each scene, and two for what is said of documents and of photos."""

    def embed_pictures(self, pictures):
        outlines = np.array([outline(one) for one in SCENES.values()])
        axes = np.eye(len(NAMES) + 2)
        return np.array([0.99 * axes[(outlines @ outline(one)).argmax()] + 0.14 * axes[-1] for one in pictures])

    def embed_texts(self, texts):
        axes = [NAMES.index(one) if one in NAMES else -2 if one in picking._DOCUMENTS else -1 for one in texts]
        return np.eye(len(NAMES) + 2)[axes] * 0.15


def blurred(photo, radius):
    return photo.filter(ImageFilter.GaussianBlur(radius))


def shaken(photo):
    return Image.fromarray(np.mean([np.roll(photo, step, 1) for step in range(14)], 0).astype(np.uint8))


def dated(path, time, seed=0):
    (exif := Image.Exif())[ExifTags.Base.DateTime] = time
    random_picture(seed).save(path, exif=exif)


@pytest.mark.parametrize("name", NAMES)
def test_blur_shake_and_darkness_are_less_sharp_and_a_soft_background_is_not(name):
    photo = SCENES[name]
    pocket = Image.effect_noise(photo.size, 3).point(lambda value: max(value - 118, 0))
    assert max(map(sharpness, (blurred(photo, 2.5), shaken(photo), pocket))) < 0.45 * sharpness(photo)
    portrait = blurred(photo, 8)
    portrait.paste(SCENES["rain"].crop((100, 70, 200, 170)), (100, 50))
    assert sharpness(portrait) > 0.45


def test_a_burst_gives_its_sharpest_frame_once_and_a_blur_nothing():
    sea = SCENES["sea"]
    album = [
        blurred(sea, 0.7),
        sea,
        blurred(sea.crop((8, 4, *sea.size)), 0.5),
        shaken(SCENES["rain"]),
        None,
        SCENES["pier"],
    ]
    with pytest.warns(UserWarning, match="Of the 4 photos asked for, the album has 2"):
        assert pick_steps(album, "", 4, Knowing()) == [1, 5]


def test_the_photos_span_the_album_unless_the_topic_says_otherwise():
    first, second = pick_steps([*SCENES.values()], "", 2, Knowing())
    assert second - first >= 3
    for topic in ("canyon", "pier"):
        assert pick_steps([*SCENES.values()], topic, 1, Knowing()) == [NAMES.index(topic)]


def test_a_screenshot_is_known_by_its_name_its_metadata_or_its_shape(tmp_path):
    photo, exif = SCENES["sea"], Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.UserComment] = b"ASCII\0\0\0Screenshot"
    (folder := tmp_path / "screenshots and photos").mkdir()
    for name in ("Screenshot_2026.jpg", "截屏1.jpg", "IMG_1.png"):
        photo.save(folder / name)
    photo.save(folder / "IMG_2.jpg", exif=exif)
    photo.resize((117, 253)).save(folder / "IMG_3.png")
    assert [path.name for path in folder.iterdir() if not is_marked_as_screenshot(path)] == ["IMG_1.png"]


@pytest.mark.skipif(not try_to_load_from_cache(SIGLIP, "model.safetensors"), reason="the encoder is not downloaded")
def test_the_real_encoder_keeps_no_screenshot_or_receipt_even_for_its_topic(monkeypatch):
    font, stock = ImageFont.truetype(FONTS / "kai.woff2", 22), runpy.run_path(ROOT / "benchmarks/albums/stock.py")
    monkeypatch.setattr(ImageFont, "truetype", lambda *_: font)
    rng, sea = random.Random(0), SCENES["sea"]
    album = [stock["_screenshot"](2, sea, rng), sea, stock["_receipt"](0, sea, rng), SCENES["rain"]]
    with pytest.warns(UserWarning, match="the album has 2"):
        assert pick_steps(album, "登机牌", 4, Encoder(SIGLIP)) == [1, 3]


def test_picking_needs_no_topic_names_what_it_kept_and_passes_over_a_broken_file(run, trained, tmp_path, caplog):
    for at in range(3):
        dated(tmp_path / f"{at}.jpg", f"2026:10:01 0{9 - at}:00:00", at)
    (tmp_path / "3.jpg").write_bytes(b"not a picture")
    with caplog.at_level(logging.INFO), pytest.warns(UserWarning) as said:
        poem = json.loads(
            run("write", "--model", trained, "--images", tmp_path, "--order", "time", "--pick", 2, "--json")
        )
    kept = [one["image"] for one in poem["couplets"]]
    assert kept == [str(tmp_path / f"{at}.jpg") for at in poem["kept"]] == sorted(set(kept), reverse=True)
    assert f"Kept 2 of 4: {', '.join(kept)}" in caplog.text
    assert any("cannot be read" in str(one.message) and "3.jpg" in str(one.message) for one in said)


def test_each_day_gets_a_titled_poem_and_a_page(run, trained, pipe, tmp_path):
    (album := tmp_path / "album").mkdir()
    for at in range(7):
        dated(album / f"{at}.jpg", f"2026:10:02 {23 - at}:59:00", at)
    dated(album / "7.jpg", "2026:09:30 00:01:00")
    dated(album / "Screenshot.jpg", "2026:10:05 12:00:00")
    args = ["write", "--model", trained, "--topic", "春", "--images", album, "--group", "day"]
    first, second, _ = map(json.loads, run(*args, "--json").splitlines())
    assert [(one["date"], one["title"]) for one in (first, second)] == [
        ("2026-09-30", "春·9月30日"),
        ("2026-10-02", "春·10月2日"),
    ]
    assert second["kept"] == [6, 5, 4, 3, 2, 1, 0]
    assert len(second["stanzas"]) == 2 and sum(second["stanzas"], []) == second["lines"]  # noqa: RUF017
    assert pipe(topic="春", images=album, group="day", seed=second["seed"])[1]["lines"] == second["lines"]

    printed = run(*args, "--pick", 2, "--card", tmp_path / "trip.pdf", "--pinyin")
    pages = ["".join(page.extract_text().split()) for page in PdfReader(tmp_path / "trip.pdf").pages]
    assert len(pages) == 2 and pages[1].startswith("春·10月2日2026.10.02")
    title, _, line, reading = printed.splitlines()[:4]
    assert title == "春·9月30日" and line[:-1] in pages[0] and len(reading.split()) == 7


def test_an_album_without_dates_or_without_photos_is_refused(pipe, tmp_path):
    random_picture(0).save(tmp_path / "Screenshot.png")
    for code, options in {"no_dates": {"group": "day"}, "no_photos": {"pick": 1}}.items():
        with pytest.raises(Refusal) as refused:
            pipe(images=tmp_path, **options)
        assert refused.value.code == code


def test_a_card_that_cannot_be_written_is_refused_before_any_poem(refusal, trained, tmp_path):
    random_picture(0).save(photo := tmp_path / "photo.png")
    (mine := tmp_path / "mine.png").write_text("mine")
    write = ["write", "--model", trained, "--images", photo]
    assert "--overwrite" in refusal(*write, "--card", mine)
    assert "own input" in refusal(*write, "--card", photo, "--overwrite")
    assert "ends in" in refusal(*write, "--card", tmp_path / "card.svg")
    assert "--card FILE" in refusal(*write, "--columns")
    assert sorted(tmp_path.iterdir()) == [mine, photo] and mine.read_text() == "mine"
