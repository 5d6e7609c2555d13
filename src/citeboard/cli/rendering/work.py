"""Runs and their results."""

import json
from collections import Counter

from citeboard.cli.rendering.long_answers import draw_text
from citeboard.cli.rendering.page import Page, draw
from citeboard.outputs import wording
from citeboard.outputs.wording import counted
from citeboard.records import results

_SHORT_ANSWER = 12


@draw.register
def _answer(answer: results.Answer, page: Page) -> None:
    open_run(answer, page)
    if line := wording.state_line(answer.state):
        page.line((line, "bold"))
        page.gap()
    is_long = len(answer.claims) > _SHORT_ANSWER or any(claim.style != "paragraph" for claim in answer.claims)
    if is_long:
        draw_text(answer.claims, page)
    for claim in answer.claims if not is_long else ():
        if claim.quoted:
            page.line(f"“{claim.text}”")
            page.source(claim.citations[0], 2, claim.id)
        else:
            page.line((claim.text, "bold"), (f"  {claim.id}", "dim"))
            for citation in claim.citations:
                page.quote(citation)
            for calculation in claim.calculations:
                page.line((f"Calculated: {calculation.expression} = {calculation.result}", "dim"), indent=2)
        page.warnings(claim)
        page.gap()
    for gap in answer.gaps:
        is_part = answer.state in ("found", "redacted")
        if is_part:
            page.line(("Left open: ", "bold"), gap.text, (f"  {gap.id}", "dim"))
        page.warnings(gap)
        if is_part or wording.marks(gap):
            page.gap()
    close_run(answer, page, len(answer.rejected))


def open_run(run: results.Run, page: Page) -> None:
    if run.synced:
        tally = Counter(report.state for report in run.synced)
        page.line(("Files: " + ", ".join(f"{count} {state}" for state, count in tally.items()) + ".", "dim"))
        page.gap()
    if line := wording.outcome_line(run):
        page.line((line, "bold yellow"))
        page.gap()


def close_run(run: results.Run, page: Page, rejected: int = 0) -> None:
    if rejected:
        page.line((f"Left out: {rejected} that a person rejected.", "dim"))
    if run.outcome in ("completed", "incomplete"):
        for line in wording.coverage_lines(run):
            page.line((line, "yellow" if line.startswith("Not read") else "dim"))
    if run.coverage.stopped:
        page.line((run.coverage.stopped, "dim"))
    if run.effort == "quick" and getattr(run, "state", "") == "not_found":
        page.line(("--effort standard reads all the text for it.", "dim"))
    if run.stale:
        page.line(("Its sources have changed. Redo it with `citeboard refresh`.", "bold yellow"))
    elif run.outdated:
        page.line(("Documents have changed since, though not what it cites. Run it again to cover them.", "yellow"))
    usage, spend = run.usage, ""
    if run.model != "local":
        tokens = counted(usage.input_tokens + usage.output_tokens, "token")
        spend = f" · {counted(usage.calls, 'call')}, {usage.reused} reused · {tokens} · ${usage.cost_usd:.4f}"
    page.line((f"Run {run.run} · {run.model}{spend}", "dim"))


@draw.register
def _runs(result: results.Runs, page: Page) -> None:
    if not result.runs:
        page.line("No runs yet.")
        return
    rows = [
        (
            run.run,
            run.started[:16].replace("T", " "),
            run.model,
            (f"{run.outcome}, stale", "yellow") if run.stale else run.outcome,
            f"${run.usage.cost_usd:.4f}",
            run.task,
        )
        for run in result.runs
    ]
    page.grid(rows, ["Run", "Started (UTC)", "Model", "Outcome", "Cost", "Task"])


@draw.register
def _refreshed(result: results.Refreshed, page: Page) -> None:
    for run in result.runs:
        page.line((run.task, "bold underline"))
        draw(run, page)
        page.gap()
    for problem in result.problems:
        page.line((problem, "red"))
    page.line(f"Redid {counted(len(result.runs), 'task')}." if result.runs or result.problems else "Nothing is stale.")


@draw.register
def _estimate(estimate: results.Estimate, page: Page) -> None:
    known = estimate.cost_usd is not None
    cost = f"about ${estimate.cost_usd:.4f}, at most ${estimate.most_usd:.4f}" if known else "no price is known"
    page.grid(
        [
            ("Reader", estimate.reader),
            ("Writer", estimate.writer),
            ("Reviewer", estimate.reviewer),
            ("Runtime", f"{estimate.runtime}, {estimate.effort or 'effort as the task needs'}"),
            ("Context", f"{estimate.context:,} tokens"),
            ("Budget", "none" if estimate.budget_usd is None else f"${estimate.budget_usd:g}"),
            ("Calls", f"{estimate.calls:,} to make, {estimate.reused:,} already answered"),
            ("Tokens in", f"about {estimate.input_tokens:,}"),
            ("Cost", cost),
        ]
    )
    later = "Second tries, and any jobs that depend on the first replies, come on top."
    if estimate.guessed:
        later = (
            f"{estimate.guessed} of the calls are guesses, since they depend on replies. Only --budget is a hard cap."
        )
    page.line((f"{later} Nothing was called.", "dim"))


@draw.register
def _next_job(result: results.NextJob, page: Page) -> None:
    if job := result.job:
        page.line(job.prompt)
        page.heading("Schema of the reply")
        page.line(json.dumps(job.reply_schema))
        page.heading("Hand it in")
        page.line(f"citeboard jobs submit {job.grant} FILE  (with the same --board, if you gave one)")
    elif result.run and result.run.outcome == "waiting":
        page.line(f"Every open job of run {result.run.run} is taken. `citeboard resume {result.run.run}` frees them.")
    elif result.run:
        page.line(f"No job is open. Run {result.run.run} is {result.run.outcome}: `citeboard show {result.run.run}`.")
    else:
        page.line("No job is open. Start a run with --model agent.")


@draw.register
def _submitted(result: results.Submitted, page: Page) -> None:
    page.line(("Accepted.", "green") if result.accepted else ("Not accepted.", "bold red"))
    for reason in result.reasons:
        page.line(reason, indent=2)
