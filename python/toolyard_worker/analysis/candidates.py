"""Finds the functions of a file that can become tools."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from .marks import FunctionNode, Mark, find_registrations, is_marker, read_mark
from .program import Program, Source, definitions_in

# Open WebUI makes a tool of each public method of the class with this name.
TOOLS_CLASS = "Tools"
TOOL_BASES = ("BaseTool", "Tool", "StructuredTool", "Toolkit")
# Open WebUI's other kinds of plug-in, which work on a chat and are not called by a model.
PLUGIN_METHODS = {"Action": "action", "Pipe": "pipe", "Filter": "inlet"}
NOT_METHODS = ("property", "cached_property", "setter", "deleter")


@dataclass
class Candidate:
    name: str
    source: Source
    node: FunctionNode
    mark: Mark | None
    is_method: bool = False


def find_candidates(program: Program) -> Iterator[list[Candidate]]:
    """Yields those of each of the module's own files."""
    own = [source for source in program.sources if not source.is_dependency]
    registrations = [find_registrations(program, source) for source in own]
    for source in own:
        found = []
        for name, node in source.definitions.items():
            if isinstance(node, FunctionNode):
                markers = _markers_of(program, source, node)
                markers += [each for in_file in registrations for each in in_file.get(node, [])]
                if markers or not name.startswith("_"):
                    mark = read_mark(program, markers) if markers else None
                    found.append(Candidate(name, source, node, mark))
        found += _methods(program, source)
        _report_unreachable(program, source, {candidate.node for candidate in found})
        yield found


def _markers_of(program: Program, source: Source, node: FunctionNode) -> list[tuple[Source, ast.expr]]:
    return [(source, each) for each in node.decorator_list if is_marker(program, source, each)]


def _methods(program: Program, source: Source) -> Iterator[Candidate]:
    owner = source.definitions.get(TOOLS_CLASS)
    if not isinstance(owner, ast.ClassDef):
        return
    bases = [source.definitions.get(ast.unparse(base)) for base in reversed(owner.bases)]
    bodies = [each.body for each in (*bases, owner) if isinstance(each, ast.ClassDef)]
    members = {n.name: n for body in bodies for n in body if isinstance(n, FunctionNode | ast.ClassDef)}
    for name, node in members.items():
        if isinstance(node, ast.ClassDef):
            if name == "Valves":
                message = "Valves keep their defaults. To set one for an agent, default it to os.getenv(...)"
                program.alert("unfilled_parameter", message, source.file, node.lineno)
        elif not name.startswith("_") and not any(
            ast.unparse(each).rpartition(".")[2] in NOT_METHODS for each in node.decorator_list
        ):
            # A top-level function keeps its name, since a tool may already run it.
            is_taken = isinstance(source.definitions.get(name), FunctionNode)
            mark = read_mark(program, _markers_of(program, source, node))
            yield Candidate(f"{TOOLS_CLASS}.{name}" if is_taken else name, source, node, mark, is_method=True)


def _report_unreachable(program: Program, source: Source, found: set[FunctionNode]) -> None:
    for node in ast.walk(source.tree):
        if isinstance(node, FunctionNode) and node not in found and _markers_of(program, source, node):
            message = f"{node.name} is marked as a tool, but is not a top-level function. Move it there"
            program.alert("unreachable_tool", message, source.file, node.lineno)
        elif isinstance(node, ast.ClassDef) and any(
            program.short_name(source, base) in TOOL_BASES for base in node.bases
        ):
            message = f"{node.name} is a tool written as a class. Add a top-level function that calls it"
            program.alert("unreachable_tool", message, source.file, node.lineno)
        elif isinstance(node, ast.ClassDef) and PLUGIN_METHODS.get(node.name) in dict(
            definitions_in(node.body)
        ):
            message = f"{node.name} is an Open WebUI plug-in, and not a tool. Only `class Tools` gives tools"
            program.alert("unreachable_tool", message, source.file, node.lineno)
