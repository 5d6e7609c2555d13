"""Schemathesis writes requests from the OpenAPI description, valid and not."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.drafts import DRAFT, TERM_SHEET
from tests.support.pdfs import Pdf
from tests.support.rooms import LEASE, RENT

pytestmark = pytest.mark.slow


def test_no_request_causes_a_server_error_or_an_undescribed_reply(api, tmp_path):
    api.upload({"terms.md": TERM_SHEET, "draft.txt": DRAFT, "lease.txt": LEASE})
    api.upload({"letter.pdf": Pdf().text(72, 100, "The monthly rent is $4,000.").save()})
    api.perform("ask", question=RENT)
    api.perform("table", columns=[RENT])
    findings = api.perform("compare", documents=["terms.md", "draft.txt"])["findings"]

    described = api.get("/openapi.json").json()
    del described["paths"]["/api/events"]  # it never ends
    # So that requests get past "no such thing", and so that no made-up model is ever called.
    real = {"run": ["r1", "r2", "r3"], "document": ["letter.pdf", "draft.txt"], "id": [findings[0]["id"]]}
    for path in described["paths"].values():
        for parameter in (
            one for method, done in path.items() if method != "delete" for one in done.get("parameters", ())
        ):
            if parameter["name"] in real:
                parameter["schema"]["enum"] = real[parameter["name"]]
    del described["components"]["schemas"]["Order"]["properties"]["model"]
    (tmp_path / "openapi.json").write_text(json.dumps(described))

    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", tmp_path / "openapi.json", "--url", api.origin),
        *("--header", f"Authorization: Bearer {api.token}", "--checks", checks, "--phases", "fuzzing"),
        *("--max-examples", "12", "--seed", "1", "--suppress-health-check", "all", "--request-timeout", "120"),
    ]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NO_PROXY": "127.0.0.1"})
    assert done.returncode == 0, done.stdout[-8000:]
    assert f"Tested: {sum(map(len, described['paths'].values()))}" in done.stdout
