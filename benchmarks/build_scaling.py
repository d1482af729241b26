"""How a build grows: `python benchmarks/build_scaling.py`. Each size runs in its own process, with made-up embeddings.

The pool has 100,000 experiences. Time and peak memory are printed as ratios of the paper's size to a tenth of it.
"""

import resource
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mmtg.data.build import build_dataset
from mmtg.data.passages import Work, cut_passages
from mmtg.data.pool import Experience
from mmtg.processing.encoders import Encoder

PASSAGES, POOL, EMBEDDING_SIZE = 46_192, 100_000, 512


class MadeUpEncoder:
    encoder = Encoder("made-up")

    def embed_texts(self, items: Sequence[object], progress: str | None = None) -> np.ndarray:
        rng = np.random.default_rng(zlib.crc32(repr(items[:1]).encode()))
        return rng.standard_normal((len(items), EMBEDDING_SIZE), np.float32).astype(np.float16)

    embed_pictures = embed_texts


def works(count: int) -> Iterator[Work]:
    rng = np.random.default_rng(0)
    for _ in range(count):
        topic, *lines = ("".join(map(chr, row)) for row in rng.integers(0x4E00, 0x6000, (11, 8)))
        yield Work(topic, lines)


def build(count: int) -> tuple[float, float]:
    """Seconds of CPU time, and the peak memory in megabytes."""
    start, counts = time.process_time(), Counter[str]()
    pool = [Experience(Path(f"{index}.jpg"), f"{index}.jpg", str(index)) for index in range(POOL)]
    with TemporaryDirectory() as folder:
        build_dataset(cut_passages(works(count), counts), pool, MadeUpEncoder(), Path(folder), counts)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as executor:
        small, large = executor.map(build, (PASSAGES // 10, PASSAGES))
    print(f"time: {small[0]:.0f} s to {large[0]:.0f} s, {large[0] / small[0]:.2f} times")
    print(f"peak memory: {small[1]:.0f} MB to {large[1]:.0f} MB, {large[1] / small[1]:.2f} times")
