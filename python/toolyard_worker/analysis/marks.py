"""Reads what a framework's decorator, or a call that registers a function, says about a tool."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field

from .program import UNKNOWN, Definition, Program, Source

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

# By the last part of the name, since most of them are methods of an object that the file makes.
DECORATORS = re.compile(
    r"(\w+_)?tool|tool_plain|kernel_function|ai_function|ai_callable|register_for_(llm|execution)"
)
REGISTRARS = re.compile(r"(Function|Structured)?Tool|add_function|from_function|from_defaults")
FUNCTION_OPTIONS = ("func", "fn", "function", "coroutine", "async_fn")
NAME_OPTIONS = ("name", "name_override", "name_or_callable", "tool_name")
DESCRIPTION_OPTIONS = ("description", "description_override")
APPROVAL_OPTIONS = re.compile(r"(needs?|requires?)_(approval|confirmation)|approval_mode")
# Options that decide whether a call may happen, or what it may carry. Only their framework runs them.
GUARD_OPTIONS = re.compile(
    r"guard|auth|scope|permi|role|polic|approv|confirm|validat|hook|middleware|enabled|^disabled"
    r"|^prepare$|user_input|external_execution|max_usage|^dependencies$"
)


@dataclass
class Mark:
    name: str = ""
    description: str = ""
    needs_approval: bool = False
    # Each option that Toolyard cannot keep, with its line.
    guards: list[tuple[str, int]] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    schema: ast.expr | None = None


def is_marker(program: Program, source: Source, decorator: ast.expr) -> bool:
    return bool(DECORATORS.fullmatch(_last_name(program, source, decorator)))


def find_registrations(program: Program, source: Source) -> dict[ast.AST, list[tuple[Source, ast.expr]]]:
    """By function, the likes of `mcp.add_tool(f)`, `Tool(f, ...)` and `Agent(tools=[f])`."""
    found: dict[ast.AST, list[tuple[Source, ast.expr]]] = defaultdict(list)
    for call in ast.walk(source.tree):
        if not isinstance(call, ast.Call):
            continue
        given: list[tuple[ast.expr, ast.expr]] = []
        maker = call.func if isinstance(call.func, ast.Call) else call
        if is_marker(program, source, maker) or REGISTRARS.fullmatch(_last_name(program, source, maker)):
            named = [item.value for item in call.keywords if item.arg in FUNCTION_OPTIONS]
            given += [(value, maker) for value in (*call.args[:2], *named)]
        for item in call.keywords:
            if item.arg == "tools" and isinstance(item.value, ast.List | ast.Tuple):
                given += [(value, value) for value in item.value.elts]
        for value, marker in given:
            target = program.resolve(source, value)
            if isinstance(target, Definition) and isinstance(target.node, FunctionNode):
                found[target.node].append((source, marker))
    return found


def read_mark(program: Program, markers: list[tuple[Source, ast.expr]]) -> Mark:
    mark = Mark()
    for source, marker in markers:
        source, call = _follow(program, source, marker)
        if not isinstance(call, ast.Call):
            continue
        if call.args and isinstance(name := program.constant(source, call.args[0]), str):
            mark.name = name
        for option in call.keywords:
            _read_option(mark, option, program.constant(source, option.value))
    return mark


def _read_option(mark: Mark, option: ast.keyword, value: object) -> None:
    name = option.arg
    if name is None:  # Options that are spread from a dict may hold anything.
        mark.guards.append((f"**{ast.unparse(option.value)}", option.lineno))
    elif name in NAME_OPTIONS and isinstance(value, str):
        mark.name = value
    elif name in DESCRIPTION_OPTIONS and isinstance(value, str):
        mark.description = value.strip()
    elif name == "exclude_args" and isinstance(value, list | tuple):
        mark.hidden += map(str, value)
    elif name == "args_schema":
        mark.schema = option.value
    elif APPROVAL_OPTIONS.fullmatch(name):
        # A function that decides call by call cannot be run here, so every call waits.
        mark.needs_approval |= bool(value) and value != "never_require"
    elif name == "exclude_args" or (GUARD_OPTIONS.search(name) and _restricts(name, value)):
        mark.guards.append((name, option.lineno))


def _restricts(name: str, value: object) -> bool:
    return value is UNKNOWN or (value is False if "enabled" in name else bool(value))


def _follow(program: Program, source: Source, node: ast.expr) -> tuple[Source, ast.expr]:
    """Sees through `guarded = function_tool(needs_approval=True)`."""
    found = program.resolve(source, node)
    if isinstance(found, Definition) and isinstance(found.node, ast.expr):
        return found.source, found.node
    return source, node


def _last_name(program: Program, source: Source, node: ast.expr) -> str:
    source, node = _follow(program, source, node)
    callee = node.func if isinstance(node, ast.Call) else node
    if isinstance(callee, ast.Attribute):
        return callee.attr
    # Of the program's own decorators, only one named `tool` is taken for a mark.
    is_own_mark = isinstance(callee, ast.Name) and callee.id == "tool"
    return program.short_name(source, callee) or ("tool" if is_own_mark else "")
