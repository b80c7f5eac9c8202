"""Finds which of the program's functions a value stands for, through lists, loops and variables."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .callees import FunctionNode
from .program import Definition, Program, Source

MAX_STEPS = 2000


@dataclass
class Operands:
    direct: list[ast.AST] = field(default_factory=list)
    # Those that arrive inside something else, such as a lambda or another call.
    wrapped: list[ast.AST] = field(default_factory=list)
    is_complete: bool = True
    seen: set[tuple[ast.AST, bool]] = field(default_factory=set)


class OperandSearch:
    def __init__(self, program: Program, source: Source) -> None:
        self._program, self._source = program, source
        self._parents = {
            child: node for node in ast.walk(source.tree) for child in ast.iter_child_nodes(node)
        }

    def is_decorator(self, call: ast.Call) -> bool:
        """Whether the function is given to the call's result, and not to the call."""
        parent = self._parents[call]
        return call in getattr(parent, "decorator_list", ()) or call is getattr(parent, "func", None)

    def find(self, values: list[ast.expr]) -> Operands:
        found = Operands()
        for value in values:
            self._visit(self._source, value, found, False)
        return found

    def _visit(self, source: Source, node: ast.AST, found: Operands, is_wrapped: bool) -> None:
        if (node, is_wrapped) in found.seen or len(found.seen) > MAX_STEPS:
            found.is_complete &= len(found.seen) <= MAX_STEPS
            return
        found.seen.add((node, is_wrapped))
        parts: list[ast.expr] = []
        if isinstance(node, FunctionNode):
            (found.wrapped if is_wrapped else found.direct).append(node)
        elif isinstance(node, ast.Name | ast.Attribute):
            self._visit_name(source, node, found, is_wrapped)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set):
            parts = node.elts
        elif isinstance(node, ast.Starred):
            parts = [node.value]
        elif isinstance(node, ast.BinOp):
            parts = [node.left, node.right]
        elif isinstance(node, ast.ListComp | ast.GeneratorExp):
            parts = [node.elt]
        elif isinstance(node, ast.Lambda):
            called = [each.func for each in ast.walk(node) if isinstance(each, ast.Call)]
            parts, is_wrapped = [each for each in called if self._program_has(source, each)], True
        elif isinstance(node, ast.Call) and self._is_imported(source, node.func):
            parts, is_wrapped = [*node.args, *(item.value for item in node.keywords)], True
        elif isinstance(node, ast.Dict):
            parts, is_wrapped = node.values, True
        elif not isinstance(node, ast.Constant | ast.JoinedStr | ast.ClassDef):
            found.is_complete = False
        for part in parts:
            self._visit(source, part, found, is_wrapped)

    def _visit_name(self, source: Source, node: ast.expr, found: Operands, is_wrapped: bool) -> None:
        target = self._program.resolve(source, node)
        name = node.id if isinstance(node, ast.Name) else ""
        if name in self._changed:
            found.is_complete = False
        if values := list(self._local_values(node, name)):
            for value in values:
                self._visit(source, value, found, is_wrapped)
        elif isinstance(target, Definition):
            self._visit(target.source, target.node, found, is_wrapped)
        elif not self._is_imported(source, node):
            uses = list(self._given_to_enclosing(node)) if name else []
            found.is_complete &= bool(uses)
            for user, use in uses:
                self._visit(user, use, found, True)

    def _program_has(self, source: Source, node: ast.expr) -> bool:
        return isinstance(self._program.resolve(source, node), Definition)

    def _is_imported(self, source: Source, node: ast.expr) -> bool:
        is_outside = isinstance(self._program.resolve(source, node), str)
        return is_outside and ast.unparse(node).partition(".")[0] in source.imports

    @cached_property
    def _changed(self) -> set[str]:
        """The lists that may hold more than they were assigned."""
        changed: list[ast.expr] = [node.target for node in self._parents if isinstance(node, ast.AugAssign)]
        changed += [
            node.value
            for node in self._parents
            if isinstance(node, ast.Attribute) and node.attr in ("append", "extend", "insert", "add")
        ]
        return {node.id for node in changed if isinstance(node, ast.Name)}

    def _around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            yield node

    def _local_values(self, node: ast.AST, name: str) -> Iterator[ast.expr]:
        """What the nearest loop runs over, or what the enclosing function assigns."""
        for outer in self._around(node) if name else ():
            for loop in [outer] if isinstance(outer, ast.For) else getattr(outer, "generators", ()):
                if any(getattr(each, "id", "") == name for each in ast.walk(loop.target)):
                    yield loop.iter
                    return
            for each in ast.walk(outer) if isinstance(outer, FunctionNode) else ():
                if isinstance(each, ast.Assign) and name in map(ast.unparse, each.targets):
                    yield each.value

    def _given_to_enclosing(self, node: ast.AST) -> Iterator[tuple[Source, ast.AST]]:
        """What the functions around a parameter decorate, or are called with."""
        names = {outer.name for outer in self._around(node) if isinstance(outer, FunctionNode)}

        def is_named(callee: ast.expr) -> bool:
            while isinstance(callee, ast.Call):
                callee = callee.func
            return getattr(callee, "id", getattr(callee, "attr", "")) in names

        for source in self._program.sources if names else ():
            for each in ast.walk(source.tree):
                if isinstance(each, FunctionNode) and any(map(is_named, each.decorator_list)):
                    yield source, each
                elif isinstance(each, ast.Call) and is_named(each):
                    yield from ((source, value) for value in (*each.args, *(k.value for k in each.keywords)))
