"""What the board holds: documents, hits, entries, parties and history."""

from collections import Counter
from collections.abc import Sequence

from citeboard.cli.rendering.page import Page, draw
from citeboard.outputs import wording
from citeboard.outputs.wording import counted
from citeboard.records import results

_MOST_LISTED = 20
_STATE_STYLES = {"failed": "red", "partial": "yellow", "skipped": "yellow"}


@draw.register
def _added(added: results.Added, page: Page) -> None:
    news = [report for report in added.documents if report.state != "unchanged"]
    _reports([report for report in news if report.reason or len(news) <= 2 * _MOST_LISTED], page)
    for folder in added.missing:
        page.line((f"{folder} is out of reach. Its documents stay on the board as they were last read.", "yellow"))
    tally = ", ".join(f"{count:,} {state}" for state, count in Counter(one.state for one in added.documents).items())
    page.line((counted(len(added.documents), "document"), "bold"), f": {tally}." if tally else ".")
    _stale_count(added.stale, page)


@draw.register
def _removed(removed: results.Removed, page: Page) -> None:
    _reports(removed.documents, page)
    if removed.purged:
        page.line(f"Purged, with {counted(removed.erased, 'entry', 'entries')} and every reply that was shown it.")
    if removed.erased_runs or removed.erased_decisions:
        lost = f"{counted(removed.erased_decisions, 'decision')} and {counted(len(removed.erased_runs), 'run')}"
        page.line(
            (f"That took {lost} with it{': ' * bool(removed.erased_runs)}{', '.join(removed.erased_runs)}.", "yellow")
        )
    if removed.out_of_reach:
        page.heading("Beyond the reach of a purge")
        for place in removed.out_of_reach:
            page.line(place, indent=2)
    _stale_count(removed.stale, page)


@draw.register
def _hits(result: results.Hits, page: Page) -> None:
    for hit in result.hits:
        page.quote(hit, indent=0)
        page.gap()
    if not result.hits:
        page.line("Nothing matched.")


@draw.register
def _status(status: results.BoardStatus, page: Page) -> None:
    page.line(
        (counted(len(status.documents), "document"), "bold"),
        f", {counted(status.entries, 'entry', 'entries')}, {counted(len(status.signals), 'open signal')}",
        f", {len(status.stale):,} stale.",
    )
    unread = [document for document in status.documents if document.state != "read"]
    if listed := status.documents if len(status.documents) <= _MOST_LISTED else unread:
        page.heading("Documents" if listed is not unread else "Not read in full")
        page.grid(map(_document_row, listed), indent=2)
    _entries("Stale", status.stale, page)
    _entries("Disputed", status.disputed, page)
    _entries("Decisions reopened", status.reopened, page)
    if status.signals:
        page.heading("Open signals")
        page.grid([((one.entry or one.id, "dim"), one.priority, one.text) for one in status.signals[:10]], indent=2)
        _more(len(status.signals) - 10, page)
    if status.rulings:
        page.heading("Rulings")
        _rulings(results.Rulings(rulings=status.rulings), page, indent=2)
    _activity("Recently", status.recent, page)
    if status.next_steps:
        page.heading("Next")
        for step in status.next_steps:
            page.line(step, indent=2)


@draw.register
def _rulings(result: results.Rulings, page: Page, indent: int = 0) -> None:
    for ruling in result.rulings:
        page.line(ruling.document, (f" {ruling.verb} ", "bold"), ruling.other, indent=indent)
    if not result.rulings:
        page.line("No document prevails over another.")


@draw.register
def _entry(entry: results.Entry, page: Page, indent: int = 0) -> None:
    page.line(
        (entry.task, "bold"), (f"  {entry.id}" + (f", run {entry.run}" if entry.run else ""), "dim"), indent=indent
    )
    repeated = any(wording.folded(change.old or "") == entry.text for change in entry.changes)
    if entry.text not in ("", entry.task) and not repeated:
        page.line(entry.text, indent=indent + 2)
    page.warnings(entry, indent + 2)


