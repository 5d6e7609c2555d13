"""The results of `check` and `compare`."""

from collections.abc import Sequence

from citeboard.outputs.citing import Presenter
from citeboard.outputs.runs import run_fields
from citeboard.records.entries import FindingDetail
from citeboard.records.results import Finding, Findings
from citeboard.store.entries import Entry
from citeboard.store.runs import StoredRun


def present(presenter: Presenter, run: StoredRun, posted: Sequence[Entry]) -> Findings:
    findings, rejected = list[Finding](), list[Finding]()
    for entry in posted:
        if isinstance(detail := entry.detail, FindingDetail):
            finding = Finding(
                **presenter.item(entry),
                kind=detail.kind,
                topic=detail.topic,
                message=presenter.text(entry),
                severity=detail.severity,
                facts=detail.facts,
            )
            (rejected if presenter.is_rejected(entry) else findings).append(finding)
    return Findings(**run_fields(presenter, run), findings=findings, rejected=rejected)
