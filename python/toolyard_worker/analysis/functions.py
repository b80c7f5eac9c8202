"""Describes a file's public functions and their parameters."""

import ast
from collections.abc import Iterator

from ..channel import Message
from ..system_parameters import SYSTEM_PARAMETERS
from .docstrings import parse_docstring
from .fields import read_default
from .json_schema import JSON_TYPES, is_json, split_null
from .program import Program, Source
from .schemas import SchemaBuilder

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

# The JSON type of each system value that has one. Any other hint suggests that an argument was meant.
SYSTEM_TYPES = {
    **dict.fromkeys(
        ("turn_kind", "agent_name", "environment_json", "tool_call_id", "tool_call_type"), "string"
    ),
    **dict.fromkeys(("stack", "__chat_history"), "array"),
    "automatic_operation": "boolean",
}


def describe_functions(program: Program, source: Source, max_description: int) -> Iterator[Message]:
    for name, node in source.definitions.items():
        if isinstance(node, FunctionNode) and not name.startswith("_"):
            yield _describe(program, source, node, max_description)


def _describe(program: Program, source: Source, node: FunctionNode, max_description: int) -> Message:
    docstring = parse_docstring(ast.get_docstring(node))
    description = docstring.description
    if not description:
        message = f"{node.name} has no docstring, so a model cannot tell when to call it"
        program.alert("missing_description", message, source.file, node.lineno)
    elif len(description) > max_description:
        description = description[: max_description - 1].rstrip() + "…"
        message = f"The description of {node.name} was shortened to {max_description} characters"
        program.alert("description_shortened", message, source.file, node.lineno)
    parameters = [
        _system(program, source, name, argument)
        if name in SYSTEM_PARAMETERS or name.startswith("*")
        else _parameter(program, source, argument, default, docstring.parameters.get(name, ""))
        for name, argument, default in _signature(node.args)
    ]
    location = {"file": source.file, "line": node.lineno}
    return {"name": node.name, **location, "description": description, "parameters": parameters}


def _signature(arguments: ast.arguments) -> Iterator[tuple[str, ast.arg, ast.expr | None]]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    yield from ((a.arg, a, default) for a, default in zip(positional, defaults, strict=True))
    if arguments.vararg:
        yield "*args", arguments.vararg, None
    yield from (
        (a.arg, a, default) for a, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    )
    if arguments.kwarg:
        yield "**kwargs", arguments.kwarg, None


def _system(program: Program, source: Source, name: str, argument: ast.arg) -> Message:
    if argument.annotation and name in SYSTEM_PARAMETERS:
        hinted = split_null(SchemaBuilder(program).build(source, argument.annotation))[0].get("type")
        if hinted not in (None, "null", SYSTEM_TYPES.get(name, "object")):
            message = f"{name} is filled by the platform, not by the model. Rename it to make it an argument"
            program.alert("reserved_name", message, source.file, argument.lineno)
    return {"name": name, "schema": {}, "required": False, "description": "", "system": True}


def _parameter(
    program: Program, source: Source, argument: ast.arg, default: ast.expr | None, text: str
) -> Message:
    builder, details = SchemaBuilder(program), read_default(program, source, default)
    has_plain_default = details.has_default and details.default is not None and is_json(details.default)
    if argument.annotation:
        schema, is_optional = split_null(builder.build(source, argument.annotation))
    else:
        kind = JSON_TYPES.get(type(details.default)) if has_plain_default else None
        schema, is_optional = ({"type": "number" if kind == "integer" else kind} if kind else {}), False
    for hint in builder.unsupported:
        message = f"The type {hint} of {argument.arg} has no JSON Schema, so any value is accepted"
        program.alert("unsupported_type", message, source.file, argument.lineno)
    schema = details.apply(schema)
    hinted_text = schema.pop("description", "")
    return {
        "name": argument.arg,
        "schema": schema,
        "required": not (details.has_default or is_optional),
        "description": text or hinted_text,
        "system": False,
        **({"default": details.default} if has_plain_default else {}),
    }
