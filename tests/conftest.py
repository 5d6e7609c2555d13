import os

import pytest

import citeboard


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the user's settings, keys or board. Search is by keywords unless a test asks for the models."""
    for name in list(os.environ):
        if name.startswith(("CITEBOARD_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "OLLAMA_")):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CITEBOARD_EMBEDDINGS", "off")
    monkeypatch.setenv("CITEBOARD_USER", "Ada")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each subprocess compiles the package anew
    monkeypatch.chdir(home)


@pytest.fixture
def board(tmp_path):
    with citeboard.open(tmp_path / "board") as opened:
        yield opened


@pytest.fixture
def room(tmp_path):
    """An empty folder for documents."""
    (tmp_path / "room").mkdir()
    return tmp_path / "room"


@pytest.fixture
def server(monkeypatch):
    """A model server on loopback, which the three providers' real clients are pointed at."""
    from tests.support.model_server import ModelServer

    with ModelServer() as running:
        for name, value in running.environment().items():
            monkeypatch.setenv(name, value)
        yield running
