"""Works out the expressions of a test that do not depend on the solution."""

from __future__ import annotations

import ast
import builtins
import math
from typing import Any, Iterable

_PURE_BUILTINS = (
    "abs bool bytes chr complex dict float frozenset int len list max min ord pow range "
    "reversed round set sorted str sum tuple"
).split()
_OPERATIONS = (
    *(ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Load, ast.Call, ast.keyword),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Starred),
)
_ATOMS = (type(None), bool, int, float, complex, str, bytes)


class NotConstant(Exception):
    """The test does something that only running it can tell."""


def is_plain(value: Any, seen: set[int]) -> bool:
    """Whether a copy is as good as the value: builtin types only, and no mutable part twice.

    In a container, a NaN equals only the very same object.
    """
    kind = type(value)
    if kind in _ATOMS:
        return bool(value == value)
    if kind in (list, set, dict):
        if id(value) in seen:
            return False
        seen.add(id(value))
    elif kind not in (tuple, frozenset):
        return False
    parts = [*value, *value.values()] if kind is dict else value
    return all(part == part if type(part) in _ATOMS else is_plain(part, seen) for part in parts)


def keeps_order(value: Any) -> bool:
    """Of a plain container. A copy of a set may give its members in another order."""
    kind = type(value)
    if kind in (set, frozenset) and len(value) > 1:
        return False
    parts = [*value, *value.values()] if kind is dict else value
    return all(type(part) in _ATOMS or keeps_order(part) for part in parts)


class Scope:
    """The names whose values are known: pure builtins, `math`, and immutable constants."""

    def __init__(self, unknown: Iterable[str] = ()) -> None:
        self.names: dict[str, Any] = {name: getattr(builtins, name) for name in _PURE_BUILTINS}
        self.forget(unknown)

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.names.pop(name, None)

    def bind(self, name: str, value: Any) -> None:
        # A call could change a mutable value, and a later line would see that.
        try:
            hash(value)
        except TypeError:
            self.forget([name])
        else:
            self.names[name] = value
            if not is_plain(value, set()):
                self.forget([name])

    def run_import(self, statement: ast.Import | ast.ImportFrom) -> None:
        for alias in statement.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(statement, ast.Import) and alias.name == "math":
                self.names[name] = math
            elif getattr(statement, "module", None) == "math" and hasattr(math, alias.name):
                self.names[name] = getattr(math, alias.name)
            elif name == "*" and getattr(statement, "module", None) != "typing":
                raise NotConstant
            else:
                self.forget([name])

    def lookup(self, node: ast.AST) -> Any:
        """What a name or an attribute of `math` stands for, or None."""
        if isinstance(node, ast.Attribute) and self.lookup(node.value) is math:
            return None if node.attr.startswith("_") else getattr(math, node.attr, None)
        return self.names.get(node.id) if isinstance(node, ast.Name) else None

    def evaluate(self, node: ast.expr) -> Any:
        try:
            return _literal(node)
        except (NotConstant, TypeError):
            pass
        for part in ast.walk(node):
            if not isinstance(part, _OPERATIONS) and self.lookup(part) is None:
                raise NotConstant
        try:
            code = compile(ast.Expression(node), "<test>", "eval")
            return eval(code, {**self.names, "__builtins__": {}})
        except Exception as error:
            raise NotConstant from error

    def plain(self, node: ast.expr) -> Any:
        value = self.evaluate(node)
        if not is_plain(value, set()):
            raise NotConstant
        return value


def _literal(node: ast.expr) -> Any:
    """The commonest expressions, several times faster than by compiling them."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.List):
        return [_literal(item) for item in node.elts]
    if isinstance(node, ast.Tuple):
        return tuple([_literal(item) for item in node.elts])
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -_literal(node.operand)
    raise NotConstant
