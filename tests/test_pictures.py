import numpy as np
import pytest
from parts import random_picture
from PIL import Image

from mmtg.processing import pictures
from mmtg.processing.pictures import list_pictures, open_picture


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
