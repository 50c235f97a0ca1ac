"""Chromium from PATH, as the fixture `page`. With PROCTOR_SCREENSHOTS set to a folder, the tests
leave a picture of each view there: wide and narrow, light and dark."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)></script><b id=injected>"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        give_up = pytest.fail if os.environ.get("PROCTOR_REQUIRE_LANGUAGES") else pytest.skip
        give_up("chromium is not on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a breach of the policy, or a request to another host."""
    context = browser.new_context(viewport=WIDE)
    page = context.new_page()
    faults = []

    def heard(message):
        # Chromium's own editing tries to carry the colour of replaced text over to the new.
        by_browser = "inline style" in message.text and not message.location["url"].endswith(".js")
        if message.type == "error" and "Failed to load" not in message.text and not by_browser:
            faults.append(message.text)

    def requested(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            faults.append(request.url)

    page.on("console", heard)
    page.on("request", requested)
    page.on("pageerror", faults.append)
    yield page
    injected = page.locator("#injected").count()
    context.close()
    assert (faults, injected) == ([], 0)


def check_layouts(page, name):
    """Nothing sticks out of the screen, and the colours follow the system's."""
    backgrounds = set()
    for size in (NARROW, WIDE):
        page.set_viewport_size(size)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= size["width"]
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            backgrounds.add(page.evaluate("() => getComputedStyle(document.body).background"))
            if folder := os.environ.get("PROCTOR_SCREENSHOTS"):
                page.screenshot(
                    path=f"{folder}/{name}-{size['width']}-{scheme}.png", full_page=True
                )
    assert len(backgrounds) == 2


def type_into(page, editor, text):
    page.get_by_role("textbox", name=editor, exact=True).focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
