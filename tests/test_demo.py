"""The demo in a real Chromium, and under load."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from huggingface_hub import SpaceCard
from parts import PHOTOS
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from mmtg.demo import actions
from mmtg.demo.app import launch
from mmtg.demo.views import poem_html

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(pipe):
    blocks = launch(pipe, block=False)
    yield blocks
    blocks.close()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    """Requests that would leave the machine are stopped."""
    page = browser.new_page()
    page.route(lambda url: urlparse(url).hostname != "127.0.0.1", lambda route: route.abort())
    page.goto(server.local_url)
    expect(page.get_by_role("button", name="Write · 写诗", exact=True)).to_be_visible()
    yield page
    page.close()


def upload(page, *paths):
    page.locator("#upload input[type=file]").set_input_files(paths)


def write(page):
    page.get_by_role("button", name="Write · 写诗", exact=True).click()
    expect(page.locator("#poem .why").first).to_be_visible()
    return page.locator("#poem .line").all_inner_texts()


def test_upload_reorder_write_rewrite_and_download(page):
    upload(page, PHOTOS / "moon.jpg", PHOTOS / "sea.jpg")
    first, second = (page.locator(f"#step-{number} img") for number in (1, 2))
    moon, sea = first.get_attribute("src"), second.get_attribute("src")
    assert not list(Path(os.environ["GRADIO_TEMP_DIR"]).rglob("*.jpg"))
    page.locator("#step-2 input").fill("江水")
    page.locator("#step-2").get_by_role("button", name="↑").click()
    expect(first).to_have_attribute("src", sea)
    expect(page.locator("#step-1 input")).to_have_value("江水")

    lines = write(page)
    assert list(map(len, lines)) == [7] * 4
    assert [image.get_attribute("src") for image in page.locator("#poem img").all()] == [sea, moon]

    page.get_by_label("Line · 诗句").click()
    page.get_by_role("option", name="3.").click()
    page.get_by_role("button", name="Rewrite this line").click()
    expect(page.locator("#poem .line").nth(2)).not_to_have_text(lines[2])
    assert [old == new for old, new in zip(lines, page.locator("#poem .line").all_inner_texts())] == [1, 1, 0, 1]
    page.get_by_role("radio").last.check()
    expect(page.locator("#poem .line")).to_have_text(lines)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the card").click()
    assert Image.open(download.value.path()).height > 2 * 220


def test_markup_stays_text_and_a_broken_upload_keeps_the_others(page, tmp_path):
    markup = "<script>window.ran=1</script><img src=x onerror='window.ran=1'>"
    broken = tmp_path / "broken.jpg"
    broken.write_bytes((PHOTOS / "sea.jpg").read_bytes()[:3000])
    page.get_by_role("button", name="Summer").click()
    expect(page.locator(".step img")).to_have_count(2)
    upload(page, broken, PHOTOS / "moon.jpg")
    expect(page.locator(".message")).to_contain_text("broken.jpg: the picture is cut short")
    expect(page.locator(".step img")).to_have_count(3)

    page.get_by_label("Topic · 主题").fill(markup)
    assert len(write(page)) == 6
    expect(page.locator("#poem h2")).to_have_text(markup)
    assert page.evaluate("window.ran") is None


def ask_for_poem(server, user, topic):
    """What the page sends when Write is clicked, and the poem that comes back."""
    (event,) = (one for one in server.fns.values() if one.name == "_write")
    data = [topic if getattr(one, "label", "") == "Topic · 主题" else None for one in event.inputs]
    body = json.dumps({"data": data, "fn_index": event._id, "session_hash": user}).encode()
    opener, api = build_opener(ProxyHandler({})), f"{server.local_url}gradio_api/queue"
    opener.open(Request(f"{api}/join", body, {"Content-Type": "application/json"})).close()
    with opener.open(f"{api}/data?session_hash={user}") as stream:
        last = next(line for line in stream if b'"process_completed"' in line)
    return json.loads(last.removeprefix(b"data:"))["output"]["data"][2]


def test_eight_users_at_once_each_get_their_own_poem(server):
    with ThreadPoolExecutor(8) as users:
        pages = list(users.map(lambda user: ask_for_poem(server, f"user{user}", f"topic {user}"), range(8)))
    for user, html in enumerate(pages):
        assert f"<h2>topic {user}</h2>" in html
        assert html.count('class="line"') == 4


def test_the_server_is_private_and_limited(server):
    assert server.local_url.startswith("http://127.0.0.1:")
    assert not server.analytics_enabled
    assert (server.max_file_size, server._queue.max_size) == (30 * 2**20, 32)


def test_a_visitors_photos_do_not_expire_while_the_page_is_open(server):
    assert {block.time_to_live for block in server.blocks.values() if block.stateful} == {float("inf")}


def test_closing_the_terminal_removes_an_unread_upload(trained, tmp_path):
    command = [sys.executable, "-u", "-m", "mmtg", "demo", "--model", trained]
    env, hear = os.environ | {"GRADIO_TEMP_DIR": str(tmp_path)}, lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True, preexec_fn=hear) as demo:
        try:
            url = next(line for line in demo.stdout if "http://127.0.0.1" in line).split()[-1]
            body = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.jpg"\r\n\r\nphoto\r\n--x--\r\n'
            request = Request(f"{url}/gradio_api/upload", body, {"Content-Type": "multipart/form-data; boundary=x"})
            build_opener(ProxyHandler({})).open(request).close()
            assert list(tmp_path.rglob("a.jpg"))
        finally:
            demo.send_signal(signal.SIGHUP)
    assert not list(tmp_path.rglob("a.jpg"))


def test_lines_arrive_one_at_a_time(pipe):
    *pages, written = actions.write(
        pipe, [], {"search": "line", "candidates": 4, "beginnings": 1, "topic": "春", "text": []}
    )
    assert [page.count('class="line"') for page in pages] == [0, 1, 2, 3, 4, 4]
    assert all(line in pages[-1] for line in written.poem["lines"])


def test_a_card_that_cannot_be_drawn_leaves_the_poem_and_a_message(pipe, monkeypatch):
    monkeypatch.setenv("MMTG_FONT", "missing.ttf")
    poem = pipe("春")[0]
    assert all(text in poem_html(poem, []) for text in ("MMTG_FONT", *poem["lines"]))


def test_a_space_runs_on_its_own_copy_of_the_package(run, trained, tmp_path):
    run("export", tmp_path / "space", "--space", "--model", trained, "--link-space", "me/poems")
    assert SpaceCard.load(tmp_path / "space" / "README.md").data.sdk == "gradio"
    assert "huggingface.co/spaces/me/poems" in (tmp_path / "space" / "model" / "README.md").read_text("utf-8")
    script = """
import runpy, sys, mmtg.demo.app
mmtg.demo.app.launch = lambda pipe, host: print(len(pipe("春")[0]["lines"]), mmtg.demo.app.Page(pipe).blocks.title)
runpy.run_path("app.py")
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("mmtg")), sep="\\n")
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "space", capture_output=True, text=True)
    result, *modules = done.stdout.splitlines() or [done.stderr]
    assert result == "4 MMTG"
    assert all(module.startswith(str(tmp_path)) for module in modules)
