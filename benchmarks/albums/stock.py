"""The pictures that albums are dealt from: photos, with bursts, blurs, screenshots and receipts made from them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

FONT = "NotoSansCJK-Regular.ttc"
WORDS = [
    "明天几点出发",
    "到了告诉我",
    "牛肉面",
    "矿泉水",
    "门票",
    "See you at 8",
    "Coffee",
    "Total",
    "Wi-Fi",
    "合计",
    "OK!",
]


class Shot(NamedTuple):
    kind: str  # photo, blur, screenshot or receipt
    picture: Image.Image


def make_stock(photos: Sequence[Path], seed: int) -> list[list[Shot]]:
    """Scenes: one shot, or the frames of a burst. 360 photos make 570 pictures."""
    rng = random.Random(seed)
    opened = [Image.open(path).convert("RGB") for path in rng.sample(photos, 360)]
    scenes = [[Shot("photo", one)] for one in opened[:230]]
    for one in opened[230:280]:
        frames = [Shot("photo", _frame(one, rng)) for _ in range(2)] + [Shot("blur", _blur(_frame(one, rng), rng))]
        scenes.append(rng.sample(frames, 3))
    scenes += [[Shot("blur", _blur(one, rng))] for one in opened[280:]]
    scenes += [[Shot("screenshot", _screenshot(at % 5, rng.choice(opened), rng))] for at in range(55)]
    return scenes + [[Shot("receipt", _receipt(at % 3, rng.choice(opened), rng))] for at in range(55)]


def _frame(photo: Image.Image, rng: random.Random) -> Image.Image:
    """The hand moves between the frames of a burst."""
    width, height = photo.size
    left, top = rng.uniform(0.02, 0.1) * width, rng.uniform(0.02, 0.1) * height
    turned = photo.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC)
    moved = turned.crop((left, top, left + 0.88 * width, top + 0.88 * height))
    return ImageEnhance.Brightness(moved).enhance(rng.uniform(0.9, 1.1))


def _blur(photo: Image.Image, rng: random.Random) -> Image.Image:
    """Out of focus or shaken, with a sensor's noise on top."""
    scale = min(photo.size) / 224
    if rng.random() < 0.5:
        pixels = np.asarray(photo.filter(ImageFilter.GaussianBlur(rng.uniform(1.2, 4) * scale)), float)
    else:
        angle, length = rng.uniform(0, np.pi), round(rng.uniform(6, 16) * scale)
        padded = np.pad(np.asarray(photo, float), [(length, length)] * 2 + [(0, 0)], "edge")
        moves = [(round(step * np.sin(angle)), round(step * np.cos(angle))) for step in range(length)]
        pixels = np.mean([np.roll(padded, move, (0, 1)) for move in moves], 0)[length:-length, length:-length]
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(0, 2), pixels.shape)
    return Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))


def _screenshot(kind: int, photo: Image.Image, rng: random.Random) -> Image.Image:
    """A chat, a list, a boarding pass, a map, or a post that is mostly a photo."""
    paper, ink = rng.choice([("#ededed", "#111"), ("white", "#222"), ("#121212", "#eee")])
    accent = rng.choice(["#07c160", "#1677ff", "#e6432d"])
    screen = Image.new("RGB", (540, rng.choice([960, 1170])), paper)
    draw, font = ImageDraw.Draw(screen), ImageFont.truetype(FONT, 24)
    if kind == 3:
        draw.rectangle((0, 110, 540, 1170), "#e8eadf")
        for _ in range(30):
            x, y = rng.randrange(540), rng.randrange(130, 1170)
            draw.line(rng.choice([(0, y, 540, y + 40), (x, 130, x + 50, 1170)]), rng.choice(["white", "#fc6"]), 9)
            draw.text((x, y), rng.choice(["中山路", "人民公园", "Main St"]), "#666", font.font_variant(size=16))
    for y in range(140, screen.height - 120, 85):
        words = rng.choice(WORDS)
        if kind == 0:
            x = rng.choice([70, 440 - font.getlength(words)])
            draw.rounded_rectangle((x, y, x + font.getlength(words) + 30, y + 56), 12, "#95ec69" if x > 70 else "#ccc")
            draw.text((x + 15, y + 10), words, "black", font)
        elif kind in (1, 4):
            draw.text((30, y), f"{words}    ¥{rng.randrange(300)}", ink, font)
            draw.line((30, y + 60, 510, y + 60), "#999")
    if kind == 2:
        screen.paste(_ticket(rng), (30, 220))
    if kind == 4:
        screen.paste(ImageOps.fit(photo, (540, rng.choice([400, 540, 680]))), (0, 200))
    draw.text((24, 8), f"{rng.randrange(24)}:{rng.randrange(10, 60)}{' ' * 58}5G 87%", ink, font)
    draw.rectangle((0, 50, 540, 110), accent)
    draw.text((20, 62), f"<   {rng.choice(WORDS)}", "white", font)
    draw.text((50, screen.height - 60), "首页          发现          消息          我的", ink, font)
    return screen


def _ticket(rng: random.Random) -> Image.Image:
    ticket = Image.new("RGB", (480, 560), "white")
    draw, font = ImageDraw.Draw(ticket), ImageFont.truetype(FONT, 28)
    draw.rectangle((0, 0, 480, 70), rng.choice(["#b22", "#247"]))
    draw.text((20, 14), "登机牌 BOARDING PASS", "white", font)
    draw.text((20, 90), f"PEK → KMG   CA{rng.randrange(9999)}\nSEAT {rng.randrange(40)}A   GATE 12", "black", font)
    code = np.random.default_rng(rng.getrandbits(32)).random((25, 25)) < 0.5
    ticket.paste(Image.fromarray(code).resize((250, 250)), (115, 260))
    return ticket


def _receipt(kind: int, photo: Image.Image, rng: random.Random) -> Image.Image:
    """A till's slip, a page or a ticket, lying askew on a table or held before a scene."""
    paper = _ticket(rng) if kind == 2 else Image.new("RGB", ((300, 460)[kind], 620), "#f4f1e8")
    draw, font = ImageDraw.Draw(paper), ImageFont.truetype(FONT, 18)
    for y in range(30, 590, 28) if kind < 2 else ():
        row = " ".join(rng.choices(WORDS, k=4)) if kind else f"{rng.choice(WORDS)}  x1    {rng.uniform(1, 99):.2f}"
        draw.text((24, y), row, "#333", font)
    size = rng.choice([(720, 960), (960, 720)])
    table = Image.new("RGB", size, rng.choice(["#7a5636", "#333", "#bbb"]))
    scene = rng.choice([table, ImageOps.fit(photo, size).filter(ImageFilter.GaussianBlur(rng.uniform(0, 5)))])
    laid = ImageOps.scale(paper.convert("RGBA"), rng.uniform(0.75, 1.1))
    laid = laid.rotate(rng.uniform(-20, 20), Image.Resampling.BICUBIC, expand=True)
    scene.paste(laid, ((size[0] - laid.width) // 2, (size[1] - laid.height) // 2), laid)
    return ImageEnhance.Brightness(scene).enhance(rng.uniform(0.7, 1))
