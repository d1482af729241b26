"""The demo's memory while eight visitors at a time use it: `python benchmarks/demo_memory.py [MODEL [VISITORS]]`.

Each visitor uploads a photo that no other has, writes a poem from it and draws its card. It prints the resident memory
after every fifth of them.
"""

import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import psutil
from PIL import Image

from mmtg import load_pipeline
from mmtg.demo.app import launch
from mmtg.examples import EXAMPLES

AT_ONCE = 8
PHOTOS = sorted((EXAMPLES / "photos").iterdir())


def ask(url: str, body: bytes | dict) -> dict:
    with build_opener(ProxyHandler({})).open(
        url, body if isinstance(body, bytes) else json.dumps(body).encode()
    ) as news:
        return json.loads(news.readlines()[-1])["result"]


def visit(url: str, number: int) -> None:
    Image.open(PHOTOS[number % len(PHOTOS)]).resize((2000 + number, 1500)).save(file := io.BytesIO(), "JPEG")
    steps = [{"jpeg": ask(f"{url}photo", file.getvalue())["jpeg"]}]
    order = {"language": "zh", "options": {"topic": f"第{number}天"}, "steps": steps}
    if (verse := ask(f"{url}write", order))["title"] != f"第{number}天":
        raise SystemExit(f"Visitor {number} got another's poem.")
    ask(f"{url}card", {"order": order, "verse": verse, "size": "portrait", "columns": False, "pinyin": False})


if __name__ == "__main__":
    model, visitors = [*sys.argv[1:], None, None][:2]
    url, fifth = launch(load_pipeline(model or None), block=False).local_url, int(visitors or 200) // 5
    with ThreadPoolExecutor(AT_ONCE) as crowd:
        for first in range(0, 5 * fifth, fifth):
            list(crowd.map(visit, [url] * fifth, range(first, first + fifth)))
            print(f"{first + fifth} visitors: {psutil.Process().memory_info().rss / 2**20:.0f} MB", flush=True)
