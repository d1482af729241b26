"""A visitor of the demo in a real browser, and a caller of its server."""

import base64
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import cycle
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from parts import PHOTOS
from playwright.sync_api import expect

from mmtg.processing.texts import HAN_CHARACTER

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
SCREENS = {
    "desktop": {"viewport": {"width": 1366, "height": 768}},
    "phone": {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True},
}


def call(url, path, body):
    """Each line of the server's answer."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    try:
        response = build_opener(ProxyHandler({})).open(url + path, data)
    except HTTPError as error:
        response = error
    with response:
        return [json.loads(line) for line in response]


def order(*photos, language="zh", **options):
    steps = [{"jpeg": base64.b64encode((PHOTOS / f"{name}.jpg").read_bytes()).decode()} for name in photos]
    return {"language": language, "options": options, "steps": steps}


@contextmanager
def running(python, space, *flags):
    """Its address. Without a Space's variables, it listens on this machine only."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GRADIO_SERVER", "PYTHON"))}
    with subprocess.Popen([python, "-u", *flags], cwd=space, env=env, stdout=subprocess.PIPE, text=True) as app:
        try:
            yield next(line for line in app.stdout if "http://127.0.0.1" in line).split()[-1] + "/"
        finally:
            app.terminate()


def save_english(trained, folder):
    """The tiny model, with English words in the place of its characters."""
    shutil.copytree(trained, folder)
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    words = enumerate(cycle(["you", "are", "sea", "moon", "your", "here"]))
    tokenizer["model"]["vocab"] = {
        "{1}{0} ".format(*next(words)) if HAN_CHARACTER.search(token) else token: index
        for token, index in tokenizer["model"]["vocab"].items()
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    settings = json.loads((folder / "processor_config.json").read_bytes())
    (folder / "processor_config.json").write_text(json.dumps(settings | {"subwords": True, "prosody": None}))
    return folder


class Visitor:
    def __init__(self, page):
        self.page = page
        self.lines, self.title = page.locator("#poem .line"), page.locator("#poem h2")
        self.steps, self.messages = page.locator(".step"), page.locator(".message")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        box = self.page.get_by_label(label, exact=True)
        if not box.is_visible():
            self.page.locator("#more summary").click()
        return box

    def press(self, name):
        self.button(name).click()
        self.wait()

    def wait(self):
        expect(self.page.locator("#busy")).to_have_count(0)

    def add(self, *files, to="#upload"):
        self.page.set_input_files(to, [PHOTOS / f"{one}.jpg" if isinstance(one, str) else one for one in files])
        self.wait()

    def write(self, topic=None):
        if topic is not None:
            self.page.fill("#option-topic", topic)
        self.page.locator(".bar .primary").click()
        self.wait()
        return self.poem()

    def poem(self):
        return self.lines.all_text_contents()

    def rewrite(self, number):
        if not self.page.get_by_label(f"Line {number}", exact=True).is_visible():
            self.button(f"Change line {number}").click()
        self.press("Rewrite this line")
        return self.poem()

    def photos(self, within=".step"):
        """A short name for each picture's content."""
        return list(map(hash, self.page.locator(f"{within} img").evaluate_all("all => all.map(one => one.src)")))

    def work(self):
        notes = [box.input_value() for box in self.page.locator(".step input").all()]
        return self.page.input_value("#option-topic"), [*zip(self.photos(), notes)], self.poem()
