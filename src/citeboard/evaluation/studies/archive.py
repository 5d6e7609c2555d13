"""The folder of a study's results: its versions, its frozen reports, and where it stands."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from citeboard.evaluation.files import is_in_use, read_object, write_object, writing
from citeboard.evaluation.studies.results import Report, Standing, Studies
from citeboard.evaluation.waybill import read_waybill
from citeboard.records.errors import Error
from citeboard.settings import Settings
from citeboard.store.journal import timestamp
from citeboard.store.location import place_of

_STANDING, _PLAN = "study.json", "plan.json"
_WITH_WORKERS = "The workers have it. These counts are from when its command left: give that again for the report."


def studies_folder(chosen: Settings) -> Path:
    """Beside the board and not in it: a study keeps copies of documents, which a purge of the board would not reach."""
    board = place_of(chosen.board)
    if isinstance(board, Path):
        return board.with_name(f"{board.name}-studies")
    return Path.cwd() / f".{board.schema}-studies"


def version_of(folder: Path, digest: str, plan: dict[str, object]) -> int:
    """A plan that has been run before has its old number."""
    number = 1
    while (file := folder / f"v{number}" / _PLAN).exists():
        if read_object(file).get("plan") == digest:
            return number
        number += 1
    write_object(file, {"plan": digest, "fixed": timestamp(time.time()), **plan})
    return number


def freeze(folder: Path, report: Report) -> tuple[Report, list[Path]]:
    """No report is ever rewritten. One that says something new, as after a retry, goes beside the earlier ones."""
    from citeboard.evaluation.studies.sections import as_html

    number, said = 1, report.model_dump(mode="json")
    while (file := folder / f"v{report.version}" / f"report{f'-{number}' * (number > 1)}.json").exists():
        if (earlier := read_object(file)) | {"frozen": report.frozen} == said:
            report = Report.model_validate(earlier)
            break
        number += 1
    if not (page := file.with_suffix(".html")).exists() or not file.exists():
        with writing(page):
            page.write_bytes(as_html(report).encode(errors="replace"))
    if not file.exists():
        write_object(file, said)
    return report, [file, page]


def note(folder: Path, standing: Standing) -> None:
    write_object(folder / _STANDING, standing.model_dump(mode="json", include=set(Standing.model_fields)))


def list_studies(studies: Path) -> Studies:
    found = filter(None, (_standing(file.parent) for file in studies.glob(f"*/{_STANDING}")))
    return Studies(studies=sorted(found, key=lambda one: one.updated, reverse=True))


def latest_report(studies: Path, name: str) -> Report:
    standing = next((one for one in list_studies(studies).studies if one.study == name and one.files), None)
    if standing is None:
        raise Error(f"No study called {name} has a report. Run it to its end with `citeboard study`.")
    file = studies / name / f"v{standing.version}" / Path(standing.files[0]).name
    try:
        return Report.model_validate(read_object(file))
    except ValidationError:
        raise Error(f"{file} is not a report. Run the study again.") from None


def _standing(folder: Path) -> Standing | None:
    was_in_use = is_in_use(folder)  # asked on both sides of the reading, as its command may begin or end meanwhile
    try:
        standing = Standing.model_validate(read_object(folder / _STANDING) | {"study": folder.name})
    except (Error, ValidationError):
        return None
    if standing.outcome == "running" and not (was_in_use or is_in_use(folder)):
        with suppress(Error):
            if read_waybill(folder).sent:
                standing.problems = [_WITH_WORKERS]
                return standing
        standing.outcome = "paused"
    return standing
