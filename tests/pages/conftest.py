"""A real server and a real Chromium. A test fails if one of its pages logs an error."""

import os
import shutil
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.fixtures import Process

WEB = Path(__file__).resolve().parents[2] / "web"
OWNER_TOKEN = "the-owner-of-the-test-server"
# The headless shell is Chromium without its toolbars, which cost more to draw than our pages.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}

# With PLAYPROOF_JITTER set, replies and frames come late by chance, which brings races out.
JITTER = """
const late = (most) => new Promise((resume) => setTimeout(resume, most * Math.random() ** 3));
const [send, nextFrame] = [fetch, requestAnimationFrame];
window.fetch = (...request) => late(200).then(() => send(...request)).finally(() => late(400));
window.requestAnimationFrame = (draw) => nextFrame((now) => late(300).then(() => draw(now)));
"""

expect.set_options(timeout=45_000)


@pytest.fixture(scope="session")
def page_server(tmp_path_factory):
    """`playproof serve`, on a new database."""
    server = Process(tmp_path_factory.mktemp("site"), token=OWNER_TOKEN)
    yield server
    log = server.stop()
    assert "Traceback" not in log, log


@pytest.fixture(scope="session")
def site(page_server):
    return f"http://127.0.0.1:{page_server.port}"


@pytest.fixture(scope="module")
def browser(program_on_path):
    path = os.environ.get("PLAYPROOF_CHROMIUM") or program_on_path(
        next(filter(shutil.which, BROWSERS), BROWSERS[0])
    )
    # Module scope: Playwright runs an event loop, which must end before other tests start one.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-quic", "--disable-gpu"]
        )


@pytest.fixture
def open_page(browser, site):
    """Opens an address on a device of its own.

    `refusals` lists the HTTP statuses that the test means to provoke, which Chromium logs.
    """
    contexts, faults = [], []

    def open_(path, *, phone=False, owner=False, motion=False, refusals=()):
        context = browser.new_context(
            base_url=site,
            reduced_motion="no-preference" if motion else "reduce",
            **(PHONE if phone else DESKTOP),
        )
        context.set_default_timeout(60_000)
        contexts.append(context)
        if os.environ.get("PLAYPROOF_JITTER"):
            context.add_init_script(f"{{ {JITTER} }}")
        if owner:
            context.add_init_script(f"localStorage['playproof.v1.owner'] = '\"{OWNER_TOKEN}\"'")

        def logged(message):
            meant = any(str(status) in message.text for status in refusals)
            if message.type == "error" and not meant:
                faults.append(f"{message.text} at {message.location['url']}")

        def requested(request):
            if not request.url.startswith((site, "data:", "blob:")):
                faults.append(f"a request to {request.url}")

        page = context.new_page()
        page.on("console", logged)
        page.on("request", requested)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(path)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def one_day():
    """Waits out the last minutes of a day, so that the daily level does not change in a test."""
    left = -time.time() % (24 * 60 * 60)
    if left < 180:
        time.sleep(left + 1)


@pytest.fixture(scope="session")
def owner_token():
    return OWNER_TOKEN


@pytest.fixture(scope="session")
def audit():
    """Checks a screen with axe, and that it fits its window.

    With PLAYPROOF_SCREENSHOTS set to a folder, also saves it there as NAME-WIDTH.png.
    """
    axe = (WEB / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")

    def check(page, name):
        width = page.viewport_size["width"]
        if folder := os.environ.get("PLAYPROOF_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
        if not page.evaluate("'axe' in window"):
            page.evaluate(f"() => {{ {axe} }}")
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        serious = [
            f"{violation['id']}: {node['html'][:200]}: {node['failureSummary']}"
            for violation in found["violations"]
            for node in violation["nodes"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not serious, "\n".join(serious)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    return check
