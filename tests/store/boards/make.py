"""Writes the board that later releases must open whole, with what it then said. Run it once for each new format:

    uv run python -m tests.store.boards.make FOLDER

FOLDER is made and removed again. Its path is kept in the board, so choose one that says nothing of you.
"""

import gzip
import json
import os
import shutil
import sys
from pathlib import Path
from unittest import mock

import citeboard
from citeboard.store.schema import FORMAT
from tests.support.agents import connected, serving
from tests.support.model_server import claiming
from tests.support.rooms import LEASE, RENT, SUPPLY, edit, write
from tests.support.scripted_swarm import ScriptedSwarm


def live_a_week(board, room):
    """Something of every kind that a board can hold."""
    lease = write(room, "lease.txt", LEASE)
    write(room, "supply.txt", SUPPLY), write(room, "empty.txt", ""), write(room, "secret.txt", "The code is 4711.")
    write(room, "amendment.txt", "FIRST AMENDMENT\n\n1. The security deposit is increased to $15,000.\n")
    write(room, "draft.txt", LEASE.replace("Ohio", "Texas").replace("$12,000", "twelve thousand dollars ($21,000)"))
    board.add([room])
    board.add([room / "supply.txt"], local_only=True)
    board.rule("amendment.txt", "amends", "lease.txt")
    board.decide(board.ask(RENT, documents=["lease.txt"]).claims[0].id, "confirm", note="As signed")
    board.decide(board.ask("What is the price of paper?").claims[0].id, "correct", value="EUR 850, before tax")
    board.ask("Are parrots allowed?"), board.ask("What is the code?"), board.undo(board.ask("Who repaints?").run)
    board.decide(board.check().findings[0].id, "annotate", note="Ask the landlord")
    board.compare("lease.txt", "draft.txt"), board.table(["Governing law?", RENT])
    board.remove("secret.txt", purge=True)

    board.ask("How much is due each month?", documents=["lease.txt"], model="agent")
    job = board.next_job().job
    board.submit_job(job.grant, json.dumps(claiming("Rent is $4,000 a month.", "monthly rent is")(job.prompt)))
    board.next_job()
    work_with_agents(board, room)
    board.snapshot("sent")
    edit(lease, "$4,000", "$4,500")
    (room / "supply.txt").rename(room / "paper.txt")
    board.ask("Who is the landlord?", model="agent:later", budget=1)


def work_with_agents(board, room):
    """A whole task, with its notes, findings and labels; and a blackboard, with a dispute and an open signal."""
    task, script = "Review the amounts payable.", ScriptedSwarm()
    run = board.ask(task, documents=["lease.txt", "amendment.txt"], deliverables=["memo.docx"], model="agent").run
    while job := board.next_job(run).job:
        board.submit_job(job.grant, json.dumps(script(job.prompt)))
    with serving(board._store.location, room) as server, connected(server) as agent:
        server._desk.store.clock = board._store.clock
        agent.create(task="Which deposit is right?")
        agent.add_document(name="call", text="The landlord said that the deposit is $13,000.")
        first = agent.note("The deposit is $12,000.", "lease.txt", "$12,000")
        agent.note("The deposit is $13,000.", "call", "the deposit is $13,000", contradicts_entries=[first["id"]])


def what_it_says(board):
    runs, status = board.runs(), board.status()
    said = {"runs": runs, "status": status, "then": board.status(at="sent"), "history": board.history("sent")}
    said |= {"sent": board.sent()}
    said |= {run.run: board.show(run.run) for run in runs.runs}
    for document in status.documents:
        said |= {f"{document.name} {n}": board.text(document.name, version=n + 1) for n in range(document.version or 0)}
    return {name: result.model_dump(mode="json") for name, result in said.items()}


def main(folder):
    here = Path(__file__).parent
    folder.mkdir()
    try:
        with citeboard.open(folder / "board") as board:
            live_a_week(board, folder / "documents")
            shutil.rmtree(folder / "documents")
            board.backup(folder / "backup.db")
            said = json.dumps(what_it_says(board), indent=1)
        for ending, data in {"db": (folder / "backup.db").read_bytes(), "json": said.encode()}.items():
            with (here / f"format-{FORMAT}.{ending}.gz").open("xb") as file:
                file.write(gzip.compress(data, mtime=0))
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    with mock.patch.dict(os.environ, CITEBOARD_EMBEDDINGS="off", CITEBOARD_USER="Ada"):
        main(Path(sys.argv[1]))
