"""`mmtg write --input` on 200 rows and on 2,000: `python benchmarks/rows.py [OPTION ...]`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

PHOTOS = sorted((Path(__file__).parents[1] / "examples" / "photos").glob("*.jpg"))


def measure(count: int) -> tuple[float, float, float]:
    """Seconds to the first poem and to the last, and the peak memory in gigabytes."""
    with TemporaryDirectory() as scratch:
        rows = [json.dumps({"images": [str(PHOTOS[row % len(PHOTOS)])]}) for row in range(count)]
        (table := Path(scratch, "rows.jsonl")).write_text("\n".join(rows))
        command = [sys.executable, "-m", "mmtg", "write", "--json", "--input", table, *sys.argv[1:]]
        start = time.perf_counter()
        process = subprocess.Popen(command, env=os.environ | {"MMTG_CACHE": scratch}, stdout=subprocess.PIPE)
        times = [time.perf_counter() - start for _ in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status or len(times) != count:
        sys.exit(f"{len(times)} of {count} poems were written.")
    return times[0], times[-1], usage.ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    (_, few, few_memory), (first, many, memory) = measure(200), measure(2000)
    print(
        f"2,000 rows: {many / few:.1f} times the time of 200 ({many:.0f} s), {memory / few_memory:.2f} times the memory"
    )
    print(f"The first poem: after {first / many:.3f} of the time")
