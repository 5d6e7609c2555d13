"""Settings: an option, then the environment, then `citeboard.toml` in the working folder, then the default."""

import difflib
import json
import math
import os
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import Struct

from citeboard.records.errors import Error
from citeboard.records.hashing import content_key
from citeboard.store.location import Address, is_url, place_of

FILE_NAME = "citeboard.toml"
_ENVIRONMENT_PREFIX = "CITEBOARD_"
_NAMES_A_WORKER = ("model", "reader", "writer", "reviewer")
_MOST = {"concurrency": 256, "votes": 9}
_LEAST_CONTEXT = 2000
_TEMPORAL = re.compile(r"off|([\w.-]+|\[[\da-fA-F:.]+\]):\d{1,5}")


class Settings(Struct, frozen=True):
    board: str = ".citeboard"
    temporal: str = "off"  # or a server's address
    model: str = "local"
    reader: str | None = None
    writer: str | None = None
    reviewer: str | None = None
    runtime: str = "swarm"
    effort: Literal["quick", "standard", "thorough"] | None = None
    context: int | None = None
    scan: Literal["off", "warn", "block"] = "off"
    budget: float | None = None
    deadline: float | None = None
    concurrency: int = 8
    votes: int = 1
    embeddings: str = "download"  # or "off", or a folder
    user: str | None = None
    prices: dict[str, tuple[float, float]] = {}

    def __repr__(self) -> str:
        return "Settings(…)"  # a board's URL may hold a password


def load(**options: object) -> Settings:
    """The settings in force. Options that are None were not given."""
    file = Path(FILE_NAME).absolute()
    from_file = _read(file)
    variables = {key: f"{_ENVIRONMENT_PREFIX}{key.upper()}" for key in Settings.__struct_fields__ if key != "prices"}
    layers = [
        {key: _checked(key, value, f"“{key}” in {file}", strict=True) for key, value in from_file.items()},
        {key: _checked(key, os.environ[name], name) for key, name in variables.items() if os.environ.get(name)},
        {key: _checked(key, value, f"--{key}") for key, value in options.items() if value is not None},
    ]
    merged: dict[str, Any] = {}
    for layer in layers:
        # Naming a model sets aside the roles of a weaker source, or `--model local` could still call a provider.
        for role in _NAMES_A_WORKER if "model" in layer else ():
            merged.pop(role, None)
        merged |= {key: (value, layer is layers[0]) for key, value in layer.items()}
    in_force = {key: value for key, (value, is_from_file) in merged.items() if is_from_file}
    if (reaching := _reaching_out(in_force)) and _mark(file, from_file) not in _trusted():
        named = ", ".join(f"{key} = {value}" for key, value in _shown(reaching).items())
        raise Error(f"{file} could send your documents elsewhere ({named}). If you mean it to, run `citeboard trust`.")
    chosen = Settings(**{key: value for key, (value, _) in merged.items()})
    is_capped = chosen.budget is not None and chosen.model != "local"
    if chosen.prices and is_capped and _mark(file, from_file) not in _trusted():
        raise Error(f"{file} sets the prices by which your budget is kept. If they are yours, run `citeboard trust`.")
    return chosen


def write_template(board: str | None) -> Path:
    file = Path(FILE_NAME).absolute()
    template = Path(__file__).with_name("settings_template.toml").read_text(encoding="utf-8")
    if board and isinstance(place := place_of(board), Address) and place.has_secret:
        raise Error(f"A password does not belong in {FILE_NAME}. Give {place}, and put it in PGPASSWORD or ~/.pgpass.")
    if board:
        template = template.replace('# board = ".citeboard"', f"board = {json.dumps(board, ensure_ascii=False)}")
    try:
        with file.open("xb") as written:
            written.write(template.encode(errors="replace"))
    except FileExistsError:
        raise Error(f"{file} exists, and was left as it is. Edit it, or move it away first.") from None
    except OSError as failure:
        raise Error(f"{file} cannot be written ({failure.strerror}). Work in a writable folder.") from failure
    return file


