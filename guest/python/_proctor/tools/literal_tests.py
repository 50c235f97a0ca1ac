"""Turns tests that are only literal calls and answers into data.

A call is `[line, function, arguments, keywords, rule, expected, parameters]`. Each rule stands for
one form of assertion, and the judge works it out exactly as Python would.
"""

from __future__ import annotations

import ast
import math
import typing
from typing import Any, Iterable

from _proctor.testing import libraries

from .constants import NotConstant, Scope, is_plain, keeps_order

_MOST_CALLS = 10_000
_EXACT_AS_FLOAT = 2**51
_CHANGING_THEIR_FUNCTION = (ast.NamedExpr, ast.Yield, ast.YieldFrom)


def literal_calls(
    prelude: ast.Module, tests: ast.Module, unknown: Iterable[str], entry_points: list[str]
) -> list[list[Any]] | None:
    """`unknown` has the names that the prelude binds other than by importing them."""
    reader = Reader(entry_points)
    try:
        for statement in prelude.body:
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                reader.scope.run_import(statement)
        reader.scope.forget([*unknown, *entry_points])
        reader.run(tests.body)
        require_compiling(tests)
    except NotConstant:
        return None
    return reader.calls or None


def require_compiling(tests: ast.Module) -> None:
    """Some faults, such as a keyword given twice, get past the parser."""
    try:
        compile(tests, "<test>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise NotConstant from error


def is_sure_to_work(statement: ast.Import | ast.ImportFrom) -> bool:
    """Data runs no import, so one that may fail keeps the tests a program."""
    names = [alias.name for alias in statement.names]
    if isinstance(statement, ast.Import):
        return all("." not in name and libraries.is_installed(name) for name in names)
    module = (
        None if statement.level else {"math": math, "typing": typing}.get(statement.module or "")
    )
    return module is not None and all(name == "*" or hasattr(module, name) for name in names)


def has_simple_parameters(function: ast.FunctionDef) -> bool:
    given = function.args
    extras = (given.posonlyargs, given.vararg, given.kwonlyargs, given.kwarg, given.defaults)
    return not any(extras) and not function.decorator_list


class Reader:
    def __init__(self, entry_points: list[str]) -> None:
        self.scope = Scope()
        self.calls: list[list[Any]] = []
        self._functions = {name: name for name in entry_points}
        self._check: ast.FunctionDef | None = None
        self._finished = False
        self._steps = 0

    def run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._steps += 1
            if self._finished or self._steps > _MOST_CALLS:
                raise NotConstant
            self._run(statement)

    def _run(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Assert):
            self._assertion(statement)
        elif isinstance(statement, (ast.Import, ast.ImportFrom)):
            if not is_sure_to_work(statement):
                raise NotConstant
            self.scope.run_import(statement)
            for alias in statement.names:
                self._claim(alias.asname or alias.name.partition(".")[0])
        elif isinstance(statement, ast.Assign):
            value = self.scope.evaluate(statement.value)
            for target in statement.targets:
                self._assign(target, value)
        elif isinstance(statement, ast.For) and not statement.orelse:
            values = self.scope.evaluate(statement.iter)
            if not isinstance(values, (range, list, tuple, str)):
                raise NotConstant
            for value in values:
                self._assign(statement.target, value)
                self.run(statement.body)
        elif isinstance(statement, ast.FunctionDef) and statement.name == "check":
            self._claim(statement.name)
            self._check = statement
        elif isinstance(statement, ast.Expr):
            self._expression(statement.value)
        elif not isinstance(statement, ast.Pass):
            raise NotConstant

    def _claim(self, name: str) -> None:
        if name in self._functions or (name == "check" and self._check):
            raise NotConstant

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._claim(target.id)
            self.scope.bind(target.id, value)
        elif isinstance(target, ast.Tuple) and type(value) in (tuple, list):
            if len(target.elts) != len(value):
                raise NotConstant
            for part, item in zip(target.elts, value):
                self._assign(part, item)
        else:
            raise NotConstant

    def _expression(self, node: ast.expr) -> None:
        if isinstance(node, ast.Constant) or _name(node) == "print":
            return
        check, self._check = self._check, None
        if not (check and isinstance(node, ast.Call) and _name(node.func) == "check"):
            raise NotConstant
        if len(node.args) != 1 or node.keywords or _name(node.args[0]) not in self._functions:
            raise NotConstant
        if len(check.args.args) != 1 or not has_simple_parameters(check):
            raise NotConstant
        parameter = check.args.args[0].arg
        self._functions[parameter] = self._functions[_name(node.args[0])]
        self.scope.forget([parameter])
        # A name that the function assigns is its own from its first line on.
        stores = (part for part in ast.walk(check) if isinstance(part, ast.Name))
        self.scope.forget(part.id for part in stores if isinstance(part.ctx, ast.Store))
        self.run(check.body)
        self._finished = True

    def _assertion(self, statement: ast.Assert) -> None:
        if isinstance(statement.test, ast.Constant) and statement.test.value:
            return
        node, *rule = self._form(statement.test)
        if not isinstance(node, ast.Call) or not self._is_call(node):
            raise NotConstant
        # A message is only worked out after a failure, which repeating the call does not change.
        for part in ast.walk(statement.msg) if statement.msg else ():
            is_other_call = self._is_call(part) and ast.dump(part) != ast.dump(node)
            if is_other_call or isinstance(part, _CHANGING_THEIR_FUNCTION):
                raise NotConstant
        keywords = [keyword.arg for keyword in node.keywords]
        if None in keywords:
            raise NotConstant
        arguments: list[Any] = []
        for argument in [*node.args, *(keyword.value for keyword in node.keywords)]:
            if not isinstance(argument, ast.Starred):
                arguments.append(self.scope.evaluate(argument))
            elif type(values := self.scope.evaluate(argument.value)) in (list, tuple):
                arguments.extend(values)
            else:
                raise NotConstant
        if not (is_plain(arguments, set()) and keeps_order(arguments)):
            raise NotConstant
        function = self._functions[_name(node.func)]
        self.calls.append([statement.lineno, function, arguments, keywords, *rule])

    def _is_call(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and _name(node.func) in self._functions

    def _wrapped(self, node: ast.expr, function: Any) -> ast.expr | None:
        """The `x` of `function(x)`."""
        if isinstance(node, ast.Call) and self.scope.lookup(node.func) is function:
            if len(node.args) == 1 and not node.keywords:
                return node.args[0]
        return None

    def _call_first(self, left: ast.expr, right: ast.expr) -> tuple[ast.expr, ast.expr]:
        if self._is_call(left) or any(map(self._is_call, ast.iter_child_nodes(left))):
            return left, right
        return right, left

    def _number(self, node: ast.expr) -> float:
        value = self.scope.evaluate(node)
        if type(value) is float or (type(value) is int and abs(value) < _EXACT_AS_FLOAT):
            return value
        raise NotConstant

    def _form(self, test: ast.expr) -> tuple[ast.expr, str, Any, list[float]]:
        """The call, the rule, the expected value and the rule's parameters."""
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return test.operand, "truth", False, []
        if isinstance(test, ast.Call) and self.scope.lookup(test.func) is math.isclose:
            return self._is_close(test)
        if not isinstance(test, ast.Compare):
            return test, "truth", True, []
        if len(test.ops) != 1:
            raise NotConstant
        operator, left, right = test.ops[0], test.left, test.comparators[0]
        if isinstance(operator, (ast.Lt, ast.LtE)):
            return self._is_within(left, self._number(right), isinstance(operator, ast.LtE))
        call, answer = self._call_first(left, right)
        expected = self.scope.plain(answer)
        if isinstance(operator, ast.Is) and (expected is None or type(expected) is bool):
            return call, "is", expected, []
        if not isinstance(operator, ast.Eq):
            raise NotConstant
        for kind, rule in ((set, "same_set"), (tuple, "same_items"), (list, "same_items")):
            if (inner := self._wrapped(call, kind)) and type(expected) is kind:
                return inner, rule, expected, []
        return call, "equal", expected, []

    def _is_within(
        self, distance: ast.expr, bound: float, inclusive: bool
    ) -> tuple[ast.expr, str, Any, list[float]]:
        difference = self._wrapped(distance, abs)
        if not isinstance(difference, ast.BinOp) or not isinstance(difference.op, ast.Sub):
            raise NotConstant
        if not bound < _EXACT_AS_FLOAT:
            raise NotConstant
        call, answer = self._call_first(difference.left, difference.right)
        return call, "at_most" if inclusive else "less_than", self._number(answer), [bound]

    def _is_close(self, test: ast.Call) -> tuple[ast.expr, str, Any, list[float]]:
        tolerances: dict[str | None, float] = {"rel_tol": 1e-9, "abs_tol": 0.0}
        tolerances.update((keyword.arg, self._number(keyword.value)) for keyword in test.keywords)
        if len(test.args) != 2 or len(tolerances) != 2 or min(tolerances.values()) < 0:
            raise NotConstant
        call, answer = self._call_first(*test.args)
        return call, "is_close", self._number(answer), list(tolerances.values())


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""
