"""Checks that what one file takes from another file of the program is there."""

import ast
import sys
from collections.abc import Iterator
from functools import cache

from .imports import needed_statements
from .program import Program, Source, imported_module

# With any of these, a file can have names that its text does not show.
DYNAMIC = {"__getattr__", "globals", "vars", "exec", "setattr", "*"}
_BLOCKS_WITH_OWN_SCOPE = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def check_names(program: Program, files: list[str]) -> None:
    # Taken from the names of the files, since a file with a syntax error has no source.
    paths = [file.removesuffix(".py").split("/") for file in files if file.endswith(".py")]
    modules = {".".join(path[:length]) for path in paths for length in range(1, len(path) + 1)}
    sources = {source.module: source for source in program.sources}
    names_of = cache(_top_level_names)

    def is_missing(module: str, name: str) -> bool:
        if module not in modules or f"{module}.{name}" in modules or name.startswith("__") or name == "*":
            return False
        if module.partition(".")[0] in sys.stdlib_module_names:
            return False
        names = names_of(sources[module]) if module in sources else None
        return names is not None and name not in names

    for source in program.sources:
        for module, name, line in () if source.is_dependency else _taken_names(source):
            if is_missing(module, name):
                message = f"{name} is used here, but {sources[module].file} does not define it"
                program.alert("missing_name", message, source.file, line)


def _taken_names(source: Source) -> Iterator[tuple[str, str, int]]:
    """Yields each `from module import name` and each `module.name`."""
    for statement in needed_statements(source.tree):
        if isinstance(statement, ast.ImportFrom):
            module = imported_module(source, statement)
            yield from ((module, alias.name, statement.lineno) for alias in statement.names)

    nodes = list(ast.walk(source.tree))
    # A parameter or variable may have the same name as an imported module.
    shadowed = {node.arg for node in nodes if isinstance(node, ast.arg)}
    shadowed |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    assigned = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    for node in attributes:
        head, *middle = ast.unparse(node.value).split(".") if _is_dotted(node.value) else [""]
        if head in source.imports and head not in shadowed and node.attr not in assigned:
            yield ".".join([source.imports[head], *middle]), node.attr, node.lineno


def _is_dotted(node: ast.AST, depth: int = 8) -> bool:
    if isinstance(node, ast.Attribute):
        return depth > 0 and _is_dotted(node.value, depth - 1)
    return isinstance(node, ast.Name)


def _top_level_names(source: Source) -> set[str] | None:
    """Returns None where the file may define names as it runs."""
    nodes = list(ast.walk(source.tree))
    names = set(_bound_in(source.tree))
    names.update(name for node in nodes if isinstance(node, ast.Global) for name in node.names)
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    return None if DYNAMIC & (names | used) else names


def _bound_in(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _BLOCKS_WITH_OWN_SCOPE):
            yield child.name
        elif isinstance(child, ast.alias):
            yield child.asname or child.name.partition(".")[0]
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        else:
            yield from _bound_in(child)
