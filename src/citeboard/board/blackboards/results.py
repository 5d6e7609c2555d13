"""Runs' results, parties and the way back into earlier work, in few words and without what is local-only."""

from collections.abc import Iterator, Mapping

from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.reading import Progress
from citeboard.board.blackboards.replies import Page, Reply, cited, clipped, filled, for_agents
from citeboard.board.blackboards.showing import changes_of, show
from citeboard.board.blackboards.sight import Sight, is_decided, is_live, looking
from citeboard.board.blackboards.state import documents_of, summary
from citeboard.board.tasks import checked_question
from citeboard.outputs import shown, wording
from citeboard.outputs.citing import Presenter
from citeboard.outputs.parties import look_up
from citeboard.outputs.wording import counted
from citeboard.records import results
from citeboard.records.errors import Error
from citeboard.records.tables import Table
from citeboard.store import blackboards, entries, runs, schema
from citeboard.store.runs import StoredRun

_entries = schema.entries
_MOST_LISTED = 10
_LONGEST_TEXT = 300


def may_see(sight: Sight, run: StoredRun) -> bool:
    """Only if nothing that is now local-only was in its reach."""
    reached = sight.shelf.withheld.difference(run.admission.withheld)
    scope = run.admission.task.documents
    if scope and run.admission.task.command != "compare":  # a comparison also looks for the documents in between
        reached = reached.intersection(scope)
    if not reached:
        return True
    then = schema.documents
    had_text = then.c.id.in_(reached), then.c.state != "removed", schema.true_at(then, run.position)
    return sight.db.execute(then.select().where(*had_text).limit(1)).first() is None


def earlier_result(desk: Desk, name: str, offset: int) -> Reply:
    desk.sync()
    return result_of(desk, name, offset)


def result_of(desk: Desk, name: str, offset: int = 0) -> Reply:
    with looking(desk) as sight:
        run = runs.named(sight.db, name)
        if not may_see(sight, run):
            raise Error(f"Run {run.name} could see a local-only document, so it is kept from agents. Ask again.")
        result = shown.result_of(desk.store, run.id)
        waits = f"Take its jobs with bb_next_job(run={run.name}), and answer each with bb_submit_job."
        reply: Reply = {"run": result.run, "outcome": result.outcome} | filled(
            reason=sight.shelf.unnamed(result.reason or ""),
            stale=result.stale,
            cost_usd=result.usage.cost_usd,
            next=result.outcome == "waiting" and waits,
        )
        if not run.ended:
            return reply
        result.coverage.unread = [
            part for part in result.coverage.unread if part.document not in sight.shelf.withheld_names
        ]
        if isinstance(result, results.Answer):
            gaps = [sight.shelf.unnamed(gap.text) for gap in result.gaps]
            reply |= filled(state=result.state, gaps=gaps)
        elif isinstance(result, Table):
            reply["columns"] = result.columns
        key, items = _items(sight, result)
        coverage = [] if offset else list(map(for_agents, wording.coverage_lines(result)))
        return reply | filled(coverage=coverage) | {key: Page(items[offset:], offset, len(items))}


def _items(sight: Sight, result: results.Run) -> tuple[str, list[Reply]]:
    if isinstance(result, results.Answer):
        return "claims", [
            # A local answer's claim is its quote, which need not be sent twice.
            filled(text=not claim.quoted and wording.statement(claim), unverified=not claim.verified)
            | filled(unsupported=claim.unsupported, doubt=claim.doubt, standing=claim.standing)
            | _item(sight, claim)
            for claim in result.claims
        ]
    if isinstance(result, results.Findings):
        return "findings", [
            {"kind": one.kind, "severity": one.severity, "topic": one.topic, "message": one.message} | _item(sight, one)
            for one in result.findings
        ]
    return "rows", [
        {
            "document": row.document,
            **filled(amendments=row.amendments),
            "cells": [
                {"state": cell.state}
                | filled(value=not cell.quoted and cell.value, unsupported=cell.unsupported, period=cell.period)
                | _item(sight, cell)
                for cell in row.cells
            ],
        }
        for row in (result.rows if isinstance(result, Table) else ())
    ]


def _item(sight: Sight, item: results.Item) -> Reply:
    decision = item.decision if item.decision and not item.decision.reopened else None
    return filled(
        citations=[filled(document=one.document, locator=one.locator, quote=one.quote) for one in item.citations],
        stale=item.stale,
        changes=changes_of(sight, item.changes),
        disputed=item.disputed,
        decision=decision and decision.verdict,
    )


