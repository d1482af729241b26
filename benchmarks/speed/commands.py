"""`mmtg write` from a cold process, beside a process that only embeds the same pictures."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import race, report_cost

PHOTOS = sorted((Path(__file__).parents[2] / "examples" / "photos").glob("*.jpg"))[:5]
ROWS = 200
WRITE = ("-m", "mmtg", "write", "--seed", "0")
EMBED = """
import sys, torch
from PIL import Image
from transformers import AutoImageProcessor, SiglipVisionModel

name, paths = "google/siglip2-base-patch16-224", sys.argv[1:]
processor, tower = AutoImageProcessor.from_pretrained(name), SiglipVisionModel.from_pretrained(name)
with torch.no_grad():
    for start in range(0, len(paths), 16):
        tower(**processor([Image.open(path).convert("RGB") for path in paths[start : start + 16]], return_tensors="pt"))
"""


def python(*args: str | Path) -> float:
    """Run with an empty cache of embeddings, and return the peak memory in gigabytes."""
    with TemporaryDirectory() as cache, Path(cache, "log").open("w+") as log:
        process = subprocess.Popen(
            [sys.executable, *args], env=os.environ | {"MMTG_CACHE": cache}, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
    return usage.ru_maxrss * 1024 / 1e9


def _compare(work: str, options: list[str | Path], pictures: list[Path], rounds: int) -> None:
    peaks = []
    jobs = lambda: peaks.append(python(*WRITE, *options)), lambda: python("-c", EMBED, *pictures)
    report_cost(work, *race(*jobs, rounds=rounds, warm_up=rounds > 1))
    print(f"  peak memory: {max(peaks):.1f} GB", flush=True)


def cold() -> None:
    _compare("Five photos, cold", ["--topic", "故乡", "--images", *PHOTOS], PHOTOS, rounds=5)


def table(folder: Path | None) -> None:
    pictures = sorted(folder.resolve().glob("*.jpg"))[: 5 * ROWS] if folder else []
    if not (count := len(pictures) // 5):
        print(f"A table: skipped. Give a folder with five JPEG files for each of up to {ROWS} rows.")
        return
    with TemporaryDirectory() as scratch:
        rows = [json.dumps({"images": list(map(str, pictures[row::count][:5]))}) for row in range(count)]
        Path(scratch, "rows.jsonl").write_text("\n".join(rows))
        for style in ("classical", "plain"):
            options = ["--input", Path(scratch, "rows.jsonl"), "--style", style]
            _compare(f"A table of {count} rows, {style}", options, pictures[: 5 * count], rounds=1)
