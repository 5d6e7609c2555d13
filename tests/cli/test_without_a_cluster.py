"""One machine needs nothing of the cluster, and no file can bring one in unasked."""

import subprocess
import sys
from pathlib import Path

import pytest

import citeboard
from citeboard import settings
from tests.support.rooms import LEASE, RENT, write


@pytest.mark.slow
def test_the_embedded_default_imports_none_of_it(room):
    script = f"""
import sys
from typer.testing import CliRunner
from citeboard.cli.app import app
assert "$4,000" in CliRunner().invoke(app, ["ask", {RENT!r}, {str(write(room, "lease.txt", LEASE))!r}]).output
print([name for name in sys.modules if name.startswith(("temporalio", "citeboard.remote", "citeboard.cluster"))])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_server_in_the_settings_file_needs_trust(tmp_path):
    Path("citeboard.toml").write_text('temporal = "127.0.0.1:1"\n')
    with pytest.raises(citeboard.Error, match=r"temporal = 127\.0\.0\.1:1.*citeboard trust"):
        citeboard.open(tmp_path / "board")
    assert settings.load(temporal="off").temporal == "off"
    assert settings.trust() == {"temporal": "127.0.0.1:1"} and settings.load().temporal == "127.0.0.1:1"


@pytest.mark.parametrize("given", ["localhost", "https://me:hunter2@localhost:7233", ""])
def test_what_is_no_address_is_refused_and_not_repeated(given):
    with pytest.raises(citeboard.Error, match="HOST:PORT") as raised:
        settings.load(temporal=given)
    assert "hunter2" not in str(raised.value)
