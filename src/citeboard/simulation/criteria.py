"""A scenario's success criteria: `min_` or `max_` before the name of a figure."""

import difflib
from collections.abc import Mapping

from citeboard.simulation.results import Criterion, Summary
from citeboard.simulation.validation import parse, unknown

_FIGURES = [name for name in (*Summary.model_fields, "epochs", "agents") if name != "collapsed_at"]
_BOUNDS = {f"{end}_{figure}": (end, figure) for figure in _FIGURES for end in ("min", "max")}
_BOUNDS["toxicity_threshold"] = ("max", "toxicity")
_NO_COLLAPSE = "no_collapse"
_KNOWN = [*_BOUNDS, _NO_COLLAPSE]


def validate(criteria: Mapping[str, object]) -> None:
    """Refuses a slip of the pen. A name that is like none of ours is the author's own, and is reported as unchecked."""
    for name, wanted in criteria.items():
        if name in _KNOWN:
            parse(wanted, bool if name == _NO_COLLAPSE else float, f"success_criteria.{name}")
        elif difflib.get_close_matches(name, _KNOWN, 1, 0.85):
            raise unknown(name, _KNOWN, "success_criteria")


def judge(criteria: Mapping[str, object], summary: Summary, epochs: int, agents: int) -> list[Criterion]:
    figures = summary.model_dump() | {"epochs": epochs, "agents": agents}
    judged = []
    for name, wanted in criteria.items():
        if name == _NO_COLLAPSE:
            held = summary.collapsed_at is None
            judged.append(Criterion(name=name, wanted=bool(wanted), found=held, met=held == wanted))
        elif name in _BOUNDS:
            (end, figure), bound = _BOUNDS[name], parse(wanted, float)
            found = figures[figure]
            met = found is not None and (found >= bound if end == "min" else found <= bound)
            judged.append(Criterion(name=name, wanted=bound, found=found, met=met))
        else:
            judged.append(Criterion(name=name, wanted=None, found=None, met=None))
    return judged
