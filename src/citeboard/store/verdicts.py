"""Checks what a person says before it goes on the board."""

from typing import get_args

from citeboard.records.entries import ClaimDetail, FindingDetail, Precedence, Ruling, Verdict, prevailing_over
from citeboard.records.errors import Error
from citeboard.store import decisions, documents, entries
from citeboard.store.database import Store
from citeboard.store.journal import Transaction


def give(store: Store, id: str, verdict: Verdict, by: str, value: str | None, note: str | None) -> int:
    """Record a decision, and give the serial of the entry that it was given on."""
    by, value, note = _tidy(by) or "", _tidy(value), _tidy(note)
    if verdict not in get_args(Verdict):
        raise Error(f"“{verdict}” is not a decision. Use confirm, correct, reject or annotate.")
    if (verdict == "correct") != (value is not None):
        raise Error("A correction, and nothing else, takes the right wording: `decide ID correct --value TEXT`.")
    if verdict == "annotate" and note is None:
        raise Error("An annotation needs its words. Give them with --note.")
    with store.write() as tx:
        entry = entries.named(tx.db, id)
        if entry.stale and verdict != "annotate":
            raise Error(f"The source of {entry.id} has changed. Run `citeboard refresh`, and decide on the new result.")
        decisions.decide(tx, entry, verdict, by, value, note)
    return entry.serial


def rule(store: Store, name: str, verb: str, other_name: str, by: str) -> None:
    if verb not in (*get_args(Precedence), "unrelated"):
        raise Error(f"“{verb}” is not a ruling. Use governs, amends or unrelated.")
    with store.write() as tx:
        filed = documents.filed(tx.db, removed=verb == "unrelated")
        document, other = documents.named(filed, name), documents.named(filed, other_name)
        if document == other:
            raise Error(f"Both names are {document.name}. Name two documents.")
        if verb == "unrelated":
            if not decisions.withdraw_ruling(tx, document.id, other.id, by):
                raise Error(f"There is no ruling on {document.name} and {other.name}. `citeboard status` lists them.")
            _overrule(tx, document.id, other.id)
            return
        others = [one for one in decisions.rulings(tx.db) if {one.document, one.other} != {document.id, other.id}]
        if other.id in prevailing_over(document.id, others):
            raise Error(f"{other.name} prevails over {document.name} through other rulings. Take one of those back.")
        ruling = Ruling(document.id, "governs" if verb == "governs" else "amends", other.id)
        if ruling not in decisions.rulings(tx.db):
            decisions.rule(tx, ruling, by)
            _overrule(tx, document.id, other.id, displaced=other.id)


def _overrule(tx: Transaction, *pair: int, displaced: int | None = None) -> None:
    """Mark the results that set the two documents side by side, and the answers that quote one now displaced."""
    said, overruled = decisions.said(tx.db), []
    for entry in entries.listed(tx.db, entries.is_standing(), ~entries.of_run(None)):
        cited, detail = {ground.document for ground in entry.cited}, entry.detail
        if isinstance(detail, FindingDetail):
            is_affected = detail.kind == "conflict" and cited.issuperset(pair)
        else:
            is_ranked = isinstance(detail, ClaimDetail) and bool(detail.standing)
            is_affected = displaced in cited or cited.issuperset(pair) or (is_ranked and not cited.isdisjoint(pair))
        if is_affected and said[entry.id].standing is None:
            overruled.append(entry)
    entries.mark_overruled(tx, overruled)


def _tidy(text: str | None) -> str | None:
    return (text or "").encode(errors="replace").decode().replace("\0", "").strip() or None
