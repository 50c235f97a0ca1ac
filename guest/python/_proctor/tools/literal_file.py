"""Turns a test file into data, if it is only test functions that compare calls with literals.

Each case is `[name, calls]`, and a call is as in `literal_tests.py`, with the message of its
failure at the end. That is empty where only running the test can tell it.
"""

from __future__ import annotations

import ast
import re
from typing import Any

from _proctor.testing import star_import
from _proctor.wire import Channel

from .constants import NotConstant
from .literal_tests import Reader, has_simple_parameters, require_compiling

_LONGEST_QUOTE = 300
_OTHER_ENCODING = re.compile(r"\s*#.*coding[:=](?!\s*utf-8(?![-\w.]))")
_HARMLESS_IMPORTS = frozenset(("math", "pytest", "typing"))


def run(request: dict[str, Any], channel: Channel) -> None:
    """Answers each `[text, the solution's module]` with its cases, or None."""
    while asked := channel.receive():
        try:
            channel.send(_cases(*asked))
        except (NotConstant, SyntaxError, ValueError, RecursionError):
            channel.send(None)


def _cases(text: str, module: str) -> list[list[Any]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Python would read the file's bytes in the encoding that such a line declares.
    if any(_OTHER_ENCODING.match(line) for line in text.split("\n", 2)[:2]):
        raise NotConstant
    tree = ast.parse(text)
    tests = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    imports = [node for node in tree.body if isinstance(node, (ast.Import, ast.ImportFrom))]
    names = {test.name for test in tests}
    if not tests or len(names) + len(imports) != len(tree.body):
        raise NotConstant
    if any(getattr(node, "level", 0) for node in imports):
        raise NotConstant
    origins = [node for node in imports if getattr(node, "module", "") == module]
    others = [node for node in imports if node not in origins]
    named = {alias.name for node in origins for alias in node.names}
    if not origins or any(alias.asname for node in origins for alias in node.names):
        raise NotConstant
    if any(not _is_harmless(node, module) for node in others):
        raise NotConstant

    called = {getattr(node.func, "id", "") for node in ast.walk(tree) if type(node) is ast.Call}
    functions = named - {"*"}
    if "*" in named:
        imported = {alias.asname or alias.name for node in others for alias in node.names}
        if (called - imported) & star_import.REPLACEABLE:
            raise NotConstant
        taken = {"", *star_import.WELL_KNOWN, *imported}
        functions |= {name for name in called - taken if not name.startswith("_")}
    if not names.isdisjoint(functions):
        raise NotConstant
    require_compiling(tree)
    cases = [[test.name, _calls(test, others, functions, text)] for test in tests]
    # The program would fail on a name that it imports and that the solution lacks.
    if functions != {call[1] for _, calls in cases for call in calls}:
        raise NotConstant
    return cases


def _is_harmless(node: ast.Import | ast.ImportFrom, solution: str) -> bool:
    names = {alias.name for alias in node.names}
    if isinstance(node, ast.ImportFrom):
        return node.module == "math" and "*" not in names
    return names <= _HARMLESS_IMPORTS - {solution}


class _Substitution(ast.NodeTransformer):
    """Puts a variable's expression where the variable is used, once."""

    def __init__(self) -> None:
        self.expressions: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.expressions.pop(node.id, node)


def _calls(test: ast.FunctionDef, imports: list[Any], functions: set[str], text: str) -> list[Any]:
    is_plain = has_simple_parameters(test) and not test.args.args and not test.returns
    if not is_plain or not test.name.startswith("test"):
        raise NotConstant
    reader = Reader(sorted(functions))
    reader.run(imports)
    reader.scope.forget(functions)
    variables = _Substitution()
    for statement in test.body:
        if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
            name = getattr(statement.targets[0], "id", "")
            value = variables.visit(statement.value)
            if not name or name in {*variables.expressions, *functions, *reader.scope.names}:
                raise NotConstant
            variables.expressions[name] = value
        elif isinstance(statement, ast.Assert):
            message = _message(statement, text)
            count = len(reader.calls)
            statement.test = variables.visit(statement.test)
            reader.run([statement])
            # A variable that is left could hold a call, whose turn has then been missed.
            if variables.expressions or len(reader.calls) != count + 1:
                raise NotConstant
            reader.calls[-1].append(message)
        elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            raise NotConstant
    if variables.expressions or not reader.calls:
        raise NotConstant
    return reader.calls


def _message(statement: ast.Assert, text: str) -> str:
    if statement.msg is None and statement.lineno == statement.end_lineno:
        line = text.split("\n")[statement.lineno - 1].encode()
        quote = line[statement.col_offset : statement.end_col_offset].decode()
    elif isinstance(statement.msg, ast.Constant) and isinstance(statement.msg.value, str):
        quote = statement.msg.value
    else:
        quote = ""
    return f"AssertionError: {quote}" if 0 < len(quote) <= _LONGEST_QUOTE else ""
