"""Describes a file's public functions and their parameters."""

import ast
from collections.abc import Iterator

from ..channel import Message
from ..system_parameters import SYSTEM_PARAMETERS
from .args_schema import apply_args_schema, locate_defaults
from .candidates import TOOLS_CLASS, Candidate
from .docstrings import parse_docstring
from .fields import read_default
from .injected import find_fill
from .json_schema import JSON_TYPES, is_json, split_null
from .marks import Mark
from .own_markers import find_peelable
from .program import Program, Source
from .schemas import SchemaBuilder
from .texts import storable

# The JSON type of each system value that has one. Any other hint suggests that an argument was meant.
SYSTEM_TYPES = {
    **dict.fromkeys(
        ("turn_kind", "agent_name", "environment_json", "tool_call_id", "tool_call_type"), "string"
    ),
    **dict.fromkeys(("stack", "__chat_history"), "array"),
    "automatic_operation": "boolean",
}


def describe_functions(
    program: Program, candidates: list[Candidate], max_description: int
) -> Iterator[Message]:
    """Takes the functions of one file. Where it marks some of them as tools, the others are its helpers."""
    has_marks = any(found.mark for found in candidates)
    for found in candidates:
        is_offered = bool(found.mark) or not has_marks
        mark = found.mark or Mark()
        parameters, injected = _parameters(program, found)
        markers, own_markers = find_peelable(program, found.source, found.node)
        guards = [*mark.guards, *own_markers, *apply_args_schema(program, found, parameters)]
        for parameter in parameters:
            parameter["description"] = storable(parameter["description"])
        for guard, line in guards:
            message = f"Toolyard cannot enforce {guard}, so the tool of {found.name} starts paused"
            program.alert("unsupported_guard", message, found.source.file, line)
        yield {
            "name": found.name,
            "file": found.source.file,
            "line": found.node.lineno,
            "description": _description(program, found, is_offered, max_description),
            "parameters": parameters,
            **({} if is_offered else {"isHelper": True}),
            **(
                {
                    "mark": {
                        "name": mark.name,
                        "approval": mark.needs_approval,
                        "guards": [guard for guard, _ in guards],
                    }
                }
                if found.mark
                else {}
            ),
            **({"binding": binding} if (binding := _binding(program, found, markers, injected)) else {}),
        }


def _binding(program: Program, found: Candidate, markers: int, injected: Message) -> Message:
    """What the worker must know to call the function."""
    binding = {
        "owner": found.is_method and TOOLS_CLASS,
        "markers": markers,
        "injected": injected,
        "argsSchema": locate_defaults(program, found),
    }
    return {key: value for key, value in binding.items() if value}


def _description(program: Program, found: Candidate, is_offered: bool, max_description: int) -> str:
    source, node = found.source, found.node
    description = (found.mark and found.mark.description) or storable(
        parse_docstring(ast.get_docstring(node)).description
    )
    if not description and is_offered:
        message = f"{node.name} has no docstring, so a model cannot tell when to call it"
        program.alert("missing_description", message, source.file, node.lineno)
    elif len(description) > max_description:
        description = description[: max_description - 1].rstrip() + "…"
        message = f"The description of {node.name} was shortened to {max_description} characters"
        program.alert("description_shortened", message, source.file, node.lineno)
    return description


def _parameters(program: Program, found: Candidate) -> tuple[list[Message], Message]:
    """Returns the parameters, and what each of the injected ones receives."""
    source, node = found.source, found.node
    texts = parse_docstring(ast.get_docstring(node)).parameters
    has_self = found.is_method and "staticmethod" not in map(ast.unparse, node.decorator_list)
    parameters, injected = [], {}
    for name, argument, default in list(_signature(node.args))[has_self:]:
        if not name.startswith("*") and (fill := find_fill(program, found, argument, default)):
            injected[name] = fill
            parameters.append(_hidden(name))
        elif name in SYSTEM_PARAMETERS or name.startswith("*"):
            parameters.append(_system(program, source, name, argument))
        else:
            parameters.append(_parameter(program, source, argument, default, texts.get(name, "")))
    return parameters, injected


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
    return _hidden(name)


def _hidden(name: str) -> Message:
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
