"""The CPU that Citeboard spends on a hosted job, beside that of the provider's own client sending the same requests.

The job is the first read of a window, which most jobs are. The model is a script on loopback, whose CPU is not counted.
A run on one short contract is taken off a run on many, so that starting the process is not counted either.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.processes import CITEBOARD, took
from tests.support.model_server import MODEL, ModelServer
from tests.support.scripted_swarm import ScriptedSwarm, passages

BARE = """
import asyncio, json, sys, time, openai
async def main(first, *bodies):
    async with openai.AsyncOpenAI() as client:
        await client.chat.completions.create(**first)
        started = time.process_time()
        for body in bodies:
            await client.chat.completions.create(**body)
        print((time.process_time() - started) / len(bodies))
asyncio.run(main(*json.load(open(sys.argv[1]))))
"""
_NOTES, _WORDS = 12, 30


def notes_on(prompt: str) -> dict[str, object]:
    """The openings of a window's longest passages: about as many notes as a model takes, and each has to be checked."""
    longest = sorted(passages(prompt).items(), key=lambda passage: -len(passage[1]))[:_NOTES]
    openings = {number: " ".join(text.split()[:_WORDS]) for number, text in sorted(longest)}
    return {"notes": [{"topic": "Term", "text": text, "passages": [number]} for number, text in openings.items()]}


def run(data: Path) -> Iterator[Figure]:
    contracts = sorted((data / "legalbench_rag" / "documents").rglob("*.txt"))
    rooms = [min(contracts, key=lambda path: path.stat().st_size)], contracts[::4]
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        # Keywords alone, or the search for the answer would be counted as the jobs' work.
        environment = server.environment() | {"CITEBOARD_EMBEDDINGS": "off", "CITEBOARD_MODEL": MODEL}
        for number, room in enumerate(rooms):
            took(CITEBOARD, "add", *room, "--board", Path(scratch, str(number)))

        def read(number: int) -> tuple[float, int]:
            board = shutil.copytree(Path(scratch, str(number)), Path(tempfile.mkdtemp(dir=scratch), "board"))
            task = "What fees are payable?", "--effort", "thorough", "--json"
            asked = took(CITEBOARD, "ask", *task, "--board", board, environment=environment)
            return asked.cpu_seconds, json.loads(asked.output)["usage"]["calls"]

        for name, notes in {"no notes": {"notes": []}, f"{_NOTES} notes to check and keep": notes_on}.items():
            server.script(ScriptedSwarm(notes=notes))
            server.bodies.clear()
            (least, few), (seconds, calls) = read(0), read(1)
            (bodies := Path(scratch, "bodies.json")).write_text(json.dumps(server.bodies), encoding="utf-8")
            bare = float(took(sys.executable, "-c", BARE, bodies, environment=environment).output)
            each = (seconds - least) / (calls - few)
            yield Figure(f"CPU ms a job, over {calls - few} with {name}", 1000 * each, 1000 * bare, "the client alone")
