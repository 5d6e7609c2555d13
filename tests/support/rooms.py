"""Small documents, and the command line as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [str(Path(sys.executable).with_name("citeboard"))]

LEASE = """LEASE AGREEMENT

This lease is made between Harbour Estates Ltd (the "Landlord") and Quill Press LLC (the "Tenant").

1. Definitions. "Premises" means the second floor of 14 Dock Street.

2. Rent. The monthly rent is $4,000.

3. Deposit. The security deposit is $12,000.

4. Repairs. The Tenant shall repaint the Premises every five years.

5. Governing law. This lease is governed by the law of Ohio.
"""

SUPPLY = """SUPPLY AGREEMENT

This agreement is made between Norvane Paper GmbH (the "Supplier") and Quill Press LLC (the "Buyer").

1. Delivery. The Supplier delivers the paper within 10 business days of an order.

2. Price. The price of paper is EUR 850 per tonne.
"""

RENT = "What is the monthly rent?"


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8", newline="")


def states(added):
    return {report.name: report.state for report in added.documents}


def run(*words, stdin=None):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, input=stdin, timeout=120)


def run_json(*words, status=0, stdin=None):
    done = run(*words, "--json", stdin=stdin)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)
