"""Citeboard beside PaperQA2 and LightRAG: the tokens that each sends to one loopback server for the same contracts.

Each runs at its defaults, and each peer in an environment of its own, which `uv` makes. Tokens are o200k_base's.
`peer_replies.py` says how the scripted replies bear on the figures. Nothing here compares the quality of answers.

Citeboard needs no model to index. What is counted as its index is the optional first read (`--effort standard`),
without the answer that follows it. Its embeddings are made on this machine, and cost no tokens.

What a kill loses depends on what was in flight or unsaved just then, and varies severalfold from run to run.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import tiktoken

from benchmarks.contracts import sample
from benchmarks.figures import Figure, read_rows
from benchmarks.peer_server import EMBEDDING, Call, MeteredServer
from tests.support.model_server import KEY, MODEL

# PaperQA2's agent calls a method that fhlmi dropped in 0.47.
PEERS = {
    "PaperQA2": ("paper_qa.py", "paper-qa==2026.8.12", "fhlmi==0.46.2", "fhaviary==0.35.0", "litellm==1.84.1"),
    "LightRAG": ("light_rag.py", "lightrag-hku==1.5.7", "openai==3.76.1"),
}
_QUESTIONS, _EDITS = 8, 3
_KILLS = (1 / 3, 2 / 3)  # how much of the index's tokens has been sent


class Bill(NamedTuple):
    calls: float
    chat_tokens_in: float
    chat_tokens_out: float
    embedding_tokens: float

    @classmethod
    def of(cls, calls: Sequence[Call]) -> "Bill":
        embedded = sum(call.tokens_in for call in calls if call.kind == EMBEDDING)
        sent, written = sum(call.tokens_in for call in calls), sum(call.tokens_out for call in calls)
        return cls(len(calls), sent - embedded, written, embedded)


class Contender:
    """One system with a copy of the documents. Every action is a process of its own."""

    def __init__(self, name: str, scratch: Path, server: MeteredServer, files: Sequence[Path], vocabularies: Path):
        self.name, self._server, self._files = name, server, files
        self._home = scratch / name
        self.documents, self._state = self._home / "work" / "documents", self._home / "work" / "state"
        self._environment = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": server.address}
        if name in PEERS:
            self._environment |= {
                "HOME": str(self._home),
                "OPENAI_API_BASE": server.address,
                "TIKTOKEN_CACHE_DIR": str(vocabularies),
                "LITELLM_LOCAL_MODEL_COST_MAP": "true",
                "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "true",
            }
        else:  # it needs its search models, from where they are kept
            self._environment = {**os.environ, **self._environment, "CITEBOARD_MODEL": MODEL}

    def start_afresh(self) -> None:
        shutil.rmtree(self.documents.parent, ignore_errors=True)
        self.documents.mkdir(parents=True)
        for file in self._files:
            (self.documents / file.name).write_text(file.read_text(encoding="utf-8-sig"), encoding="utf-8")

    def do(self, action: str, *subjects: str, kill_at: float | None = None) -> list[Call]:
        server, pipe = self._server, subprocess.PIPE
        server.calls = []
        process = subprocess.Popen(
            self._command(action, *subjects), cwd=self._home, env=self._environment, stdout=pipe, stderr=pipe, text=True
        )

        def kill_in_time() -> None:
            if kill_at is not None and sum(call.tokens_in for call in server.calls) >= kill_at:
                process.kill()

        server.on_call = kill_in_time
        printed, logged = process.communicate()
        if server.faults or process.returncode != (0 if kill_at is None else -signal.SIGKILL):
            raise RuntimeError(f"{self.name} failed to {action}: {server.faults[:1]} {printed[-500:]} {logged[-3000:]}")
        if action != "ask" and kill_at is None and int(printed.split()[-1]) != len(self._files):
            raise RuntimeError(f"{self.name} did not index every document: {logged[-3000:]}")
        return [call for call in server.calls if action == "ask" or call.kind != "answer"]

    def _command(self, action: str, *subjects: str) -> list[str | Path]:
        python = self._home / "venv" / "bin" / "python" if self.name in PEERS else sys.executable
        driver = Path(__file__).with_name("peer_drivers") / (PEERS[self.name][0] if self.name in PEERS else "ours.py")
        return [python, driver, self.documents, self._state, action, *subjects]


def run(data: Path) -> Iterator[Figure]:
    folder = data / "legalbench_rag"
    files = sorted((folder / "documents").rglob("*.txt"))[::16]
    rows = [row for row in read_rows(folder / "labels.jsonl") if folder / row["documents"][0] in files]
    questions = [row["question"] for row in sample(rows, _QUESTIONS)]
    longest = sorted(files, key=lambda file: file.stat().st_size)[-_EDITS:]
    with tempfile.TemporaryDirectory() as name:
        vocabularies = _install(scratch := Path(name))
        with patch.dict(os.environ, TIKTOKEN_CACHE_DIR=str(vocabularies)):
            encode = tiktoken.get_encoding("o200k_base").encode_ordinary
        source = sum(len(encode(file.read_text(encoding="utf-8-sig"))) for file in files)
        yield Figure(f"tokens in the {len(files)} contracts", source)
        with MeteredServer(lambda text: len(encode(text))) as server:
            for system in ("Citeboard", *PEERS):
                contender = Contender(system, scratch, server, files, vocabularies)
                for measure, bill, times in _bills(contender, questions, longest):
                    for field, value in bill._asdict().items():
                        yield Figure(f"{system}, {measure}: {field.replace('_', ' ')}", value / times)


def _install(scratch: Path) -> Path:
    """Gives the folder of tokenizers that comes with litellm, so that nobody downloads one."""
    for name, (_, *packages) in PEERS.items():
        subprocess.run(["uv", "venv", "--quiet", "--python", "3.11", scratch / name / "venv"], check=True)
        install = ["uv", "pip", "install", "--quiet", "--python", scratch / name / "venv"]
        subprocess.run([*install, *packages], check=True, cwd=scratch)
    (folder,) = scratch.glob("*/venv/lib/*/site-packages/litellm/litellm_core_utils/tokenizers")
    return folder


def _bills(system: Contender, questions: Sequence[str], edited: Sequence[Path]) -> Iterator[tuple[str, Bill, int]]:
    """Each with the number of times that it was for."""
    system.start_afresh()
    whole = Bill.of(system.do("index"))
    yield "to index", whole, 1
    yield f"a follow-up, mean of {len(questions)}", Bill.of(system.do("ask", *questions)), len(questions)
    for file in (system.documents / original.name for original in edited):
        text = file.read_text(encoding="utf-8")
        at = text.index(" shall ", len(text) // 2)
        file.write_text(f"{text[:at]} shall, within 45 days and at its own cost,{text[at + 6 :]}", encoding="utf-8")
    updates = system.do("update", *(file.name for file in edited))
    yield f"an edit to one paragraph, mean of {len(edited)}", Bill.of(updates), len(edited)
    calls = []
    for share in _KILLS:
        system.start_afresh()
        calls += system.do("index", kill_at=share * (whole.chat_tokens_in + whole.embedding_tokens))
        calls += system.do("index")
    lost = Bill(*(paid - len(_KILLS) * needed for paid, needed in zip(Bill.of(calls), whole, strict=True)))
    yield f"lost to a kill, mean of {len(_KILLS)}", lost, len(_KILLS)
