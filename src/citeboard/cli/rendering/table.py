"""A review table. Columns that do not fit side by side go on in bands below, and one row alone is shown in full."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size

from citeboard.cli.rendering.page import Page, Part, draw
from citeboard.cli.rendering.work import close_run, open_run
from citeboard.outputs import wording
from citeboard.outputs.wording import counted, folded
from citeboard.records.tables import Cell, ColumnDetail, Row, Series, Table

_WIDEST = 110
_NARROWEST_COLUMN = 22
_WIDEST_NAME = 22
_GAP = 2
_VALUE_LINES = 4
_MOST_NAMED = 5
_STATES = {
    "not_found": ("not found", "dim"),
    "absent": ("absent", "dim"),
    "redacted": ("redacted", "magenta"),
    "unread": ("unread", "bold yellow"),
}
_LEGEND = {
    "not_found": "not found: searched for, so it may still be there.",
    "absent": "absent: all the text was read for it.",
    "redacted": "redacted: the value is blanked out.",
    "unread": "unread: nothing is known.",
}
_DECIDED = {"confirm": "confirmed", "correct": "corrected", "reject": "rejected"}

_Lines = list[tuple[str, str]]  # each with its style


@draw.register
def _table(table: Table, page: Page) -> None:
    open_run(table, page)
    if len(table.rows) == 1:
        _in_full(table, table.rows[0], page)
    elif table.rows or table.filter:
        _in_bands(table, page)
    for series in table.series:
        _series(series, page)
    if table.outcome in ("completed", "incomplete"):
        _summary(table, page)
    close_run(table, page)


def _in_full(table: Table, row: Row, page: Page) -> None:
    page.line((row.document, "bold underline"), "".join(f" + {name}" for name in row.amendments))
    for column, cell in zip(table.column_details, row.cells, strict=True):
        page.gap()
        page.line((column.name, "bold"), (f"  {cell.id}", "dim"))
        if cell.value is None:
            page.line(_STATES[cell.state], indent=2)
        elif not cell.quoted:
            for line in cell.value.splitlines():
                page.line(line, indent=2)
        for words, style in _remarks(cell):
            page.line((words, style), indent=2)
        for citation in cell.citations:
            page.quote(citation, indent=4)
        page.warnings(cell)
    page.gap()


def _in_bands(table: Table, page: Page) -> None:
    names = [name for row in table.rows for name in (row.document, *(f"+ {one}" for one in row.amendments))]
    first = min(max(map(cell_len, ["Document", *names])), _WIDEST_NAME)
    room = min(shutil.get_terminal_size((100, 0)).columns, _WIDEST) - first
    count = len(table.columns)
    bands = -(-count // max(room // (_NARROWEST_COLUMN + _GAP), 1))
    across = -(-count // bands)
    width = max(room // across - _GAP, 12)
    for start in range(0, count, across):
        band = range(start, min(start + across, count))
        widths = [first, *[width] * len(band)]
        rule = [[("─" * size, "dim")] for size in widths]
        headers = [_wrapped(f"{index + 1}. {table.column_details[index].name}", width, "bold") for index in band]
        _side_by_side(page, [[("Document", "bold")], *headers], widths)
        _side_by_side(page, rule, widths)
        for index, row in enumerate(table.rows):
            if index:
                page.gap()
            name = _wrapped(row.document, first, "cyan")
            name += [line for one in row.amendments for line in _wrapped(f"+ {one}", first, "cyan")]
            _side_by_side(page, [name, *(_cell(row.cells[index], width) for index in band)], widths)
        _side_by_side(page, rule, widths)
        counts = [_wrapped(_tally(table.column_details[index]), width, "dim") for index in band]
        _side_by_side(page, [[("All rows", "dim")], *counts], widths)
        page.gap()


def _cell(cell: Cell, width: int) -> _Lines:
    if cell.value is None:
        lines = [_STATES[cell.state]]
    else:
        value = "; ".join(cell.value.splitlines())
        lines = _wrapped(f"“{value}”" if cell.quoted else value, width, "" if cell.quoted else "bold")
    lines += [line for words, style in _remarks(cell) for line in _wrapped(words, width, style, 2)]
    if cell.stale:
        lines.append(("stale", "bold yellow"))
    if cell.disputed:
        lines.append(("disputed", "bold yellow"))
    if decision := cell.decision:
        lines.append(("reopened" if decision.reopened else _DECIDED[decision.verdict], "yellow"))
    place = cell.citations[0].locator if cell.citations else ""
    footing = f"{place} · {cell.id}".lstrip(" ·")
    return lines + [
        line
        for words in ([footing] if cell_len(footing) <= width else [place, cell.id])
        for line in _wrapped(words, width, "dim", 1)
    ]


def _remarks(cell: Cell) -> Iterator[tuple[str, str]]:
    if cell.period:
        yield f"for {cell.period}", "dim"
    if cell.replaces:
        yield f"{'before the amendment:' if cell.quoted else 'amended; was'} {cell.replaces}", "yellow"
    if cell.unsupported:
        yield f"unverified: {', '.join(cell.unsupported)}", "bold yellow"


def _tally(column: ColumnDetail) -> str:
    counts = {state.replace("_", " "): count for state, count in column.states.items()}
    if column.type == "yes_no":
        answers = {value: count for value, count in column.values.items() if value in ("Yes", "No")}
        counts = answers | counts | {"found": counts.get("found", 0) - sum(answers.values())}
    return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)


def _wrapped(words: str, width: int, style: str, most: int = _VALUE_LINES) -> _Lines:
    lines: list[str] = []
    for word in folded(words[: width * (most + 1) * 2]).split():
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    if len(lines) > most:
        lines[most - 1 :] = [chop_cells(lines[most - 1], width - 1)[0] + "…"]
    return [(line, style) for line in lines]


def _side_by_side(page: Page, blocks: Sequence[_Lines], widths: Sequence[int]) -> None:
    for pieces in zip_longest(*blocks, fillvalue=("", "")):
        parts: list[Part] = [
            (set_cell_size(words, width + _GAP), style)
            for (words, style), width in zip(pieces[:-1], widths, strict=False)
        ]
        page.line(*parts, pieces[-1])


def _series(series: Series, page: Page) -> None:
    if len({figure.citation.document for figure in series.figures}) == 1:
        return
    page.line((" · ".join(filter(None, (series.line, series.filer))), "bold"))
    rows: list[list[Part]] = []
    for period, figures in groupby(series.figures, key=lambda figure: figure.period):
        for index, figure in enumerate(figures):
            if index == 0 or figure.restates:
                mark = ("restated", "bold yellow") if index else (period, "")
                rows.append([mark, (figure.value, "bold"), (wording.source(figure.citation), "cyan")])
    page.grid(rows, indent=2)
    page.gap()


def _summary(table: Table, page: Page) -> None:
    if where := table.filter:
        page.line(
            (f"{len(table.rows):,} of {counted(where.rows, 'row')}", "bold"), f" where {' and '.join(where.where)}."
        )
        if where.unjudged:
            more = len(where.unjudged) - _MOST_NAMED
            named = ", ".join(where.unjudged[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
            page.line((f"{counted(len(where.unjudged), 'row')} could not be judged: {named}.", "bold yellow"))
    else:
        page.line((f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}.", "bold"))
    if rest := table.forecast:
        cost = "its price is not known" if rest.cost_usd is None else f"about ${rest.cost_usd:.4f}"
        spend = f"{counted(rest.calls, 'call')}, {cost}" if rest.calls else "no model call"
        page.line(f"This is a sample. The rest would take {spend}. Leave out --sample to fill it.")
    cells = [cell for row in table.rows for cell in row.cells]
    legend = [words for state, words in _LEGEND.items() if any(cell.state == state for cell in cells)]
    if len(table.rows) > 1 and any(cell.quoted for cell in cells):
        legend.insert(0, "“…”: the clause itself, for you to read; --in DOCUMENT shows it whole.")
    for line in legend:
        page.line((line, "dim"))
