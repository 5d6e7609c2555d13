"""Finds and reads tasks. What is read here may reach a worker, so it never includes the rubric."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from msgspec import Struct

from citeboard.documents.litter import is_litter
from citeboard.evaluation.files import read_object, read_text, resolved
from citeboard.evaluation.naming import deliverables_in, safe_names
from citeboard.evaluation.sources import INSTRUCTIONS, TASK_FILE, Shelf, Sources
from citeboard.records.errors import Error

_DOCUMENT_FOLDERS = ("documents", "source_documents")
_DEEPEST_ID = 3  # area, task and scenario


class Listed(NamedTuple):
    """A task that has been named, and may yet prove unreadable."""

    id: str  # a relative path, which is also its place among the results
    folder: Path


class LabTask(Struct, frozen=True):
    id: str
    folder: Path
    title: str
    instructions: str
    work_type: str
    deliverables: tuple[str, ...]  # file names, without folders
    sources: Sources


def list_tasks(given: str | os.PathLike[str]) -> list[Listed]:
    """Of a task's folder or its task.json, a folder of tasks, or a manifest."""
    path = resolved(given)
    if not os.path.exists(path):  # noqa: PTH110 (this one never raises)
        raise Error(f"There is no task or manifest at {os.fspath(given)}. Check the path.")
    if path.is_file() and path.name != TASK_FILE:
        return _in_manifest(path)
    top = path.parent if path.is_file() else path
    folders = [top] if (top / TASK_FILE).is_file() else list(_task_folders(top))
    if not folders:
        raise Error(f"There is no {TASK_FILE} in or under {os.fspath(given)}. Name a task's folder, or a manifest.")
    return [Listed(_id_of(folder, top), folder) for folder in folders]


def load_task(listed: Listed, shelf: Shelf | None = None) -> LabTask:
    """Tasks that share their documents should share a `shelf`."""
    file = listed.folder / TASK_FILE
    fields = read_object(file)
    written = (read_text(listed.folder / name) for name in INSTRUCTIONS if (listed.folder / name).is_file())
    instructions = _text(fields, "instructions", file) or next(written, "").strip()
    if not instructions:
        raise Error(f"{file} has no instructions. Give them as “instructions”, or in instructions.md beside it.")
    sources = (shelf or Shelf()).sources(
        documents_folder(listed.folder, _text(fields, "docs_dir", file)), listed.folder
    )
    deliverables = _named(fields.get("deliverables"), file) or deliverables_in(instructions, sources.names)
    title, work_type = _text(fields, "title", file) or listed.id, _text(fields, "work_type", file)
    return LabTask(listed.id, listed.folder, title, instructions, work_type, tuple(deliverables), sources)


def folder_in(root: Path, id: str) -> Path:
    """A task's folder in a benchmark, which may or may not keep them under `tasks/`."""
    return root / id if (root / id / TASK_FILE).is_file() or not (root / "tasks").is_dir() else root / "tasks" / id


def _in_manifest(file: Path) -> list[Listed]:
    fields = read_object(file)
    named = fields.get("tasks")
    if not isinstance(named, list) or not named:
        raise Error(f'{file} lists no tasks. A manifest is {{"bench_root": DIR, "tasks": [{{"task_id": ID}}]}}.')
    given = _text(fields, "bench_root", file)
    root = resolved(file.parent / os.path.expanduser(given))  # noqa: PTH111
    if not root.is_dir() and not (root := resolved(given)).is_dir():
        raise Error(f"There is no folder {given}, the bench_root of {file}. Check the path.")
    ids = (checked_id(one.get("task_id") if isinstance(one, dict) else one, file) for one in named)
    return [Listed(id, resolved(folder_in(root, id))) for id in dict.fromkeys(ids)]


def checked_id(id: object, file: Path) -> str:
    path = PurePosixPath(id.strip().replace("\\", "/") if isinstance(id, str) and id.isprintable() else "")
    if not path.parts or path.is_absolute() or ".." in path.parts or ":" in path.parts[0]:
        raise Error(f"{file} has {id!r} as a task_id. Give the task's path under tasks/, such as area/task.")
    return str(path)


def _task_folders(top: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(top):
        inner[:] = sorted(name for name in inner if not is_litter(name) and name not in _DOCUMENT_FOLDERS)
        if TASK_FILE in files:
            yield Path(folder)


def _id_of(folder: Path, top: Path) -> str:
    root = next((one for one in folder.parents[:_DEEPEST_ID] if one.name == "tasks"), None)
    return folder.relative_to(root or (folder.parent if folder == top else top)).as_posix()


def documents_folder(folder: Path, docs_dir: str) -> Path:
    if not docs_dir:
        return resolved(next((folder / name for name in _DOCUMENT_FOLDERS if (folder / name).is_dir()), folder))
    if not (found := resolved(folder / docs_dir.replace("\\", "/"))).is_dir():
        raise Error(f"There is no folder {found}, the docs_dir of {folder / TASK_FILE}. Check the path.")
    return found


def _named(deliverables: object, file: Path) -> list[str]:
    if isinstance(deliverables, dict):
        deliverables = [name or key for key, name in deliverables.items()]
    names = [deliverables] if isinstance(deliverables, str) else deliverables or []
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise Error(f'“deliverables” in {file} must give file names, such as {{"memo": "memo.docx"}}.')
    return safe_names(names)


def _text(fields: dict[str, Any], key: str, file: Path) -> str:
    if not isinstance(value := fields.get(key) or "", str):
        raise Error(f"“{key}” in {file} must be text. Put it in quotation marks.")
    return value.strip()
