"""Reads a stored request back as its own kind."""

import importlib
from typing import Any

import msgspec

from citeboard.workers.requests import Request


class _Tagged(msgspec.Struct):
    type: str


# Each module is imported only when one of its requests is met.
_MODULES = {
    "AuditRequest": "auditing",
    "AnswerRequest": "answering",
    "ExtractRequest": "answering",
    "SweepRequest": "comparing",
    "TermsRequest": "comparing",
    "ConflictsRequest": "conflicts",
    "RowRequest": "tabulating",
    "NotesRequest": "noting",
    "PlanRequest": "planning",
    "BearingRequest": "finding",
    "ExaminationRequest": "examining",
    "OutlineRequest": "outlining",
    "SectionRequest": "writing",
    "ReviewRequest": "reviewing",
    "JudgeRequest": "judging",
    "DraftRequest": "drafting",
    "PointsRequest": "proposing",
    "VoteRequest": "proposing",
    "IntegrationRequest": "integrating",
    "RevisionRequest": "revising",
    "ExpertsRequest": "directing",
    "ControlRequest": "directing",
    "CondensingRequest": "directing",
}


def decode_request(stored: bytes) -> Request[Any]:
    name = msgspec.json.decode(stored, type=_Tagged).type
    kind = getattr(importlib.import_module(f"citeboard.workers.{_MODULES[name]}"), name)
    request: Request[Any] = msgspec.json.decode(stored, type=kind)
    return request
