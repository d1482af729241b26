"""Cards are read back from their files: photos by their colours, and text by matching its ink against a font."""

import io

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw, ImageFont
from pypdf import PdfReader

from mmtg import Card
from mmtg.card import layout, lettering
from mmtg.card.layout import Block, Photo, Sheet, Text
from mmtg.card.lettering import pieces

LINES = ["灯塔远立海边", "浪花来到眼前", "雪山倒映湖水", "秋光装满行囊"]
COLOURS = [(0, 0, 230), (0, 200, 0)]
FONT = ImageFont.truetype(lettering.FONTS / "kai.woff2", 64)


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(lettering, "_system_fonts", list)


def poem_of(title="国庆旅行", lines=LINES, **more):
    couplets = [{"step": at // 2, "lines": lines[at : at + 2], "image": None} for at in range(0, len(lines), 2)]
    return {"topic": title, "lines": lines, "couplets": couplets, **more}


def photos():
    """A wide one and a tall one. Only the top of each is yellow, as only the top of a portrait is a face."""
    made = [Image.new("RGB", size, colour) for size, colour in zip([(300, 200), (150, 300)], COLOURS)]
    for photo in made:
        photo.paste((250, 220, 0), (0, 0, photo.width, photo.height // 10))
    return made


def glyph(mask):
    small = np.asarray(mask.crop(mask.getbbox()).resize((20, 20)), float).ravel()
    return (small - small.mean()) / small.std()


def bands(filled, gap):
    at = np.flatnonzero(filled)
    return [(run[0], run[-1] + 1) for run in np.split(at, np.flatnonzero(np.diff(at) > gap) + 1)]


def read_text(page, alphabet, columns=False):
    """The rows of dark ink from the top, or its columns from the right."""
    known = {}
    for character in set(alphabet):
        ImageDraw.Draw(mask := Image.new("L", (96, 96))).text((8, 8), character, 255, FONT)
        known[character] = glyph(mask)
    dark = np.maximum.reduce([*map(np.asarray, page.split())]) < 90
    dark, rows = dark.T if columns else dark, []
    for top, bottom in bands(dark.any(1), 12):
        row, band = "", dark[top:bottom]
        while band.any():
            band = band[:, band.any(0).argmax() :]
            cuts = (band[:, : round((bottom - top) * share)] for share in np.arange(0.7, 1.25, 0.03))
            masks = [(Image.fromarray(cut.T if columns else cut).convert("L"), cut.shape[1]) for cut in cuts]
            seen = [(glyph(mask), width) for mask, width in masks if not band[:, width : width + 1].any()]
            _, width, character = max((ink @ known[one], width, one) for ink, width in seen for one in known)
            row, band = row + character, band[:, width:]
        rows.append(row)
    return rows[::-1] if columns else rows


def box_of(page, colour):
    away = ImageChops.difference(page, Image.new("RGB", page.size, colour))
    return Image.fromarray(np.maximum.reduce([*map(np.asarray, away.split())]) < 30).getbbox()


@pytest.mark.parametrize(
    ("suffix", "card"),
    [
        ("png", Card()),
        ("JPG", Card("square")),
        ("pdf", Card(pinyin=True)),
        ("png", Card(columns=True)),
        ("pdf", Card("square", columns=True, pinyin=True)),
    ],
    ids=str,
)
def test_a_card_holds_its_text_and_its_whole_photos(tmp_path, suffix, card):
    card.save(poem_of(), path := tmp_path / f"card.{suffix}", photos())
    page = PdfReader(path).pages[0].images[0].image if suffix == "pdf" else Image.open(path)
    assert page.size == layout.SIZES[card.size]
    assert suffix == "pdf" or page.format == {"png": "PNG", "JPG": "JPEG"}[suffix]
    text = "国庆旅行" + "".join(LINES)
    side_by_side = "国庆旅行" + "".join(LINES[at] for at in (0, 2, 1, 3))
    assert "".join(read_text(page, text, card.columns)) in (text, side_by_side)
    for photo, colour in zip(photos(), COLOURS):
        left, top, right, bottom = box_of(page, colour)
        assert (right - left) / (bottom - top) == pytest.approx(photo.width / (0.9 * photo.height), rel=0.03)
        assert page.getpixel((left + 9, top - (bottom - top) // 10)) == pytest.approx((250, 220, 0), abs=20)


def test_several_poems_make_a_booklet_or_a_tall_picture():
    poems = [poem_of("第一天", date="2026-10-01"), poem_of("第二天", LINES[2:], kept=[1])]
    pages = PdfReader(io.BytesIO(Card().draw(poems, photos(), "PDF"))).pages
    assert ["".join(page.extract_text().split()) for page in pages] == [
        "第一天2026.10.01" + "".join(LINES),
        "第二天" + "".join(LINES[2:]),
    ]
    assert [bool(box_of(pages[1].images[0].image, colour)) for colour in COLOURS] == [False, True]
    assert Image.open(io.BytesIO(Card("square").draw(poems, photos(), "JPEG"))).size == (1440, 2880)


def test_a_long_title_is_whole():
    title = "".join(LINES) + "国庆旅行山水秋光"
    page = Image.open(io.BytesIO(Card().draw(poem_of(title, LINES[:1]))))
    assert "".join(read_text(page, title)) == title + LINES[0]


def test_emoji_are_drawn_and_what_no_font_has_is_named():
    assert len({lettering.ink(piece.text, 40).tobytes() for piece in pieces("🎂❤️🇨🇳👨‍👩‍👧")}) == 4
    with pytest.warns(UserWarning, match="No font has 𓀀"):
        assert [piece.text for piece in pieces("春𓀀Amy")] == ["春", *"Amy"]


def test_each_reading_stands_over_its_own_character():
    (page,) = Card(pinyin=True).pages(poem_of("", ["Amy去银行，行吗"]))
    over = {mark.x: mark.text for mark in page.marks if mark.role == "reading"}
    read = [over.get(mark.x) for mark in page.marks if mark.role == "line"]
    assert read == [None, "qù", "yín", "háng", None, "xíng", "ma"]


def test_a_card_replaces_nothing_and_refuses_what_it_cannot_draw(tmp_path):
    (mine := tmp_path / "mine.png").write_text("mine")
    with pytest.raises(FileExistsError):
        Card().save(poem_of(), mine)
    assert mine.read_text() == "mine"
    for message, attempt in {
        "ends in": lambda: Card().save(poem_of(), tmp_path / "card.gif"),
        "portrait or square": lambda: Card("round"),
        "room for 200": lambda: Card().draw(poem_of("长" * 201)),
        "1 to 30 pages": lambda: Card().draw([poem_of()] * 31),
        "for Chinese": lambda: Card(columns=True).draw(poem_of(lines=["The sea"])),
        "the same ones": lambda: Card().draw(poem_of(kept=[0, 7]), photos()),
    }.items():
        with pytest.raises(ValueError, match=message):
            attempt()


STEPS = st.tuples(st.none() | st.floats(0.2, 6), st.lists(st.integers(1, 20), min_size=1, max_size=8))


@settings(max_examples=15, phases=[Phase.generate])
@given(
    st.lists(STEPS, min_size=1, max_size=9), st.integers(0, 200), st.sampled_from([*layout.SIZES]), *[st.booleans()] * 2
)
def test_everything_is_laid_out_once_on_the_page_and_nothing_overlaps(steps, title, size, columns, pinyin):
    blocks = [
        Block(at, aspect, [pieces("窗" * count, ["chuāng"] * count * pinyin) for count in lengths])
        for at, (aspect, lengths) in enumerate(steps)
    ]
    width, height = layout.SIZES[size]
    pages = Sheet((width, height), pieces("题" * title), [], columns).pages(blocks)
    marks = [mark for page in pages for mark in page]
    assert [one.step for one in marks if isinstance(one, Photo)] == [one.step for one in blocks if one.aspect]
    assert sum(isinstance(one, Text) and one.role == "line" for one in marks) == sum(sum(own) for _, own in steps)
    for page in pages:
        boxes = [
            one.box if isinstance(one, Photo) else (one.x - one.size / 2, one.y - one.size / 2, one.size, one.size)
            for one in page
        ]
        assert all(x > 44 and y > 44 and x + w < width - 44 and y + h < height - 44 for x, y, w, h in boxes)
        low, high = np.array(boxes)[:, :2], np.array(boxes)[:, :2] + np.array(boxes)[:, 2:]
        shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
        assert (shared > 1).all(-1).sum() == len(boxes)
