"""A small web service: `pip install fastapi python-multipart uvicorn`, then `python examples/service/app.py`.

    curl -F topic=故乡 -F seed=4 -F photos=@examples/photos/moon.jpg http://127.0.0.1:8000/poem
    curl -F topic=故乡 -F seed=4 -F photos=@examples/photos/moon.jpg http://127.0.0.1:8000/card -o card.png

Photos arrive as uploads alone. A caller's string is never passed as a picture, which would read a path or a URL.
It has no log-in and no limit on a request's size, so put a proxy in front of it before others can reach it.
"""

from typing import Annotated

import uvicorn
from fastapi import Depends, FastAPI, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from mmtg import Card, Refusal, load_pipeline

MOST_PHOTOS = 10


def read_form(
    topic: Annotated[str | None, Form()] = None,
    seed: Annotated[int | None, Form()] = None,
    photos: list[UploadFile] | None = None,
) -> dict[str, object]:
    if len(photos or ()) > MOST_PHOTOS:
        raise HTTPException(413, f"Send at most {MOST_PHOTOS} photos.")
    return {"topic": topic, "seed": seed, "images": [photo.file for photo in photos or ()]}


Asked = Annotated[dict[str, object], Depends(read_form)]


def make_app(model: str | None = None) -> FastAPI:
    """FastAPI runs each call in a thread, and all share one pipeline."""
    app, pipe = FastAPI(), load_pipeline(model)

    @app.exception_handler(Refusal)
    def refuse(_: Request, refusal: Refusal) -> JSONResponse:
        return JSONResponse({"code": refusal.code, "message": str(refusal)}, 400)

    @app.post("/poem")
    def poem(asked: Asked) -> JSONResponse:
        return JSONResponse(pipe(asked, pinyin=True)[0])

    @app.post("/card")
    def card(asked: Asked) -> Response:
        return Response(Card().draw(pipe(asked), asked["images"]), media_type="image/png")

    return app


if __name__ == "__main__":
    uvicorn.run(make_app())