@draw.register
def _trace(trace: results.Trace, page: Page) -> None:
    entry = trace.entry
    _entry(entry, page)
    page.line((f"{entry.kind.capitalize()} by {entry.author}; {entry.status}.", "dim"), indent=2)
    if entry.citations:
        page.heading("It cites")
        for citation in entry.citations:
            page.quote(citation, note=f"version {citation.version}, characters {citation.start}–{citation.end}")
    if trace.leans_on:
        page.heading("Which leans on")
        for support in trace.leans_on:
            page.quote(support, note=support.role.replace("_", "-"))
    _entries("It rests on", trace.rests_on, page)
    _entries("Contradicted by", trace.contradicted_by, page)
    if trace.derived_from and entry.author != "local":
        page.heading("Its worker was shown")
        page.line(", ".join(trace.derived_from), indent=2)


@draw.register
def _party(party: results.Party, page: Page) -> None:
    page.line((party.name, "bold"))
    page.heading("Names")
    for name in party.names:
        page.line(name.name, ("  likely the same; not merged" if name.variant else "", "yellow"), indent=2)
        page.line(("; ".join(map(wording.source, name.citations[:_MOST_LISTED])), "cyan"), indent=4)
    if party.roles:
        page.heading("Roles and short names")
        page.grid([(role.role, (wording.source(role.citation), "cyan")) for role in party.roles], indent=2)
    _entries("Entries", party.entries, page)


@draw.register
def _history(history: results.History, page: Page) -> None:
    page.line(f"From journal position {history.since} to {history.until}.")
    if history.documents:
        page.heading("Documents")
        _reports(history.documents, page, indent=2)
    _entries("Posted", history.posted, page)
    _entries("Went stale", history.went_stale, page)
    _entries("Superseded or retracted", history.withdrawn, page)
    _activity("Activity", history.activity[-2 * _MOST_LISTED :], page)
    if history.snapshots:
        page.heading("Snapshots")
        page.grid([((str(one.position), "dim"), one.label) for one in history.snapshots], indent=2)


@draw.register
def _snapshot(snapshot: results.Snapshot, page: Page) -> None:
    page.line(f"“{snapshot.label}” is journal position {snapshot.position}.")


def _document_row(document: results.DocumentStatus) -> tuple[str, tuple[str, str]]:
    notes = [
        f"version {document.version}" if (document.version or 1) > 1 else "",
        "local-only" if document.local_only else "",
        f"{document.state}: {document.reason}" if document.state != "read" else "",
    ]
    return document.name, ("; ".join(filter(None, notes)), _STATE_STYLES.get(document.state, "dim"))


def _reports(reports: Sequence[results.DocumentReport], page: Page, indent: int = 0) -> None:
    for report in reports:
        page.line((f"{report.state:<9}", _STATE_STYLES.get(report.state, "green")), report.name, indent=indent)
        if report.reason:
            page.line((report.reason, "dim"), indent=indent + 9)


def _entries(heading: str, entries: Sequence[results.Entry], page: Page) -> None:
    if entries:
        page.heading(heading)
        for entry in entries[:_MOST_LISTED]:
            _entry(entry, page, indent=2)
        _more(len(entries) - _MOST_LISTED, page)


def _activity(heading: str, events: Sequence[results.Activity], page: Page) -> None:
    if events:
        page.heading(heading)
        rows = [((str(one.position), "dim"), (one.at[:16].replace("T", " "), "dim"), one.what) for one in events]
        page.grid(rows, indent=2)


def _more(count: int, page: Page) -> None:
    if count > 0:
        page.line((f"And {count:,} more: --json gives them all.", "dim"), indent=2)


def _stale_count(stale: int, page: Page) -> None:
    if stale:
        line = f"{counted(stale, 'entry is', 'entries are')} stale: see `citeboard status`, then `citeboard refresh`."
        page.line((line, "yellow"))
