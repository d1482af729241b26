import io

import numpy as np
import pytest
from parts import random_picture
from PIL import Image

from mmtg.processing import pictures
from mmtg.processing.album import sorted_steps
from mmtg.processing.folders import list_pictures
from mmtg.processing.pictures import check_picture, open_picture
from mmtg.processing.request import make_request


def distance(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.JPG", "JPEG"),
        ("a.heic", "HEIF"),
        ("a.webp", "WEBP"),
        ("a.avif", "AVIF"),
        ("a.tiff", "TIFF"),
        ("a.bmp", "BMP"),
        ("a.jpg", "PNG"),
        ("我的 照片.png", "PNG"),
    ],
)
def test_a_picture_is_read_by_its_content(tmp_path, name, kind):
    picture = random_picture(0, (192, 128))
    picture.save(tmp_path / name, kind, quality=95)
    assert distance(open_picture(tmp_path / name), picture) < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_sideways_photo_comes_upright(tmp_path, kind):
    picture, exif = random_picture(0, (192, 128)), Image.Exif()
    exif[0x0112] = 6
    picture.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a", kind, exif=exif, quality=95)
    assert distance(open_picture(tmp_path / "a"), picture) < 4


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_hidden_pixels_are_white(tmp_path, mode):
    Image.new(mode, (8, 8), 0).save(tmp_path / "a.png", **{"transparency": 0} if mode == "P" else {})
    assert np.asarray(open_picture(tmp_path / "a.png")).min() == 255


def test_a_greyscale_photo_comes_in_rgb(tmp_path):
    Image.new("L", (8, 8), 90).save(tmp_path / "a.jpg")
    assert open_picture(tmp_path / "a.jpg").getpixel((0, 0)) == (90, 90, 90)


def test_sixteen_bits_are_scaled(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / "a.png")
    assert open_picture(tmp_path / "a.png").getpixel((0, 0)) == (100, 100, 100)


def test_cmyk_and_the_first_frame_of_a_gif(tmp_path):
    picture = random_picture(0, (192, 128))
    picture.convert("CMYK").save(tmp_path / "a.jpg", quality=95)
    picture.save(tmp_path / "a.gif", save_all=True, append_images=[random_picture(1, (192, 128))])
    assert distance(open_picture(tmp_path / "a.jpg"), picture) < 4
    assert distance(open_picture(tmp_path / "a.gif"), picture) < 4


def test_a_48_megapixel_photo_is_decoded_small(tmp_path):
    Image.new("L", (8000, 6000), 90).save(tmp_path / "a.jpg")
    assert open_picture(tmp_path / "a.jpg").size == (1000, 750)


def test_a_folder_is_in_natural_order_without_litter(tmp_path):
    for name in ("10.jpg", "2.jpg", "1.JPG", ".DS_Store", "._1.jpg", "Thumbs.db"):
        (tmp_path / name).touch()
    assert [path.name for path in list_pictures(tmp_path)] == ["1.JPG", "2.jpg", "10.jpg"]


@pytest.mark.parametrize(("size", "cause"), [(0, "empty"), (2, "not a readable picture"), (900, "cut short")])
def test_a_broken_picture_is_refused_by_name(tmp_path, refusal, size, cause):
    path = tmp_path / "broken.jpg"
    random_picture(0, (192, 128)).save(path)
    path.write_bytes(path.read_bytes()[:size])
    message = refusal("write", "--images", path)
    assert "broken.jpg" in message
    assert cause in message


