import secrets
import threading
from concurrent.futures import Future
from contextlib import ExitStack

import pytest

import citeboard
from citeboard.remote.client import Cluster
from citeboard.store.location import place_of
from tests.support.cluster import Workers, shared_temporal
from tests.support.model_server import ModelServer, Status
from tests.support.postgres import fresh_board
from tests.support.rooms import LEASE, write
from tests.support.scripted_runtimes import Agent


def pytest_itemcollected(item):
    """The executor does not know one runtime from another, and `test_runs.py` and `test_failures.py` run them all."""
    if item.path.name == "test_conformance.py" and item.callspec.params["runtime"] != "swarm":
        item.add_marker("exhaustive")


@pytest.fixture(scope="session")
def fleet(tmp_path_factory):
    """Three workers that many tests share. Each test has a sibling of their board, and only they have the keys."""
    with ModelServer() as server:
        environment = server.environment() | {"CITEBOARD_EMBEDDINGS": "off"}
        with Workers(fresh_board(), shared_temporal(), tmp_path_factory.mktemp("fleet"), environment) as workers:
            workers.server = server
            workers.start("--concurrency", "2", count=3)
            with citeboard.open(workers.board, temporal=workers.temporal) as workers.home:
                yield workers


@pytest.fixture
def server(fleet):
    server = fleet.server
    server.prompts, server.bodies, server.keys = [], [], []
    server.script(Status(500, "nothing was scripted"))
    return server


@pytest.fixture
def board(fleet):
    label = secrets.token_hex(6)
    with citeboard.open(place_of(fleet.board).sibling(label)) as board:
        wiring = board._wiring
        wiring.cluster = Cluster(fleet.temporal, wiring.store, wiring.observer, fleet.home._wiring.cluster, label)
        yield board


@pytest.fixture
def agent(board):
    return Agent(board)


@pytest.fixture
def matter(board, room):
    write(room, "lease.txt", LEASE)
    board.add([room])
    return room


@pytest.fixture
def background():
    """Runs a call beside the test. Its thread is a daemon, so that a test which fails does not wait for it."""

    def start(function, *arguments, **named):
        def run():
            try:
                future.set_result(function(*arguments, **named))
            except BaseException as failure:
                future.set_exception(failure)

        future = Future()
        threading.Thread(target=run, daemon=True).start()
        return future

    return start


@pytest.fixture
def cluster(tmp_path):
    """Makes a board with workers and a model server of its own, which a test may harm."""

    def make(board=None, temporal=None):
        server = stack.enter_context(ModelServer())
        where = board or fresh_board(), temporal or shared_temporal()
        workers = stack.enter_context(Workers(*where, tmp_path, server.environment()))
        return stack.enter_context(citeboard.open(workers.board, temporal=workers.temporal)), workers, server

    with ExitStack() as stack:
        yield make
