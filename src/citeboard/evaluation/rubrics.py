"""A task's criteria. Only scoring imports this."""

from pathlib import Path
from typing import NamedTuple

from citeboard.evaluation.files import read_object
from citeboard.evaluation.naming import safe_names
from citeboard.evaluation.sources import TASK_FILE
from citeboard.records.errors import Error


class Criterion(NamedTuple):
    id: str
    title: str
    text: str
    files: tuple[str, ...] = ()  # the deliverables that it is about; none for all


class Rubric(NamedTuple):
    title: str
    work_type: str
    criteria: list[Criterion]


def load_rubric(folder: Path) -> Rubric:
    fields = read_object(file := folder / TASK_FILE)
    given, names = fields.get("criteria"), fields.get("deliverables")
    if not isinstance(given, list) or not given:
        raise Error(f"{file} has no criteria, so the task cannot be scored. Add them as “criteria”.")
    criteria = []
    for number, one in enumerate(given, 1):
        if not (isinstance(one, dict) and isinstance(text := one.get("match_criteria"), str) and text.strip()):
            raise Error(f"Criterion {number} of {file} has no “match_criteria”. Say there what passes.")
        about = one.get("deliverables") or []
        keys = map(str, about if isinstance(about, list | dict) else [about])
        files = safe_names(str((isinstance(names, dict) and names.get(key)) or key) for key in keys)
        id, title = _plain(one.get("id") or f"C-{number:03}"), _plain(one.get("title"))
        criteria.append(Criterion(id, title, _plain(text), tuple(files)))
    return Rubric(_plain(fields.get("title") or folder.name), _plain(fields.get("work_type")), criteria)


def _plain(value: object) -> str:
    return str(value or "").encode(errors="replace").decode().strip()
