"""The parts of the Compose set-up that run without a container engine."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

import citeboard
from tests.support import postgres
from tests.support.rooms import LEASE, RENT, write

pytestmark = pytest.mark.cluster
ROOT = Path(__file__).parents[2]


def make_secrets(folder):
    for name in ("server", "clients"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    subprocess.run([ROOT / "docker/make-secrets", "server", "clients", str(os.getuid())], cwd=folder, check=True)
    return {file.name: file.read_text() for file in folder.glob("*/*")}


def test_secrets_are_made_once_and_open_a_board(tmp_path, room, monkeypatch):
    made = make_secrets(tmp_path / "one")
    assert make_secrets(tmp_path / "one") == made
    assert set(make_secrets(tmp_path / "two").values()).isdisjoint(made.values())
    with postgres.Postgres(user="postgres") as server:
        script = tmp_path / "one/server/citeboard.sql"
        subprocess.run(["psql", server.url, "--quiet", "--set", "ON_ERROR_STOP=1", "--file", script], check=True)
        services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
        url = services["worker"]["environment"]["CITEBOARD_BOARD"].replace("@postgres/", f"@127.0.0.1:{server.port}/")
        with pytest.raises(citeboard.Error, match="no password"):
            citeboard.open(url)
        monkeypatch.setenv("PGPASSFILE", str(tmp_path / "one/clients/pgpass"))
        with citeboard.open(url) as board:
            assert "$4,000" in board.ask(RENT, [write(room, "lease.txt", LEASE)]).answer
    assert [port for service in services.values() for port in service.get("ports", ())] == ["127.0.0.1:8737:8737"]
