"""Verification, backups, health and settings."""

from citeboard.cli.rendering.page import Page, draw
from citeboard.outputs.wording import counted
from citeboard.records import results

_STATE_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


@draw.register
def _verification(result: results.Verification, page: Page) -> None:
    for problem in result.problems:
        page.line((problem, "red"))
    counts = counted(result.records, "journal record"), counted(result.documents, "document")
    checked = f"Checked {', '.join(counts)} and {counted(result.citations, 'citation')}."
    page.line(("The board is whole. ", "green") if result.ok else ("The board is not whole. ", "bold red"), checked)
    if not result.ok:
        page.line("Bring back a backup with `citeboard restore FILE`.")


@draw.register
def _backup(backup: results.Backup, page: Page) -> None:
    page.line(f"Wrote {backup.file} ({backup.size / 1e6:.1f} MB). It holds your documents: keep it as safe as them.")


@draw.register
def _copied(copied: results.Copied, page: Page) -> None:
    page.line(f"Copied {counted(copied.rows, 'row')} to {copied.target}, and read each back.")
    _verification(copied, page)
    if copied.ok:
        page.line("The two boards now go their own ways. Name the copy with --board.")


@draw.register
def _restored(restored: results.Restored, page: Page) -> None:
    page.line("The backup verified, and is now the board.")
    if restored.safety_copy:
        page.line(f"What was here is kept as {restored.safety_copy}.")


@draw.register
def _health(health: results.Health, page: Page) -> None:
    page.grid([((check.state, _STATE_STYLES[check.state]), check.name, check.detail) for check in health.checks])


@draw.register
def _settings_file(result: results.SettingsFile, page: Page) -> None:
    page.line(f"{result.file} is ready.")
    for key, value in result.trusted.items():
        page.line(f"Trusted: {key} = {value}", indent=2)
