"""The answers that a row expects. A spreadsheet respells what is typed into it, so that is allowed for or refused."""

import re
from collections.abc import Collection, Iterator
from datetime import date, timedelta

from citeboard.evaluation.studies.design import Scorer
from citeboard.evaluation.studies.rows import Row
from citeboard.records.errors import Error

_DAY_ZERO = date(1899, 12, 30)
_SERIAL_DAYS = range(10_000, 73_051)  # 1927 to 2099; a smaller number may be a year
_MIDNIGHT = re.compile(r"(?<=\d)[ T](?:0?0:00(?::00(?:\.0+)?)?Z?|12:00(?::00)? AM)$")
_DAY_AND_MONTH = re.compile(r"^(\d\d?)-(?=[A-Z][a-z]{2}$)")  # or 9-May would be the number 9
_LOST = re.compile(r"#(?:#+|N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!)|-?\d[.,]\d+E\+\d\d")
_THOUSANDS_OR_DECIMALS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")


def expected_of(row: Row, scorers: Collection[Scorer]) -> Iterator[str]:
    """Any one of them is right."""
    if "choice" in scorers:
        yield from row.texts("expected")
        return
    for text in row.texts("expected", parted=bool(row.delimiter)):
        if row.delimiter and _LOST.fullmatch(text):
            raise Error(f"{row.place} expects “{text}”, a spreadsheet's error or rounding. Save the cell as text.")
        if "numeric" in scorers and row.delimiter == ";" and _THOUSANDS_OR_DECIMALS.search(text):
            raise Error(f"{row.place} expects {text}, which may have thousands or decimals. Write 1234 or 1.2340.")
        yield _DAY_AND_MONTH.sub(r"\1 ", _MIDNIGHT.sub("", text)) if row.delimiter else text
        # Nothing in the file tells a day's number from an amount, and a wrong answer all but never hits the other.
        if row.delimiter and re.fullmatch(r"[0-9]{5}", text) and int(text) in _SERIAL_DAYS:
            yield (_DAY_ZERO + timedelta(int(text))).isoformat()
