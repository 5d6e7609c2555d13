"""The study file."""

import difflib
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta, Struct

from citeboard.evaluation.files import read_text
from citeboard.records.errors import Error
from citeboard.records.runs import Effort

Scorer = Literal["exact", "contains", "numeric", "choice", "citation", "rubric"]
Rule = Literal["margin", "cases"]
_SCORERS: tuple[Scorer, ...] = get_args(Scorer)
_MOST_ARMS = 12
_Words = Annotated[str, Meta(min_length=1)]
_Share = Annotated[float, Meta(gt=0, le=1)]
_S = TypeVar("_S", bound=Struct)


class ArmDesign(Struct, frozen=True):
    name: _Words
    model: _Words = "local"
    reader: _Words | None = None
    writer: _Words | None = None
    reviewer: _Words | None = None
    runtime: _Words | None = None
    effort: Effort | None = None
    context: int | None = None
    embeddings: Literal["on", "off"] | None = None


class GateDesign(Struct, frozen=True):
    baseline: _Words
    arm: _Words | None = None
    rule: Rule = "margin"


class Design(Struct, frozen=True):
    dataset: Annotated[list[_Words], Meta(min_length=1)]
    arms: Annotated[list[ArmDesign], Meta(min_length=1, max_length=_MOST_ARMS)]
    title: str = ""
    documents: _Words | None = None
    repetitions: Annotated[int, Meta(ge=1, le=20)] = 1
    scorers: list[Scorer] = []
    slices: list[_Words] = []
    tolerance: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    overlap: _Share = 0.5
    pass_mark: _Share = 1.0
    judge: _Words | None = None
    margin: Annotated[float, Meta(gt=0, le=0.5)] = 0.05
    gate: GateDesign | None = None

    @property
    def gated_arm(self) -> str:
        return (self.gate and self.gate.arm) or self.arms[-1].name


def read_design(file: Path) -> Design:
    try:
        fields = tomllib.loads(read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as failure:
        raise Error(
            f"{file} is not valid TOML ({failure}). Put text in straight quotes, and write paths with /."
        ) from None
    for key in ("dataset", "scorers", "slices"):
        if isinstance(fields.get(key), str):
            fields[key] = [fields[key]]
    for name in fields["scorers"] if isinstance(fields.get("scorers"), list) else ():
        checked_scorer(str(name), str(file))
    if isinstance(arms := fields.get("arms"), list):
        fields["arms"] = [_converted(arm, ArmDesign, f"Arm {at} of {file}") for at, arm in enumerate(arms, 1)]
    if "gate" in fields:
        fields["gate"] = _converted(fields["gate"], GateDesign, f"The gate of {file}")
    design = _converted(fields, Design, str(file))
    name, count = (names := Counter(arm.name for arm in design.arms)).most_common(1)[0]
    if count > 1:
        raise Error(f"{file} has {count} arms named “{name}”. Give each its own name.")
    if design.gated_arm not in names:
        raise Error(f"The gate of {file} is for “{design.gated_arm}”, which is no arm. Use one of {', '.join(names)}.")
    return design


def checked_scorer(name: str, place: str) -> Scorer:
    for scorer in _SCORERS:
        if scorer == name.casefold():
            return scorer
    raise Error(f"{place} names “{name}”, which is no scorer. Use one of {', '.join(_SCORERS)}.")


def _converted(fields: Any, kind: type[_S], place: str) -> _S:
    if not isinstance(fields, dict):
        raise Error(f"{place} must be a table of keys. Begin an arm with [[arms]], and the gate with [gate].")
    known = {field.name: field for field in msgspec.structs.fields(kind)}
    for key in (key for key in fields if key not in known):
        if key == "budget":
            raise Error(f"{place} has a budget, which is for whoever runs the study to set. Give it with --budget.")
        if kind is not Design and key in Design.__struct_fields__:
            raise Error(f"{place} has “{key}”, which is the whole study's. Move it above the first [[arms]] or [gate].")
        nearest = difflib.get_close_matches(key.lower(), known, 1, 0)[0]
        raise Error(f"{place} has an unknown key, “{key}”. Did you mean “{nearest}”?")
    for key in (key for key, field in known.items() if field.required and key not in fields):
        raise Error(f"{place} has no “{key}”. Add it.")
    hints = get_type_hints(kind, include_extras=True)
    return kind(**{key: _value(value, hints[key], f"{place}: “{key}”") for key, value in fields.items()})


def _value(value: object, kind: Any, place: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as invalid:
        if choices := [word for one in (kind, *get_args(kind)) if get_origin(one) is Literal for word in get_args(one)]:
            raise Error(f"{place} cannot be {value!r}. Use one of {', '.join(choices)}.") from None
        if get_args(kind)[:1] == (float,) and not (isinstance(value, float) and 0 < value < 1):
            raise Error(f"{place} cannot be {value!r}. Give a share, such as 0.05 for 5%.") from None
        why = re.sub(r"`| \| null", "", str(invalid)).lower()
        raise Error(f"{place} is not right ({why}). Correct it.") from None
