"""The findings of a check or a comparison as a report."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePath
from textwrap import shorten

from citeboard.outputs import wording
from citeboard.outputs.deliverables.builders.framing import framed, is_finished, listed
from citeboard.outputs.deliverables.extracts import extract
from citeboard.outputs.deliverables.model import (
    Block,
    Deliverable,
    Fields,
    Heading,
    Paragraph,
    Quotation,
    Row,
    Table,
    Text,
)
from citeboard.outputs.deliverables.sheets.layout import quotes
from citeboard.outputs.wording import counted
from citeboard.records.results import Citation, Finding, Findings

_PRIORITIES = ("critical", "high", "medium", "low")
_KINDS = {
    "conflict": ("conflict between sources", "conflicts between sources"),
    "name_variant": ("name spelt in several ways", "names spelt in several ways"),
    "arithmetic": ("error of arithmetic", "errors of arithmetic"),
    "words_vs_figures": ("case of words and figures that disagree", "cases of words and figures that disagree"),
    "broken_reference": ("broken cross-reference", "broken cross-references"),
    "missing_document": ("missing document", "missing documents"),
    "undefined_term": ("undefined term", "undefined terms"),
}
_DIFFERENCES = ("changed", "omitted", "added")
_SECTIONS = {"Differences, side by side": _DIFFERENCES, "To be read": ("review",), "Conforming": ("conforming",)}
_FACT_COLUMNS = {
    "baseline": "Baseline figure",
    "draft": "Draft figure",
    "first": "First value",
    "second": "Second value",
    "stated": "First value",
    "computed": "Second value",
    "usual": "First value",
    "variant": "Second value",
    "amount": "Effect",
}
_GLIMPSE = 160  # characters of a clause that is only a candidate

_Numbered = Sequence[tuple[int, Finding]]


def build(result: Findings) -> Deliverable:
    numbered = list(enumerate(sorted(result.findings, key=_rank), 1))
    notes = []
    if result.command == "compare":
        title, blocks = "Comparison with the baseline", _comparison(result, numbered)
        if undecided := sum(finding.kind == "review" for finding in result.findings):
            notes.append(f"Not decided, and left to be read: {counted(undecided, 'term')}.")
    else:
        title, blocks = "Check of the documents", _check(result, numbered)
    if unverified := sum("unverified" in finding.facts for finding in result.findings):
        notes.append(f"Not verified against the documents, and marked so: {counted(unverified, 'finding')}.")
    return framed(result, title, blocks, result.findings, notes, len(result.rejected))


def _rank(finding: Finding) -> tuple[int, int]:
    return {"review": 1, "conforming": 2}.get(finding.kind, 0), _PRIORITIES.index(finding.severity)


def _check(result: Findings, numbered: _Numbered) -> list[Block]:
    findings = [finding for _, finding in numbered]
    if findings:
        kinds = Counter(finding.kind for finding in findings).most_common()
        tally = listed([counted(count, *_KINDS.get(kind, (kind.replace("_", " "), ""))) for kind, count in kinds])
        lead = f"{counted(len(findings), 'point needs', 'points need')} attention{_how_urgent(findings)}."
        conclusion = [Text(lead, strong=True), Text(f"The check found {tally}.")]
    else:
        lead = "The check found nothing that disagrees, does not add up or is missing."
        conclusion = [Text(lead if is_finished(result) else "There are no findings so far.", strong=True)]
    facts = _fact_names(findings)
    rows = [
        Row([*_opening(number, one), Text(one.message), *_facts(one, facts)], one.citations, _marks(one))
        for number, one in numbered
    ]
    columns = ["No.", "Topic", "Kind", "Priority", "Finding", *facts]
    return [
        Heading("Conclusion"),
        Paragraph(conclusion),
        Table(columns, rows, "Findings", list(_by_priority(numbered))),
    ]


def _comparison(result: Findings, numbered: _Numbered) -> list[Block]:
    baseline, draft = _compared(result)
    facts = _fact_names(result.findings)
    has_others = any(one.kind == "review" and len(_sides(one, baseline)[1]) > 1 for one in result.findings)
    rows = []
    for number, finding in numbered:
        ours, theirs = _sides(finding, baseline)
        likeliest = 1 if finding.kind == "review" else len(theirs)
        sides = _wording(ours), _wording(theirs[:likeliest])
        others = [_wording(theirs[likeliest:])] if has_others else []
        cells = [*_opening(number, finding), Text(finding.message), *sides, *_facts(finding, facts), *others]
        rows.append(Row(cells, marks=_marks(finding)))
    columns = ["No.", "Term", "Status", "Priority", "Finding", "Baseline", "Draft", *facts]
    columns += ["Other candidates"] if has_others else []
    differences = [(number, finding) for number, finding in numbered if finding.kind in _DIFFERENCES]
    pages = [*_by_priority(differences), *_side_by_side(numbered, baseline, draft)]
    aliases = {"Baseline": PurePath(baseline).stem, "Draft": PurePath(draft).stem}
    return [
        Fields([("Baseline", Text(baseline, quoted=True)), ("Draft", Text(draft, quoted=True))]),
        Heading("Conclusion"),
        Paragraph(list(_verdict(result, [finding for _, finding in numbered]))),
        Table(columns, rows, "Comparison", pages, aliases),
    ]


def _compared(result: Findings) -> tuple[str, str]:
    """The task names both documents, though either name may itself hold the word "with"."""
    names = result.task.removeprefix("Compare ")
    cited = {citation.document for finding in result.findings for citation in finding.citations}
    splits = [(names[: word.start()], names[word.end() :]) for word in re.finditer(" with ", names)]
    return max(splits, key=lambda pair: len(cited.intersection(pair)), default=("", ""))


def _sides(finding: Finding, baseline: str) -> tuple[list[Citation], list[Citation]]:
    ours = [citation for citation in finding.citations if citation.document == baseline]
    return ours, [citation for citation in finding.citations if citation.document != baseline]


def _wording(citations: Sequence[Citation]) -> Text:
    return Text(quotes(citations).words, citations, quoted=True)


def _verdict(result: Findings, findings: Sequence[Finding]) -> Iterator[Text]:
    counts = Counter(finding.kind for finding in findings)
    if differences := [finding for finding in findings if finding.kind in _DIFFERENCES]:
        tally = listed([f"{counts[kind]:,} {kind}" for kind in _DIFFERENCES if counts[kind]])
        yield Text(
            f"The draft departs from the baseline on {counted(len(differences), 'point')}: {tally}.", strong=True
        )
        if urgent := sum(finding.severity in ("critical", "high") for finding in differences):
            yield Text(f"{counted(urgent, 'point is', 'points are')} of high priority, and listed first.")
    else:
        yield Text(f"No difference was found{'' if is_finished(result) else ' so far'}.", strong=True)
    if counts["review"]:
        yield Text(f"{counted(counts['review'], 'term')} could not be decided, and must be read against the draft.")
    if counts["conforming"]:
        yield Text(f"{counted(counts['conforming'], 'term conforms', 'terms conform')}.")
    if progress := Counter(finding.facts["progress"] for finding in findings if "progress" in finding.facts):
        yield Text(f"Since the last draft: {listed([f'{count:,} {name}' for name, count in progress.items()])}.")


def _by_priority(numbered: _Numbered) -> Iterator[Block]:
    for priority, section in groupby(numbered, key=lambda pair: pair[1].severity):
        yield Heading(f"{priority.capitalize()} priority")
        for number, finding in section:
            yield Heading(f"{number}. {_kind(finding)}: {finding.topic}", 2)
            yield Paragraph([Text(finding.message, finding.citations, _marks(finding))])
            if redline := finding.facts.get("redline"):
                yield Quotation(Text(redline, redline=True))


def _side_by_side(numbered: _Numbered, baseline: str, draft: str) -> Iterator[Block]:
    """The header names the files and each cell its clauses, so these need no footnotes."""
    for heading, kinds in _SECTIONS.items():
        rows = []
        for number, finding in numbered:
            if finding.kind not in kinds:
                continue
            ours, theirs = _sides(finding, baseline)
            said = Text(_kind(finding)) if kinds == _DIFFERENCES else Text(finding.message, marks=_marks(finding))
            about = " ".join((finding.message, finding.facts.get("redline", ""), *(one.quote for one in ours)))
            sides = _clauses(ours, about, baseline), _clauses(theirs, about, draft, finding.kind == "review")
            rows.append(Row([Text(str(number)), Text(finding.topic, quoted=True, strong=True), said, *sides]))
        if rows:
            last = f"How the likely clauses of {draft} begin" if "review" in kinds else f"Draft: {draft}"
            yield from (Heading(heading), Table(["No.", "Term", "Finding", f"Baseline: {baseline}", last], rows))


def _clauses(citations: Sequence[Citation], about: str, usual: str, glimpse: bool = False) -> Text:
    lines = [
        f"{wording.source(one).removeprefix(f'{usual}, ')}: "
        + (f"“{shorten(one.quote, _GLIMPSE, placeholder=' …')}”" if glimpse else extract(one.quote, about))
        for one in citations
    ]
    return Text("\n".join(lines) or "—", quoted=True)


def _how_urgent(findings: Sequence[Finding]) -> str:
    urgent = sum(finding.severity in ("critical", "high") for finding in findings)
    return (
        "" if not urgent else ", with high priority" if urgent == len(findings) else f", {urgent:,} with high priority"
    )


def _opening(number: int, finding: Finding) -> list[Text]:
    return [Text(words) for words in (str(number), finding.topic, _kind(finding), finding.severity.capitalize())]


def _kind(finding: Finding) -> str:
    return finding.kind.replace("_vs_", " against ").replace("_", " ").capitalize()


def _marks(finding: Finding) -> list[str]:
    strange = finding.facts.get("unverified")
    is_said = not strange or "unverified" in finding.message.casefold()
    return wording.marks(finding) + ([] if is_said else [f"Unverified: its sources do not hold {strange}"])


def _fact_names(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(_fact_column(name) for one in findings for name in one.facts if name != "unverified"))


def _fact_column(name: str) -> str:
    return _FACT_COLUMNS.get(name, name.replace("_", " ").capitalize())


def _facts(finding: Finding, names: Sequence[str]) -> list[Text]:
    facts = {_fact_column(name): Text(fact, redline=name == "redline") for name, fact in finding.facts.items()}
    return [facts.get(name, Text("")) for name in names]
