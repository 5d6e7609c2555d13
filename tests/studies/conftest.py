import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from citeboard.cli.app import app


@pytest.fixture
def study():
    """Writes trial.toml and cases.jsonl where they are given, and runs the command. Gives its status and its JSON."""

    def run(*options, file=None, cases=None):
        if file is not None:
            Path("trial.toml").write_text(file if "dataset" in file else f'dataset = "cases.jsonl"\n{file}')
        if cases is not None:
            Path("cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        result = CliRunner().invoke(app, ["study", "trial.toml", "--json", *options], catch_exceptions=False)
        return result.exit_code, json.loads(result.stdout)

    return run
