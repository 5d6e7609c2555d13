"""Where a board is: in a folder, or under a name in a Postgres database."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from citeboard.records.errors import Error
from citeboard.records.hashing import content_key

DATABASE_FILE = "board.db"
_LONGEST_NAME = 50  # Postgres cuts a schema's name at 63 bytes
_NAME = re.compile(rf"[a-z0-9_]{{1,{_LONGEST_NAME}}}")
_MEANT_AS_URL = re.compile(r"://|^\s*postgres(?:ql)?:|\bpassword\s*=", re.IGNORECASE)
_URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^:@/?]*)(?::(?P<password>[^@/?]*))?@)?"
    r"(?P<server>(?:(?:[\w.%-]*|\[[\w:.%]+\])(?::\d+)?,?){,8}+(?:/[^@?]*)?)(?:\?(?P<options>[^@]*))?",
    re.ASCII,
)
_PASSWORD = re.compile(r"(postgres(?:ql)?:/+[^:@/\s]*:)\S*(?=@)|([?&]\w*password=)[^&\s]*")
_SHOWN_OPTIONS = ("host", "hostaddr", "port", "dbname", "user", "service", "sslmode", "sslrootcert")
# It never repeats what was given, which may hold a password in any place.
MALFORMED = (
    "That is not a board's URL, which looks like postgresql://USER@HOST:5432/DATABASE?board=NAME. In a password, "
    "write @ as %40, / as %2F, ? as %3F, & as %26, % as %25 and a space as %20, or put it in PGPASSWORD."
)


@dataclass(frozen=True)
class Address:
    """A board on Postgres. `str` shows it without secrets; `os.fspath` spells it in full, to open it elsewhere."""

    user: str
    server: str  # hosts, ports and database
    name: str = ""
    password: str | None = field(default=None, repr=False, compare=False)
    options: tuple[str, ...] = field(default=(), repr=False)

    @property
    def schema(self) -> str:
        return f"citeboard_{self.name}" if self.name else "citeboard"

    @property
    def for_driver(self) -> str:
        return os.fspath(replace(self, name=""))

    def __fspath__(self) -> str:
        login = self.user if self.password is None else f"{self.user}:{self.password}"
        options = "&".join([*self.options, f"board={self.name}"] if self.name else self.options)
        return f"postgresql://{login and f'{login}@'}{self.server}{options and f'?{options}'}"

    def __str__(self) -> str:
        shown = tuple(option for option in self.options if option.partition("=")[0] in _SHOWN_OPTIONS)
        return os.fspath(replace(self, password=None, options=shown))

    def sibling(self, label: str) -> "Address":
        """Another board in the same database. Any text will do as a label, and the same one gives the same board."""
        words = "_".join(re.findall(r"[a-z0-9]+", f"{self.name} {label}".lower()))
        return replace(self, name=f"{words[: _LONGEST_NAME - 13]}_{content_key(self.name, label)[:12]}")

    @property
    def has_secret(self) -> bool:
        names = (unquote(option.partition("=")[0]) for option in self.options)
        return bool(self.password) or any(re.search("password|secret|^scram", name) for name in names)


Place = Path | Address


def is_url(given: str) -> bool:
    return bool(_MEANT_AS_URL.search(given))


def without_passwords(text: str) -> str:
    """For a message that may repeat a URL which was given in the wrong place, even as a path."""
    return _PASSWORD.sub(lambda found: f"{found[1] or found[2]}…", text)


def place_of(given: str) -> Place:
    """What `--board` names."""
    if is_url(given):
        return _address(given.strip())
    try:
        folder = Path(given).expanduser().resolve()
        folder.exists()
    except (OSError, RuntimeError, ValueError) as failure:
        raise Error(f"No board can be kept at {given} ({failure}). Name another folder.") from failure
    return folder


def _address(url: str) -> Address:
    if not url.isprintable() or not (parts := _URL.fullmatch(url)):
        raise Error(MALFORMED)
    options = [option for option in (parts["options"] or "").split("&") if option]
    names = [option.removeprefix("board=") for option in options if option.startswith("board=")]
    if len(names) > 1 or not all(map(_NAME.fullmatch, names)):
        raise Error(f"Give the board one name, of up to {_LONGEST_NAME} small letters, digits and underscores.")
    others = tuple(option for option in options if not option.startswith("board="))
    return Address(parts["user"] or "", parts["server"], "".join(names), parts["password"], others)
