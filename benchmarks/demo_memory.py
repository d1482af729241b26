"""The demo's memory over 200 requests from new visitors: `python benchmarks/demo_memory.py [MODEL]`.

Each visitor loads an example's two photos and writes a poem. It prints the resident memory after every 40.
"""

import json
import sys
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from mmtg import load_pipeline
from mmtg.demo.app import launch

REQUESTS = 200


def trigger(server, event, visitor: str) -> list:
    body = json.dumps({"data": [None] * len(event.inputs), "fn_index": event._id, "session_hash": visitor}).encode()
    opener, api = build_opener(ProxyHandler({})), f"{server.local_url}gradio_api/queue"
    opener.open(Request(f"{api}/join", body, {"Content-Type": "application/json"})).close()
    with opener.open(f"{api}/data?session_hash={visitor}") as stream:
        last = next(line for line in stream if b'"process_completed"' in line)
    return json.loads(last.removeprefix(b"data:"))["output"]["data"]


if __name__ == "__main__":
    server = launch(load_pipeline(*sys.argv[1:]), block=False)
    example = [event for event in server.fns.values() if not event.inputs][-1]
    (write,) = (event for event in server.fns.values() if event.name == "_write")
    for number in range(1, REQUESTS + 1):
        trigger(server, example, f"visitor{number}")
        if trigger(server, write, f"visitor{number}")[2].count('class="line"') != 4:
            raise SystemExit(f"Request {number} got no poem.")
        if number % 40 == 0:
            print(f"{number} requests: {psutil.Process().memory_info().rss / 2**20:.0f} MB")
