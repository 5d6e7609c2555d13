"""The commands that do whole tasks, and score them."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from citeboard.cli.common import Json, Temporal, finish, watching
from citeboard.cli.options import with_run_options
from citeboard.cli.work import Estimate
from citeboard.records.errors import Error

if TYPE_CHECKING:
    from citeboard.evaluation.results import Batch, BatchEstimate, Scores

_Folder = str | None


@with_run_options
def run(
    tasks: Annotated[
        str, typer.Argument(metavar="TASK_DIR|MANIFEST", help="A task, a folder of tasks, or a manifest.")
    ],
    *,
    output_dir: Annotated[str, typer.Option(metavar="DIR", help="Where the results go.")],
    parallel: Annotated[int, typer.Option(metavar="N", help="How many tasks at once [4].", show_default=False)] = 4,
    options: dict[str, Any],
    estimate: Estimate = False,
    board: Annotated[_Folder, typer.Option(metavar="PATH", help="One board for all tasks [one each].")] = None,
    temporal: Temporal = None,
    separate: Annotated[bool, typer.Option("--separate", help="On Temporal: one board each, beside --board.")] = False,
    as_json: Json = False,
) -> None:
    """Do whole tasks in LAB's format, and write their deliverables."""
    from citeboard.evaluation.batch import Runner

    with watching() as observer:
        runner = Runner(
            tasks, output_dir, board=board, separate=separate, temporal=temporal, observer=observer, **options
        )
        result = runner.estimate() if estimate else runner.run(parallel)
    _finish(result, as_json)


def score(
    results: Annotated[str, typer.Argument(metavar="RESULTS_DIR", help="The --output-dir of a run.")],
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The judge: a model, or agent[:NAME].")] = None,
    judge: Annotated[str | None, typer.Option(metavar="NAME", help="A second judge.")] = None,
    budget: Annotated[float | None, typer.Option(metavar="USD", help="The most that judging may cost in all.")] = None,
    concurrency: Annotated[int | None, typer.Option(metavar="N", help="How many model calls at once [8].")] = None,
    context: Annotated[int | None, typer.Option(metavar="TOKENS", help="How much the judges hold.")] = None,
    tasks: Annotated[_Folder, typer.Option(metavar="DIR", help="Where the tasks are, if they have moved.")] = None,
    bench_root: Annotated[_Folder, typer.Option(metavar="DIR", help="Hand over to the scorer of this LAB.")] = None,
    estimate: Estimate = False,
    board: Annotated[_Folder, typer.Option(metavar="PATH", help="The judges' board [in RESULTS_DIR].")] = None,
    as_json: Json = False,
) -> None:
    """Grade the deliverables of tasks against their rubrics."""
    with watching() as observer:
        if bench_root is None:
            from citeboard.evaluation.scoring import Scorer

            options: dict[str, Any] = {"model": model, "budget": budget, "concurrency": concurrency, "context": context}
            scorer = Scorer(results, judge=judge, tasks=tasks, board=board, observer=observer, **options)
            result = scorer.estimate() if estimate else scorer.score()
        elif model or judge or estimate or budget is not None:
            raise Error(
                "LAB's scorer has its own judges and costs. Leave out --model, --judge, --budget and --estimate."
            )
        else:
            from citeboard.evaluation.handover import hand_over

            result = hand_over(results, bench_root, observer)
    _finish(result, as_json)


def _finish(result: "Batch | BatchEstimate | Scores", as_json: bool) -> None:
    from citeboard.cli.verdict import needs_attention
    from citeboard.evaluation.results import Batch, Scores

    if not as_json:
        import citeboard.cli.rendering.tasks  # noqa: F401 (importing it registers what it draws)

    finish(result, as_json)
    if isinstance(result, Batch):
        is_short = any(task.missing or needs_attention(task) for task in result.tasks)
    else:
        is_short = bool(result.problems) or (isinstance(result, Scores) and result.outcome == "incomplete")
    if is_short:
        raise typer.Exit(1)
