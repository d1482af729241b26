"""How well and how fast `--pick` chooses: `python benchmarks/albums quality|speed PHOTOS... --out DIR`.

It needs 360 photos. `quality` deals 20 albums from one stock, whose embeddings are cached.
`speed` takes CPU time, with no cache.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image
from stock import Shot, make_stock

from mmtg import load_pipeline
from mmtg.data.embedding_cache import CachedEncoder
from mmtg.loading.pipeline import LoadedPipeline
from mmtg.processing.encoders import Encoder
from mmtg.processing.folders import list_pictures

TOPICS = (None, "国庆旅行", None, "和孩子的周末", "春天的花")


def deal(stock: Sequence[list[Shot]], size: int, folder: Path, rng: random.Random) -> dict[str, tuple[int, str]]:
    """Each file's scene and kind. All are dated JPEGs named by a camera, so only their pixels tell them apart."""
    folder.mkdir(parents=True, exist_ok=True)
    truth, taken = {}, datetime(2026, 10, 1, 8)
    shots = [(scene, shot) for scene in rng.sample(range(len(stock)), len(stock)) for shot in stock[scene]]
    for at, (scene, shot) in enumerate(shots[:size]):
        taken += timedelta(seconds=1 if at and shots[at - 1][0] == scene else rng.randrange(60, 5000))
        (exif := Image.Exif())[ExifTags.Base.DateTime] = f"{taken:%Y:%m:%d %H:%M:%S}"
        shot.picture.save(path := folder / f"IMG_{at:04}.jpg", quality=88, exif=exif)
        truth[str(path)] = scene, shot.kind
    return truth


def picked(pipe: LoadedPipeline, encoder: object, **request: object) -> list[str]:
    """All that `--pick` adds to writing, the checks of the request among it."""
    (plan,) = pipe.processor.choose(pipe.processor.plan(request), encoder)
    return [image for image, _ in plan.steps]


def quality(pipe: LoadedPipeline, stock: list[list[Shot]], out: Path, seed: int) -> None:
    rng, encoder = random.Random(seed), CachedEncoder(pipe.processor.clip, exact=True)
    given, kept = Counter(), Counter()
    for number, size in enumerate(np.linspace(25, 200, 20, dtype=int)):
        truth = deal(stock, size, folder := out / f"album-{number}", rng)
        count = (4, 6, 10)[number % 3]
        paths = picked(pipe, encoder, topic=TOPICS[number % 5], images=folder, order="time", pick=count)
        given.update(kind for _, kind in truth.values())
        kept.update(truth[path][1] for path in paths)
        kept.update(asked=count, repeats=len(paths) - len({truth[path][0] for path in paths}))
    print(f"In the albums: {dict(given)}\nPicked: {dict(kept)}")


def speed(pipe: LoadedPipeline, stock: list[list[Shot]], out: Path, seed: int) -> None:
    """The album of 2,000 is ten deals of 200."""
    rng, clip = random.Random(seed), pipe.processor.clip
    paths = [path for number in range(10) for path in deal(stock, 200, out / f"speed-{number}", rng)]
    clip.embed_pictures(paths[:1])
    timed = Timed(clip)
    few = seconds(lambda: picked(pipe, timed, topic="国庆旅行", images=paths[:200], pick=4))
    print(
        f"200 photos: {few:.1f} s, {few / timed.seconds:.2f} times the {timed.seconds:.1f} s of embedding", flush=True
    )
    many = seconds(lambda: picked(pipe, clip, topic="国庆旅行", images=paths, pick=4))
    print(f"2,000 photos: {many:.1f} s, {many / few:.1f} times that of 200")


class Timed:
    """Times the picture tower."""

    def __init__(self, clip: Encoder) -> None:
        self.clip, self.embed_texts, self.seconds = clip, clip.embed_texts, 0.0

    def embed_pictures(self, pictures: Sequence[Image.Image]) -> np.ndarray:
        start = time.process_time()
        embeddings = self.clip.embed_pictures(pictures).numpy()
        self.seconds += time.process_time() - start
        return embeddings


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("quality", "speed"))
    parser.add_argument("photos", nargs="+", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--seed", type=int, default=1, help="the thresholds were set on the stock of seed 0")
    args = parser.parse_args()
    stock = make_stock(sorted(path for folder in args.photos for path in list_pictures(folder)), args.seed)
    {"quality": quality, "speed": speed}[args.measure](load_pipeline(), stock, args.out, args.seed)
