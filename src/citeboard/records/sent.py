"""The log of what went to whom."""

from typing import Literal

from citeboard.records.results import Result

SentState = Literal["waiting", "answered", "cut_off", "returned", "failed", "lost", "withheld"]


class SentCall(Result):
    """One call, one job handed to an agent, or one job that was kept back."""

    id: int  # its place in the journal; an agent's grant starts with "g" and this number
    at: str
    run: str
    worker: str | None  # None, like `job`, once the job has been purged
    destination: str
    left_machine: bool
    job: str | None  # its kind
    attempt: int
    documents: list[str]  # whose text it held
    state: SentState
    reason: str | None = None  # why it was withheld: local_only or sensitive
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0  # None if the model has no known price
    found: dict[str, int]  # what the scan found, by kind
    receipt: str | None = None  # the hash of the journal record that took the reply


class Sent(Result):
    run: str | None  # if only one was asked for
    calls: list[SentCall]
