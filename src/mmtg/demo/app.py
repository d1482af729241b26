"""The server: Gradio's, with a page of our own. Of a visitor it keeps only the cards that are being saved."""

import os
import secrets
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import gradio as gr
from fastapi import HTTPException, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import ValidationError

from mmtg.examples import ALBUMS, EXAMPLES
from mmtg.loading.pipeline import LoadedPipeline

from . import schema, verses
from .actions import Poets, Tell
from .jobs import Jobs, refused
from .photos import read_photo

PAGE = Path(__file__).with_name("page")
_KINDS = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}  # Windows may guess others
_HEADERS = {"Cache-Control": "no-cache", "Content-Security-Policy": "default-src 'self'; img-src 'self' data:"}
_LINES = "application/x-ndjson"
_CARDS_KEPT, _CARD_SECONDS = 32, 3600

Asked = TypeVar("Asked", bound=schema.Strict)


def launch(
    pipe: LoadedPipeline, host: str | None = "127.0.0.1", port: int | None = None, block: bool = True
) -> gr.Blocks:
    """Without a host or a port, Gradio takes those of its environment, as a Space needs."""
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    server = gr.Server(title="MMTG", openapi_url=None)
    poets = Poets(pipe)
    _serve_page(server, poets)
    _serve_jobs(server, poets)
    server.launch(server_name=host, server_port=port, share=False, ssr_mode=False, prevent_thread_lock=not block)
    return server.get_blocks()


def _serve_page(server: gr.Server, poets: Poets) -> None:
    files = {path.name: path for path in PAGE.iterdir() if path.suffix in _KINDS}
    files |= {f"{name}.jpg": EXAMPLES / "photos" / f"{name}.jpg" for _, names in ALBUMS.values() for name in names}
    albums = [
        {"topic": {"en": label.partition(" · ")[0], "zh": topic}, "files": [f"{name}.jpg" for name in names]}
        for label, (topic, names) in ALBUMS.items()
    ]
    limits = {"photos": schema.MOST_PHOTOS, "album": schema.LARGEST_ALBUM, "upload": schema.LARGEST_UPLOAD}
    limits |= {"text": schema.LONGEST_TEXT, "alternatives": schema.ALTERNATIVES}

    @server.get("/offer")
    async def offer() -> dict[str, object]:
        return {"languages": poets.offers, "albums": albums, "limits": limits}

    @server.get("/")
    @server.get("/page/{name}")
    async def page(name: str = "index.html") -> Response:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(files[name], media_type=_KINDS.get(files[name].suffix), headers=_HEADERS)

    @server.post("/gradio_api/upload")
    async def shut_gradios_upload() -> None:
        """It would store what anyone sent, and the page does not use it."""
        raise HTTPException(404)


def _serve_jobs(server: gr.Server, poets: Poets) -> None:
    jobs, cards = Jobs(), OrderedDict[str, tuple[float, bytes]]()

    def post(path: str, make_job: Callable[[Request], Awaitable[Callable[[Tell], object]]]) -> None:
        @server.post(path)
        async def respond(request: Request) -> Response:
            try:
                job = await make_job(request)
            except (ValidationError, OverflowError):
                message = refused("The request is too large or not understood. Reload the page: your work is kept.")
                return Response(message, 400, media_type=_LINES)
            return StreamingResponse(jobs.stream(job), media_type=_LINES, headers={"X-Accel-Buffering": "no"})

    def post_json(path: str, kind: type[Asked], action: Callable[[Asked, Tell], object]) -> None:
        async def make_job(request: Request) -> Callable[[Tell], object]:
            return partial(action, kind.model_validate_json(await _body(request)))

        post(path, make_job)

    async def photo(request: Request) -> Callable[[Tell], object]:
        content, name = await _body(request), request.query_params.get("name", "")[: schema.LONGEST_TEXT]
        return lambda _: read_photo(content, name, "album" in request.query_params)

    def card(order: schema.CardOrder, _: Tell) -> str:
        cards[token := secrets.token_urlsafe()] = time.monotonic() + _CARD_SECONDS, verses.draw_card(order)
        if len(cards) > _CARDS_KEPT:
            cards.popitem(last=False)
        return f"card/{token}/poem.jpg"

    post("/photo", photo)
    post_json("/pick", schema.Album, poets.pick)
    post_json("/write", schema.Order, poets.write)
    post_json("/rewrite", schema.Revision, poets.rewrite)
    post_json("/restyle", schema.Written, poets.restyle)
    post_json("/read", schema.Written, lambda written, _: verses.read_verse(written, poets.checker))
    post_json("/convert", schema.Written, lambda written, _: verses.convert(written))
    post_json("/card", schema.CardOrder, card)

    @server.get("/card/{token}/poem.jpg")
    async def saved_card(token: str) -> Response:
        expiry, jpeg = cards.get(token, (0.0, b""))
        if time.monotonic() > expiry:
            raise HTTPException(404)
        return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > schema.LARGEST_UPLOAD:
            raise OverflowError
    return bytes(body)
