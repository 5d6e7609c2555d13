"""The questions and tasks on a map, each with its result in reading order."""

from collections import Counter
from collections.abc import Mapping

from citeboard.outputs import wording
from citeboard.outputs.citing import Presenter
from citeboard.outputs.evidence.nodes import column_name
from citeboard.outputs.evidence.records import EvidenceMap, Inquiry, Node, Part
from citeboard.outputs.evidence.selection import WITHHELD, Selection
from citeboard.outputs.runs import run_fields
from citeboard.records import results
from citeboard.records.entries import CellDetail, ClaimDetail
from citeboard.records.runs import Task
from citeboard.store import runs
from citeboard.store.entries import Entry


def inquiries_of(
    presenter: Presenter, chosen: Selection, tasks: Mapping[str, Task]
) -> dict[tuple[str, int | None], Inquiry]:
    hidden = Counter((entry.inquiry, entry.run) for entry in chosen.withheld if entry.status != "superseded")
    stored = {run.id: run for run in runs.listed(presenter.db)}
    found = {}
    for key in dict.fromkeys((entry.inquiry, entry.run) for entry in chosen.entries):
        task, id = tasks[key[0]], key[1]
        inquiry = found[key] = Inquiry(presenter.describe(task), task.command, None, withheld=hidden[key])
        if id is not None:
            run = results.Run(**run_fields(presenter, stored[id]))
            for part in run.coverage.unread:
                if part.document == WITHHELD:
                    part.place, part.reason = None, ""
            inquiry.title = presenter.describe(stored[id].admission.task)
            inquiry.run, inquiry.worker, inquiry.coverage = run.run, run.model, wording.coverage_lines(run)
            inquiry.windows = run.coverage.windows_read, run.coverage.windows
            if run.outcome != "completed":
                inquiry.warnings.append(f"This run is {run.outcome}, so its result may lack parts.")
            if run.outdated:
                inquiry.warnings.append("Documents have been added, changed or removed since this run.")
    return found


def part_of(presenter: Presenter, entry: Entry, task: Task, index: int | None, node: Node | None) -> Part | None:
    detail = entry.detail
    if entry.status == "superseded" or presenter.is_rejected(entry):
        return None
    if isinstance(detail, CellDetail):
        return Part("cell", index, columns=(column_name(task, detail),), cells=(presenter.name(detail.row[0]),))
    if isinstance(detail, ClaimDetail):
        layout, text = detail.layout, presenter.text(entry)
        if text != entry.text and node:
            return Part("paragraph" if layout.cells else layout.style, index, file=layout.file)
        return Part(layout.style, index, "" if node else text, layout.columns, layout.cells, detail.quoted, layout.file)
    if node is None or node.role in ("gap", "question"):
        return None
    return None if entry.kind == "strategy" or task.command == "read" else Part("item", index)


def mark_conclusions(map: EvidenceMap) -> None:
    """An inquiry concludes with the furthest that it has come: an answer, or else findings, or else observations."""

    def stage(part: Part) -> int:
        if part.node is None or (node := map.nodes[part.node]).role != "note":
            return 2
        return node.kind != "observation"

    for inquiry in map.inquiries:
        furthest = max((stage(part) for part in inquiry.parts), default=0)
        inquiry.parts = [part for part in inquiry.parts if stage(part) == furthest]
        for part in inquiry.parts:
            if part.node is not None and map.nodes[part.node].role != "gap":
                map.nodes[part.node].flags.append("conclusion")
