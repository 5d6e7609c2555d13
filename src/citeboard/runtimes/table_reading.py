"""Fills cells with a model: a row's columns in few jobs, and every value checked against what it cites."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from citeboard.checks.cells.duties import duty_topic, imposes
from citeboard.checks.cells.periods import Lines
from citeboard.checks.cells.values import same_figure
from citeboard.documents.places import passages_in, reading
from citeboard.records.content import Content
from citeboard.records.documents import Span
from citeboard.records.runs import Column
from citeboard.runtimes import evidence
from citeboard.runtimes.step import Job, Result, RunView
from citeboard.runtimes.table_rows import Filling, Grid, Row
from citeboard.workers.sources import cited_spans, number_passages
from citeboard.workers.tabulating import FilledCell, RowRequest

_CHARACTERS_PER_COLUMN = 6000  # of a row that is searched
_COLUMNS_PER_JOB = 20
_LIST_WEIGHT = 4  # a list of duties takes as much of a reply as this many columns
_UNREAD = Filling("unread")


class Batch(Struct, frozen=True):
    """What is kept of a job until its reply comes."""

    row: Row
    columns: list[int]
    spans: list[Span]  # of each numbered passage


def jobs_for(run: RunView, grid: Grid, row: Row, wanted: Sequence[int]) -> Iterator[tuple[Job, Batch]]:
    documents = [run.corpus.document(id) for id in row]
    whole = grid.is_shown_whole(row)
    for indexes in _batches(grid.columns, wanted):
        columns = [grid.columns[index] for index in indexes]
        chosen = [
            (one, range(len(one.content.passages)) if whole else _searched(run, one.id, columns)) for one in documents
        ]
        sources, spans = number_passages(chosen, "")
        request = RowRequest(tuple((column.question, column.type) for column in columns), sources, whole)
        yield Job(request, row), Batch(row, indexes, spans)


def fillings(run: RunView, batch: Batch, result: Result) -> Iterator[Filling]:
    """One for each of the batch's columns."""
    request: RowRequest = result.request
    lines = {id: Lines(run.corpus.document(id).content) for id in batch.row}
    for number, (_, type) in enumerate(request.columns, 1):
        cell = result.reply and result.reply.cell(number)
        if cell is None:
            yield _UNREAD
        elif cell.state == "not_found":
            yield Filling("absent" if request.whole and run.unread.isdisjoint(batch.row) else "not_found")
        else:
            filling = _checked(cell, request, batch.spans)
            yield _with_periods(filling, lines) if filling.value and type in ("text", "amount") else filling


def _batches(columns: Sequence[Column], wanted: Sequence[int]) -> Iterator[list[int]]:
    batch, room = list[int](), _COLUMNS_PER_JOB
    for index in wanted:
        weight = _LIST_WEIGHT if columns[index].type == "obligation" else 1
        if weight > room:
            yield batch
            batch, room = [], _COLUMNS_PER_JOB
        batch.append(index)
        room -= weight
    yield batch


def _searched(run: RunView, id: int, columns: Sequence[Column]) -> set[int]:
    content = run.corpus.document(id).content
    lines = Lines(content)
    spans = [(0, min(len(content.text), _CHARACTERS_PER_COLUMN // 2))]  # the front page: title, date and parties
    for column in columns:
        spans += [span[1:] for span in evidence.gather(run, column.question, {id}, _CHARACTERS_PER_COLUMN).spans]
        spans += [(line.start, line.end) for line in lines.named_by(column.question)[:3]]
        if column.type == "obligation":
            spans += _demands(content, column.question)
    return {index for span in spans for index in passages_in(content, *span)}


def _demands(content: Content, question: str) -> Iterator[tuple[int, int]]:
    """A question about duties may have no word to search for."""
    topic, room = duty_topic(question), _LIST_WEIGHT * _CHARACTERS_PER_COLUMN
    for passage in content.passages:
        if room > 0 and imposes(reading(content, passage), topic):
            room -= passage.end - passage.start
            yield passage.start, passage.end


def _checked(cell: FilledCell, request: RowRequest, spans: list[Span]) -> Filling:
    """A value that cites nothing is no answer at all, least of all a "No"."""
    sources, citations = request.sources, cited_spans(cell.passages, spans)
    value = _tidy(cell.value or "") if cell.state == "found" else ""
    if not citations or (cell.state == "found" and not value):
        return _UNREAD
    unsupported = sources.unsupported(value, cell.passages)
    unsupported += [f"passage {number}" for number in cell.passages if not sources.has(number)]
    replaces = ""
    if (old := cell.replaces) and any(map(sources.has, old.passages)):
        replaces = _tidy(old.value)
        unsupported += sources.unsupported(replaces, old.passages)
        citations = cited_spans([*cell.passages, *old.passages], spans)
    return Filling(cell.state, value, citations, unsupported=tuple(unsupported), replaces=replaces)


def _with_periods(filling: Filling, lines: dict[int, Lines]) -> Filling:
    """Where the model took its figure from a line of a table, code reads the line's other periods."""
    first = filling.citations[0]
    if line := lines[first.document].at(first.start, first.end):
        for period, figure in line.figures.items():
            if same_figure(figure, filling.value):
                return replace(filling, period=period, lines=(lines[first.document].item(line),))
    return filling


def _tidy(value: str) -> str:
    return "\n".join(" ".join(line.split()) for line in value.replace("\0", "").splitlines() if line.strip())
