import pytest

from tests.support.rooms import LEASE, write
from tests.support.scripted_runtimes import Agent


@pytest.fixture
def agent(board):
    return Agent(board)


@pytest.fixture
def matter(board, room):
    write(room, "lease.txt", LEASE)
    board.add([room])
    return room
