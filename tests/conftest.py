import os
import shutil
import signal
from importlib.util import find_spec

import pytest

import citeboard
from citeboard.store import database, embedded
from tests.support import postgres

collect_ignore = [] if find_spec("temporalio") else ["cluster"]  # they cannot be imported without the cluster extra


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each test's board on the Postgres of .ci/services")


def pytest_configure():
    # A shell starts background jobs with SIGINT ignored, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.config.getoption("postgres") and item.get_closest_marker("embedded"):
        pytest.skip("It is about a board in a folder.")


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


@pytest.fixture(autouse=True, scope="session")
def statements_compiled_once():
    """SQLAlchemy compiles statements anew for each engine, which takes a third of a short test's time."""
    create_engine, engines = embedded.create_engine, []

    def sharing(*arguments, **options):
        engine = create_engine(*arguments, **options)
        first = engines[0] if engines else engines.append(engine) or engine
        engine.dialect, engine._compiled_cache = first.dialect, first._compiled_cache
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedded, "create_engine", sharing)
        yield


@pytest.fixture(scope="session")
def empty_board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty") / "board"
    database.Store(folder).close()
    return folder


@pytest.fixture
def board_location(request, tmp_path, empty_board):
    """What `--board` would be given."""
    if request.config.getoption("postgres"):
        return postgres.fresh_board()
    return shutil.copytree(empty_board, tmp_path / "board")


@pytest.fixture
def board(board_location):
    with citeboard.open(board_location) as opened:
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
