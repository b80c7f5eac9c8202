"""Small operations on JSON Schema."""

import json
from typing import Any

Schema = dict[str, Any]

NULL: Schema = {"type": "null"}
JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def is_json(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True


def choices_schema(values: list[Any]) -> Schema | None:
    if not values or any(type(value) not in JSON_TYPES or not is_json(value) for value in values):
        return None
    present = [value for value in values if value is not None]
    kinds = {JSON_TYPES[type(value)] for value in present}
    schema = {"type": kinds.pop(), "enum": present} if len(kinds) == 1 else {"enum": present}
    return schema if present == values else union([schema, NULL] if present else [NULL])


def split_null(schema: Schema) -> tuple[Schema, bool]:
    """The schema without its null alternative, and whether it had one."""
    members = schema.get("anyOf", [])
    if NULL not in members:
        return schema, schema == NULL
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    return union([member for member in members if member != NULL]) | rest, True


def union(schemas: list[Schema]) -> Schema:
    members: list[Schema] = []
    for schema in schemas:
        flattened = schema["anyOf"] if list(schema) == ["anyOf"] else [schema]
        members += [member for member in flattened if member not in members]
    return members[0] if len(members) == 1 else {"anyOf": members}
