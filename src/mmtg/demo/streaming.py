"""A poem's lines while the pipeline is still writing it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

_WRITER = ThreadPoolExecutor(1)  # one thread for all poems: the allocator would keep a heap for each new one


class _LineStreamer:
    """transformers' streamer interface. It gets each stanza's prompt, as a matrix, and then one token at a time."""

    def __init__(self, processor: Any, traditional: bool) -> None:
        self.processor, self.traditional = processor, traditional
        self.tokens: list[int] = []
        self.lines: SimpleQueue[str | None] = SimpleQueue()

    def put(self, ids: Any) -> None:
        if ids.ndim == 1:
            self.tokens.append(int(ids))
            if self.tokens[-1] == self.processor.token_ids["line_token_id"]:
                self.lines.put(self.processor.decode(self.tokens, traditional=self.traditional))
                self.end()

    def end(self) -> None:
        self.tokens = []


def stream_poem(pipe: Any, **request: Any) -> Iterator[list[str] | dict[str, Any]]:
    """The lines so far, each time one is finished, and at last the pipeline's poem."""
    streamer, lines = _LineStreamer(pipe.processor, request.get("traditional", False)), []
    future = _WRITER.submit(pipe, streamer=streamer, **request)
    future.add_done_callback(lambda _: streamer.lines.put(None))
    while (line := streamer.lines.get()) is not None:
        lines.append(line)
        yield list(lines)
    yield future.result()[0]
