"""Follows a decorator or a call back to what it calls, through the program's aliases and `partial`."""

import ast
import re
from typing import NamedTuple

from .program import MAX_HOPS, Definition, Program, Source

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

# By the last part of the name, since most of them are methods of an object that the file makes.
DECORATORS = re.compile(
    r"(\w+_)?tool|tool_plain|kernel_function|ai_function|ai_callable|register_for_(llm|execution)"
)
REGISTRARS = re.compile(r"(Function|Structured)?Tool|add_function|from_function|from_defaults")


class Callee(NamedTuple):
    source: Source
    node: ast.expr
    name: str
    # The calls on the way, which may each give options. The one that is made first comes first.
    calls: list[tuple[Source, ast.Call]]


def find_callee(program: Program, source: Source, node: ast.expr) -> Callee:
    calls: list[tuple[Source, ast.Call]] = []
    for _ in range(MAX_HOPS):
        found = program.resolve(source, node)
        if isinstance(node, ast.Call):
            calls.insert(0, (source, node))
            node = node.args[0] if is_partial(program, source, node) else node.func
        elif isinstance(found, Definition) and isinstance(found.node, ast.expr):
            source, node = found.source, found.node
        else:
            break
    if isinstance(node, ast.Attribute):
        return Callee(source, node, node.attr, calls)
    # Of the program's own decorators, only one named `tool` is taken for a mark.
    is_own_mark = isinstance(node, ast.Name) and node.id == "tool"
    return Callee(source, node, program.short_name(source, node) or ("tool" if is_own_mark else ""), calls)


def is_partial(program: Program, source: Source, call: ast.Call) -> bool:
    return bool(call.args) and program.resolve(source, call.func) == "functools.partial"


def is_marker(program: Program, source: Source, decorator: ast.expr) -> bool:
    return bool(DECORATORS.fullmatch(find_callee(program, source, decorator).name))


def makes_tools(name: str) -> bool:
    return bool(DECORATORS.fullmatch(name) or REGISTRARS.fullmatch(name))
