"""The system's Chromium, driven by Playwright. A test module imports the fixture: `from ... import chromium`."""

import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# Left to itself, Chromium calls its maker's servers at every start.
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]  # fmt: skip

DESK = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "is_mobile": True, "has_touch": True}


def executable():
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=executable(), args=QUIET)


@pytest.fixture(scope="module")
def chromium():
    """A browser for the module's tests. Open pages with `chromium.new_page(**DESK)`.

    It does not outlive the module: while Playwright runs, so does its event loop, and `asyncio.run` would fail in
    the tests that follow.
    """
    if executable() is None:
        pytest.skip("No Chromium or Chrome is on PATH. Install one to run the browser tests.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser
