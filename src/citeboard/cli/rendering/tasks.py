"""Batches of tasks, and their scores."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from citeboard.cli.rendering.page import Page, draw
from citeboard.evaluation.results import Batch, BatchEstimate, CriterionResult, Scores, Tally, TaskEstimate, TaskRun
from citeboard.outputs import wording
from citeboard.outputs.wording import counted

_STYLES = {"completed": "green", "failed": "bold red"}
_ON_BOARD = {"yes": "on the board", "apart": "on the board, in two entries", "no": "not on the board"}
_MOST_LISTED = 60  # misses


@draw.register
def _batch(batch: Batch, page: Page) -> None:
    for task in batch.tasks:
        state = "already finished" if task.skipped and task.outcome == "completed" else task.outcome
        cost = f"  ${task.usage.cost_usd:.4f}" if task.usage.cost_usd else ""
        page.line((task.task, "bold"), "  ", (state, _STYLES.get(task.outcome, "yellow")), (cost, "dim"))
        for file in task.files:
            page.line((short_path(file), "cyan"), indent=2)
        unread = [line for line in wording.coverage_lines(task) if line.startswith(("Not read", "And "))]
        for line in filter(None, (_why(task), *task.notes, *unread)):
            page.line((line, "yellow"), indent=2)
    page.gap()
    outcomes = ", ".join(f"{count} {name}" for name, count in Counter(task.outcome for task in batch.tasks).items())
    cost = f" Spent so far: ${batch.cost_usd:.4f}." if batch.cost_usd else ""
    page.line(f"{counted(len(batch.tasks), 'task')}: {outcomes}.{cost}")
    if any(task.model == "local" and task.files for task in batch.tasks):
        page.line(("No model was named, so the files hold findings and extracts only. Name one with --model.", "dim"))
    for_agent(batch.next_steps, "write the files", page)


def _why(task: TaskRun) -> str:
    if task.outcome == "paused":
        return f"{task.reason} Give this command again to go on."
    return "" if task.outcome == "waiting" else wording.outcome_line(task) if task.run else task.reason or ""


def short_path(file: str) -> str:
    return str(Path(file).relative_to(Path.cwd())) if Path(file).is_relative_to(Path.cwd()) else file


def for_agent(steps: Sequence[str], then: str, page: Page) -> None:
    if steps:
        page.heading("Jobs wait for an agent. Take them with")
        for step in steps:
            page.line(step, indent=2)
        page.line("Hand each reply in with `citeboard jobs submit GRANT FILE` and the same --board.")
        page.line(f"When none is left, give this command again to {then}.")


@draw.register
def _estimate(estimate: BatchEstimate, page: Page) -> None:
    def figures(one: TaskEstimate | BatchEstimate) -> list[str]:
        return [f"{one.calls:,}", f"{one.reused:,}", f"{one.input_tokens:,}", _dollars(one.cost_usd)]

    rows = [[one.task, *figures(one), one.writer, ", ".join(one.deliverables)] for one in estimate.tasks]
    rows.append(["In all", *figures(estimate)])
    page.grid(rows, ["Task", "Calls", "Reused", "Tokens in", "Likely cost", "Model", "Files"])
    for problem in estimate.problems:
        page.line((problem, "yellow"))
    budget = "none" if estimate.budget_usd is None else f"${estimate.budget_usd:g}"
    page.line((f"Budget: {budget}. Finished tasks are left out. Nothing was called.", "dim"))


@draw.register
def _scores(scores: Scores, page: Page) -> None:
    misses = sum(task.n_criteria - task.n_passed for task in scores.tasks)
    for task in scores.tasks:
        standing = ("  All pass", "green") if task.all_pass else ("  Near pass" * task.near_pass, "yellow")
        page.line((task.task, "bold"), f"  {task.summary}", standing)
        for result in task.criteria_results if misses <= _MOST_LISTED else ():
            if result.verdict != "pass":
                page.line(f"{result.id} {result.title}", (f"  {_told(result)}", "dim"), indent=2)
    if scores.tasks:
        page.gap()
        rows = [_row(kind, tally) for kind, tally in scores.by_type.items() if len(scores.by_type) > 1]
        headers = [
            "Type",
            "Tasks",
            "Criteria passed",
            "Ungraded",
            "All-pass",
            "Near-pass",
            "$ a task",
            "All-pass per $",
        ]
        page.grid([*rows, _row("All", scores.total)], headers)
        page.gap()
        found = Counter[str](
            result.on_board for task in scores.tasks for result in task.criteria_results if result.on_board
        )
        if found:
            page.line(
                f"Misses: {'; '.join(f'{found[key]} {words}' for key, words in _ON_BOARD.items() if found[key])}."
            )
        cost = f" for ${scores.judging_cost_usd:.4f}" if scores.judging_cost_usd else ""
        page.line((f"Judged by {scores.tasks[0].judge_model}{cost}. Each task's scores.json has the reasons.", "dim"))
    for problem in scores.problems:
        page.line((problem, "yellow"))
    for_agent(scores.next_steps, "get the scores", page)


def _told(result: CriterionResult) -> str:
    if result.verdict == "ungraded":
        return f"ungraded: {wording.folded(result.reasoning)}"
    return " ".join([_ON_BOARD.get(result.on_board or "", "failed"), *(lead.id for lead in result.entries)])


def _row(kind: str, tally: Tally) -> list[str]:
    passed = f"{tally.passed:g} of {tally.criteria} ({tally.passed / tally.criteria:.1%})"
    counts = (f"{count:g}" for count in (tally.ungraded, tally.all_pass, tally.near_pass))
    per_dollar = "–" if tally.all_pass_per_dollar is None else f"{tally.all_pass_per_dollar:.2f}"
    return [kind, str(tally.tasks), passed, *counts, f"{tally.cost_per_task_usd:.4f}", per_dollar]


def _dollars(amount: float | None) -> str:
    return "no known price" if amount is None else f"${amount:.4f}"
