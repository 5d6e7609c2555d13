import pytest

from tests.support.agents import connected, serving
from tests.support.rooms import LEASE, write


@pytest.fixture
def served(board_location, room, board):
    """A server of the `board` fixture's board, whose root is the room."""
    with serving(board_location, room) as server:
        yield server


@pytest.fixture
def agent(served):
    with connected(served) as agent:
        agent.create(task="Review the terms")
        yield agent


@pytest.fixture
def lease(agent):
    """Pasted and read."""
    agent.mark_read(doc_id=agent.add_document(name="lease", text=LEASE)["doc_id"])
    return "lease"


@pytest.fixture
def lease_file(agent, room):
    path = write(room, "lease.txt", LEASE)
    agent.add_files(paths=["lease.txt"])
    return path
