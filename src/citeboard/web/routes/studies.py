"""The studies that `citeboard study` keeps beside the board. They are only shown here, never started."""

from fastapi import APIRouter

from citeboard.evaluation.studies import archive, sections
from citeboard.evaluation.studies.results import Studies
from citeboard.web.problems import or_not_found
from citeboard.web.routes.common import Open
from citeboard.web.routes.reports import Report, as_trees

router = APIRouter(tags=["Studies"])


@router.get("/studies")
def list_studies(workspace: Open) -> Studies:
    """Where each stands, the latest first. `/events` does not tell of them: ask again."""
    return archive.list_studies(archive.studies_folder(workspace.wiring.settings))


@router.get("/studies/{study}")
def draw_study(workspace: Open, study: str) -> Report:
    """The report of the last command, once that has ended with one."""
    with or_not_found():
        report = archive.latest_report(archive.studies_folder(workspace.wiring.settings), study)
    return as_trees(report.title, sections.parts(report))
