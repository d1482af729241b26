"""Take the README's picture of the demo, with the bundled model: `make picture`. Each run draws another poem."""

import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from mmtg import load_pipeline
from mmtg.demo.app import launch
from mmtg.demo.schema import ALTERNATIVES
from mmtg.examples import EXAMPLES

PICTURE = Path(__file__).parents[1] / "docs" / "demo.jpg"
TOPIC, PHOTOS = "和妈妈去旅行", ("sea", "snow-mountains", "lavender", "moon")

if __name__ == "__main__":
    server = launch(load_pipeline(), block=False)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 768}, locale="en")
        page.goto(server.local_url)
        page.fill("#option-topic", TOPIC)
        page.set_input_files("#upload", [EXAMPLES / "photos" / f"{name}.jpg" for name in PHOTOS])
        page.get_by_role("button", name="Write").click()
        expect(page.locator(".tabs button")).to_have_count(ALTERNATIVES, timeout=900_000)
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=PICTURE, quality=85)
        print(page.inner_text("#poem"))
