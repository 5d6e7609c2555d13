"""Stale docs fail here."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import citeboard
from citeboard.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_the_examples_of_a_page_run_in_order(page):
    shutil.copytree(ROOT / "examples", "examples")
    for line in "\n".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        words = shlex.split(line.removeprefix("uv run "), comments=True)
        if words[:1] == ["citeboard"]:
            result = CliRunner().invoke(app, words[1:], catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"
    for block in blocks(page, "python"):
        exec(block, {})


def test_every_command_and_option_that_is_shown_exists():
    shown = re.compile(
        r"(?:^ *(?:\$ )?(?:\w+=\S+ )*|`|uv run |bin/|/citeboard )citeboard ([a-z][^`#\n]*)", re.MULTILINE
    )
    lines = [(page.name, line) for page in PAGES for line in shown.findall(page.read_text(encoding="utf-8"))]
    assert len(lines) > 100
    top = get_command(app)
    for page, line in lines:
        command, words = top, re.sub(r'"[^"]*"', "", line).split()
        while words and hasattr(command, "commands"):
            assert words[0] in command.commands, f"{page}: {line}"
            command = command.commands[words.pop(0)]
        known = {"--help"}.union(*(option.opts + option.secondary_opts for option in command.params))
        assert set(re.findall(r"(?<![\w-])--[\w-]+", " ".join(words))) <= known, f"{page}: {line}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_command_method_and_page_is_listed():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    methods = {name for name in vars(citeboard.Board) if not name.startswith("_")} - {"close"}
    assert [name for name in {*get_command(app).commands, *methods} if f"`{name}`" not in reference] == []
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
