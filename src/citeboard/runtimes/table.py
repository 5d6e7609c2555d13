"""Fills a review table: documents by questions. A cell that an earlier table filled is not filled again."""

import msgspec
from msgspec import Struct

from citeboard.records.entries import CellDetail, Posting
from citeboard.records.runs import Reach
from citeboard.runtimes import table_local, table_reading
from citeboard.runtimes.step import Conclusion, Job, Round, Runtime, RunView, outcome_of
from citeboard.runtimes.table_reading import Batch
from citeboard.runtimes.table_rows import Filling, Grid, Place, Row

# Local work is saved in rounds without jobs, so that a long table goes on where it was stopped.
_MOST_ROUNDS = 12
_FEWEST_ROWS_PER_ROUND = 10


class _Checkpoint(Struct):
    filled: list[Posting]
    batches: list[Batch] = []  # one for each of the round's jobs


def advance(run: RunView) -> Round | Conclusion:
    grid = Grid(run)
    checkpoint = msgspec.json.decode(run.checkpoint, type=_Checkpoint) if run.checkpoint else _Checkpoint([])
    cells = grid.reused() | {_place_of(posting): posting for posting in checkpoint.filled}
    for batch, result in zip(checkpoint.batches, run.results, strict=True):
        for column, filling in zip(batch.columns, table_reading.fillings(run, batch, result), strict=True):
            cells[batch.row, column] = grid.posting((batch.row, column), filling, result.author)
    wanted: dict[Row, list[int]] = {}
    for row, column in grid.places:
        if not grid.is_readable(row):
            cells[row, column] = grid.posting((row, column), Filling("unread"))
        elif (row, column) not in cells:
            wanted.setdefault(row, []).append(column)
    if not wanted:
        return _conclusion(run, grid, cells, checkpoint.batches)
    return _search(run, grid, wanted, checkpoint.filled) if run.local else _ask(run, grid, wanted)


RUNTIME = Runtime(advance, contract=1)


def _search(run: RunView, grid: Grid, wanted: dict[Row, list[int]], filled: list[Posting]) -> Round:
    total = len(grid.rows)
    done = total - len(wanted)
    for row in list(wanted)[: max(_FEWEST_ROWS_PER_ROUND, total // _MOST_ROUNDS)]:
        run.observer.progress("Filling rows", done, total)
        fillings = table_local.fill_row(run, row, [grid.columns[column] for column in wanted[row]])
        filled += [grid.posting((row, column), one) for column, one in zip(wanted[row], fillings, strict=True)]
        done += 1
    run.observer.progress("Filling rows", done, total)
    return Round([], msgspec.json.encode(_Checkpoint(filled)))


def _ask(run: RunView, grid: Grid, wanted: dict[Row, list[int]]) -> Round:
    """All in one round, so that its forecast is the whole table's."""
    asked: list[tuple[Job, Batch]] = []
    for done, (row, columns) in enumerate(wanted.items(), 1):
        asked += table_reading.jobs_for(run, grid, row, columns)
        run.observer.progress("Preparing rows", done, len(wanted))
    return Round([job for job, _ in asked], msgspec.json.encode(_Checkpoint([], [batch for _, batch in asked])))


def _conclusion(run: RunView, grid: Grid, cells: dict[Place, Posting], batches: list[Batch]) -> Conclusion:
    outcome, reason = outcome_of(run.results)
    unread = {place for place, cell in cells.items() if _detail(cell).state == "unread"}
    is_short = any((batch.row, column) in unread for batch in batches for column in batch.columns)
    if (outcome == "completed" and is_short) or (outcome == "failed" and len(unread) < len(cells)):
        outcome, reason = "incomplete", "stalled"
    whole = not run.local and all(map(grid.is_shown_whole, filter(grid.is_readable, grid.rows)))
    reach = Reach(passages=len({span for batch in batches for span in batch.spans}), whole=whole)
    return Conclusion([cells[place] for place in grid.places], reach, outcome, reason)


def _detail(cell: Posting) -> CellDetail:
    assert isinstance(cell.detail, CellDetail)
    return cell.detail


def _place_of(cell: Posting) -> Place:
    return _detail(cell).row, _detail(cell).column
