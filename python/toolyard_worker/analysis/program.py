"""The parsed files of a module and its dependencies, and what the names in them refer to."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..channel import Message

MAX_HOPS = 20
UNKNOWN: Any = object()


@dataclass(eq=False)
class Source:
    file: str
    tree: ast.Module
    is_dependency: bool
    # Top-level classes, functions and assigned values.
    definitions: dict[str, ast.AST] = field(default_factory=dict)
    # Local name to dotted name.
    imports: dict[str, str] = field(default_factory=dict)
    star_imports: list[str] = field(default_factory=list)

    @property
    def module(self) -> str:
        return self.file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


@dataclass(frozen=True)
class Definition:
    source: Source
    node: ast.AST


class Program:
    def __init__(self, files: list[Message], dependency_files: list[Message]) -> None:
        self.alerts: list[Message] = []
        self.sources: list[Source] = []
        for group, is_dependency in ((dependency_files, True), (files, False)):
            for file in group:
                if file["name"].endswith(".py"):
                    self._parse(file["name"], file["content"].removeprefix("\ufeff"), is_dependency)
        self._modules = {source.module: source for source in self.sources}

    def alert(self, code: str, message: str, file: str, line: int) -> None:
        severity = "ERROR" if code == "syntax_error" else "WARNING"
        alert = {"severity": severity, "code": code, "message": message, "file": file, "line": line}
        if alert not in self.alerts:
            self.alerts.append(alert)

    def resolve(self, source: Source, node: ast.AST) -> Definition | str | None:
        """Where a name is defined in the program, or else its dotted name, such as `typing.Optional`."""
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        return self._look_up(source, [node.id, *reversed(parts)], 0) if isinstance(node, ast.Name) else None

    def short_name(self, source: Source, node: ast.AST) -> str:
        """The last part of an outside name, whether it is called, subscripted or bare."""
        inner = (
            node.func
            if isinstance(node, ast.Call)
            else node.value
            if isinstance(node, ast.Subscript)
            else node
        )
        found = self.resolve(source, inner)
        return found.rpartition(".")[2] if isinstance(found, str) else ""

    def constant(self, source: Source, node: ast.AST) -> Any:
        """The value of a literal or of a name assigned one, or UNKNOWN."""
        found = self.resolve(source, node)
        value = found.node if isinstance(found, Definition) else node
        try:
            return ast.literal_eval(value) if isinstance(value, ast.expr) else UNKNOWN
        except (ValueError, TypeError):
            return UNKNOWN

    def _look_up(self, source: Source, parts: list[str], hops: int) -> Definition | str | None:
        head, *rest = parts
        if hops > MAX_HOPS:
            return None
        if head in source.definitions:
            node: ast.AST | None = source.definitions[head]
            for name in rest:
                node = dict(definitions_in(node.body)).get(name) if isinstance(node, ast.ClassDef) else None
            return Definition(source, node) if node else None
        if head in source.imports:
            return self._follow([*source.imports[head].split("."), *rest], hops)
        for module in source.star_imports:
            found = self._modules.get(module)
            if (found and head in {*found.definitions, *found.imports}) or (module == "os" and "env" in head):
                return self._follow([*module.split("."), *parts], hops)
        return ".".join(parts)

    def _follow(self, parts: list[str], hops: int) -> Definition | str | None:
        for length in range(len(parts) - 1, 0, -1):
            if source := self._modules.get(".".join(parts[:length])):
                return self._look_up(source, parts[length:], hops + 1)
        return ".".join(parts)

    def _parse(self, file: str, text: str, is_dependency: bool) -> None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree = ast.parse(text, file)
                # The parser alone accepts such things as `return` outside a function.
                compile(text, file, "exec", dont_inherit=True)
        except SyntaxError as error:
            self.alert("syntax_error", error.msg, file, error.lineno or 1)
        except (ValueError, RecursionError, MemoryError) as error:
            self.alert("syntax_error", str(error) or "The file is too complex to compile", file, 1)
        else:
            source = Source(file, tree, is_dependency, dict(definitions_in(tree.body)))
            _index_imports(source)
            self.sources.append(source)


def definitions_in(body: list[ast.stmt]) -> Iterator[tuple[str, ast.AST]]:
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((target.id, node.value) for target in targets if isinstance(target, ast.Name))
        elif type(node).__name__ == "TypeAlias":  # Python 3.12's `type X = ...`
            yield vars(node)["name"].id, vars(node)["value"]
        elif isinstance(node, ast.If | ast.Try):
            # Functions here may never be defined, so they cannot be tools.
            nested = definitions_in([*node.orelse, *node.body])
            yield from (
                (n, d) for n, d in nested if not isinstance(d, ast.FunctionDef | ast.AsyncFunctionDef)
            )


def _index_imports(source: Source) -> None:
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                source.imports.setdefault(alias.asname or top, alias.name if alias.asname else top)
        elif isinstance(node, ast.ImportFrom):
            module = imported_module(source, node)
            for alias in node.names:
                if alias.name == "*":
                    source.star_imports.append(module)
                else:
                    dotted = f"{module}.{alias.name}".removeprefix(".")
                    source.imports.setdefault(alias.asname or alias.name, dotted)


def imported_module(source: Source, node: ast.ImportFrom) -> str:
    """Returns the dotted name of the module that a `from` statement names, relatively or not."""
    package = source.file.split("/")[: -node.level] if node.level else []
    return ".".join([*package, *filter(None, [node.module])])
