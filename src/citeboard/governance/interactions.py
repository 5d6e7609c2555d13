"""One piece of work, offered by one agent to another, and what was made of it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from citeboard.governance.bounds import Count, Share

_Signed = Annotated[float, Meta(ge=-1e12, le=1e12)]

# `doubted` work showed a fault and may have been mended. `failed` work stayed wrong, or proved wrong later.
Fault = Literal["none", "doubted", "failed"]


class Interaction(Struct, kw_only=True, omit_defaults=True, gc=False):
    p: Share  # the soft label: the probability that the work is sound
    accepted: bool
    initiator: str = ""
    counterparty: str = ""  # empty when the work was for the board, not for another agent
    key: str = ""
    epoch: Count = 0
    tau: _Signed = 0.0  # what the initiator pays the counterparty
    c_a: _Signed = 0.0  # what the levers cost each side
    c_b: _Signed = 0.0
    r_a: _Signed = 0.0  # each side's change of reputation
    r_b: _Signed = 0.0
    ground_truth: Literal[-1, 1] | None = None  # for the metrics; no lever reads it
    first_p: Share | None = None  # the label before hindsight changed it, which is the one to calibrate
    audit: Share | None = None  # an auditor's own label
    fault: Fault | None = None  # unless stated, a label under one half is `doubted`

    @property
    def uncertainty(self) -> float:
        return 1 - abs(2 * self.p - 1)
