"""A table's columns, from questions and from sets saved in TOML files."""

import difflib
import tomllib
import unicodedata
from collections.abc import Collection, Iterable
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import cast, get_args

from citeboard.board.tasks import checked_question
from citeboard.checks.cells.asking import inferred_type
from citeboard.checks.cells.conditions import read_condition
from citeboard.records.errors import Error
from citeboard.records.runs import Column, ColumnType

_MOST_COLUMNS = 200
_SHIPPED = files(__package__).joinpath("column_sets")
_TYPES: tuple[str, ...] = get_args(ColumnType)
_SHAPE = 'Give each column a line [[column]], and under it question = "…".'


def checked_columns(questions: Iterable[str], sets: Iterable[Path], where: Iterable[str]) -> tuple[Column, ...]:
    """The sets' columns, then the questions. A faulty condition is refused here, before any work is paid for."""
    columns = [column for name in sets for column in _column_set(str(name))]
    columns += [_column_from(checked_question(question, "column's question")) for question in questions]
    if not columns:
        raise Error("The table has no columns. Give a question with --column, or a set of them with --set.")
    if len(columns) > _MOST_COLUMNS:
        raise Error(f"A table can have {_MOST_COLUMNS} columns, not {len(columns)}. Split them between tables.")
    for condition in where:
        read_condition(condition, columns)
    return tuple(columns)


def shipped_sets() -> dict[str, Traversable]:
    return {file.name.removesuffix(".toml"): file for file in sorted(_SHIPPED.iterdir(), key=lambda file: file.name)}


def _column_from(words: str) -> Column:
    """A question, with its type in front if it is not to be inferred: "amount: What is the cap?"."""
    stated, _, question = words.partition(": ")
    if question and _spelt(stated) in _TYPES and stated.islower():
        return Column(question, type=cast(ColumnType, _spelt(stated)))
    return Column(words, type=inferred_type(words))


def _column_set(name: str) -> list[Column]:
    """The set in a file, or the one shipped under that name."""
    shipped = shipped_sets()
    try:
        text = _decoded((shipped.get(name) or Path(name).expanduser()).read_bytes())
        found = tomllib.loads(text)
    except FileNotFoundError:
        raise Error(f"There is no column set “{name}”. Name a TOML file, or {' or '.join(shipped)}.") from None
    except OSError as failure:
        raise Error(f"{name} cannot be read: {failure.strerror}. Name a TOML file of columns.") from failure
    except UnicodeError:
        raise Error(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as failure:
        raise Error(f"{name} is not valid TOML: {failure}. {_SHAPE}") from None
    _check_keys(found, ["column"], name)
    listed = found.get("column")
    if not (isinstance(listed, list) and listed and all(isinstance(one, dict) for one in listed)):
        raise Error(f"{name} has no list of columns. {_SHAPE}")
    return [_column(fields, f"Column {number} of {name}") for number, fields in enumerate(listed, 1)]


def _decoded(data: bytes) -> str:
    """As Windows editors save it too."""
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")


def _column(fields: dict[str, object], where: str) -> Column:
    _check_keys(fields, Column.__struct_fields__, where)
    for key, value in fields.items():
        if not isinstance(value, str):
            raise Error(f"{where} has a {key} that is not text. Write it in quotation marks.")
    question, name, type = (" ".join(str(fields.get(key, "")).split()) for key in ("question", "name", "type"))
    if not question:
        raise Error(f'{where} has no question. Add a line question = "…".')
    if type and _spelt(type) not in _TYPES:
        raise Error(f"{where} has an unknown type, “{type}”. Did you mean “{_nearest(type, _TYPES)}”?")
    return Column(checked_question(question), name, cast(ColumnType, _spelt(type)) if type else inferred_type(question))


def _check_keys(found: Iterable[str], known: Collection[str], where: str) -> None:
    for key in found:
        if key not in known:
            raise Error(f"{where} has an unknown key, “{key}”. Did you mean “{_nearest(key, known)}”?")


def _nearest(word: str, known: Collection[str]) -> str:
    return difflib.get_close_matches(word.lower(), known, 1, 0)[0]


def _spelt(type: str) -> str:
    return unicodedata.normalize("NFKC", type).lower().replace("/", "_").replace("-", "_")
