"""Finds the parameters that a framework would fill, and decides what each receives instead."""

import ast
import contextlib
import re
from collections.abc import Iterator

from ..system_parameters import Fill
from .candidates import Candidate
from .program import Definition, Program, Source

INJECTED_TYPES = (
    *("RunContext", "RunContextWrapper", "ToolContext", "ToolRuntime", "RunnableConfig", "Callbacks"),
    *("CallbackManagerForToolRun", "AsyncCallbackManagerForToolRun", "CancellationToken"),
)
# Many packages have a `Context`, and only those of these are injected.
CONTEXT_PACKAGES = ("fastmcp", "mcp", "llama_index")
FRAMEWORKS = re.compile(
    r"(lang(chain|graph)\w*|autogen\w*|pydantic_ai|agents|fastmcp|mcp|fastapi|llama_index|google\.adk|strands)\."
)
PROVIDERS = ("Depends", "Progress", "TokenClaim")
LANGCHAIN_NAMES = ("callbacks", "run_manager")
# What the worker's stand-in for MCP's context can do.
LOGGING_METHODS = ("debug", "info", "warning", "error", "log", "report_progress")


def find_fill(program: Program, found: Candidate, argument: ast.arg, default: ast.expr | None) -> Fill | None:
    """Returns None for a parameter that no framework injects."""
    source, name = found.source, argument.arg
    names = list(_names_in(program, source, argument.annotation, 0))
    short = [each.rpartition(".")[2] for each in names if _may_inject(found, each)]
    is_context = any(n.endswith(".Context") and n.partition(".")[0] in CONTEXT_PACKAGES for n in names)
    is_provided = _is_provider(program, found, default)
    if "InjectedToolCallId" in short:
        return "tool_call_id"
    if found.is_method and name == "__event_emitter__":
        return "event_emitter"
    if is_context and _only_logs(found, name):
        return "log"
    is_typed = any(each in (*INJECTED_TYPES, "Depends") or each.startswith("Injected") for each in short)
    if not (is_context or is_provided or is_typed or _is_injected_by_place(program, found, argument)):
        return None

    fill: Fill = "missing"
    outcome = "so every call fails. Remove it, or give it a default"
    if default is not None and not is_provided:
        fill, outcome = "default", "so it keeps its default"
    elif not _uses_of(found, name):
        fill, outcome = "none", "so it is None. The function does not use it"
    message = f"Toolyard cannot fill {name}, which a framework would give to {found.node.name}, {outcome}"
    program.alert("unfilled_parameter", message, source.file, argument.lineno)
    return fill


def _is_injected_by_place(program: Program, found: Candidate, argument: ast.arg) -> bool:
    name, source = argument.arg, found.source
    if not found.mark:
        return False
    if name in found.mark.hidden or (found.is_method and name.startswith("__") and name.endswith("__")):
        return True
    packages = {each.partition(".")[0] for each in source.imports.values()}
    if name in LANGCHAIN_NAMES and any(package.startswith("langchain") for package in packages):
        return True
    if name == "tool_context" and packages & {"google", "strands"}:
        return True
    # Pydantic AI's `@agent.tool` passes its context first, with or without a hint.
    is_first = found.node.args.args[:1] == [argument]
    return is_first and any(_is_agent_tool(program, source, each) for each in found.node.decorator_list)


def _is_agent_tool(program: Program, source: Source, decorator: ast.expr) -> bool:
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    if not isinstance(callee, ast.Attribute) or callee.attr != "tool":
        return False
    owner = program.resolve(source, callee.value)
    if not isinstance(owner, Definition) or not isinstance(owner.node, ast.Call):
        return False
    maker = program.resolve(owner.source, owner.node.func)
    return isinstance(maker, str) and maker.startswith("pydantic_ai.") and maker.endswith(".Agent")


def _may_inject(found: Candidate, name: str) -> bool:
    """In a plain function, another package's type may only happen to have such a name."""
    return bool(found.mark or FRAMEWORKS.match(name))


def _is_provider(program: Program, found: Candidate, default: ast.expr | None) -> bool:
    """As in `db = Depends(connect)` and `ctx = CurrentContext()`."""
    maker = program.resolve(found.source, default.func) if isinstance(default, ast.Call) else None
    name = maker.rpartition(".")[2] if isinstance(maker, str) and _may_inject(found, maker) else ""
    return name in PROVIDERS or name.startswith("Current")


def _names_in(program: Program, source: Source, hint: ast.AST | None, depth: int) -> Iterator[str]:
    """The outside names in a hint, through quotes and the program's own aliases."""
    if hint is None or depth > 4:
        return
    if isinstance(hint, ast.Constant) and isinstance(hint.value, str):
        with contextlib.suppress(SyntaxError, ValueError):
            yield from _names_in(program, source, ast.parse(hint.value.strip(), mode="eval").body, depth + 1)
    elif isinstance(hint, ast.Name | ast.Attribute):
        found = program.resolve(source, hint)
        if isinstance(found, str):
            yield found
        elif found:
            for part in found.node.bases if isinstance(found.node, ast.ClassDef) else [found.node]:
                yield from _names_in(program, found.source, part, depth + 1)
    elif isinstance(hint, ast.Call):
        yield from _names_in(program, source, hint.func, depth)
    elif isinstance(hint, ast.Subscript) and program.short_name(source, hint) == "Literal":
        return
    elif isinstance(hint, ast.expr):
        for index, child in enumerate(ast.iter_child_nodes(hint)):
            # A text after the type in `Annotated` is a description.
            if not (isinstance(hint, ast.Tuple) and index > 0 and isinstance(child, ast.Constant)):
                yield from _names_in(program, source, child, depth)


def _uses_of(found: Candidate, name: str) -> list[ast.AST]:
    nodes = (node for statement in found.node.body for node in ast.walk(statement))
    return [node for node in nodes if isinstance(node, ast.Name) and node.id == name]


def _only_logs(found: Candidate, name: str) -> bool:
    """Whether all that the function does with its context is to log, and to test that it has one."""
    harmless: set[ast.AST] = set()
    for node in ast.walk(found.node):
        if isinstance(node, ast.Attribute) and node.attr in LOGGING_METHODS:
            harmless.add(node.value)
        elif isinstance(node, ast.If):
            harmless.add(node.test.left if isinstance(node.test, ast.Compare) else node.test)
    return harmless.issuperset(_uses_of(found, name))
