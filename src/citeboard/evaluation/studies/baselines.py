"""A pinned baseline: one arm's score on each case, in a file meant for version control. It holds no answer."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from citeboard.evaluation.files import read_object, write_object
from citeboard.evaluation.studies.cases import Case
from citeboard.evaluation.studies.decisions import Scores
from citeboard.evaluation.studies.results import Arm
from citeboard.records.errors import Error


class Pinned(Struct):
    digest: str
    passed: Annotated[int, Meta(ge=0)]  # of its repetitions


class Baseline(Struct):
    arm: dict[str, Any]
    repetitions: Annotated[int, Meta(ge=1, le=20)]
    cases: dict[str, Pinned]

    def scores(self, cases: Sequence[Case]) -> Scores:
        """Under today's ids. A case that has since been changed or dropped has no score."""
        ids = {case.digest: case.id for case in cases}
        kept = {
            ids[one.digest]: Fraction(min(one.passed, self.repetitions), self.repetitions)
            for one in self.cases.values()
            if one.digest in ids
        }
        gone = (id for id, one in self.cases.items() if one.digest not in ids)
        return {**kept, **{f"{id} (as pinned)" if id in kept else id: None for id in gone}}


def read_baseline(file: Path) -> Baseline | None:
    try:
        return msgspec.convert(read_object(file), Baseline) if file.exists() else None
    except msgspec.ValidationError:
        raise Error(f"{file} is not a pinned baseline. Name another file in the gate, and use --pin.") from None


def pin(file: Path, arm: Arm, repetitions: int, cases: Sequence[Case], scores: Scores) -> None:
    """Every case must have a score."""
    pinned = {case.id: Pinned(case.digest, int((scores[case.id] or 0) * repetitions)) for case in cases}
    write_object(file, msgspec.to_builtins(Baseline(arm.model_dump(mode="json"), repetitions, pinned)))
