"""Column types that hold the same values, in the same order, on SQLite and on Postgres."""

import os
import re
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy
from sqlalchemy import BigInteger, Dialect, LargeBinary, TypeDecorator
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import UserDefinedType

_ESCAPED = re.compile("\x01[\x01\x02]")


class FilePath(TypeDecorator[Path]):
    """Kept as bytes, since a file's name need not be valid text."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Path | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Path | None:
        return None if value is None else _path(bytes(value))


@lru_cache(maxsize=1 << 15)  # one command lists the documents several times, and parsing their paths was most of that
def _path(encoded: bytes) -> Path:
    return Path(os.fsdecode(encoded))


class _AnyText(TypeDecorator[str]):
    """Postgres refuses NUL in text. It is kept as two characters, in a way that keeps the order."""

    impl = sqlalchemy.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\x01", "\x01\x02").replace("\x00", "\x01\x01")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return _ESCAPED.sub(lambda pair: chr(ord(pair[0][1]) - 1), value) if value and "\x01" in value else value


class _Halfvec(UserDefinedType[str]):
    """pgvector's. It is never named in a statement, so the extension may be in any schema."""

    cache_ok = True

    def get_col_spec(self, **options: Any) -> str:
        return "halfvec"


class _Halves(TypeDecorator[bytes]):
    """Little-endian 16-bit floats, which Postgres reads and writes as a list of numbers."""

    impl = _Halfvec
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else msgspec.json.encode(struct.unpack(f"<{len(value) // 2}e", value)).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> bytes | None:
        if value is None:
            return None
        numbers = msgspec.json.decode(value.replace("-0,", "-0.0,").replace("-0]", "-0.0]"), type=list[float])
        return struct.pack(f"<{len(numbers)}e", *numbers)


Integer = sqlalchemy.Integer().with_variant(BigInteger, "postgresql")  # as wide as SQLite's
Text = sqlalchemy.Text().with_variant(_AnyText, "postgresql")
Vector = LargeBinary().with_variant(_Halves, "postgresql")


class JsonField(FunctionElement[str]):
    """`JsonField(column, name)` is a text field of the JSON object in a binary column."""

    type = Text
    inherit_cache = True


@compiles(JsonField)
def _on_sqlite(field: JsonField, compiler: SQLCompiler, **options: Any) -> str:
    column, name = (compiler.process(part, **options) for part in field.clauses)
    return f"json_extract(CAST({column} AS TEXT), '$.' || {name})"


@compiles(JsonField, "postgresql")
def _on_postgres(field: JsonField, compiler: SQLCompiler, **options: Any) -> str:
    column, name = (compiler.process(part, **options) for part in field.clauses)
    text = f"convert_from({column}, 'UTF8')"
    for old, new in ((r"\\", r"\u005c"), (r"\u0001", r"\u0001\u0002"), (r"\u0000", r"\u0001\u0001")):  # as `_AnyText`
        text = f"replace({text}, '{old}', '{new}')"
    return f'(({text}::json ->> {name}) COLLATE "C")'
