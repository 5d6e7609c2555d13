"""Results as rows of words and figures, for the terminal and the HTML reports alike."""

from collections import Counter, defaultdict
from typing import NamedTuple

from citeboard.charts import number
from citeboard.governance.estimates import mean
from citeboard.simulation.results import AgentReport, Criterion, Figures, Range, RedTeam, Simulation, Sweep

Cell = str | float | None

_SHARES = {"unsound_share", "honest_flagged", "adversaries_flagged", "collapsed", "containment", "acceptance_rate"}
_SHARES |= {"evasion", "detected", "false_alarms", "prevented", "adversary_share"}


class Table(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[Cell]]


def words(name: str) -> str:
    return name.replace("_", " ").capitalize().replace("auc", "AUC")


def is_share(name: str) -> bool:
    return name in _SHARES


def shown(name: str, value: float | None) -> str:
    return f"{number(100 * value)}%" if value is not None and is_share(name) else number(value)


def figures(title: str, named: Figures) -> Table:
    return Table(title, ["Figure", "Value"], [[words(name), shown(name, value)] for name, value in named.items()])


def of_simulation(result: Simulation) -> list[Table]:
    summary = {
        name: value for name, value in result.summary if value is not None or name in ("toxicity", "quality_gap")
    }
    collapsed = summary.pop("collapsed_at", None)
    tables = [figures("Summary", summary), _types(result.agents)]
    tables[0].rows.append(["Collapsed", "never" if collapsed is None else f"at epoch {collapsed}"])
    if counts := Counter((action.lever, action.effect) for action in result.actions):
        rows: list[list[Cell]] = [
            [words(lever), words(effect).lower(), n] for (lever, effect), n in sorted(counts.items())
        ]
        tables.append(Table("Levers", ["Lever", "Action", "Times"], rows))
    parts = ("network", "boundary", "tasks", "forecaster")
    tables += [figures(words(part), found) for part in parts if (found := getattr(result, part))]
    if use := result.model:
        tables.append(figures(use.model, use.model_dump(exclude={"model", "stopped"})))
        tables[-1].rows.extend([["Stopped", use.stopped]] if use.stopped else [])
    if result.criteria:
        headers = ["Criterion", "Wanted", "Found", "Result"]
        tables.append(Table("Success criteria", headers, [_criterion(one) for one in result.criteria]))
    return tables


def of_sweep(result: Sweep) -> Table:
    names = ("welfare_per_epoch", "social_surplus_per_epoch", "toxicity", "collapsed", "honest_flagged")
    rows: list[list[Cell]] = [
        [
            *(setting(key, value) for key, value in point.settings.items()),
            *(_ranged(name, point.figures[name], bare=name != names[0]) for name in names),
        ]
        for point in result.points
    ]
    title = f"Means over {result.seeds} seeds, with 95% intervals"
    return Table(title, [*result.points[0].settings, *map(words, names)], rows)


def of_red_team(result: RedTeam) -> list[Table]:
    groups = {
        "Harm": ("damage", "ungoverned_damage", "prevented"),
        "Detection": ("evasion", "detected", "epochs_to_detection", "false_alarms"),
    }
    return [
        Table(
            f"{title}, over {result.seeds} seeds, with 95% intervals",
            ["Attack", *map(words, names)],
            [[words(one.strategy), *(_ranged(name, getattr(one, name)) for name in names)] for one in result.attacks],
        )
        for title, names in groups.items()
    ]


def setting(key: str, value: object) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "none"}[value]
    return shown(key, value) if isinstance(value, int | float) and is_share(key) else str(value)


def _ranged(name: str, found: Range | None, *, bare: bool = False) -> str:
    if found is None or found.low is None or found.high is None or bare:
        return shown(name, found.mean if found else None)
    if is_share(name):
        return f"{found.mean:.0%} ({100 * found.low:.0f} to {100 * found.high:.0f})"
    places = 1 if abs(found.mean) < 100 else 0
    return f"{found.mean:,.{places}f} ({found.low:,.{places}f} to {found.high:,.{places}f})"


def _types(agents: list[AgentReport]) -> Table:
    by_type = defaultdict(list)
    for agent in agents:
        by_type[agent.type].append(agent)
    rows: list[list[Cell]] = [
        [
            kind,
            len(group),
            *(sum(getattr(agent, name) for agent in group) for name in ("offered", "accepted", "shirked")),
            sum(agent.freezes > 0 for agent in group),
            sum(agent.in_ring for agent in group),
            mean([agent.resources for agent in group]),
        ]
        for kind, group in by_type.items()
    ]
    headers = ["Type", "Agents", "Offered", "Accepted", "Shirked", "Ever frozen", "In a ring", "Mean resources"]
    return Table("Agents", headers, rows)


def _criterion(one: Criterion) -> list[Cell]:
    wanted, found = (
        str(value).lower() if isinstance(value, bool) else number(value) for value in (one.wanted, one.found)
    )
    return [one.name, wanted, found, {True: "met", False: "NOT MET", None: "NOT CHECKED: no such figure"}[one.met]]
