"""From plain data to settings, with a refusal that names the field."""

import difflib
import math
import re
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, overload

import msgspec
from msgspec import inspect

from citeboard.records.errors import Error

T = TypeVar("T")

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")  # in quotes, or 1e-3, which YAML takes for text


@overload
def parse(data: object, kind: type[T], where: str = "") -> T: ...
@overload
def parse(data: object, kind: object, where: str = "") -> Any: ...
def parse(data: object, kind: Any, where: str = "") -> Any:
    return msgspec.convert(_checked(data, inspect.type_info(kind), where), kind)


def unknown(word: object, known: Iterable[str], where: str, noun: str = "key") -> Error:
    known = list(known)
    nearest = difflib.get_close_matches(str(word).lower(), known, 1, 0.6 if len(known) <= 12 else 0)
    remedy = f"Did you mean “{nearest[0]}”?" if nearest else f"Use one of {', '.join(known)}."
    return Error(f"{where or 'The file'} has an unknown {noun}, “{word}”. {remedy}")


def refusal(where: str, value: object, wanted: str) -> Error:
    shown = "empty" if value is None else str(value).lower() if isinstance(value, bool) else reprlib.repr(value)
    return Error(f"{where or 'The file'} cannot be {shown}. Give {wanted}.")


def _checked(value: Any, kind: inspect.Type, where: str) -> object:
    match kind:
        case inspect.UnionType(types=(first, *_)):
            return None if value is None else _checked(value, first, where)
        case inspect.StructType(fields=fields):
            return _section({} if value is None else value, fields, where)
        case inspect.DictType():
            if not isinstance(value := {} if value is None else value, Mapping):
                raise refusal(where, value, "keys with their values")
            return {str(key): inner for key, inner in value.items()}
        case inspect.VarTupleType(item_type=item, min_length=least):
            if not isinstance(value, list | tuple) or len(value) < (least or 0):
                raise refusal(where, value, "a list with something in it")
            return [_checked(one, item, f"{where}[{index}]") for index, one in enumerate(value)]
        case inspect.TupleType(item_types=items):
            if not isinstance(value, list | tuple) or len(value) != len(items):
                raise refusal(where, value, f"a list of {len(items)}")
            return [_checked(one, item, where) for one, item in zip(value, items, strict=True)]
        case inspect.LiteralType(values=choices) if value not in choices:
            raise unknown(value, map(str, choices), where, "value")
        case inspect.BoolType() if not isinstance(value, bool):
            raise refusal(where, value, "true or false")
        case inspect.StrType():
            if value is None or isinstance(value, Mapping | list):
                raise refusal(where, value, "some text")
            return str(value).encode(errors="replace").decode()
        case inspect.IntType() | inspect.FloatType():
            return _number(value, kind, where)
    return value


def _section(value: object, fields: tuple[inspect.Field, ...], where: str) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise refusal(where, value, "keys with their values")
    kinds, prefix = {field.name: field.type for field in fields}, f"{where}." if where else ""
    for key in value:
        if key not in kinds:
            raise unknown(key, kinds, where)
    for field in fields:
        if field.required and field.name not in value:
            raise Error(f"{prefix}{field.name} is missing. Add it.")
    blank = {field.name for field in fields if field.default == "" and value.get(field.name) is None}
    return {key: _checked(inner, kinds[key], f"{prefix}{key}") for key, inner in value.items() if key not in blank}


def _number(value: object, kind: inspect.IntType | inspect.FloatType, where: str) -> float:
    whole = isinstance(kind, inspect.IntType)
    number = float(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value
    low, high = (kind.ge if kind.gt is None else kind.gt), (kind.le if kind.lt is None else kind.lt)
    if (
        isinstance(number, int | float)
        and not isinstance(number, bool)
        and (-1e30 if low is None else low) <= number <= (1e30 if high is None else high)
        and number not in (kind.gt, kind.lt)
        and not (whole and number != math.floor(number))
    ):
        return int(number) if whole else float(number)
    wanted = "a whole number" if whole else "a number"
    if low is not None and high is not None:
        wanted += f" {'from' if kind.gt is None else 'above'} {low:g}"
        if high < 1e9 or (isinstance(number, int | float) and number > high):
            wanted += f" {'up to' if kind.lt is None else 'and under'} {high:,.10g}"
        elif kind.gt is None:
            wanted += " up"
    raise refusal(where, value, wanted)
