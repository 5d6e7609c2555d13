import secrets

import pytest

import citeboard
from citeboard.remote.client import Cluster
from citeboard.store.location import place_of
from tests.support.cluster import Workers, shared_temporal
from tests.support.model_server import ModelServer, Status
from tests.support.postgres import fresh_board
from tests.support.rooms import LEASE, write
from tests.support.scripted_runtimes import Agent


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
