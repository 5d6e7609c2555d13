"""Replays a recording of a model doing the trade-finance task: python examples/replay.py [FOLDER]

No model is called. The board reads the documents and hands out its jobs, as it would to any agent, and each is given
the reply that a capable model once gave. Every reply is checked again, and the quotes and sums are made afresh.
"""

import hashlib
import json
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

import citeboard

MATTER = Path(__file__).parent / "trade-finance"
RECORDING = MATTER / "recording.jsonl"
LABEL = "Recording"


def fingerprint(prompt: str, schema: dict[str, object]) -> str:
    """A reply cites passages by number, so it fits any job of its kind that shows the same ones."""
    passages = re.findall(r"^\[\d+\] .*", prompt, re.MULTILINE)
    return hashlib.sha256(json.dumps([schema["required"], passages]).encode()).hexdigest()[:12]


def replay(folder: Path) -> None:
    task = json.loads((MATTER / "task.json").read_text(encoding="utf-8"))
    replies = defaultdict(list)
    for row in map(json.loads, RECORDING.read_text(encoding="utf-8").splitlines()):
        replies[row["job"]].append(json.dumps(row["reply"]))
    with citeboard.open(folder / "board") as board:
        names = list(task["deliverables"])
        run = board.ask(task["instructions"], [MATTER / "documents"], deliverables=names, model="agent:recording").run
        while job := board.next_job(run).job:
            mark = fingerprint(job.prompt, job.model_dump()["schema"])
            if not replies[mark] or not board.submit_job(job.grant, replies[mark].pop(0)).accepted:
                (folder / "job.txt").write_text(job.prompt, encoding="utf-8")
                sys.exit(f'{RECORDING} has no sound reply to {folder / "job.txt"}. Record one there, as job "{mark}".')
        result = board.show(run)
        for claim in result.claims:
            claim.text = f"{LABEL}: {claim.text}" if claim.style == "title" else claim.text
        for name in names:
            print(board.save(result, folder / name).file)
    print(f"A recording, not a live run. To see its board: citeboard serve --board {folder / 'board'}")


if __name__ == "__main__":
    os.environ["CITEBOARD_EMBEDDINGS"] = "off"  # nothing to download, and the same passages on every machine
    replay(Path(sys.argv[1] if sys.argv[1:] else "recording"))
