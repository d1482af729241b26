"""The Gradio page, labelled in English and Chinese."""

import atexit
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from mmtg.data.tables import Row
from mmtg.examples import ALBUMS, EXAMPLES
from mmtg.loading import STYLER, load_pipeline, load_styler

from . import actions
from .actions import MOST_PHOTOS, Written
from .views import CSS, messages_html, thumbnail_html

if TYPE_CHECKING:
    from mmtg.loading import LoadedPipeline

LARGEST_UPLOAD = "30mb"
LONGEST_QUEUE = 32
_LONGEST_TEXT = 600
_VISITORS_KEPT = 64  # each holds about 1 MB

_LANGUAGES = [("中文", "zh"), ("English", "en"), *[("Shakespeare", "shakespeare")] * STYLER.is_dir()]
_english, _styler = cache(partial(load_pipeline, language="en")), cache(load_styler)  # loaded when first asked for

Updates = dict[gr.Component, Any]


def launch(pipe: "LoadedPipeline", host: str = "127.0.0.1", port: int | None = None, block: bool = True) -> gr.Blocks:
    """Uploads go to a folder of this process, which is removed when it ends: by Ctrl-C, `kill` or a closed terminal."""
    (parent := Path(os.environ.get("GRADIO_TEMP_DIR") or tempfile.gettempdir())).mkdir(parents=True, exist_ok=True)
    uploads = os.environ["GRADIO_TEMP_DIR"] = tempfile.mkdtemp(prefix="mmtg-", dir=parent)
    atexit.register(shutil.rmtree, uploads, ignore_errors=True)
    for name in ("SIGHUP", "SIGTERM") if block else ():
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under `nohup`
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    page = Page(pipe).blocks.queue(max_size=LONGEST_QUEUE)
    page.launch(
        server_name=host,
        server_port=port,
        share=False,
        max_file_size=LARGEST_UPLOAD,
        theme=gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"]),  # no fonts from the web
        css=CSS,
        footer_links=[],
        ssr_mode=False,
        state_session_capacity=_VISITORS_KEPT,
        prevent_thread_lock=not block,
    )
    return page


