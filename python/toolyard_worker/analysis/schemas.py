"""Derives JSON Schema from the syntax of a type hint."""

import ast

from .classes import class_schema, functional_schema
from .fields import read_metadata
from .json_schema import JSON_TYPES, NULL, Schema, choices_schema, split_null, union
from .program import Definition, Program, Source

FORMATS = {"date": "date", "datetime": "date-time", "time": "time", "UUID": "uuid", "EmailStr": "email"}
SIMPLE: dict[str, Schema] = {
    **{kind.__name__: {"type": name} for kind, name in JSON_TYPES.items()},
    **{name: {"type": "string", "format": format} for name, format in FORMATS.items()},
    **{name: {"type": "string", "format": "uri"} for name in ("AnyUrl", "HttpUrl", "AnyHttpUrl")},
    **{name: {"type": "string"} for name in ("Path", "LiteralString", "IPv4Address", "IPv6Address")},
    **{name: {} for name in ("Any", "object", "JsonValue", "TypeVar")},
    "bytes": {"type": "string", "format": "binary"},
    "Decimal": {"anyOf": [{"type": "number"}, {"type": "string"}]},
    "timedelta": {"type": "number", "description": "Seconds"},
    "PositiveInt": {"type": "integer", "minimum": 1},
    "NonNegativeInt": {"type": "integer", "minimum": 0},
    "PositiveFloat": {"type": "number", "exclusiveMinimum": 0},
}
LISTS = ("list", "List", "Sequence", "MutableSequence", "Iterable", "Collection", "deque", "Deque")
SETS = ("set", "Set", "frozenset", "FrozenSet", "AbstractSet", "MutableSet")
MAPPINGS = ("dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "defaultdict", "DefaultDict")
WRAPPERS = ("Required", "NotRequired", "ReadOnly", "Final", "InitVar")

# Schemas are inlined, since providers refuse `$ref`. These keep recursive and fanned-out types small.
MAX_REPEATS, MAX_DEPTH, MAX_EXPANSIONS = 2, 12, 200


class SchemaBuilder:
    """Builds the schema of one parameter."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.unsupported: list[str] = []
        self._open: list[ast.AST] = []
        self._expansions = 0

    def build(self, source: Source, hint: ast.expr) -> Schema:
        if isinstance(hint, ast.Constant):
            return NULL if hint.value is None else self._quoted(source, hint)
        if isinstance(hint, ast.BinOp) and isinstance(hint.op, ast.BitOr):
            return union([self.build(source, hint.left), self.build(source, hint.right)])
        if isinstance(hint, ast.Call):
            return self._called(source, hint)
        base, arguments = hint, []
        if isinstance(hint, ast.Subscript):
            base, arguments = (
                hint.value,
                hint.slice.elts if isinstance(hint.slice, ast.Tuple) else [hint.slice],
            )
        found = self.program.resolve(source, base)
        if isinstance(found, Definition):
            schema = self._defined(found)
        else:
            schema = self._known(source, self.program.short_name(source, base), arguments)
        return self._give_up(hint) if schema is None else schema

    def _give_up(self, hint: ast.expr) -> Schema:
        self.unsupported.append(ast.unparse(hint))
        return {}

    def _quoted(self, source: Source, hint: ast.Constant) -> Schema:
        try:
            parsed = ast.parse(hint.value.strip(), mode="eval") if isinstance(hint.value, str) else None
        except (SyntaxError, ValueError):
            parsed = None
        return self.build(source, parsed.body) if parsed else self._give_up(hint)

    def _called(self, source: Source, call: ast.Call) -> Schema:
        name = self.program.short_name(source, call)
        if name == "NewType" and len(call.args) == 2:
            return self.build(source, call.args[1])
        if name == "TypeVar":
            return {}
        return functional_schema(self, source, name, call) or self._give_up(call)

    def _defined(self, definition: Definition) -> Schema | None:
        node = definition.node
        self._expansions += 1
        is_deep = self._open.count(node) >= MAX_REPEATS or len(self._open) >= MAX_DEPTH
        if is_deep or self._expansions > MAX_EXPANSIONS:
            return {}
        self._open.append(node)
        try:
            if isinstance(node, ast.ClassDef):
                return class_schema(self, definition.source, node)
            return self.build(definition.source, node) if isinstance(node, ast.expr) else None
        finally:
            self._open.pop()

    def _known(self, source: Source, name: str, arguments: list[ast.expr]) -> Schema | None:
        if name in SIMPLE:
            return SIMPLE[name]
        if name == "Literal":
            return choices_schema([self.program.constant(source, argument) for argument in arguments])
        if name == "Annotated" and arguments:
            return self._annotated(source, arguments[0], arguments[1:])
        is_open_ended = any(isinstance(a, ast.Constant) and a.value is ... for a in arguments)
        inner = [self.build(source, argument) for argument in (arguments[:1] if is_open_ended else arguments)]
        if name in ("Optional", "Union", *WRAPPERS) and inner:
            return union([*inner, NULL] if name == "Optional" else inner)
        if name in ("tuple", "Tuple") and inner and not is_open_ended:
            return {"type": "array", "items": union(inner), "minItems": len(inner), "maxItems": len(inner)}
        if name in (*LISTS, *SETS, "tuple", "Tuple"):
            return {"type": "array", "items": inner[0] if inner else {}}
        if name in MAPPINGS:
            return {"type": "object", "additionalProperties": (inner[-1] if inner else {}) or True}
        return None

    def _annotated(self, source: Source, hint: ast.expr, metadata: list[ast.expr]) -> Schema:
        schema, is_nullable = split_null(self.build(source, hint))
        for item in metadata:
            schema = read_metadata(self.program, source, item).apply(schema)
        return union([schema, NULL]) if is_nullable else schema
