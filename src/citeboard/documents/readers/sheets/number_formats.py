"""A stored value as Excel displays it."""


def display(stored: str, code: str | None, date_1904: bool = False) -> str:
    return stored
