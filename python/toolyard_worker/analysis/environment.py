"""Finds the environment variables that a program reads."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..channel import Message
from .destinations import Destinations
from .program import Definition, Program, Source

GETTERS = ("os.getenv", "os.environ.get", "os.environ.pop", "os.environ.setdefault")
# The service sets these for every worker.
PROVIDED = ("HOME", "TMPDIR", "USER")


class Read(NamedTuple):
    name: str
    has_default: bool
    node: ast.expr
    destinations: set[str]


def find_reads(program: Program, declared: list[str] | None) -> list[Read]:
    reads = []
    for source in program.sources:
        destinations = Destinations(source.tree)
        for key, has_default in sorted(_reads(program, source), key=lambda read: read[0].lineno):
            name = program.constant(source, key)
            if not isinstance(name, str):
                message = (
                    f"The variable named by {ast.unparse(key)} cannot be told here. Declare it on the tool"
                )
                program.alert("undeclared_environment", message, source.file, key.lineno)
            elif name not in PROVIDED:
                reads.append(Read(name, has_default, key, destinations.of(key)))
                if declared is not None and name not in declared and not has_default:
                    program.alert(
                        "undeclared_environment", f"{name} is read but not declared", source.file, key.lineno
                    )
    return reads


def to_variables(reads: Iterable[Read]) -> list[Message]:
    optional: dict[str, bool] = {}
    destinations: dict[str, set[str]] = {}
    for name, has_default, _, found in reads:
        destinations.setdefault(name, set()).update(found)
        optional[name] = optional.get(name, True) and has_default
    return [
        {"name": name, "optional": is_optional, "destinations": sorted(destinations[name])}
        for name, is_optional in optional.items()
    ]


def _reads(program: Program, source: Source) -> Iterator[tuple[ast.expr, bool]]:
    """Each expression that names a variable, and whether the code copes without the variable."""
    # As in `os.getenv("REGION") or "eu"`.
    with_fallback = {
        value
        for node in ast.walk(source.tree)
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)
        for value in node.values[:-1]
    }
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            if _dotted(program, source, node.value) == "os.environ":
                yield node.slice, False
        elif isinstance(node, ast.Call) and _dotted(program, source, node.func) in GETTERS:
            given = [*node.args, *(k.value for k in sorted(node.keywords, key=lambda k: k.arg != "key"))]
            if given:
                yield given[0], len(given) > 1 or node in with_fallback
        elif isinstance(node, ast.Compare) and _dotted(program, source, node.comparators[0]) == "os.environ":
            yield node.left, True


def _dotted(program: Program, source: Source, node: ast.expr) -> str:
    """The outside name that an expression stands for, also after `env = os.environ`."""
    if isinstance(node, ast.Attribute) and _dotted(program, source, node.value) == "os.environ":
        return f"os.environ.{node.attr}"
    found = program.resolve(source, node)
    if isinstance(found, Definition):
        found = program.resolve(found.source, found.node)
    return found if isinstance(found, str) else ""
