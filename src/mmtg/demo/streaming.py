"""A poem's lines while the pipeline is still writing it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from mmtg.modeling.pipeline_mmtg import MMTGPipeline
from mmtg.modeling.poem import Poem

_WRITER = ThreadPoolExecutor(1)  # one thread for all poems: the allocator would keep a heap for each new one


def stream_poem(pipe: MMTGPipeline, **request: object) -> Iterator[list[tuple[int, str]] | Poem]:
    """The step and text of each final line so far, and at last the poem. A folder's own code gives only the poem."""
    updates: SimpleQueue[list[tuple[int, str]] | None] = SimpleQueue()
    streaming = {"on_lines": updates.put} if isinstance(pipe, MMTGPipeline) else {}
    future = _WRITER.submit(lambda: pipe(None, **request, **streaming))
    future.add_done_callback(lambda _: updates.put(None))
    yield from iter(updates.get, None)
    yield future.result()[0]
