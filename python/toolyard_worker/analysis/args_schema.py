"""Applies the model that LangChain's `args_schema` names to a function's parameters."""

import ast
import contextlib
import sys
from collections.abc import Iterator

from ..channel import Message
from .candidates import Candidate
from .classes import lineage_of
from .fields import read_default
from .json_schema import is_json, split_null
from .program import Definition, Program, Source
from .schemas import SchemaBuilder

# A model can refuse a value in these too.
CHECKING_METHODS = ("__init__", "__post_init__", "model_post_init")
PLAIN_BASES = ("BaseModel", "RootModel", "TypedDict", "str", "int")


def apply_args_schema(program: Program, found: Candidate, parameters: list[Message]) -> list[tuple[str, int]]:
    """Applies the model's limits, texts and defaults. Returns what cannot be kept, with its line."""
    if not (found.mark and found.mark.schema):
        return []
    source, hint = found.mark.schema
    line = hint.lineno if source is found.source else found.node.lineno
    properties = SchemaBuilder(program).build(source, hint).get("properties")
    if properties is None or not properties.keys() <= {parameter["name"] for parameter in parameters}:
        return [("args_schema", line)]
    defaults = _defaults(program, found)
    for parameter in parameters:
        if parameter["name"] in properties and not parameter["system"]:
            schema = dict(split_null(properties[parameter["name"]])[0])
            parameter["description"] = schema.pop("description", "") or parameter["description"]
            parameter["schema"] = schema or parameter["schema"]
            if parameter["name"] in defaults:
                parameter.update(required=False, default=defaults[parameter["name"]])
                if parameter["default"] is None or not is_json(parameter["default"]):
                    del parameter["default"]
    has_validators = any(_validators(program, source, hint, set()))
    return [("the validators of args_schema", line)] if has_validators else []


def locate_defaults(program: Program, found: Candidate) -> Message | None:
    """Where the worker finds the model. It reads the defaults there, since a factory may make them."""
    model = _model_of(program, found)
    return {"file": model[0].file, "name": model[1].name} if model and _defaults(program, found) else None


def _model_of(program: Program, found: Candidate) -> tuple[Source, ast.ClassDef] | None:
    model = program.resolve(*found.mark.schema) if found.mark and found.mark.schema else None
    if not isinstance(model, Definition) or not isinstance(model.node, ast.ClassDef):
        return None
    return (model.source, model.node) if model.node in model.source.definitions.values() else None


def _defaults(program: Program, found: Candidate) -> Message:
    model = _model_of(program, found)
    fields = {
        ast.unparse(item.target): read_default(program, source, item.value)
        for source, kind in (lineage_of(program, *model, set()) if model else ())
        for item in kind.body
        if isinstance(item, ast.AnnAssign)
    }
    return {name: details.default for name, details in fields.items() if details.has_default}


def _validators(program: Program, source: Source, root: ast.AST, seen: set[ast.AST]) -> Iterator[bool]:
    """Looks in a model, its bases, and each type and alias that they name."""
    for node in ast.walk(root):
        if isinstance(node, ast.ClassDef):
            yield any(_is_unseen_base(program, source, base) for base in node.bases)
            yield any(getattr(item, "name", "") in CHECKING_METHODS for item in node.body)
        elif isinstance(node, ast.AnnAssign):
            texts = (each.value for each in ast.walk(node.annotation) if isinstance(each, ast.Constant))
            for text in texts:
                with contextlib.suppress(SyntaxError, ValueError):
                    yield from _validators(program, source, ast.parse(str(text), mode="eval"), seen)
        found = program.resolve(source, node)
        if isinstance(found, str):
            yield found.lower().endswith("validator") and "." in found
        elif found and found.node not in seen:
            seen.add(found.node)
            yield from _validators(program, found.source, found.node, seen)


def _is_unseen_base(program: Program, source: Source, base: ast.expr) -> bool:
    """A package's model may have validators of its own."""
    found = program.resolve(source, base.value if isinstance(base, ast.Subscript) else base)
    if not isinstance(found, str):
        return False
    return (
        found.rpartition(".")[2] not in PLAIN_BASES and found.partition(".")[0] not in sys.stdlib_module_names
    )
