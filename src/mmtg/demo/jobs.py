"""Work for the models, one job at a time, with its news streamed as lines of JSON.

One thread does it all. The allocator would keep a heap for each further one, and warnings can be caught only thus.
"""

import asyncio
import logging
import warnings
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor

from pydantic_core import to_json

from .actions import Tell
from .messages import known, reword

logger = logging.getLogger(__name__)

LONGEST_QUEUE = 32
_HEARTBEAT = 10  # in seconds. A proxy closes a silent connection, and a download is long

Job = Callable[[Tell], object]


class Jobs:
    def __init__(self) -> None:
        self._worker, self._waiting = ThreadPoolExecutor(1), 0

    async def stream(self, job: Job) -> AsyncIterator[bytes]:
        """The last line has a `result` with its `warnings`, or a `refusal`. A visitor who leaves loses the place."""
        if self._waiting >= LONGEST_QUEUE:
            yield refused("Too many people are waiting. Try again in a minute.")
            return
        loop, news = asyncio.get_running_loop(), asyncio.Queue[bytes | None]()

        def tell(event: dict[str, object]) -> None:
            loop.call_soon_threadsafe(news.put_nowait, as_line(event))

        if self._waiting:
            tell({"stage": "waiting"})
        self._waiting += 1
        outcome = loop.run_in_executor(self._worker, _attempt, job, tell)
        outcome.add_done_callback(lambda _: news.put_nowait(None))
        try:
            while line := await _next(news):
                yield line
            yield outcome.result()
        finally:
            outcome.cancel()
            self._waiting -= 1


def as_line(event: dict[str, object]) -> bytes:
    return to_json(event) + b"\n"


def refused(text: str) -> bytes:
    return as_line({"refusal": reword(text)})


async def _next(news: asyncio.Queue[bytes | None]) -> bytes | None:
    try:
        return await asyncio.wait_for(news.get(), _HEARTBEAT)
    except TimeoutError:
        return as_line({})


def _attempt(job: Job, tell: Tell) -> bytes:
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            result = job(tell)
    except (ValueError, OSError) as error:
        if isinstance(error, OSError):  # the cause is for whoever runs the server
            logger.warning("%s", error)
        return as_line({"refusal": reword(str(error), getattr(error, "code", ""))})
    except Exception:
        logger.exception("A request failed.")
        return refused("Something went wrong on the server. Your work is kept. Try again.")
    told = [one for text in dict.fromkeys(str(one.message) for one in caught) if (one := known(text))]
    return as_line({"result": result, "warnings": told})
