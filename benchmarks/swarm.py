"""What the swarm sends: the first read against the source, an edit against the first read, and a follow-up.

The replies are scripted, so this counts prompts and says nothing of quality. Tokens are GPT-2's, schema included.
"""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import citeboard
from benchmarks.figures import Figure
from tests.support.scripted_swarm import ScriptedSwarm, kind_of

_QUESTION = "What fees are payable?"


class _Meter:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json")).compile()

    def tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids)

    def source(self, board: citeboard.Board) -> int:
        """With its spacing folded, since runs of spaces would flatter the ratio."""
        texts = (board.text(document.name).text for document in board.status().documents)
        return sum(self.tokens(" ".join(text.split())) for text in texts)

    def ask(self, board: citeboard.Board, question: str, effort: str | None = "standard") -> Counter[str]:
        """The tokens sent, by kind of job."""
        sent, script = Counter[str](), ScriptedSwarm(notes={"notes": []})
        run = board.ask(question, model="agent", effort=effort).run
        while job := board.next_job(run).job:
            sent[kind_of(job.prompt)] += self.tokens(job.prompt + json.dumps(job.reply_schema, separators=(",", ":")))
            while not board.submit_job(job.grant, json.dumps(script(job.prompt))).accepted:
                pass
        return sent


def run(data: Path) -> Iterator[Figure]:
    meter = _Meter()
    contracts = sorted((data / "legalbench_rag" / "documents").rglob("*.txt"))
    rooms = {
        "every 20th contract": contracts[::20],
        "two Word agreements": [data / "word_agreements"],
        "an annual report (PDF)": [data / "tenk_series" / "documents" / "adobe_10k_fy2022.pdf"],
        **{f"the {matter.name} matter": [matter / "documents"] for matter in sorted((data / "matters").iterdir())},
    }
    for name, paths in rooms.items():
        with tempfile.TemporaryDirectory() as scratch, citeboard.open(scratch) as board:
            board.add(paths)
            source, first = meter.source(board), meter.ask(board, _QUESTION)["notes"]
            yield Figure(f"first read, tokens sent per source token: {name}", first / source)
            if name == "two Word agreements":
                again = meter.ask(board, "Who may terminate, and on what notice?")
                yield Figure("a second question: tokens sent", again.total(), source, "the source")
                yield Figure("a second question: tokens of first read", again["notes"])
    yield from _edits(meter, [path for path in contracts if 150_000 < path.stat().st_size < 400_000][::8])


def _edits(meter: _Meter, contracts: list[Path]) -> Iterator[Figure]:
    shares = []
    for contract in contracts:
        with tempfile.TemporaryDirectory() as scratch, citeboard.open(Path(scratch, "board")) as board:
            text, file = contract.read_text(encoding="utf-8-sig"), Path(scratch, "contract.txt")
            file.write_text(text, encoding="utf-8")
            board.add([file])
            first = meter.ask(board, _QUESTION)["notes"]
            at = text.index(" shall ", len(text) // 2)
            file.write_text(f"{text[:at]} shall, within 45 days and at its own cost,{text[at + 6 :]}", encoding="utf-8")
            shares.append(meter.ask(board, _QUESTION)["notes"] / first)
    yield Figure(f"an edit to one paragraph, share of the first read: mean of {len(shares)}", sum(shares) / len(shares))
    yield Figure("an edit to one paragraph, share of the first read: worst", max(shares))
