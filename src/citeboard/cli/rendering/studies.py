"""A study's forecast and its result."""

from citeboard.cli.rendering.page import Page, draw
from citeboard.cli.rendering.tasks import for_agent, short_path
from citeboard.evaluation.studies.decisions import named
from citeboard.evaluation.studies.results import Forecast, Study
from citeboard.evaluation.studies.sections import dollars, sections, summary
from citeboard.outputs.wording import counted

_MOST_PROBLEMS = 5


@draw.register
def _forecast(forecast: Forecast, page: Page) -> None:
    size = f"  {counted(forecast.cases, 'case')}, {counted(forecast.repetitions, 'repetition')}"
    page.line((forecast.study, "bold"), size)
    rows = [
        [line.name, ", ".join(line.workers), f"{line.trials:,}", f"{line.calls:,}", dollars(line.cost_usd)]
        for line in forecast.lines
    ]
    page.grid(rows, ["Arm", "Workers", "Trials to do", "Calls", "Likely cost"])
    budget = "none (set one with --budget)" if forecast.budget_usd is None else dollars(forecast.budget_usd)
    spent = f" Spent so far: {dollars(forecast.spent_usd)}." if forecast.spent_usd else ""
    page.line(f"Likely cost: {dollars(forecast.cost_usd)}.{spent} Budget: {budget}.")
    if forecast.recipients:
        text = f", with text from {named(list(map(short_path, forecast.documents)))}," if forecast.documents else ""
        page.line((f"The cases{text} would be sent to {', '.join(forecast.recipients)}.", "yellow"))


@draw.register
def _study(study: Study, page: Page) -> None:
    page.line((study.title, "bold"))
    if study.report is None:
        page.grid([[one.arm, f"{one.done:,} of {counted(one.total, 'trial')} done"] for one in study.progress])
        for_agent(study.next_steps, "go on", page)
        return
    page.line((summary(study.report), "dim"))
    for section in sections(study.report):
        if not section.is_detail:
            page.gap()
            for note in section.notes:
                page.line(note)
            if section.rows:
                page.grid(section.rows, section.headers)
    page.gap()
    for problem in study.problems[:_MOST_PROBLEMS]:
        page.line((problem, "yellow"))
    if study.outcome == "incomplete":
        page.line("The same command tries the missing trials again. If the budget ran out, raise --budget.")
    if study.cost_usd:
        page.line(f"Spent so far: {dollars(study.cost_usd)}.")
    page.line("Report: ", (short_path(study.files[-1]), "cyan"))
