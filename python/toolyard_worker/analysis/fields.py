"""What `Field(...)`, `field(...)` and `Annotated` metadata say about a parameter or a class's field."""

import ast
from dataclasses import dataclass, field
from typing import Any

from .json_schema import Schema, is_json
from .program import UNKNOWN, Program, Source

BOUNDS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
}
LENGTHS = {"min_length": "min", "max_length": "max"}
LENGTH_OF = {"string": "Length", "array": "Items", "object": "Properties"}


@dataclass
class FieldDetails:
    has_default: bool = False
    default: Any = UNKNOWN
    options: dict[str, Any] = field(default_factory=dict)

    def apply(self, schema: Schema) -> Schema:
        result = dict(schema)
        for option, value in self.options.items():
            if option in ("description", "pattern") and isinstance(value, str):
                result[option] = value
            elif option in BOUNDS and type(value) in (int, float) and is_json(value):
                result[BOUNDS[option]] = value
            elif option in LENGTHS and type(value) is int and str(schema.get("type")) in LENGTH_OF:
                result[LENGTHS[option] + LENGTH_OF[schema["type"]]] = value
        return result


def read_default(program: Program, source: Source, node: ast.expr | None) -> FieldDetails:
    """Reads what follows the `=`."""
    if node is None:
        return FieldDetails()
    if not isinstance(node, ast.Call) or program.short_name(source, node) not in ("Field", "field"):
        return FieldDetails(True, program.constant(source, node))
    options = {item.arg: program.constant(source, item.value) for item in node.keywords if item.arg}
    if node.args:
        options["default"] = program.constant(source, node.args[0])
    has_default = options.get("default", ...) is not ... or "default_factory" in options
    return FieldDetails(has_default, options.get("default", UNKNOWN), options)


def read_metadata(program: Program, source: Source, node: ast.expr) -> FieldDetails:
    """Reads one of the values after the type in `Annotated[...]`."""
    if isinstance(node, ast.Call) and program.short_name(source, node) == "Doc" and node.args:
        node = node.args[0]
    if isinstance(text := program.constant(source, node), str):
        return FieldDetails(options={"description": text})
    return read_default(program, source, node)
