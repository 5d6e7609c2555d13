"""Tools' arguments: described in few tokens, and taken as agents really send them."""

from collections.abc import Mapping
from typing import Any

from citeboard.board.blackboards.drafts import as_text, listed

_NOISE = ("title", "maxLength", "maxItems")  # limits are told to the caller that passes them


def mended(arguments: Mapping[str, Any], schema: Mapping[str, Any]) -> dict[str, Any]:
    """A null is no argument, a number may be an id, and one item or a string of JSON may be a list."""
    properties = schema["properties"]
    given = {name: _mended(value, properties.get(name, {})) for name, value in arguments.items() if value is not None}
    return {name: value for name, value in given.items() if value != "" or name in schema.get("required", ())}


def _mended(value: object, schema: Mapping[str, Any]) -> object:
    if schema.get("type") == "array":
        return [_mended(item, schema.get("items", {})) for item in listed(value)]
    if "enum" in schema and isinstance(value, str):
        return next((word for word in schema["enum"] if word.lower() == value.strip().lower()), value)
    if schema.get("type") == "string" and not schema.get("verbatim"):
        return as_text(value)
    return value


def terse(schema: Any, definitions: Mapping[str, Any] | None = None) -> Any:
    """Without titles, empty defaults and references, which some clients cannot follow."""
    if isinstance(schema, list):
        return [terse(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    definitions = schema.get("$defs", definitions)
    if definitions and "$ref" in schema:
        return terse(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {
        key: terse(value, definitions)
        for key, value in schema.items()
        if key not in (*_NOISE, "$defs", "verbatim", "additionalProperties") and (key != "default" or value)
    }
