"""Tells whether code is ready for an environment variable to be missing."""

import ast
from collections import defaultdict
from collections.abc import Iterator

CATCHES_KEY_ERROR = ("KeyError", "LookupError")
TRUTH_TESTS = ("bool", "isinstance", "any", "all")
EXITS = ("exit", "quit", "sys.exit")
Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Coping:
    def __init__(self, tree: ast.Module) -> None:
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._uses: dict[str, list[ast.expr]] = defaultdict(list)
        for node in self._parents:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                self._uses[_last_name(node)].append(node)

    def handles_none(self, value: ast.expr) -> bool:
        """Whether the value, or a variable that holds it, is tested, and not merely in order to raise."""
        tests = list(self._tests_of(value, set()))
        return bool(tests) and not any(self._raises_without(test) for test in tests)

    def catches_key_error(self, read: ast.AST) -> bool:
        for child, parent in self._ancestry(read):
            if isinstance(parent, ast.Try) and child in parent.body:
                for handler in parent.handlers:
                    if handler.type and any(name in ast.unparse(handler.type) for name in CATCHES_KEY_ERROR):
                        return not _gives_up(handler.body)
            if isinstance(parent, ast.With) and child in parent.body:
                managers = " ".join(ast.unparse(item) for item in parent.items)
                if "suppress(" in managers and any(name in managers for name in CATCHES_KEY_ERROR):
                    return True
        return False

    def follows_test(self, read: ast.AST, tests: list[ast.expr]) -> bool:
        """Whether one of these reads of the same variable decides if this one happens."""
        for child, parent in self._ancestry(read):
            conditions: list[ast.expr] = []
            if isinstance(parent, ast.If | ast.IfExp) and child is not parent.test:
                conditions = [parent.test]
            elif isinstance(parent, ast.BoolOp) and isinstance(child, ast.expr):
                conditions = parent.values[: parent.values.index(child)]
            if isinstance(body := getattr(parent, "body", None), list) and child in body:
                earlier = [each for each in body[: body.index(child)] if isinstance(each, ast.If)]
                conditions += [each.test for each in earlier if isinstance(each.body[-1], ast.Return)]
            if any(node in tests for condition in conditions for node in ast.walk(condition)):
                return True
        return False

    def _ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        while (parent := self._parents.get(node)) and not isinstance(node, Scope):
            yield node, parent
            node = parent

    def _tests_of(self, value: ast.expr, seen: set[ast.AST]) -> Iterator[ast.expr]:
        if value in seen:
            return
        seen.add(value)
        parent = self._parents[value]
        if _is_tested_by(parent, value):
            yield value
        elif isinstance(parent, ast.BoolOp | ast.IfExp):
            yield from self._tests_of(parent, seen)
        elif isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            if isinstance(parent, ast.NamedExpr):
                yield from self._tests_of(parent, seen)
            for target in parent.targets if isinstance(parent, ast.Assign) else [parent.target]:
                for use in self._uses_of(target):
                    yield from self._tests_of(use, seen)

    def _uses_of(self, target: ast.expr) -> list[ast.expr]:
        uses = self._uses.get(_last_name(target), [])
        scope = self._scope_of(target) if isinstance(target, ast.Name) else None
        return [use for use in uses if scope is None or self._scope_of(use) is scope]

    def _scope_of(self, node: ast.AST) -> ast.AST | None:
        return next((parent for _, parent in self._ancestry(node) if isinstance(parent, Scope)), None)

    def _raises_without(self, value: ast.expr) -> bool:
        """As in `if not key: raise ...`, where the variable is needed after all."""
        is_true_without = False
        for child, parent in self._ancestry(value):
            if isinstance(parent, ast.UnaryOp):
                is_true_without = not is_true_without
            elif isinstance(parent, ast.Compare):
                other = parent.comparators[0]
                is_none = isinstance(other, ast.Constant) and other.value is None
                is_true_without = is_none == isinstance(parent.ops[0], ast.Is | ast.Eq | ast.In)
            elif isinstance(parent, ast.BoolOp):
                # The other operand may still lead away from the branch that raises.
                if child is not parent.values[-1] and is_true_without != isinstance(parent.op, ast.Or):
                    return False
            elif isinstance(parent, ast.If):
                return _gives_up(parent.body if is_true_without else parent.orelse)
            elif isinstance(parent, ast.stmt):
                return isinstance(parent, ast.Assert) and not is_true_without
        return False


def _is_tested_by(parent: ast.AST, value: ast.expr) -> bool:
    if isinstance(parent, ast.If | ast.IfExp | ast.While | ast.Assert):
        return value is parent.test
    if isinstance(parent, ast.BoolOp):
        return value is not parent.values[-1]
    if isinstance(parent, ast.Compare):
        is_equality = isinstance(parent.ops[0], ast.Is | ast.IsNot | ast.Eq | ast.NotEq)
        return is_equality or (value is parent.left and isinstance(parent.ops[0], ast.In | ast.NotIn))
    if isinstance(parent, ast.Call):
        return value in parent.args and ast.unparse(parent.func) in TRUTH_TESTS
    if isinstance(parent, ast.comprehension):
        return value in parent.ifs
    return isinstance(parent, ast.Match) or (isinstance(parent, ast.UnaryOp) and type(parent.op) is ast.Not)


def _gives_up(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return ast.unparse(last.value.func) in EXITS
    return isinstance(last, ast.Raise)


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
