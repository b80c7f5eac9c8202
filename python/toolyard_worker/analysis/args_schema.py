"""Applies the model that LangChain's `args_schema` names to a function's parameters."""

import ast

from ..channel import Message
from .candidates import Candidate
from .json_schema import split_null
from .program import Definition, Program
from .schemas import SchemaBuilder


def apply_args_schema(program: Program, found: Candidate, parameters: list[Message]) -> list[tuple[str, int]]:
    """Gives the parameters the model's limits and texts. Returns what cannot be kept, with its line."""
    hint = found.mark and found.mark.schema
    if not hint:
        return []
    properties = SchemaBuilder(program).build(found.source, hint).get("properties")
    if properties is None or not properties.keys() <= {parameter["name"] for parameter in parameters}:
        return [("args_schema", hint.lineno)]
    for parameter in parameters:
        if parameter["name"] in properties and not parameter["system"]:
            schema = dict(split_null(properties[parameter["name"]])[0])
            parameter["description"] = schema.pop("description", "") or parameter["description"]
            parameter["schema"] = schema or parameter["schema"]
    model = program.resolve(found.source, hint)
    nodes = ast.walk(model.node) if isinstance(model, Definition) else ()
    has_validators = any(
        program.short_name(found.source, node).lower().endswith("validator") for node in nodes
    )
    return [("the validators of args_schema", hint.lineno)] if has_validators else []
