"""The smallest of jobs, to put rounds through the real executor without a runtime."""

from contextlib import closing, contextmanager
from typing import ClassVar

import msgspec

from citeboard.records.observer import Observer
from citeboard.records.runs import Admission, Crew, Reach, Task
from citeboard.runtimes import tickets
from citeboard.runtimes.executor import HostedExecutor
from citeboard.store import jobs, runs
from citeboard.store.database import Store
from citeboard.store.location import place_of
from citeboard.workers.requests import Reply, Request

FINE = {"word": "fine"}


class Word(Reply):
    word: str


class Echo(Request[Word], frozen=True):
    text: str
    shared: str = ""

    @property
    def reply_type(self):
        return Word

    def prompt(self):
        return self.shared + self.text

    def shared_prefix(self):
        return self.shared

    def problems(self, reply):
        return [] if reply.word == "fine" else ["That is not the word."]


class Window(Echo, frozen=True):
    divisible: ClassVar[bool] = True


class Rounds(Observer):
    """Each `do` is a new run of one round, on one board."""

    def __init__(self, store):
        self.store, self.notices = store, []

    def notice(self, message):
        self.notices.append(message)

    def do(self, model, *requests, concurrency=8, prices=None, **terms):
        keys = [request.key(model) for request in requests]
        with self.store.write() as tx:
            self.run = run = runs.admit(tx, Admission(Task("check"), 1, Crew(model, model), "", **terms), "", None)
            runs.add_round(tx, run.id, 1, b"", 0, keys, Reach())
            for key, request in zip(keys, requests, strict=True):
                jobs.post(tx, key, model, msgspec.json.encode(request), ())
            round = runs.latest_round(tx.db, run.id)
        while True:
            with self.store.read() as db:
                standings = tickets.of_round(db, run, round)
            if not (waiting := tickets.still_open(standings)):
                return standings
            HostedExecutor(self.store, run, round, prices or {}, concurrency, self).do(waiting)

    @property
    def spent(self):
        with self.store.read() as db:
            return jobs.spent(db, self.run.id)


@contextmanager
def rounds_in(board, monkeypatch):
    monkeypatch.setattr(tickets, "decode_request", msgspec.json.Decoder(Echo | Window).decode)
    with closing(Store(place_of(str(board)))) as store:
        yield Rounds(store)
