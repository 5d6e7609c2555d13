import pytest

from tests.support.workspace import serving


@pytest.fixture
def api(board, board_location):
    """A client of a workspace on the same folder as `board`."""
    with serving(board_location) as client:
        yield client


@pytest.fixture
def page(chromium):
    """A browser's page. A script's error, or anything that the content policy had to stop, fails the test."""
    from tests.support.browser import DESK

    complaints = []
    with chromium.new_context(**DESK) as context:
        context.set_default_timeout(60_000)
        opened = context.new_page()
        opened.on("pageerror", lambda error: complaints.append(error.stack))
        opened.on("console", lambda said: "Content Security" in said.text and complaints.append(said.text))
        yield opened
    assert not complaints