def party(desk: Desk, name: str, offset: int = 0) -> Reply:
    desk.sync()
    with looking(desk) as sight:
        corpus, _ = desk.wiring.views.corpus(withheld=sight.shelf.withheld)
        found = look_up(desk.store, corpus, checked_question(name, "name"))
        about = entries.serials_of(sight.db, [entry.id for entry in found.entries], sight.is_visible())
        ids = {entry.id for entry in _of_visible_runs(sight, sorted(about.values()))}
        listed = [
            {"id": one.id, "content": clipped(one.text, _LONGEST_TEXT), "status": one.status}
            | {"sources": list(dict.fromkeys(map(wording.source, one.citations)))[:_MOST_LISTED]}
            for one in found.entries
            if one.id in ids
        ]
        return {
            "name": found.name,
            "names": [
                filled(name=one.name, only_likely_the_same=one.variant)
                | {"in": [citation.document for citation in one.citations[:_MOST_LISTED]]}
                for one in found.names
            ],
            "roles": [{"role": one.role, **cited(one.citation)} for one in found.roles],
            "entries": Page(listed[offset : offset + 2 * _MOST_LISTED], offset, len(listed)),
        }


def _of_visible_runs(sight: Sight, serials: list[int]) -> list[entries.Entry]:
    visible = {None, *(run.id for run in runs.listed(sight.db) if may_see(sight, run))}
    return [entry for entry in sight.load(serials) if entry.run in visible]


def resume(desk: Desk) -> Reply:
    """Where the work stands, and what to do next."""
    desk.sync()
    with looking(desk) as sight:
        db, presenter, present = sight.db, Presenter(sight.db), list(sight.shelf.documents.values())
        seen = {run.id: run for run in runs.listed(db) if may_see(sight, run)}
        of_runs = sight.select(_entries.c.serial, _entries.c.run).where(is_live(), _entries.c.run.in_(seen))
        of_runs = of_runs.order_by(_entries.c.serial)
        stale = db.execute(of_runs.where(entries.is_stale())).all()
        tasks = {id: clipped(presenter.describe(run.admission.task), _LONGEST_TEXT) for id, run in seen.items()}
        serious = of_runs.join(schema.signals, schema.signals.c.entry == _entries.c.serial).where(
            schema.signals.c.status == "open",
            schema.signals.c.priority.in_(["high", "critical"]),
            schema.true_at(schema.signals),
            ~is_decided("confirm", "correct"),
        )
        boards = [summary(sight, one) for one in blackboards.listed(db)[:_MOST_LISTED]]
        unread = len(Progress(sight).left(present))
        stale_runs = {seen[run].name: seen[run].admission.task.command for _, run in stale}
        return {
            "counts": {"documents": len(present), "unread": unread}
            | filled(local_only=len(sight.shelf.kept_back), stale_answers=len(stale)),
            "next_steps": list(_next_steps(bool(present), boards, list(seen.values()), stale_runs)),
            **filled(
                blackboards=boards,
                runs=[
                    {"run": run.name, "task": tasks[run.id], "outcome": run.state}
                    for run in list(seen.values())[::-1][:_MOST_LISTED]
                ],
                stale_answers=[
                    {
                        "run": seen[run].name,
                        "task": tasks[run],
                        "was": one["content"],
                        "changes": one.get("changes", []),
                    }
                    for serial, run in stale[:_MOST_LISTED]
                    for one in show(sight, [serial])
                ],
                open_findings=[one.text for one in sight.load(db.scalars(serious.limit(_MOST_LISTED)).all())],
                documents=documents_of(sight, present),
            ),
        }


def _next_steps(
    has_documents: bool, boards: list[Reply], seen: list[StoredRun], stale: Mapping[str, str]
) -> Iterator[str]:
    if not has_documents:
        yield "Add documents with bb_add_files."
    for run in [run for run in seen if run.state == "waiting"][:_MOST_LISTED]:
        yield f"Take the jobs of run {run.name} with bb_next_job."
    for name, command in list(stale.items())[:_MOST_LISTED]:
        yield f"Run {name} is stale: give its task to bb_{command} again."
    for board in boards:
        counts, id = board["counts"], board["blackboard_id"]
        if counts.get("stale"):
            yield f"Supersede {counted(counts['stale'], 'stale entry', 'stale entries')} on blackboard {id}."
        if counts["open_signals"]:
            yield f"Address {counted(counts['open_signals'], 'open signal')} on blackboard {id}."
    if has_documents and not boards and not seen:
        yield "Start with bb_ask or bb_check, or with bb_create for an analysis of your own."
