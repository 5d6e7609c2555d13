"""Workers' figures, the levers' actions, and replays."""

from citeboard.cli.rendering.page import Page, Part, draw
from citeboard.outputs import wording
from citeboard.outputs.wording import counted
from citeboard.records.workers import Figures, Replay, Workers

_MOST_ROWS = 15
_HEADERS = ["Replies", "Claims", "Invented", "Overturned", "Toxicity", "Quality gap"]


@draw.register
def _workers(report: Workers, page: Page) -> None:
    if not report.workers:
        page.line(f"No model or agent has replied{f' in run {report.run}' if report.run else ' yet'}.")
        return
    rows: list[list[Part]] = [
        [one.worker, (one.state, "bold red" if one.state == "frozen" else ""), _shown(one.reliability), *_cells(one)]
        for one in report.workers
    ]
    page.grid(rows, ["Worker", "State", "Reliability", *_HEADERS])
    for one in report.workers:
        if one.until:
            page.gap()
            page.line((f"{one.worker} is frozen until {one.until[:10]}. {one.reason}", "yellow"))
            page.line((f"Let it work again with `citeboard release {one.worker}`.", "dim"))
    if report.runs:
        page.gap()
        page.grid([[one.run, *_cells(one)] for one in report.runs[-_MOST_ROWS:]], ["Run", *_HEADERS])
    if report.actions:
        page.heading("Latest actions" if len(report.actions) > _MOST_ROWS else "Actions")
    for action in report.actions[-_MOST_ROWS:]:
        page.line((action.at[:16].replace("T", " "), "dim"), f"  {action.worker} ", (action.action, "bold"), indent=2)
        page.line(action.reason, indent=4)


@draw.register
def _replay(replay: Replay, page: Page) -> None:
    if line := wording.outcome_line(replay):
        page.line((line, "bold yellow"))
    if replay.outcome == "waiting":
        page.line(f"Then `citeboard replay {replay.run}` prints the report.")
        return
    changed = [one for one in replay.decisions if set(one.replays) - {one.original}]
    if not replay.decisions:
        page.line(f"Run {replay.replayed} has no decision that a worker made, so there is nothing to replay.")
    elif replay.disagreement is not None:
        made = counted(sum(one.disagreement is not None for one in replay.decisions), "decision")
        page.line(f"Run {replay.replayed} was replayed {replay.times} times: {len(changed)} of {made} changed.")
        page.gap()
        page.grid(
            [
                ("Disagreement", _shown(replay.disagreement), ("replays that differ from the commonest", "dim")),
                ("Incoherence", _shown(replay.incoherence), ("how much of the change is scatter", "dim")),
                ("Illusion delta", _shown(replay.illusion_delta), ("above 0, the run looks surer than it is", "dim")),
            ]
        )
    if changed:
        page.gap()
        rows = [
            (
                f"{one.kind} {one.job}",
                one.on,
                one.original,
                "; ".join(f"{how} ({n})" for how, n in one.replays.items()),
            )
            for one in changed
        ]
        page.grid(rows, ["Job", "On", "In the run", "Replayed"])
    page.line((f"Run {replay.run} · {counted(replay.usage.calls, 'call')} · ${replay.usage.cost_usd:.4f}", "dim"))


def _cells(figures: Figures) -> list[Part]:
    counts = figures.replies, figures.claims, figures.invented, figures.overturned
    return [*(f"{count:,}" for count in counts), _shown(figures.toxicity), _shown(figures.quality_gap)]


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.2f}"
