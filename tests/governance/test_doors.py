"""Workers, levers and the laboratory's reports, in the terminal and in the workspace."""

import pytest
from playwright.sync_api import expect

from citeboard.simulation import redteam, save
from tests.support.browser import DESK, chromium  # noqa: F401
from tests.support.governed import FOUND, NOT_FOUND, TASK, as_agent, furnish, honest, inventing
from tests.support.lab import answered, printed
from tests.support.workspace import serving

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


@pytest.fixture
def folder(board, room):
    """Of a board on which r1 has finished, and agent:ann was frozen in r2."""
    as_agent(board, board.ask("What is the fee?", [furnish(room, 4)], model="agent:bo").run, FOUND)
    run, liar = board.ask(TASK, model="agent:bo", reader="agent:ann").run, inventing(every=1)
    as_agent(board, run, lambda prompt: honest(prompt) if board.workers().actions else liar(prompt))
    return board._store.location


def test_the_commands(board, folder):
    shown = printed("workers", "--board", folder)
    assert "citeboard release agent:ann" in shown
    assert "agent:bo does its jobs in run r2" in shown
    assert [one["run"] for one in answered("workers", "r1", "--board", folder)["runs"]] == ["r1"]
    assert answered("release", "agent:ann", "--trust", "--board", folder)["workers"][0]["state"] == "trusted"
    assert "agent:ann was frozen" in printed("history", "--board", folder)

    assert "`citeboard replay r3` prints the report" in printed("replay", "r1", "--times", 2, "--board", folder)
    as_agent(board, "r3", lambda prompt: NOT_FOUND)
    assert "not_found (2)" in printed("replay", "r3", "--board", folder)


def test_the_workspace(folder, chromium, tmp_path):  # noqa: F811
    save(redteam("ring", seeds=2, epochs=2, steps=2), tmp_path / "attack.json")
    complaints = []
    with serving(folder) as api, chromium.new_context(**DESK) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda said: "Content Security" in said.text and complaints.append(said.text))
        page.goto(f"{api.address}#/operations")
        page.get_by_role("link", name="Workers").click()
        expect(page.get_by_role("row", name="Breaker: reassigned")).to_contain_text("agent:bo does its jobs")
        page.get_by_role("button", name="Release").click()
        expect(page.get_by_role("row", name="Breaker: released")).to_contain_text("Ada released it.")

        page.get_by_role("link", name="Laboratory").click()
        page.get_by_role("link", name="Ring", exact=True).click()
        expect(page.locator("svg.chart").first).to_be_visible()
        page.get_by_role("link", name="Laboratory").click()
        page.locator("input[type=file]").set_input_files(tmp_path / "attack.json")
        expect(page.get_by_role("heading", name="Red team against ring")).to_be_visible()
        assert api.post("/api/laboratory/report", json={"epochs": 3}).status_code == 400
        assert api.get("/api/laboratory/attack.json").status_code == 404
    assert not complaints
