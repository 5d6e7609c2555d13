"""The scan for credentials and personal data, on public contracts and filings.

They give e-mail addresses and phone numbers for notices. An alarm of any other kind is counted as false.
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from citeboard.text.sensitive import find_sensitive

_SETS = ("legalbench_rag", "contractnli", "tatqa", "credit_redlines", "terms_versions", "financebench")
_PLAIN = re.compile(r"(?i)(?:password|secret|token|key)\s*[:=]\s*\S+|\b(?:\d[ -]?){13,19}\b|\b\d{3}-?\d\d-?\d{4}\b")


def run(data: Path) -> Iterator[Figure]:
    files = [
        file for name in _SETS for file in (data / name / "documents").rglob("*") if file.suffix in (".txt", ".md")
    ]
    texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
    millions, started = sum(map(len, texts)) / 1e6, time.process_time()
    kinds = Counter(found.kind for text in texts for found in find_sensitive(text))
    yield Figure("millions of characters per CPU second", millions / (time.process_time() - started))
    yield Figure(f"millions of characters, in {len(texts)} documents", millions)
    yield Figure("e-mail addresses", kinds.pop("email", 0))
    yield Figure("phone numbers", kinds.pop("phone", 0))
    plain = sum(len(_PLAIN.findall(text)) for text in texts)
    yield Figure("alarms of any other kind", kinds.total(), plain, "assignments and runs of digits, unchecked")
