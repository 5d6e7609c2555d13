import json

import pytest

from tests.support.rooms import LEASE, SUPPLY, write
from tests.support.scripted_swarm import ScriptedSwarm, kind_of

TASK = "Review the amounts payable."


class Agent:
    """Answers a run's jobs through the agent door, and keeps the prompts."""

    def __init__(self, board):
        self.board, self.prompts, self.returned = board, [], []

    def work(self, run, until=None, **replies):
        """Gives the result; or, with `until`, the first job of that kind, unanswered."""
        script = ScriptedSwarm(**replies)
        while job := self.board.next_job(run).job:
            if kind_of(job.prompt) == until:
                return job
            self.answer(job, script)
        return self.board.show(run)

    def answer(self, job, script):
        self.prompts.append(job.prompt)
        for _ in range(3):
            submitted = self.board.submit_job(job.grant, json.dumps(script(job.prompt)))
            if submitted.accepted:
                return
            self.returned += submitted.reasons
        raise AssertionError(submitted.reasons)

    def ask(self, task=TASK, options=None, **replies):
        return self.work(self.board.ask(task, model="agent", **options or {}).run, **replies)

    def of_kind(self, kind):
        return [prompt for prompt in self.prompts if kind_of(prompt) == kind]


@pytest.fixture
def agent(board):
    return Agent(board)


@pytest.fixture
def matter(board, room):
    write(room, "lease.txt", LEASE), write(room, "supply.txt", SUPPLY)
    board.add([room])
    return room
