"""`doctor`: what is ready, and the remedy for what is not."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from citeboard import settings
from citeboard.board import Board
from citeboard.board.wiring import Location, Wiring, board_place, board_settings, models_of
from citeboard.records.errors import Error
from citeboard.records.observer import Observer
from citeboard.records.results import Health, HealthCheck
from citeboard.store.database import backend_of, has_board
from citeboard.store.location import Address, is_url
from citeboard.workers.crew import choose_crew, is_hosted

_LITTLE_SPACE = 500_000_000
_SMOKE_TEXT = "Equipment lease\n\n1. The monthly rent is USD 1,250.\n\n2. The lessee insures the equipment.\n"


class _Lacking(Error):
    """Work goes on without it."""


def examine(
    path: Location | None, model: str | None, smoke: bool, observer: Observer, temporal: str | None = None
) -> Health:
    probes: dict[str, Callable[[], str]] = {
        "settings": lambda: _settings(path, model),
        "board": lambda: _board(path, observer),
        "ocr": _ocr,
        "old formats": _old_formats,
        "embeddings": lambda: _embeddings(path),
        "model": lambda: _model(path, model),
    }
    if _is_on_postgres(path):
        probes = {"settings": probes["settings"], "postgres": lambda: _postgres(path)} | probes
    with suppress(Error):  # which the first probe reports
        temporal = temporal or board_settings(path).temporal
    if temporal not in (None, "off"):
        del probes["model"]  # the keys are the workers'
        probes["temporal"] = lambda: _temporal(path, temporal)
        probes["workers"] = lambda: _workers(path, temporal, model)
    if smoke:
        probes["smoke"] = lambda: _smoke(model, observer)
    checks = []
    for name, probe in probes.items():
        try:
            checks.append(HealthCheck(name=name, state="ok", detail=probe()))
        except Error as failure:
            lacking = isinstance(failure, _Lacking)
            checks.append(HealthCheck(name=name, state="warning" if lacking else "failed", detail=str(failure)))
    return Health(ok=all(check.state != "failed" for check in checks), checks=checks)


def _in_force(path: Location | None, model: str | None) -> settings.Settings:
    return settings.load(board=None if path is None else os.fspath(path), model=model)


def _settings(path: Location | None, model: str | None) -> str:
    _in_force(path, model)
    return f"{settings.FILE_NAME} is in order." if Path(settings.FILE_NAME).is_file() else "No settings file: defaults."


def _is_on_postgres(path: Location | None) -> bool:
    try:
        return is_url(board_settings(path).board)
    except Error:  # which the check of the settings reports
        return False


def _postgres(path: Location | None) -> str:
    place = board_place(path)
    assert isinstance(place, Address)
    with closing(backend_of(place)) as server, server.reading() as db:
        from citeboard.store.postgres.health import inspect

        versions, doubts = inspect(db, place)
    if doubts:
        raise _Lacking(f"{versions}. {' '.join(doubts)}")
    return f"{versions}. This role has the rights that a board needs."


def _board(path: Location | None, observer: Observer) -> str:
    place = board_place(path)
    if not (place.exists() if isinstance(place, Path) else has_board(place)):
        return f"None yet. `citeboard add` will start one at {place}."
    with Board(place, _observer=observer) as board:
        verification = board.verify()
    if not verification.ok:
        raise Error(f"{verification.problems[0]} Bring back a backup with `citeboard restore FILE`.")
    if isinstance(place, Path):
        _check_folder(place)
    return f"{place} verifies: {verification.documents:,} documents, {verification.records:,} journal records."


def _check_folder(folder: Path) -> None:
    if not os.access(folder, os.W_OK):
        raise Error(f"{folder} is read-only. Make it writable, or copy it and use the copy.")
    if (free := shutil.disk_usage(folder).free) < _LITTLE_SPACE:
        raise _Lacking(f"Only {free // 1_000_000} MB are free beside {folder}. Free some space.")


def _ocr() -> str:
    if found := shutil.which("tesseract"):
        return f"Scans are read with {found}."
    raise _Lacking("Scans cannot be read. Install tesseract: `apt install tesseract-ocr` or `brew install tesseract`.")


def _old_formats() -> str:
    from citeboard.documents.readers.legacy import find_libreoffice

    if found := find_libreoffice():
        return f".doc, .xls, .rtf and OpenDocument files are read with {found}."
    raise _Lacking(".doc, .xls, .rtf and OpenDocument files are skipped. Install LibreOffice to read them.")


def _embeddings(path: Location | None) -> str:
    class Listener(Observer):
        last = "They are switched off, so search is by keywords. Remove the `embeddings` setting to use them."

        def notice(self, message: str) -> None:
            self.last = message

    listener = Listener()
    models = models_of(board_settings(path), listener)
    if not models.available:
        raise _Lacking(listener.last)
    models.embed(["ready"])
    return f"Search uses {models.name}."


def _model(path: Location | None, model: str | None) -> str:
    """Looks for keys, and calls nothing."""
    chosen = _in_force(path, model)
    crew = choose_crew(chosen.model, chosen.reader, chosen.writer)
    hosted = [worker for worker in dict.fromkeys((crew.reader, crew.writer)) if is_hosted(worker)]
    if not hosted:
        return f"{crew.writer}: no key is needed."
    from citeboard.workers.hosted import HostedModel

    return " ".join(f"{worker} is set up, at {HostedModel(worker).destination}." for worker in hosted)


def _temporal(path: Location | None, temporal: str | None) -> str:
    address = board_settings(path, temporal).temporal
    from citeboard.remote.connection import connect, in_background

    return f"{address} answers, for the namespace {in_background(connect(address)).result().namespace}."


def _workers(path: Location | None, temporal: str | None, model: str | None) -> str:
    """Has one of them look for its keys."""
    wiring = Wiring(path, Observer(), False, temporal)
    with closing(wiring.store):
        assert wiring.cluster
        wiring.wait_for_no_worker()
        chosen = wiring.settings_with(model=model)
        hosted = sorted(filter(is_hosted, choose_crew(chosen.model, chosen.reader, chosen.writer).workers))
        setup = wiring.setup(hosted)
        models = "".join(f" {one} is set up there, at {setup.destination_of(one)}." for one in hosted)
        return f"{len(wiring.cluster.workers()):,} polled in the last minute, and one answered.{models}"


def _smoke(model: str | None, observer: Observer) -> str:
    """One tiny question, on a board of its own, by the configured worker."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        Board(Path(scratch, "board"), temporal="off", _observer=observer) as board,
    ):
        lease = Path(scratch, "lease.txt")
        lease.write_text(_SMOKE_TEXT, encoding="utf-8")
        answer = board.ask("What is the monthly rent?", [lease], model=model)
        if answer.outcome == "waiting":
            return "A job was made ready for an agent."
        if not any("1,250" in citation.quote for citation in answer.citations) or not board.verify().ok:
            why = answer.reason or f"it came back {answer.state}"
            raise Error(f"A tiny question was not answered ({why}). Check the model, or try --model local.")
        return f"{answer.model} answered a tiny question with its citation, for ${answer.usage.cost_usd:.4f}."
