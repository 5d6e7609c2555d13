"""A program written against a release keeps working. public.txt lists what releases have offered: only add to it."""

import inspect
from pathlib import Path

import pytest
from typer.main import get_command

import citeboard
import citeboard.continuity
import citeboard.simulation
from citeboard.board.wiring import RunOptions
from citeboard.cli.app import app
from citeboard.settings import Settings
from tests.support import agents, workspace

PROMISED = Path(__file__).with_name("public.txt")


def commands(command, words):
    yield words
    yield from (f"{words} {flag}" for one in command.params for flag in one.opts if flag.startswith("--"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{words} {name}")


def arguments(name, function):
    yield name
    for one in inspect.signature(function).parameters.values() if inspect.isfunction(function) else ():
        if one.name != "self" and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            yield f"{name} {one.name}"


def python():
    for module in (citeboard, citeboard.continuity, citeboard.simulation):
        for name in module.__all__:
            yield from arguments(f"python {module.__name__}.{name}", getattr(module, name))
    for name, method in vars(citeboard.Board).items():
        yield from () if name.startswith("_") else arguments(f"python Board.{name}", method)
    yield from (f"python option {name}" for name in RunOptions.__annotations__)
    yield from (f"setting {name}" for name in Settings.__struct_fields__)


def tools(location, room):
    with agents.serving(location, room) as server, agents.connected(server) as agent:
        for name, tool in agent.tools.items():
            yield f"mcp {name}"
            yield from (f"mcp {name} {argument}" for argument in tool.input_schema["properties"])


def routes(location):
    with workspace.serving(location) as client:
        paths = client.get("/openapi.json").json()["paths"]
    for path, methods in paths.items():
        for method, described in methods.items():
            yield f"{method.upper()} {path}"
            yield from (f"{method.upper()} {path} {one['name']}" for one in described.get("parameters", ()))


@pytest.mark.slow
def test_every_public_name_is_kept_and_every_new_one_is_meant(board, board_location, room):
    offered = {
        *commands(get_command(app), "citeboard"),
        *python(),
        *tools(board_location, room),
        *routes(board_location),
    }
    promised = set(PROMISED.read_text(encoding="utf-8").splitlines())
    assert sorted(promised - offered) == [], "a release offered these"
    assert sorted(offered - promised) == [], "these will be public for ever; if that is meant, list them"
