"""What `check` and `compare` found."""

import re
from collections import Counter

from citeboard.cli.rendering.page import Page, Part, draw
from citeboard.cli.rendering.work import close_run, open_run
from citeboard.outputs import wording
from citeboard.records.results import Finding, Findings

_SEVERITY_STYLES = {"critical": "bold red", "high": "bold red", "medium": "bold yellow", "low": "bold"}
_REDLINE_MARK = re.compile(r"(\[-|-\]|\{\+|\+\})")
_MARK_STYLES = {"[-": "red", "{+": "green"}
_GLIMPSE = 240  # characters of a clause that is only a candidate


@draw.register
def _findings(result: Findings, page: Page) -> None:
    open_run(result, page)
    is_listing = False
    for finding in result.findings:
        was_listing, is_listing = is_listing, _needs_one_line(finding)
        if is_listing:
            place = finding.citations[-1].locator if finding.citations else ""
            page.line(("Conforming: ", "green"), finding.topic, (f"  {place}", "cyan"), (f"  {finding.id}", "dim"))
            continue
        if was_listing:
            page.gap()
        _in_full(finding, page)
    if is_listing:
        page.gap()
    if result.outcome in ("completed", "incomplete"):
        kinds = _tally(Counter(finding.kind.replace("_", " ") for finding in result.findings))
        page.line((wording.counted(len(result.findings), "finding"), "bold"), f": {kinds}." if kinds else ".")
        if progress := Counter(one.facts["progress"] for one in result.findings if "progress" in one.facts):
            page.line(("Since the last draft", "bold"), f": {_tally(progress)}.")
    close_run(result, page, len(result.rejected))


def _needs_one_line(finding: Finding) -> bool:
    return finding.kind == "conforming" and not wording.marks(finding) and finding.facts.get("progress") != "fixed"


def _in_full(finding: Finding, page: Page) -> None:
    kind, style = finding.kind.replace("_", " ").capitalize(), _SEVERITY_STYLES[finding.severity]
    title = (f"{kind}: ", "bold green") if finding.kind == "conforming" else (f"{kind} ({finding.severity}): ", style)
    page.line(title, (finding.topic, "bold"), (f"  {finding.id}", "dim"))
    page.line(finding.message, indent=2)
    facts = [
        f"{name}: {fact}"
        for name, fact in finding.facts.items()
        if name != "redline" and fact.casefold() not in finding.message.casefold()
    ]
    if facts:
        page.line((" · ".join(facts), "dim"), indent=2)
    if redline := finding.facts.get("redline"):
        page.line(*_coloured(redline), indent=4)
    for place, citation in enumerate(finding.citations):
        words = wording.folded(citation.quote)
        if redline:
            page.source(citation, 6)
        elif finding.kind == "review" and place and len(words) > _GLIMPSE:
            page.line(f"“{words[:_GLIMPSE].rsplit(' ', 1)[0]}…”", indent=4)
            page.source(citation, 6)
        else:
            page.quote(citation, indent=4)
    page.warnings(finding)
    page.gap()


def _coloured(redline: str) -> list[Part]:
    """The marks stay, so that a pipe or a reader who cannot tell the colours loses nothing."""
    parts: list[Part] = []
    style = ""
    for piece in _REDLINE_MARK.split(redline):
        style = _MARK_STYLES.get(piece, style)
        parts.append((piece, style))
        style = "" if piece in ("-]", "+}") else style
    return parts


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())
