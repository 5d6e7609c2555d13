"""The result of `table`: its cells with people's word on them, its counts, its series and its filter."""

from collections import Counter
from collections.abc import Iterator, Sequence

from citeboard.checks.cells.conditions import read_condition, yes_or_no
from citeboard.checks.cells.series import Filing, line_up
from citeboard.outputs.citing import Presenter
from citeboard.outputs.runs import run_fields
from citeboard.records.entries import CellDetail
from citeboard.records.runs import Column
from citeboard.records.tables import Cell, ColumnDetail, Figure, Filter, Row, Series, Table
from citeboard.store import entries, schema
from citeboard.store.entries import Entry
from citeboard.store.runs import StoredRun

_MOST_VALUES = 20

_Shown = tuple[Cell, CellDetail]


def present(presenter: Presenter, run: StoredRun, posted: Sequence[Entry]) -> Table:
    columns = run.admission.task.columns
    grid: dict[tuple[int, ...], list[_Shown]] = {}
    for entry in posted:
        grid.setdefault(_detail(entry).row, []).append(_shown(presenter, entry))
    rows = [
        Row(
            document=presenter.name(row[0]),
            amendments=[presenter.name(id) for id in row[1:]],
            cells=[cell for cell, _ in shown],
        )
        for row, shown in grid.items()
    ]
    by_column = [[shown[index] for shown in grid.values()] for index in range(len(columns))]
    return Table(
        **run_fields(presenter, run),
        columns=[column.question for column in columns],
        column_details=[_counted(column, shown) for column, shown in zip(columns, by_column, strict=True)],
        rows=rows,
        series=[series for index, shown in enumerate(by_column) for series in _series(index, shown)],
    )


def keep_matching(table: Table, columns: Sequence[Column], where: Sequence[str]) -> None:
    """Keep the rows that meet every condition, and name those that it is not known of."""
    conditions = [read_condition(text, columns) for text in where]
    verdicts = [{one.holds(row.cells[one.column]) for one in conditions} for row in table.rows]
    judged = list(zip(table.rows, verdicts, strict=True))
    unjudged = [row.document for row, verdict in judged if None in verdict and False not in verdict]
    table.filter = Filter(where=list(where), rows=len(table.rows), unjudged=unjudged)
    table.rows = [row for row, verdict in judged if verdict == {True}]


def _shown(presenter: Presenter, entry: Entry) -> _Shown:
    """A cell keeps its id whatever it says, so a verdict is weighed against the cell that it was given on."""
    word = presenter.verdict(entry)
    if word is None:
        return _cell(presenter, entry), _detail(entry)
    (decided,) = entries.listed(presenter.db, schema.entries.c.serial == word.entry, at=presenter.at)
    is_amended_since = any(ground.document not in _detail(decided).row for ground in entry.cited)
    if is_amended_since or (word.verdict == "reject" and _says(entry) != _says(decided)):
        cell = _cell(presenter, entry)
        if cell.decision and is_amended_since:
            cell.decision.reopened = True
        else:
            cell.decision = None
        return cell, _detail(entry)
    cell = _cell(presenter, decided)
    if word.verdict == "confirm":
        cell.unsupported = []
        return cell, _detail(decided)
    cell.state, cell.value = ("found", word.value) if word.verdict == "correct" else ("unread", None)
    cell.quoted, cell.unsupported, cell.replaces, cell.period = False, [], None, None
    return cell, CellDetail(_detail(entry).row, _detail(entry).column, cell.state)


def _cell(presenter: Presenter, entry: Entry) -> Cell:
    detail = _detail(entry)
    return Cell(
        **presenter.item(entry),
        state=detail.state,
        value=entry.text or None,
        quoted=detail.quoted,
        unsupported=list(detail.unsupported),
        replaces=detail.replaces or None,
        period=detail.period or None,
    )


def _says(entry: Entry) -> tuple[str, str]:
    return _detail(entry).state, entry.text


def _detail(entry: Entry) -> CellDetail:
    assert isinstance(entry.detail, CellDetail)
    return entry.detail


def _counted(column: Column, shown: Sequence[_Shown]) -> ColumnDetail:
    cells = [cell for cell, _ in shown]
    values = [cell.value for cell in cells if cell.value and not (cell.quoted or cell.unsupported or cell.stale)]
    if column.type == "yes_no":
        values = [yes_or_no(value) or value for value in values]
    return ColumnDetail(
        name=column.name or column.question,
        type=column.type,
        states=dict(Counter(cell.state for cell in cells).most_common()),
        values=dict(Counter(values).most_common(_MOST_VALUES)),
    )


def _series(column: int, shown: Sequence[_Shown]) -> Iterator[Series]:
    lined = [
        pair for cell, detail in shown if not cell.stale for pair in zip(cell.citations, detail.lines, strict=False)
    ]
    for points in line_up([Filing(citation.document, line) for citation, line in lined]):
        latest = lined[points[-1].filing][1]
        figures = [
            Figure(period=point.period, value=point.value, citation=lined[point.filing][0], restates=point.restates)
            for point in points
        ]
        yield Series(column=column, filer=latest.filer, line=latest.label, figures=figures)
