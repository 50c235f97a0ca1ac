"""Makes copies of a program that each differ from it in one small way."""

from __future__ import annotations

import ast
import re
import warnings
from typing import Any, Iterator

# For each operator, how it is written and what takes its place.
_OPERATORS: dict[type, tuple[str, ...]] = {
    ast.Lt: ("<", "<=", ">"),
    ast.LtE: ("<=", "<", ">="),
    ast.Gt: (">", ">=", "<"),
    ast.GtE: (">=", ">", "<="),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "+"),
    ast.Div: ("/", "//", "*"),
    ast.FloorDiv: ("//", "/", "*"),
    ast.Mod: ("%", "//"),
    ast.Pow: ("**", "*"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "&"),
    ast.BitXor: ("^", "|"),
    ast.LShift: ("<<", ">>"),
    ast.RShift: (">>", "<<"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
}
_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list", "abs": ""}
_METHODS = {
    "lower": "upper",
    "upper": "lower",
    "strip": "lstrip",
    "ceil": "floor",
    "floor": "ceil",
    "startswith": "endswith",
    "endswith": "startswith",
}


def answer(request: dict[str, Any]) -> list[dict[str, Any]]:
    """At most `limit` mutants of `source`, spread evenly, that leave `fixed_lines` lines alone."""
    warnings.simplefilter("ignore")
    text = _Text(request["source"])
    try:
        tree = ast.parse(text.data)
    except (SyntaxError, ValueError):
        return []
    changes = sorted({change for node in _nodes(tree) for change in _changes(node, text)})
    changes = [change for change in changes if text.line_of(change[0]) > request["fixed_lines"]]
    count = min(len(changes), request["limit"])
    mutants = []
    for start, end, new in (changes[at * len(changes) // count] for at in range(count)):
        source = text.data[:start] + new.encode() + text.data[end:]
        try:
            compile(source, "mutant", "exec", dont_inherit=True)
        except SyntaxError:
            continue
        line = text.line_of(start)
        before, after = (
            code.split(b"\n")[line - 1].strip().decode(errors="replace")
            for code in (text.data, source)
        )
        mutants.append({"source": source, "line": line, "before": before, "after": after})
    return mutants


class _Text:
    """The source as bytes, which is what the columns of a syntax tree count."""

    def __init__(self, source: str) -> None:
        self.data = re.sub(rb"\r\n?", b"\n", source.encode(errors="replace"))
        self._starts = [0, *(match.end() for match in re.finditer(b"\n", self.data))]

    def span(self, node: Any) -> tuple[int, int]:
        start, end = self._starts[node.lineno - 1], self._starts[node.end_lineno - 1]
        return start + node.col_offset, end + node.end_col_offset

    def line_of(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1


def _nodes(root: ast.AST) -> Iterator[ast.AST]:
    """Leaves out annotations, and f-strings, whose parts have no true position before 3.12."""
    yield root
    notes = (getattr(root, "annotation", None), getattr(root, "returns", None))
    for node in ast.iter_child_nodes(root):
        if node not in notes and not isinstance(node, ast.JoinedStr):
            yield from _nodes(node)


def _operands(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST, ast.AST]]:
    if isinstance(node, ast.Compare):
        yield from zip([node.left, *node.comparators], node.ops, node.comparators)
    elif isinstance(node, ast.BoolOp):
        yield from ((left, node.op, right) for left, right in zip(node.values, node.values[1:]))
    elif isinstance(node, ast.BinOp):
        yield node.left, node.op, node.right
    elif isinstance(node, ast.AugAssign):
        yield node.target, node.op, node.value


def _changes(node: ast.AST, text: _Text) -> Iterator[tuple[int, int, str]]:
    """Each is a span of the source, and what replaces it."""
    for left, operator, right in _operands(node):
        old, *replacements = _OPERATORS.get(type(operator), ("",))
        at = text.data.find(old.encode(), text.span(left)[1], text.span(right)[0])
        if at >= 0:
            yield from ((at, at + len(old), new) for new in replacements)
    if not isinstance(node, (ast.expr, ast.stmt)):
        return
    start, end = text.span(node)
    if isinstance(node, ast.Constant) and type(node.value) is bool:
        yield start, end, str(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield start, end, repr(node.value + 1)
        if node.value >= 1:
            yield start, end, repr(node.value - 1)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Not, ast.USub)):
        yield start, start + (3 if isinstance(node.op, ast.Not) else 1), ""
    elif isinstance(node, (ast.Break, ast.Continue)):
        yield start, end, "continue" if isinstance(node, ast.Break) else "break"
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield start, end, "pass"
    elif isinstance(node, ast.Call):
        start, end = text.span(node.func)
        if isinstance(node.func, ast.Name) and node.func.id in _FUNCTIONS:
            yield start, end, _FUNCTIONS[node.func.id]
        elif isinstance(node.func, ast.Attribute) and node.func.attr in _METHODS:
            yield end - len(node.func.attr), end, _METHODS[node.func.attr]
