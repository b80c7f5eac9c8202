"""Finds the environment variables that a program reads."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..channel import Message
from .coping import Coping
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
        _report_settings(program, source)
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


def _report_settings(program: Program, source: Source) -> None:
    for node in source.definitions.values():
        bases = node.bases if isinstance(node, ast.ClassDef) else []
        for base in (base for base in bases if program.short_name(source, base) == "BaseSettings"):
            message = "The variables that BaseSettings reads cannot be told here. Declare them on the tool"
            program.alert("undeclared_environment", message, source.file, base.lineno)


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
    found = list(_raw_reads(program, source))
    if not found:
        return
    coping = Coping(source.tree)
    lenient = [
        (key, node)
        for key, node, has_default in found
        if has_default or (isinstance(node, ast.Call) and coping.handles_none(node))
    ]
    for key, node, _ in found:
        name = program.constant(source, key)
        tests = [other for other_key, other in lenient if program.constant(source, other_key) == name]
        is_caught = isinstance(node, ast.Subscript) and coping.catches_key_error(node)
        yield key, node in tests or is_caught or (bool(tests) and coping.follows_test(node, tests))


def _raw_reads(program: Program, source: Source) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """Each variable's name, the expression that reads it, and whether that expression has a default."""
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            if _dotted(program, source, node.value) == "os.environ":
                yield node.slice, node, False
        elif isinstance(node, ast.Call) and _dotted(program, source, node.func) in GETTERS:
            given = [*node.args, *(k.value for k in sorted(node.keywords, key=lambda k: k.arg != "key"))]
            if given:
                yield given[0], node, len(given) > 1
        elif isinstance(node, ast.Compare) and _dotted(program, source, node.comparators[0]) == "os.environ":
            yield node.left, node, True


def _dotted(program: Program, source: Source, node: ast.expr) -> str:
    """The outside name that an expression stands for, also after `env = os.environ`."""
    if isinstance(node, ast.Attribute) and _dotted(program, source, node.value) == "os.environ":
        return f"os.environ.{node.attr}"
    found = program.resolve(source, node)
    if isinstance(found, Definition):
        found = program.resolve(found.source, found.node)
    return found if isinstance(found, str) else ""
