"""Each kind of result as a document."""

from citeboard.outputs.deliverables.builders import answers, findings, tables
from citeboard.outputs.deliverables.model import Deliverable
from citeboard.records.errors import Error
from citeboard.records.results import Answer, Findings, Run
from citeboard.records.tables import Table


def build(result: Run, file: str | None) -> Deliverable:
    match result:
        case Answer():
            return answers.build(result, file)
        case Findings():
            return findings.build(result)
        case Table():
            return tables.build(result)
    raise Error("That result has nothing to write. Give one of ask, check, compare or table.")