class Page:
    def __init__(self, pipe: "LoadedPipeline") -> None:
        self.pipe = pipe
        prosody: Row = dict(pipe.processor.prosody or {})
        names = {"form": prosody.get("forms", ()), "tune": {**prosody.get("tune_uses", {}), **prosody.get("tunes", {})}}
        self.forms = {name: {kind: name} for kind, own in names.items() for name in own}  # the commonest tunes first
        self.books = [("中华新韵", ""), *((one["title"], name) for name, one in prosody.get("books", {}).items())]
        with gr.Blocks(title="MMTG", analytics_enabled=False, delete_cache=(600, 3600)) as self.blocks:
            self.photos = gr.State([])
            self.written = gr.State(None)
            gr.Markdown("# Photos in, a poem out · 看图写诗")
            with gr.Row():
                with gr.Column(min_width=300):
                    self._lay_out_photos()
                    self._lay_out_form()
                with gr.Column(min_width=300):
                    self._lay_out_poem()
            self._connect()

    def _lay_out_photos(self) -> None:
        with gr.Row():
            self.examples = {name: gr.Button(name, size="sm", min_width=90) for name in ALBUMS}
        self.upload = gr.File(label="Photos · 照片", file_count="multiple", height=150, elem_id="upload")
        self.upload_messages = gr.HTML(padding=False)
        self.rows, self.thumbnails, self.notes, self.moves = [], [], [], []
        for index in range(MOST_PHOTOS):
            with gr.Row(visible=False, elem_classes="step", elem_id=f"step-{index + 1}") as row:
                self.thumbnails.append(gr.HTML(min_width=72, elem_classes="thumbnail"))
                self.notes.append(
                    _textbox(f"Note {index + 1}", placeholder="Note · 随记", container=False, min_width=60)
                )
                self.moves.append({by: gr.Button(sign, size="sm", min_width=32) for by, sign in zip((-1, 1, 0), "↑↓✕")})
            self.rows.append(row)

    def _lay_out_form(self) -> None:
        self.language = gr.Radio(_LANGUAGES, value="zh", label="Language · 语言")
        with gr.Row():
            self.topic = _textbox("Topic · 主题")
            free = ("Default · 默认", "")
            self.form = gr.Dropdown([free, *self.forms], value="", label="Form · 体裁")
        with gr.Accordion("More · 更多", open=False):
            self.shape = {
                "rhyme": _textbox("Rhyme with · 押韵字", placeholder="江"),
                "rhyme_book": gr.Dropdown(self.books, value="", label="Rhyme book · 韵书", filterable=False),
                "acrostic": _textbox("Acrostic · 藏头"),
                "template": _textbox("Template · 模板", placeholder="春____/_____"),
            }
            self.traditional = gr.Checkbox(label="Traditional characters · 繁体")
        self.write_button = gr.Button("Write · 写诗", variant="primary")

    def _lay_out_poem(self) -> None:
        self.messages = gr.HTML(padding=False)
        self.poem = gr.HTML(elem_id="poem", padding=False)
        with gr.Group(visible=False) as self.revision:
            self.line = gr.Dropdown([], label="Line · 诗句", filterable=False)
            self.rewrite_button = gr.Button("Rewrite this line · 重写这一句")
            self.alternatives = gr.Radio([], label="Alternatives · 备选", visible=False)

    def _connect(self) -> None:
        """Writing and rewriting share one place in the queue, since the model does one thing at a time."""
        steps = {self.photos, *self.notes}
        shown = [self.photos, self.upload, self.upload_messages, self.topic, *self.rows, *self.thumbnails, *self.notes]
        quiet = {"show_progress": "hidden", "api_visibility": "private"}
        self.upload.upload(self._add, {self.upload, *steps}, shown, **quiet)
        for name, button in self.examples.items():
            button.click(partial(self._show_example, name), None, shown, **quiet)
        for index, buttons in enumerate(self.moves):
            for by, button in buttons.items():
                button.click(partial(self._move, index, by), steps, shown, **quiet)

        result = [self.written, self.messages, self.poem, self.revision, self.line, self.alternatives]
        form = {self.language, self.topic, self.form, self.traditional, *self.shape.values()}
        gr.on(
            [self.write_button.click, self.topic.submit],
            self._write,
            steps | form,
            result,
            concurrency_id="model",
            **quiet,
        )
        self.rewrite_button.click(self._rewrite, [self.written, self.line], result, concurrency_id="model", **quiet)
        self.alternatives.input(self._choose, [self.written, self.line, self.alternatives], result, **quiet)

    def _steps(self, values: Updates) -> list[tuple[bytes, str]]:
        return [(photo, values[note] or "") for photo, note in zip(values[self.photos], self.notes)]

    def _show_steps(self, steps: list[tuple[bytes, str]]) -> Updates:
        updates: Updates = {self.photos: [photo for photo, _ in steps], self.upload_messages: ""}
        for index, (photo, note) in enumerate(steps + [(b"", "")] * (MOST_PHOTOS - len(steps))):
            updates[self.rows[index]] = gr.update(visible=bool(photo))
            updates |= {self.thumbnails[index]: thumbnail_html(photo) if photo else "", self.notes[index]: note}
        return updates

    def _add(self, values: Updates) -> Updates:
        steps = self._steps(values)
        paths = list(map(Path, values[self.upload] or []))
        photos, messages = actions.read_photos(paths, MOST_PHOTOS - len(steps))
        for path in paths:  # small copies are now in the visitor's state, in memory
            if path.resolve().is_relative_to(Path(self.upload.GRADIO_CACHE).resolve()):
                path.unlink(missing_ok=True)
        updates = self._show_steps(steps + [(photo, "") for photo in photos])
        return updates | {self.upload: None, self.upload_messages: messages_html(messages)}

    def _show_example(self, name: str) -> Updates:
        topic, names = ALBUMS[name]
        paths = [EXAMPLES / "photos" / f"{name}.jpg" for name in names]
        photos, _ = actions.read_photos(paths, MOST_PHOTOS)
        return self._show_steps([(photo, "") for photo in photos]) | {self.topic: topic}

    def _move(self, index: int, by: int, values: Updates) -> Updates:
        """A move by 0 removes the photo."""
        steps = self._steps(values)
        if index < len(steps):
            step = steps.pop(index)
            if by:
                steps.insert(max(index + by, 0), step)
        return self._show_steps(steps)

    def _write(self, values: Updates) -> Iterator[Updates]:
        request = {name: values[box] for name, box in self.shape.items() if (values[box] or "").strip()}
        request |= self.forms.get(values[self.form], {}) | {"traditional": values[self.traditional]}
        request |= {"topic": values[self.topic], "text": [note for _, note in self._steps(values)]}
        try:
            pipe = _english() if values[self.language] in ("en", "shakespeare") else self.pipe
            styler = _styler() if values[self.language] == "shakespeare" else None
            for update in actions.write(pipe, values[self.photos], request, styler):
                if isinstance(update, Written):
                    yield self._show_poem(update, 1) | {self.alternatives: gr.update(visible=False)}
                else:
                    yield {self.poem: update, self.messages: ""}
        except (ValueError, OSError) as error:
            yield {self.messages: messages_html([str(error)])}

    def _rewrite(self, written: Written | None, number: int) -> Updates:
        try:
            if written is None:
                raise ValueError("The poem has expired. Write it again.")
            actions.rewrite(written, number)
        except (ValueError, OSError) as error:
            return {self.messages: messages_html([str(error)])}
        choices = [(poem["lines"][number - 1], index) for index, poem in enumerate(written.alternatives)]
        return self._show_poem(written, number) | {self.alternatives: gr.update(choices=choices, value=0, visible=True)}

    def _choose(self, written: Written | None, number: int, index: int) -> Updates:
        if written is None or index not in range(len(written.alternatives)):
            return {self.messages: messages_html(["The poem has expired. Write it again."])}
        written.poem = written.alternatives[index]
        return self._show_poem(written, number)

    def _show_poem(self, written: Written, number: int) -> Updates:
        choices = [(f"{index}. {line}", index) for index, line in enumerate(written.poem["lines"], 1)]
        return {
            self.written: written,
            self.messages: "",
            self.poem: written.html,
            self.revision: gr.update(visible=True),
            self.line: gr.update(choices=choices, value=number),
        }


def _textbox(label: str, **options: object) -> gr.Textbox:
    return gr.Textbox(label=label, max_lines=1, max_length=_LONGEST_TEXT, **options)
