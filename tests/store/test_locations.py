"""What `--board` may be, as far as that needs no server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import citeboard
from citeboard import settings
from citeboard.cli.app import app
from citeboard.store.location import place_of
from tests.support.rooms import run

URL = "postgresql://ada:hunter22@127.0.0.1:5432/deals?sslmode=require&sslpassword=hunter22&board=q3"
SHOWN = "postgresql://ada@127.0.0.1:5432/deals?sslmode=require&board=q3"


def test_an_address_is_shown_without_secrets_and_spelled_with_them():
    address = place_of(URL)
    assert (str(address), os.fspath(address)) == (SHOWN, URL)
    assert "hunter22" not in repr(address) + repr(settings.load(board=URL))


def test_siblings_are_boards_of_their_own_in_the_same_database():
    address = place_of(URL)
    labels = ["task/1", "task-1", "Task 1", "é" * 200, "x" * 200, "x" * 201, '"; DROP']
    siblings = [address.sibling(label) for label in labels]
    assert len({*siblings, address}) == len(labels) + 1
    assert [place_of(os.fspath(one)) for one in siblings] == siblings
    assert {one.for_driver for one in siblings} == {address.for_driver}


@pytest.mark.parametrize(
    "given",
    [
        "mysql://ada:hunter22@127.0.0.1/deals",
        "postgresql:/ada:hunter22@127.0.0.1/deals",
        "postgresql://ada:hunter22/x@127.0.0.1/deals",
        "postgresql://ada:x@hunter22@127.0.0.1/deals",
        "postgresql://ada:hunter22",
        "postgresql://ada:hunter22%zz@127.0.0.1/deals",
        "postgresql://127.0.0.1/deals?password=x&hunter22",
        "postgresql://127.0.0.1/deals?board=hunter22;",
        "host=127.0.0.1 password=hunter22",
    ],
)
@pytest.mark.slow
def test_a_malformed_url_is_refused_without_being_repeated(given):
    with pytest.raises(citeboard.Error, match=r"looks like postgresql://|one name") as refusal:
        citeboard.open(given)
    assert "hunter22" not in str(refusal.value) and not list(Path.cwd().iterdir())


def test_a_password_is_neither_written_to_the_settings_file_nor_printed_from_it():
    with pytest.raises(citeboard.Error, match="PGPASSWORD") as refusal:
        settings.write_template(URL)
    assert not list(Path.cwd().iterdir())
    Path(settings.FILE_NAME).write_text(f'board = "{URL}"')
    with pytest.raises(citeboard.Error, match="citeboard trust") as doubt:
        citeboard.open()
    for said in (str(refusal.value), str(doubt.value), CliRunner().invoke(app, ["trust", "--json"]).stdout):
        assert SHOWN in said and "hunter22" not in said


@pytest.mark.slow
@pytest.mark.parametrize("words", [["restore"], ["copy", "elsewhere"], ["ask", "Why?"], ["status", "--temporal"]])
def test_a_url_in_the_wrong_place_is_repeated_without_its_password(words):
    done = run(*words, URL)
    assert done.returncode == 2 and done.stderr and "hunter22" not in done.stdout + done.stderr


def test_without_the_extra_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(citeboard.Error, match=r"In your clone.*pip install '\.\[cluster\]'"):
        citeboard.open(URL)


@pytest.mark.slow
def test_a_board_in_a_folder_imports_nothing_of_postgres(empty_board, tmp_path):
    script = """import citeboard, pathlib, shutil, sys
pathlib.Path("lease.txt").write_text("The rent is $5.")
citeboard.open(shutil.copytree(sys.argv[1], "board")).ask("What is the rent?", ["lease.txt"])
print(*(name for name in sys.modules if "postgres" in name or "psycopg" in name))"""
    done = subprocess.run([sys.executable, "-c", script, empty_board], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
