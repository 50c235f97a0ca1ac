"""Adds probes to the test file: which values a failed `assert` compared, and which tests ran."""

import _ast
import builtins

from _proctor.testing.source import FUNCTIONS, is_test_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.source import Source

entered: "set[int]" = set()  # The first lines of the test functions that were called.
failed_comparison: "dict[int, tuple[object, object]]" = {}  # By line.
_operands: "list[object]" = []


def _operand(value: object) -> object:
    _operands.append(value)
    return value


def _outcome(result: object, line: int) -> object:
    right, left = _operands.pop(), _operands.pop()
    failed_comparison.clear()
    if result is not True:
        failed_comparison[line] = left, right
    return result


def _place(node: "Any") -> "dict[str, Any]":
    names = ("lineno", "col_offset", "end_lineno", "end_col_offset")
    return {name: getattr(node, name) for name in names}


def _probe(name: str, place: "dict[str, Any]", *arguments: "Any") -> "Any":
    return _ast.Call(_ast.Name(name, _ast.Load(), **place), list(arguments), [], **place)


def first_line(function: "Any") -> int:
    """As its code object has it."""
    line: int = (*function.decorator_list, function)[0].lineno
    return line


def is_comparison(test: "Any") -> bool:
    return type(test) is _ast.Compare and [type(op) for op in test.ops] in ([_ast.Eq], [_ast.Is])


def add_probes(source: "Source") -> None:
    # No program can spell these names, and `globals()` does not show them.
    vars(builtins).update({"@operand": _operand, "@outcome": _outcome, "@enter": entered.add})
    for node in source.all(_ast.Assert):
        test = node.test
        if is_comparison(test):
            place = _place(test)
            test.left = _probe("@operand", place, test.left)
            test.comparators = [_probe("@operand", place, test.comparators[0])]
            node.test = _probe("@outcome", place, test, _ast.Constant(node.lineno, **place))
    for node in source.all(*FUNCTIONS):
        if is_test_name(node.name):
            first = node.body[0]
            place = _place(first)
            has_docstring = type(first) is _ast.Expr and type(first.value) is _ast.Constant
            probe = _probe("@enter", place, _ast.Constant(first_line(node), **place))
            node.body.insert(int(has_docstring), _ast.Expr(probe, **place))
