"""Each reader on an input, on ten times as much, and past its limits, in CPU time: `python benchmarks/readers.py`."""

import gc
import gzip
import json
import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl import Workbook
from PIL import Image

from mmtg.data.corpus import Corpus
from mmtg.data.grids import MAX_COLUMNS
from mmtg.data.text_files import MAX_BYTES
from mmtg.inputs import read_inputs
from mmtg.processing.pictures import MAX_PIXELS
from mmtg.processing.request import make_request

LINE = "清晨的车站没有人"
SIZE, ROUNDS = 1000, 11
CORPORA: dict[str, Callable[[int], str]] = {
    "lines.lrc": lambda size: "".join(f"[{row // 60:02}:{row % 60:02}.50]{LINE}\n" for row in range(size)),
    "stamps-on-a-line.lrc": lambda size: "".join(f"[{row},300]" for row in range(size)) + f"{LINE * size}\n{LINE}",
    "brackets.txt": lambda size: "[(<{1" * 10 * size + f"\n{LINE}",
    "rows.csv": lambda size: "title,text\n" + f'故乡,"{LINE}\n{LINE}"\n' * size,
    "one-cell.csv": lambda size: 'title,text\n故乡,"' + f"{LINE}\n" * size + '"',
    "quotes.tsv": lambda size: "title\ttext\n" + f'"故乡\t{LINE}\n' * size,
    "rows.json": lambda size: json.dumps([{"title": "故乡", "lines": [LINE]}] * size),
    "keys.jsonl": lambda size: "\n".join(json.dumps({"title": "故乡", "text": LINE, key: 1}) for key in range(size)),
}


def read_corpus(path: Path) -> object:
    return list(Corpus([str(path)]).read(Counter()))


def save_inputs(folder: Path, size: int) -> dict[str, Callable[[], object]]:
    (album := folder / "album").mkdir(parents=True)
    for name, text in CORPORA.items():
        (folder / name).write_text(text(size), "utf-8")
    pq.write_table(pa.table({"title": ["故乡"] * size, "text": [LINE] * size}), folder / "rows.parquet")
    book = Workbook()
    for row in [("title", "text"), *[("故乡", LINE)] * size]:
        book.active.append(row)
    book.save(folder / "rows.xlsx")
    reads = {path.name: partial(read_corpus, path) for path in sorted(folder.glob("*.*"))}
    (folder / "requests.csv").write_text("topic,texts,lines\n" + "故乡,\"['山', '水']\",4\n" * size, "utf-8")
    for number in range(size // 20):
        (exif := Image.Exif())[0x0132] = f"{2024 - number}:05:01 09:00:00"
        Image.new("RGB", (64, 48)).save(album / f"{number}.jpg", exif=exif)
    return reads | {
        "requests.csv": partial(read_inputs, folder / "requests.csv", None, {}),
        "an album by time": partial(make_request, images=album, order="time"),
    }


def save_oversized(folder: Path) -> dict[str, Callable[[], object]]:
    for name in ("large.lrc", "large.csv", "large.xlsx", "large.parquet"):
        with (folder / name).open("wb") as file:
            file.truncate(MAX_BYTES + 1)
    with gzip.open(folder / "large.jsonl.gz", "wb", compresslevel=1) as archive:
        archive.writelines([bytes(MAX_BYTES // 1000)] * 1001)
    (folder / "wide.csv").write_text(",".join(map(str, range(100 * MAX_COLUMNS))))
    (folder / "deep.json").write_text("[" * 1_000_000)
    (folder / "long-line.txt").write_text(LINE * 125_000, "utf-8")
    reads = {path.name: partial(read_corpus, path) for path in sorted(folder.glob("*.*"))}
    Image.new("1", (12000, MAX_PIXELS // 12000 + 1)).save(folder / "large.png")
    return reads | {
        "large.png": partial(make_request, images=folder / "large.png"),
        "5,000 pictures": partial(make_request, images=[folder / "large.png"] * 5000),
    }


def seconds(read: Callable[[], object], times: int = 1) -> float:
    gc.collect()
    start = time.process_time()
    for _ in range(times):
        read()
    return (time.process_time() - start) / times


def seconds_to_refuse(read: Callable[[], object]) -> float:
    start = time.process_time()
    with suppress(ValueError):
        read()
        raise SystemExit("An input past a limit was read.")
    return time.process_time() - start


if __name__ == "__main__":
    logging.disable()
    with TemporaryDirectory() as scratch:
        small, large = (save_inputs(Path(scratch, str(size)), size) for size in (SIZE, 10 * SIZE))
        for name, read in small.items():
            few, many = map(min, zip(*((seconds(read, 10), seconds(large[name])) for _ in range(ROUNDS))))
            print(f"{name}: {many / few:.1f} times as long ({many:.3f} s)")
        for name, read in save_oversized(Path(scratch)).items():
            print(f"{name}: refused in {seconds_to_refuse(read):.3f} s")
