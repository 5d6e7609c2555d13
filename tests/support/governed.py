"""Workers of different habits, and a room of small orders for them to read."""

import json
from itertools import count

from tests.support.model_server import claiming
from tests.support.rooms import write
from tests.support.scripted_swarm import ScriptedSwarm

TASK = "Review the amounts payable."
FIGURE, WAIVER = "$987,654", "The supplier waives the fee for delivery."
NOT_FOUND = {"state": "not_found", "claims": []}
FOUND = claiming("The fee is $1100.", "fee")


def furnish(room, orders, first=0):
    for number in range(first, first + orders):
        write(
            room, f"order-{number}.txt", f"The buyer shall pay the supplier a fee of ${1100 + 7 * number} on delivery."
        )
    return room


def is_audit(prompt):
    return prompt.startswith("You audit")


def honest(prompt):
    return {"unsupported": []} if is_audit(prompt) else ScriptedSwarm()(prompt)


def inventing(every):
    """In those replies it adds a figure, which the checks see, and a waiver, which they cannot. Told, it insists."""
    jobs = count(1)

    def notes(prompt):
        reply = ScriptedSwarm.notes(prompt)
        if "It was sent back" in prompt or next(jobs) % every == 0:
            reply["notes"] = [{"topic": "Fee", "text": text, "passages": [1]} for text in (f"It is {FIGURE}.", WAIVER)]
        return reply

    return ScriptedSwarm(notes=notes)


def as_agent(board, run, script):
    """Gives what the board said to each reply."""
    said = []
    while job := board.next_job(run).job:
        said.append(board.submit_job(job.grant, json.dumps(script(job.prompt))))
    return said
