"""A task's results on disk, as LAB's scorer expects them."""

import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, select

from citeboard.evaluation.files import read_object, write_object, writing
from citeboard.evaluation.results import TaskRun
from citeboard.evaluation.tasks import LabTask
from citeboard.outputs.citing import Presenter
from citeboard.records.errors import Error
from citeboard.records.results import Run, Usage
from citeboard.records.runs import NANO
from citeboard.store import entries, runs, schema
from citeboard.store.documents import Filed
from citeboard.store.jobs import Receipt
from citeboard.store.location import Place

CONFIG, METRICS, SCORES, OUTPUT = "config.json", "metrics.json", "scores.json", "output"
_RECORD = "run.json"
_MOST_NOTES = 2000


class Record(TaskRun):
    """What the last command made of a task."""

    key: str  # of all that this depended on
    unspent_usd: float  # of its share of the budget

    def as_skipped(self) -> TaskRun:
        fields = {name: getattr(self, name) for name in TaskRun.model_fields}
        usage = Usage(reused=self.usage.calls + self.usage.reused)
        return TaskRun.model_validate(fields | {"skipped": True, "usage": usage, "synced": []})


class Layout:
    def __init__(self, results: Path, id: str) -> None:
        self.folder, self._run_id = results / id, f"{results.name}/{id}"
        self.output, self.own_board = self.folder / OUTPUT, self.folder / "board"

    def last(self, key: str | None = None) -> Record | None:
        """With those of its files that are still there. None if it has another `key` than that given."""
        try:
            record = Record.model_validate(read_object(self.folder / _RECORD))
        except (Error, ValidationError):
            return None
        record.files = [str(path) for file in record.files if (path := self.output / Path(file).name).is_file()]
        return record if key in (None, record.key) else None

    def keep(self, done: TaskRun, key: str, unspent: float) -> None:
        write_object(self.folder / _RECORD, Record(**dict(done), key=key, unspent_usd=unspent).model_dump(mode="json"))

    def write_config(self, task: LabTask, model: str, started: str, board: Place) -> None:
        config = {"model": model, "task": task.id, "run_id": self._run_id, "started_at": started}
        where = "board" if board == self.own_board else str(board)
        places = {"task_dir": str(task.folder), "documents": list(map(str, task.sources.paths)), "board": where}
        write_object(self.folder / CONFIG, config | places)

    def clear(self) -> None:
        """Makes way for new deliverables: earlier ones go, and their scores with them."""
        with writing(self.output):
            self.output.mkdir(parents=True, exist_ok=True)
            for file in (self.folder / SCORES, *map(Path, last.files if (last := self.last()) else ())):
                file.unlink(missing_ok=True)

    def write_metrics(self, run: Run, spent: Receipt, seconds: float, filed: Sequence[Filed]) -> None:
        """Tokens, cost and time add up over every command that worked on the task."""
        coverage = run.coverage
        skipped = {*coverage.left, *(part.document for part in coverage.unread if part.place is None)}
        read = [document.name for document in filed if document.name not in skipped]
        metrics = {
            "input_tokens": spent.input_tokens,
            "output_tokens": spent.output_tokens,
            "cost_usd": spent.cost / NANO,
            "wall_clock_seconds": round(seconds + metric(self.folder, "wall_clock_seconds"), 2),
            "documents_read": len(read),
            "total_documents": len(read) + len(skipped),
            "documents_skipped": len(skipped),
            "documents_read_list": read,
            "documents_skipped_list": sorted(skipped),
        }
        write_object(self.folder / METRICS, metrics)

    def write_iterations(self, db: Connection, names: Sequence[str], filed: Sequence[Filed]) -> None:
        """The board after each round of these runs that changed it, and at the end of each."""
        shutil.rmtree(self.folder / "swarm", ignore_errors=True)
        ids, own = [runs.named(db, name).id for name in names], [document.id for document in filed]
        cited = select(schema.grounds.c.entry).where(schema.grounds.c.document.in_(own))
        of_runs, first_reads = schema.entries.c.run.in_(ids), entries.of_run(None) & schema.entries.c.serial.in_(cited)
        presenter, last, number = Presenter(db), None, 0
        cite = cache(lambda *place: presenter.citation(*place).model_dump(mode="json"))

        def dumped(entry: entries.Entry) -> dict[str, Any]:
            places = [cite(one.document, one.version, one.start, one.end) for one in entry.cited]
            fields = {"id": entry.id, "type": entry.kind, "content": entry.text, "status": entry.status}
            return fields | {"confidence": entry.confidence, "author": entry.author, "citations": places}

        for position in _ends_of_rounds(db, ids):
            notes, posted = entries.count(db, first_reads, at=position), entries.listed(db, of_runs, at=position)
            if (notes, posted) != last:
                last, number = (notes, posted), number + 1
                shown = [*(entries.listed(db, first_reads, at=position) if notes <= _MOST_NOTES else ()), *posted]
                board = {"iteration": number, "position": position, "notes": notes, "entries": list(map(dumped, shown))}
                write_object(self.folder / "swarm" / f"blackboard_iter_{number}.json", board)


def metric(folder: Path, name: str) -> float:
    """From a task's metrics.json; 0 if it has none."""
    try:
        return float(read_object(folder / METRICS).get(name) or 0)
    except (Error, TypeError, ValueError):
        return 0


def _ends_of_rounds(db: Connection, ids: Sequence[int]) -> list[int]:
    """What a round brought is posted as the next begins, or with the outcome."""
    rounds, outcomes = schema.rounds, schema.outcomes
    later = select(rounds.c.since).where(rounds.c.run.in_(ids), rounds.c.number > 1)
    return sorted(db.scalars(later.union(select(outcomes.c.since).where(outcomes.c.run.in_(ids)))))