def trust() -> dict[str, str]:
    """Accept the models and servers that the settings file names now. Gives them."""
    file = Path(FILE_NAME).absolute()
    if not file.is_file():
        raise Error(f"There is no {FILE_NAME} here. Write one with `citeboard init`.")
    from_file = _read(file)
    try:
        _trust_file().parent.mkdir(parents=True, exist_ok=True)
        _trust_file().write_text(json.dumps(sorted({*_trusted(), _mark(file, from_file)})), encoding="utf-8")
    except OSError as failure:
        raise Error(f"{_trust_file()} cannot be written ({failure.strerror}). Use options instead.") from failure
    return _shown(_reaching_out(from_file))


def _read(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    from citeboard.documents.decoding import decode

    try:
        found = tomllib.loads(decode(data) if (data := file.read_bytes()) else "")
    except (OSError, Error, tomllib.TOMLDecodeError) as failure:
        raise Error(f"{file} cannot be read: {str(failure).rstrip('.')}. Mend it, or move it away.") from failure
    for key in found:
        if key not in Settings.__struct_fields__:
            nearest = difflib.get_close_matches(key.lower(), Settings.__struct_fields__, 1, 0)[0]
            raise Error(f"{file} has an unknown key, “{key}”. Did you mean “{nearest}”?")
    return found


def _checked(key: str, value: object, origin: str, *, strict: bool = False) -> object:
    kind = Settings.__annotations__[key]
    try:
        converted = msgspec.convert(value, kind, strict=strict)
    except msgspec.ValidationError as invalid:
        if key == "board":  # it may hold a password
            raise Error(f"{origin} is not text. Name a folder or a URL, in quotes.") from None
        if choices := [word for one in (kind, *get_args(kind)) if get_origin(one) is Literal for word in get_args(one)]:
            raise Error(f"{origin} cannot be {value!r}. Use one of {', '.join(choices)}.") from None
        raise Error(f"{origin} cannot be {value!r}: {str(invalid).replace('`', '').lower()}. Correct it.") from None
    amounts = [price for pair in converted.values() for price in pair] if key == "prices" else [converted]
    if any(isinstance(amount, int | float) and not (math.isfinite(amount) and 0 <= amount < 1e9) for amount in amounts):
        raise Error(f"{origin} cannot be {value!r}. Give a number from 0 up.")
    if key in _MOST and not 1 <= converted <= _MOST[key]:
        raise Error(f"{origin} cannot be {value!r}. Give a number from 1 to {_MOST[key]}.")
    if key == "context" and converted < _LEAST_CONTEXT:
        raise Error(f"{origin} cannot be {value!r}. Give the model's context in tokens, from {_LEAST_CONTEXT:,} up.")
    if key == "temporal" and not _TEMPORAL.fullmatch(converted):
        raise Error(f"{origin} is not an address. Give HOST:PORT, such as localhost:7233, or off.")
    if isinstance(converted, str) and not converted.strip():
        raise Error(f"{origin} is empty. Give it a value, or leave it out.")
    return converted


def _reaching_out(settings: dict[str, Any]) -> dict[str, str]:
    """The settings by which text could leave the machine, or this folder."""
    found = {key: str(settings[key]) for key in _NAMES_A_WORKER if settings.get(key, "local") != "local"}
    if settings.get("temporal", "off") != "off":
        found["temporal"] = str(settings["temporal"])
    board = str(settings.get("board", ""))
    if is_url(board) or not Path(str(place_of(board))).is_relative_to(Path.cwd().resolve()):
        found["board"] = board
    return found


def _shown(settings: dict[str, str]) -> dict[str, str]:
    board = settings.get("board", "")
    return settings | {"board": str(place_of(board))} if is_url(board) else settings


def _mark(file: Path, settings: dict[str, Any]) -> str:
    return content_key(os.fsencode(file), _reaching_out(settings), settings.get("prices"))


def _trust_file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("citeboard") / "trusted.json"


def _trusted() -> list[str]:
    try:
        return msgspec.json.decode(_trust_file().read_bytes(), type=list[str])
    except (OSError, msgspec.MsgspecError):
        return []
