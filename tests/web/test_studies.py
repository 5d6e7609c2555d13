"""A study, followed in a browser while its command runs."""

import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium  # noqa: F401
from tests.support.model_server import MODEL
from tests.support.rooms import COMMAND
from tests.support.scripted_runtimes import drafted
from tests.support.workspace import Held

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


def test_a_study_is_followed_through_a_crash_to_its_report(server, api, page, tmp_path):
    def seven(prompt):
        return drafted({"text": "7"})

    held = Held(seven)
    server.script(*[seven] * 4, held)
    cases = [{"question": f"What is {n} plus 4?", "expected": n + 4} for n in range(10)]
    Path("cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    arms = "".join(f'[[arms]]\nname = "{name}"\nmodel = "{MODEL}"\nruntime = "single"\n' for name in ("<b>a", "b"))
    Path("my sums.toml").write_text(f'title = "<b>Sums"\ndataset = "cases.jsonl"\n{arms}[gate]\nbaseline = "pin.json"')
    command = [*COMMAND, "study", "my sums.toml", "--yes", "--board", str(tmp_path / "board")]
    main = page.locator("main")

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{api.address}#/operations")
    page.get_by_role("link", name="Studies").click()
    expect(main).to_contain_text("No study has been run")
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            page.get_by_role("link", name="<b>Sums").click()
            expect(page.locator(".meter")).to_have_text(["<b>a2 of 10", "b2 of 10"])
            expect(main).to_contain_text("Running")
            assert api.get("/api/studies/my sums").status_code == 404
        finally:
            process.kill()
    expect(main).to_contain_text("No command is working on it")

    held.release()
    assert subprocess.run(command, capture_output=True).returncode == 3
    expect(main).to_contain_text("Gate unproven")
    expect(page.get_by_role("row").filter(has_text="b − <b>a")).to_contain_text("inconclusive")
    expect(page.locator(".report svg.chart")).to_have_count(3)
    assert not page.locator(".page b").count()
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
