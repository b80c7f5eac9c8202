"""Works out which of a program's statements depend on the variables that its import has read.

It follows names, whatever their scope or file, so it errs towards a dependence.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

Place = tuple[str, int]
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
IMPORTS = ast.Import | ast.ImportFrom


@dataclass(eq=False)
class Statement:
    """A compound statement stands for its heading alone."""

    node: ast.AST
    parent: "Statement | None"
    places: set[Place]
    uses: set[str]
    changes: set[str]
    # Whether a variable gives it a value, and whether one decides that it runs.
    is_fed: bool = False
    is_chosen: bool = False


class Influence:
    def __init__(self, paths: Iterable[str], reads: set[Place]) -> None:
        self._statements = [each for path in paths for each in _read_file(path)]
        self.names: set[str] = set()
        for each in self._statements:
            # Many packages read variables as they load, which says nothing about their users.
            each.is_fed = bool(each.places & reads) and not isinstance(each.node, IMPORTS)
        while self._spread():
            pass

    def at(self, place: Place) -> list[Statement]:
        return [each for each in self._statements if place in each.places]

    def _spread(self) -> bool:
        before = self._count()
        for each in self._statements:
            parent = each.parent
            each.is_fed |= bool(each.uses & self.names)
            if parent and not isinstance(parent.node, SCOPES):
                # What fails in a `try` decides which of its other blocks run.
                is_tried = each.node in getattr(parent.node, "body", ()) and hasattr(parent.node, "handlers")
                parent.is_fed |= is_tried and each.is_fed
                each.is_chosen |= parent.is_chosen or (parent.is_fed and not is_tried)
            if each.is_fed or each.is_chosen:
                self.names |= each.changes
                self.names.update(_scopes_around(each))
            elif isinstance(each.node, ast.Global) and self.names.intersection(_scopes_around(each)):
                self.names.update(each.node.names)
        return self._count() > before

    def _count(self) -> int:
        return len(self.names) + sum(each.is_fed + each.is_chosen for each in self._statements)


def _scopes_around(statement: Statement) -> Iterator[str]:
    outer = statement.parent
    while outer:
        if isinstance(outer.node, SCOPES):
            yield outer.node.name
        outer = outer.parent


def _read_file(path: str) -> list[Statement]:
    try:
        with open(path, "rb") as file:
            return list(_statements(path, ast.parse(file.read()).body, None))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []


def _statements(path: str, block: list[Any], parent: Statement | None) -> Iterator[Statement]:
    for node in block:
        inner = [child for name in BLOCKS for child in getattr(node, name, ())]
        heading = [
            part for child in ast.iter_child_nodes(node) if child not in inner for part in ast.walk(child)
        ]
        lines = {part.lineno for part in (node, *heading) if hasattr(part, "lineno")}
        places = {(path, line) for line in range(min(lines), max(lines) + 1)}
        uses = {name for part in heading if (name := _name_of(part)) and not _is_stored(part)}
        statement = Statement(node, parent, places, uses, set(_changed_by(node, heading)))
        yield statement
        yield from _statements(path, inner, statement)


def _changed_by(node: ast.AST, heading: list[ast.AST]) -> Iterator[str]:
    if isinstance(node, SCOPES):
        yield node.name
    targets = [part for part in heading if _is_stored(part)]
    yield from filter(None, map(_name_of, targets))
    yield from (part.asname or part.name for part in heading if isinstance(part, ast.alias))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        targets.append(node.value.func)
    # `settings["a"] = x` and `settings.update(x)` change `settings`.
    for target in targets:
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name) and target.id != "os" and not hasattr(builtins, target.id):
            yield target.id


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _name_of(node: ast.AST) -> str:
    if isinstance(node, ast.alias):
        return node.name
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
