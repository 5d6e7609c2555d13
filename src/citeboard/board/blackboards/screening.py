"""The `scan` setting, applied to a reply on its way to an agent."""

from collections import Counter
from typing import Any

from citeboard.board.blackboards.desk import Desk
from citeboard.board.blackboards.replies import Page, Reply
from citeboard.workers import outbound

_OUR_OWN = ("id", "grant", "blackboard_id", "schema")  # made by code, though they may look like secrets


def screened(desk: Desk, reply: Reply) -> Reply:
    """To block, only the lines that hold something are left out: the reply may report a write that has been made."""
    if desk.terms.scan == "off":
        return reply
    found: Counter[str] = Counter()

    def line_of(line: str) -> str:
        clearance = outbound.clear(line, (), desk.terms.scan)
        found.update(clearance.found)
        return f"[withheld: {outbound.described(clearance.found)}]" if clearance.refusal else line

    def screen(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: one if key in _OUR_OWN else screen(one) for key, one in value.items()}
        if isinstance(value, list):
            items = list(map(screen, value))
            return Page(items, value.offset, value.total) if isinstance(value, Page) else items
        if not isinstance(value, str) or not outbound.clear(value, (), desk.terms.scan).found:
            return value
        by_line = "\n".join(map(line_of, value.split("\n")))
        # A private key, for one, runs over many lines.
        spans_lines = "private_key" in found or outbound.clear(by_line, (), desk.terms.scan).refusal
        return line_of(value) if desk.terms.scan == "block" and spans_lines else by_line

    cleared: Reply = screen(reply)
    if not found:
        return reply
    what = outbound.described(found, counts=False)
    notice = f"{'Withheld from' if desk.terms.scan == 'block' else 'Sent to'} the agent: {what}."
    desk.wiring.observer.notice(notice)
    return cleared | {"scan": notice}