def test_a_picture_over_the_limit_is_refused(tmp_path):
    Image.new("1", (12000, pictures.MAX_PIXELS // 12000 + 1)).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match="over the limit of 120,000,000 pixels"):
        open_picture(tmp_path / "a.png")


def noise(size=(192, 128)):
    return Image.fromarray(np.random.default_rng(0).integers(256, size=(*size[::-1], 3), dtype=np.uint8))


@pytest.mark.parametrize(
    "orientation", [b"\x03\0\x01\0\0\0\x06\0\0\0", b"\x02\0\x02\0\0\x006\0\0\0"], ids=["6", "text"]
)
def test_a_mistyped_exif_tag_does_not_matter(tmp_path, orientation):
    resolution_as_text = b"\x1a\x01\x02\0\x03\0\0\x0072\0\0"
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0\x12\x01" + orientation + resolution_as_text + bytes(4)
    picture = random_picture(0, (192, 128))
    picture.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert distance(open_picture(tmp_path / "a.jpg"), picture) < 4


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixels(tmp_path, options):
    noise().save(path := tmp_path / "a.jpg", **options)
    whole, content = open_picture(path), path.read_bytes()
    path.write_bytes(content[:-2])
    check_picture(path)
    assert distance(open_picture(path), whole) == 0
    for size in (len(content) // 2, len(content) - 200):
        path.write_bytes(content[:size])
        with pytest.raises(ValueError, match="cut short"):
            check_picture(path)


@pytest.mark.parametrize("white", [1, 255, 65535])
def test_a_tiff_of_floats_gives_its_greys(tmp_path, white):
    Image.fromarray(np.array([[0, 0.4, 1, np.nan]], np.float32) * white).save(tmp_path / "a.tif")
    assert np.asarray(open_picture(tmp_path / "a.tif"))[0, :, 0].tolist() == [0, 102, 255, 0]


def test_a_heic_with_only_its_thumbnail_whole_fails_the_check(tmp_path):
    noise((256, 256)).save(saved := io.BytesIO(), "HEIF", thumbnails=[64])
    content = bytearray(saved.getvalue())
    start = content.index(b"mdat") + 4
    content[start : start + 200] = b"\xff" * 200
    (tmp_path / "a.heic").write_bytes(content)
    with Image.open(tmp_path / "a.heic") as thumbnail:
        thumbnail.draft(None, (1, 1))
        assert thumbnail.convert("RGB").size == (64, 64)
    with pytest.raises(ValueError, match="damaged"):
        check_picture(tmp_path / "a.heic")


def test_every_broken_picture_is_named_at_once(tmp_path, refusal):
    random_picture(0).save(tmp_path / "good.jpg")
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.png").write_text("no picture")
    message = refusal("write", "--images", tmp_path, "gone.jpg")
    assert [name in message for name in ("empty.jpg", "text.png", "gone.jpg", "good.jpg")] == [True] * 3 + [False]


def test_a_cameras_other_suffixes_are_read_and_other_pictures_named(tmp_path):
    for name in ("1.jfif", "2.JPE", "3.HIF", "4.mpo", "5.CR3", "6", "7.MOV", "1.txt"):
        (tmp_path / name).touch()
    with pytest.warns(UserWarning, match=r"may be pictures: 5.CR3, 6\. "):
        assert [path.stem for path in list_pictures(tmp_path)] == list("1234")


def test_a_folder_of_folders_names_those_with_pictures(tmp_path, refusal):
    for name in ("100APPLE/1.jpg", "101APPLE/day/2.jpg", "MISC/a.txt", ".thumbnails/1.jpg"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    assert f"{tmp_path / '100APPLE'}, {tmp_path / '101APPLE' / 'day'}. Give" in refusal("write", "--images", tmp_path)


def test_thousands_of_photos_are_refused_before_any_is_opened(refusal):
    message = refusal("write", "--images", *(f"{number}.jpg" for number in range(5000)))
    assert "5,000 pictures" in message
    assert "--pick" in message


def by_time(folder, times):
    for name, (time, zone) in times.items():
        exif = Image.Exif()
        exif.get_ifd(0x8769).update({tag: value for tag, value in ((0x9003, time), (0x9011, zone)) if value})
        random_picture(0).save(folder / f"{name}.jpg", exif=exif)
    return "".join(path.stem for path in make_request(images=folder, order="time").experiences.images)


def test_time_zones_and_other_spellings_of_a_date_give_the_order_taken(tmp_path):
    times = {
        "a": ("2024:05:01 09:00:00", "-07:00"),
        "b": ("2024-05-01 20:00:00", "+08:00"),
        "c": ("2024/05/01 20:30:00", None),
        "d": ("2024-05-01T11:00:00Z", None),
        "e": ("2024-04-30", None),
    }
    assert by_time(tmp_path, times) == "edbca"


def test_an_undated_photo_is_named_and_stays_beside_its_neighbour(tmp_path):
    days = {"a": None, "b": "2024:05:03", "c": "2024:05:01", "d": "0000:00:00", "e": "2024:05:02"}
    with pytest.warns(UserWarning, match=r"No date is recorded in \S*a.jpg, \S*d.jpg\."):
        assert by_time(tmp_path, {name: (day and f"{day} 12:00:00", None) for name, day in days.items()}) == "cdeab"


def test_pictures_without_any_date_keep_the_order_of_their_names(tmp_path):
    paths = [tmp_path / f"{name}.png" for name in "bca"]
    for path in paths:
        Image.new("RGB", (4, 4)).save(path)
    with pytest.warns(UserWarning, match="No date"):
        assert sorted_steps(paths, "time") == [2, 0, 1]
