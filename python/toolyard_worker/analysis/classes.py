"""Derives JSON Schema from enums, dataclasses, TypedDicts, named tuples and Pydantic models."""

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .docstrings import parse_docstring
from .fields import read_default
from .json_schema import Schema, choices_schema, split_null
from .program import UNKNOWN, Definition, Program, Source, definitions_in

if TYPE_CHECKING:
    from .schemas import SchemaBuilder

ENUMS = {"Enum", "StrEnum", "IntEnum", "Flag", "IntFlag"}
RECORDS = {"dataclass", "TypedDict", "NamedTuple", "BaseModel"}

# A field's name, its schema, and whether it is required.
Property = tuple[str, Schema, bool]


def class_schema(builder: "SchemaBuilder", source: Source, node: ast.ClassDef) -> Schema | None:
    program = builder.program
    lineage = list(lineage_of(program, source, node, set()))
    kinds = {program.short_name(s, mark) for s, c in lineage for mark in (*c.bases, *c.decorator_list)}
    if kinds & ENUMS:
        members = {n: v for n, v in definitions_in(node.body) if isinstance(v, ast.expr) and n[0] != "_"}
        return _enum(program, source, members, "StrEnum" in kinds)
    if not kinds & RECORDS:
        return None
    schema = _object([item for s, c in lineage for item in _properties(builder, s, c, kinds)])
    description = parse_docstring(ast.get_docstring(node)).description
    return schema | {"description": description} if description else schema


def functional_schema(builder: "SchemaBuilder", source: Source, name: str, call: ast.Call) -> Schema | None:
    """Reads `TypedDict("Name", {...})` and `Enum("Name", ...)`."""
    program, members = builder.program, call.args[1] if len(call.args) > 1 else None
    if name == "TypedDict" and isinstance(members, ast.Dict):
        is_total = _is_total(program, source, call.keywords)
        return _object(
            [
                (
                    str(key.value),
                    builder.build(source, hint),
                    _is_required_key(program, source, hint, is_total),
                )
                for key, hint in zip(members.keys, members.values, strict=True)
                if isinstance(key, ast.Constant)
            ]
        )
    if name in ENUMS and members:
        value = program.constant(source, members)
        value = value.replace(",", " ").split() if isinstance(value, str) else value
        if isinstance(value, dict | list | tuple):
            return choices_schema(list(value.values() if isinstance(value, dict) else value))
    return None


def lineage_of(
    program: Program, source: Source, node: ast.ClassDef, seen: set[ast.AST]
) -> Iterator[tuple[Source, ast.ClassDef]]:
    """A class's bases within the program, then the class itself."""
    seen.add(node)
    for base in reversed(node.bases):
        found = program.resolve(source, base.value if isinstance(base, ast.Subscript) else base)
        if isinstance(found, Definition) and isinstance(found.node, ast.ClassDef) and found.node not in seen:
            yield from lineage_of(program, found.source, found.node, seen)
    yield source, node


def _enum(program: Program, source: Source, members: dict[str, ast.expr], is_text: bool) -> Schema | None:
    values: list[Any] = [
        name.lower()
        if is_text and program.short_name(source, value) == "auto"
        else program.constant(source, value)
        for name, value in members.items()
    ]
    # For `auto()` and computed values the names stand in, and they tell a model more than 1, 2 and 3.
    return (None if UNKNOWN in values else choices_schema(values)) or choices_schema(list(members))


def _properties(
    builder: "SchemaBuilder", source: Source, node: ast.ClassDef, kinds: set[str]
) -> Iterator[Property]:
    program = builder.program
    texts = parse_docstring(ast.get_docstring(node)).parameters
    for item in node.body:
        if not (isinstance(item, ast.AnnAssign) and isinstance(item.target, ast.Name)):
            continue
        name, details = item.target.id, read_default(program, source, item.value)
        is_private = "BaseModel" in kinds and (name.startswith("_") or name == "model_config")
        is_not_a_field = program.short_name(source, item.annotation) in ("ClassVar", "KW_ONLY")
        if is_private or is_not_a_field or details.options.get("init") is False:
            continue
        schema = builder.build(source, item.annotation)
        schema = details.apply({"description": texts[name]} | schema if name in texts else schema)
        if "TypedDict" in kinds:
            is_total = _is_total(program, source, node.keywords)
            required = _is_required_key(program, source, item.annotation, is_total)
        else:
            # Pydantic demands an Optional field that has no default. For the others the worker passes None.
            required = not details.has_default and ("BaseModel" in kinds or not split_null(schema)[1])
        alias = details.options.get("validation_alias") or details.options.get("alias")
        yield alias if isinstance(alias, str) else name, schema, required


def _is_total(program: Program, source: Source, keywords: list[ast.keyword]) -> bool:
    return not any(item.arg == "total" and program.constant(source, item.value) is False for item in keywords)


def _is_required_key(program: Program, source: Source, hint: ast.expr, is_total: bool) -> bool:
    return {"Required": True, "NotRequired": False}.get(program.short_name(source, hint), is_total)


def _object(properties: list[Property]) -> Schema:
    is_required = {name: required for name, _, required in properties}
    schema: Schema = {"type": "object", "properties": {name: schema for name, schema, _ in properties}}
    required_names = [name for name, required in is_required.items() if required]
    return schema | {"required": required_names} if required_names else schema
