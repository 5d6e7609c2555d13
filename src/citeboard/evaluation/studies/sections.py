"""A report in words, tables and charts: the same in a terminal, a file and the workspace."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeboard import charts
from citeboard.charts import Html, Interval, Series
from citeboard.evaluation.studies.decisions import FEWEST_CASES, named
from citeboard.evaluation.studies.results import ArmResult, Cheapest, Comparison, Report, SliceResult, Trial
from citeboard.evaluation.studies.statistics import Bounds
from citeboard.outputs.wording import counted

_MOST_CASES = 200
_NOTHING = "–"


class Section(NamedTuple):
    title: str
    notes: Sequence[str] = ()
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    chart: Html | None = None
    is_detail: bool = False  # too much for a terminal


def sections(report: Report) -> list[Section]:
    makers = (_findings, _arms, _differences, _costs, _slices, _cases, _method)
    return [section for make in makers for section in make(report)]


def parts(report: Report) -> Iterator[Html]:
    yield charts.paragraph(summary(report))
    for section in sections(report):
        yield charts.heading(section.title)
        yield from map(charts.paragraph, section.notes)
        if section.chart:
            yield section.chart
        if section.rows:
            yield charts.table(section.headers, section.rows)


def as_html(report: Report) -> str:
    return charts.page(report.title, *parts(report))


def summary(report: Report) -> str:
    judge = f", judged by {report.judge}" if report.judge else ""
    return (
        f"Version {report.version}: {counted(report.cases, 'case')}, {counted(len(report.arms), 'arm')}, "
        f"{counted(report.repetitions, 'repetition')}. Scored by {', '.join(report.scorers)}{judge}."
    )


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return "$0" if not amount else f"${amount:,.2f}" if amount >= 1 else f"${amount:.{4 if amount >= 0.001 else 6}f}"


def _findings(report: Report) -> Iterator[Section]:
    notes = [f"Gate {report.gate.state}. {report.gate.reason}"] if report.gate else []
    notes += [_finding(one, report.margin) for one in report.comparisons]
    notes += [_choice(one, report.margin) for one in report.cheapest]
    if notes:
        yield Section("Findings", notes)


def _finding(one: Comparison, margin: float) -> str:
    arm, against = f"“{one.arm}”", f"“{one.against}”"
    figures = f"{_points(one.difference)} points (95% interval {_between(one.interval)})"
    return {
        "indeterminate": f"{arm} against {against} is indeterminate. {one.reason}",
        "inconclusive": f"{arm} against {against} is inconclusive: {figures}. That does not show them to be alike.",
        "equivalent": f"{arm} is within {100 * margin:g} points of {against}: {figures}.",
    }.get(one.verdict, f"{arm} is {one.verdict} than {against}: {figures}.")


def _choice(one: Cheapest, margin: float) -> str:
    role = "all roles" if one.role == "all" else f"the {one.role}"
    if one.arm is None:
        return f"The cheapest model for {role} is indeterminate: there are too few cases, or too many missing."
    why = "did best" if one.arm == one.best else f"is shown to be within {100 * margin:g} points of “{one.best}”"
    told = f"The cheapest sound model for {role} is {one.model}: “{one.arm}” {why}."
    doubt = f" Cheaper, and neither measurably worse nor shown to be as good: {named(one.undecided)}."
    return told + doubt * bool(one.undecided)


def _arms(report: Report) -> Iterator[Section]:
    rows = [
        [arm.name, _percent(arm.success), _range(arm.interval), *(f"{count:,}" for count in arm.marks.values())]
        for arm in report.arms
    ]
    bars = [Interval(arm.name, arm.success, *(arm.interval or ())) for arm in report.arms]
    chart = charts.interval_chart("Each arm, with its 95% interval", bars, "Share of cases", percent=True)
    headers = ["Arm", "Success", "95% interval", "Right", "Wrong", "Unanswered", "Missing"]
    yield Section("Success", (), headers, rows, chart)


def _differences(report: Report) -> Iterator[Section]:
    found = report.comparisons + ([report.gate.comparison] if report.gate and report.gate.comparison else [])
    rows = [
        [
            f"{one.arm} − {one.against}",
            *(f"{count:,}" for count in (one.pairs, len(one.gained), len(one.lost))),
            *(_points(one.difference), _between(one.interval), _p(one.p), _p(one.p_holm), one.verdict),
        ]
        for one in found
    ]
    bars = [
        Interval(row[0], 100 * one.difference, *(100 * end for end in one.interval))
        for one, row in zip(found, rows, strict=True)
        if one.interval and one.difference is not None
    ]
    chart = charts.interval_chart("Each difference, with its 95% interval", bars, "Points") if bars else None
    headers = ["Arms", "Pairs", "Gained", "Lost", "Points", "95% interval", "p", "Holm", "Verdict"]
    if rows:
        yield Section("Paired differences", (), headers, rows, chart)


def _costs(report: Report) -> Iterator[Section]:
    rows = [
        [
            *(arm.name, _workers(arm, report.arms), f"{arm.calls:,}", dollars(arm.cost_usd)),
            *(_NOTHING if one is None else dollars(one) for one in (arm.cost_per_case_usd, arm.cost_per_success_usd)),
        ]
        for arm in report.arms
    ]
    points = [
        Series(arm.name, [(100 * arm.cost_per_case_usd, arm.success)], [arm.interval])
        for arm in report.arms
        if arm.cost_per_case_usd is not None and arm.interval
    ]
    chart = charts.scatter_chart("Quality against cost", points, "Dollars for 100 cases", "Success", y_percent=True)
    is_free = not any(arm.cost_usd for arm in report.arms)
    headers = ["Arm", "Workers", "Calls", "In all", "A case", "A success"]
    yield Section("Cost", (), headers, rows, None if is_free else chart, is_detail=is_free)


def _workers(arm: ArmResult, arms: Sequence[ArmResult]) -> str:
    models = " + ".join(dict.fromkeys(filter(None, (arm.reader, arm.writer, arm.reviewer))))
    is_plainer = arm.retrieval == "keywords" and any(other.retrieval != "keywords" for other in arms)
    return ", ".join(filter(None, (models, arm.runtime, arm.effort, "keywords only" * is_plainer)))


def _slices(report: Report) -> Iterator[Section]:
    def cell(one: SliceResult) -> str:
        gap = f" ({_points(one.difference)}; {_between(one.interval)})" if one.interval else ""
        return _percent(one.success) + gap

    rows = [[f"{one.by}: {one.value}", f"{one.cases:,}", *map(cell, one.arms)] for one in report.slices]
    note = (
        f"With {FEWEST_CASES} cases or more, the points gained on the first arm and their interval are in brackets. "
        "Slices decide nothing: of many, some differ by chance."
    )
    if rows:
        headers = ["Slice", "Cases", *(arm.name for arm in report.arms)]
        yield Section("Slices", [note] * (len(report.arms) > 1), headers, rows, is_detail=True)


def _cases(report: Report) -> Iterator[Section]:
    failed = [trial for trial in report.trials if trial.mark != "right"]

    def row(trial: Trial) -> list[str]:
        arm = trial.arm + f" ({trial.repetition})" * (report.repetitions > 1)
        return [trial.case, arm, trial.mark, trial.reason or trial.answer.replace("not_found", "(not found)")]

    notes = [f"The first {_MOST_CASES} of {len(failed):,}. The JSON report has all."] * (len(failed) > _MOST_CASES)
    if failed:
        headers = ["Case", "Arm", "Mark", "First line, or reason"]
        yield Section(
            "Trials that did not succeed", notes, headers, list(map(row, failed[:_MOST_CASES])), is_detail=True
        )


def _method(report: Report) -> Iterator[Section]:
    notes = [
        "The unit is the case, and its score is the share of its repetitions that succeeded. An unanswered trial is "
        "the worker's failure and scores nothing. A missing one is a failure of infrastructure or budget, and takes "
        "its case out of both sides of a comparison.",
        "p is that of the exact paired permutation test, and Holm's correction covers all comparisons with the first "
        "arm. Each interval of a difference is the percentile bootstrap's, widened to Tango's score interval, and is "
        "not corrected. Cases are taken to be independent.",
        f"Frozen {report.frozen}, release {report.release}. Plan {report.plan[:12]}, dataset {report.dataset[:12]}.",
    ]
    yield Section("Method", notes, is_detail=True)


def _percent(share: float | None) -> str:
    return _NOTHING if share is None else f"{share:.1%}"


def _range(bounds: Bounds | None) -> str:
    return " to ".join(map(_percent, bounds)) if bounds else _NOTHING


def _points(share: float | None) -> str:
    return _NOTHING if share is None else f"{100 * share:+.1f}"


def _between(bounds: Bounds | None) -> str:
    return " to ".join(map(_points, bounds)) if bounds else _NOTHING


def _p(p: float | None) -> str:
    return _NOTHING if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
