"""JSON and JSON Lines. Each value reads with its path, and a list of flat objects reads as a table."""

import json
import re
from collections.abc import Iterator
from typing import TypeAlias

from citeboard.documents.builder import CellText, ContentBuilder
from citeboard.documents.errors import Unreadable
from citeboard.records.content import Content, Kind, Table


class _Object(list[tuple[str, "_Value"]]):
    """An object's members in order, so that a repeated name loses nothing."""


_Value: TypeAlias = "str | bool | _Object | list[_Value] | None"

_SPACE = re.compile(r"[\s\ufeff]*")
_PLAIN_NAME = re.compile(r"[^\s.\[\]\"]+(?: [^\s.\[\]\"]+)*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_CELL = 500


def read_json(text: str) -> Content:
    builder = ContentBuilder("json")
    try:
        values = list(_values(text))
        if values:
            _add(builder, values[0] if len(values) == 1 else values, "")
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"It is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg.removesuffix(' at')}). "
            "Correct it, or save it as .txt to have it read as plain text."
        ) from None
    except RecursionError:
        raise Unreadable("Its values are nested too deeply. Save it as .txt to have it read as plain text.") from None
    return builder.finish()


def _values(text: str) -> Iterator[_Value]:
    # Numbers stay strings: 1.10 must not become 1.1.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_Object, strict=False
    )
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _add(builder: ContentBuilder, value: _Value, path: str) -> None:
    if not isinstance(value, list) or not value:
        words = _spelled(value)
        builder.add(f"{path}: {words}" if path else words, place=path or "$")
    elif isinstance(value, _Object):
        for name, member in value:
            _add(builder, member, _member_path(path, name))
    elif len(value) > 1 and len(
        rows := [item for item in value if isinstance(item, _Object) and _is_flat(item)]
    ) == len(value):
        _add_rows(builder, rows, path)
    else:
        for index, item in enumerate(value):
            _add(builder, item, f"{path}[{index}]")


def _is_flat(members: _Object) -> bool:
    return len(dict(members)) == len(members) and all(
        not isinstance(member, list) and len(_spelled(member)) <= _LONGEST_CELL for _, member in members
    )


def _add_rows(builder: ContentBuilder, rows: list[_Object], path: str) -> None:
    names = dict.fromkeys(name for row in rows for name, _ in row)
    columns = {name: column for column, name in enumerate(names)}
    table = Table(tuple(map(_spelled, names)), caption=path)
    index = builder.add_table(table)
    above = [builder.add(f"{path}:", place=path)] if path else []
    cells = [CellText(name, column) for column, name in enumerate(table.columns)]
    if header := builder.add_row(index, cells, Kind.TABLE_HEADER, place=path or "$"):
        above.append(header)
    table.header_spans = tuple((block.start, block.end) for block in above)
    for number, row in enumerate(rows):
        place = f"{path}[{number}]"
        cells = [CellText(_spelled(member), columns[name], _member_path(place, name)) for name, member in row]
        builder.add_row(index, sorted(cells, key=lambda cell: cell.column), place=place)


def _member_path(path: str, name: str) -> str:
    name = _spelled(name)
    if not _PLAIN_NAME.fullmatch(name):
        return f"{path}[{json.dumps(name, ensure_ascii=False)}]"
    return f"{path}.{name}" if path else name


def _spelled(value: _Value) -> str:
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("\ufffd", value)
    return "{}" if isinstance(value, _Object) else json.dumps(value)
