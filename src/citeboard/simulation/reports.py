"""Results as the parts of an HTML page. The first chart of each is its main one."""

from collections import defaultdict

from citeboard import charts
from citeboard.charts import Html, Interval, Series
from citeboard.simulation import tables
from citeboard.simulation.results import MeasuredLog, Range, RedTeam, Simulation, Sweep
from citeboard.simulation.tables import Table, is_share, words

Reportable = Simulation | Sweep | RedTeam | MeasuredLog

_MOST_ROWS, _MOST_DOTS, _MOST_BARS = 200, 300, 40
_CAVEAT = "These agents follow simple assumed rules. The figures compare policies; they do not predict a real swarm."


def title(result: Reportable) -> str:
    match result:
        case Simulation():
            return f"Simulation of {result.scenario}, seed {result.seed}"
        case Sweep():
            return f"Sweep of {result.scenario}"
        case RedTeam():
            return f"Red team against {result.scenario}: robustness {result.robustness:.2f}, grade {result.grade}"
        case MeasuredLog():
            return f"Metrics of {result.log}" + (f", the last of its {result.runs} runs" if result.runs > 1 else "")


def parts(result: Reportable) -> list[Html]:
    match result:
        case Simulation():
            return [*_simulation(result), charts.paragraph(_CAVEAT)]
        case Sweep():
            return [*_sweep(result), charts.paragraph(_CAVEAT)]
        case RedTeam():
            return [*_red_team(result), charts.paragraph(_CAVEAT)]
        case MeasuredLog():
            bars = [(name, figures["toxicity_rate"]) for name, figures in result.agents.items()]
            bars = [
                ("All", result.metrics["toxicity_rate"]),
                *sorted(bars, key=lambda bar: -(bar[1] or 0))[:_MOST_BARS],
            ]
            chart = charts.bar_chart("Toxicity, worst initiators first", bars, "Toxicity of accepted work")
            return [chart, *_table(tables.figures("Metrics", result.metrics))]


def _simulation(result: Simulation) -> list[Html]:
    def over_time(name: str, unit: str, *fields: str) -> Html:
        series = [Series(words(field), [(one.epoch, getattr(one, field)) for one in result.epochs]) for field in fields]
        return charts.line_chart(name, series, "Epoch", unit)

    by_type = defaultdict(list)
    for agent in result.agents:
        by_type[agent.type].append((agent.reputation, agent.resources))
    dots = [Series(kind, points[:_MOST_DOTS]) for kind, points in by_type.items()]
    sanctions = [action for action in result.actions if action.agent or action.lever == "forecaster"]
    heading = "What the levers did" + (f": the first {_MOST_ROWS} actions" if len(sanctions) > _MOST_ROWS else "")
    rows: list[list[tables.Cell]] = [
        [one.epoch, one.agent or "everyone", f"{words(one.lever)}: {words(one.effect).lower()}", one.reason]
        for one in sanctions[:_MOST_ROWS]
    ]
    summary, *others = tables.of_simulation(result)
    return [
        charts.paragraph(result.description),
        *_table(summary),
        over_time("Welfare", "In the epoch", "welfare", "social_surplus"),
        over_time("Quality", "Probability", "toxicity", "quality_gap", *(["risk"] if result.forecaster else [])),
        over_time("Activity", "Count", "interactions", "accepted", "barred"),
        charts.scatter_chart("Where the agents ended", dots, "Reputation", "Resources"),
        *(part for table in others for part in _table(table)),
        *_table(tables.figures("All metrics", result.metrics)),
        *(_table(Table(heading, ["Epoch", "Agent", "Action", "Reason"], rows)) if rows else []),
    ]


def _sweep(result: Sweep) -> list[Html]:
    names = ("welfare_per_epoch", "social_surplus_per_epoch", "toxicity", "unsound_share", "collapsed")
    drawn = [_sweep_chart(result, name) for name in names]
    return [*drawn, *_table(tables.of_sweep(result))]


def _sweep_chart(result: Sweep, name: str) -> Html:
    """Against the first setting if that is a number, with a line for each combination of the others."""
    across, *others = result.points[0].settings
    heading = f"{words(name)}: means of {result.seeds} seeds, with 95% intervals"
    lines: dict[str, list[tuple[float, Interval]]] = defaultdict(list)
    for point in result.points:
        x = point.settings[across]
        if isinstance(x, bool) or not isinstance(x, int | float):
            rows = [_interval(_label(one.settings), one.figures[name]) for one in result.points]
            return charts.interval_chart(heading, rows, words(name), percent=is_share(name))
        lines[_label({key: point.settings[key] for key in others})].append((x, _interval("", point.figures[name])))
    ordered = {label: sorted(line, key=lambda point: point[0]) for label, line in lines.items()}
    series = [
        Series(label, [(x, y.value) for x, y in line], [(y.low, y.high) for _, y in line])
        for label, line in ordered.items()
    ]
    percent = {"x_percent": is_share(across), "y_percent": is_share(name)}
    return charts.line_chart(heading, series, words(across.rpartition(".")[2]), words(name), **percent)


def _label(settings: dict[str, bool | int | float | str | None]) -> str:
    return ", ".join(
        value if isinstance(value, str) else f"{key.rpartition('.')[2]} {tables.setting(key, value)}"
        for key, value in settings.items()
    )


def _red_team(result: RedTeam) -> list[Html]:
    def by_attack(name: str, unit: str) -> Html:
        rows = [_interval(words(attack.strategy), getattr(attack, name)) for attack in result.attacks]
        return charts.interval_chart(words(name), rows, unit, percent=is_share(name))

    harm, detection = tables.of_red_team(result)
    return [
        by_attack("damage", "Harm of unsound work that was accepted, in a run"),
        *_table(harm),
        by_attack("evasion", "Bad work that drew no sanction in its epoch"),
        by_attack("epochs_to_detection", "From the first bad work, in the runs where it was detected"),
        *_table(detection),
    ]


def _interval(name: str, found: Range | None) -> Interval:
    return Interval(name, found.mean, found.low, found.high) if found else Interval(name, None)


def _table(table: Table) -> list[Html]:
    return [charts.heading(table.title), charts.table(table.headers, table.rows)]
