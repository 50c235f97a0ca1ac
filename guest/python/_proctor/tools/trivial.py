"""Writes solutions that solve nothing, to see whether a problem's tests let one through."""

from __future__ import annotations

import ast
import marshal
import re
import warnings
from typing import Any, Iterator

_USUAL_CONSTANTS = (None, True, False, 0, 1, -1, "", [])
_LONGEST_EXAMPLE = 2000
_TABLE = "a table of the examples in the prompt"


def answer(request: dict[str, Any]) -> list[tuple[str, str]]:
    """A description and a source for each.

    `cases` has `[function, arguments, expected]` for the first tests, where those are known, and
    `streams` has `[input, output]`.
    """
    warnings.simplefilter("ignore")
    if request["streams"]:
        return list(_programs(request["statement"], request["streams"]))
    functions = sorted({*request["entry_points"], *(case[0] for case in request["cases"])})
    return list(_functions(functions, request["statement"], request["cases"], request["reference"]))


def _programs(statement: str, streams: list[list[str]]) -> Iterator[tuple[str, str]]:
    yield f"always printing {streams[0][1].strip()[:60]!r}", f"print({streams[0][1]!r})\n"
    yield "printing the input", "print(open(0).read())\n"
    words = f" {' '.join(statement.split())} "
    table = {" ".join(given.split()): wanted for given, wanted in streams}
    shown = {given: wanted for given, wanted in table.items() if f" {given} " in words}
    shown = {given: out for given, out in shown.items() if f" {' '.join(out.split())} " in words}
    if shown:
        yield _TABLE, f"print({shown!r}[' '.join(open(0).read().split())])\n"


def _functions(
    functions: list[str], statement: str, cases: list[Any], reference: str
) -> Iterator[tuple[str, str]]:
    def returning(result: str, start: str = "") -> str:
        body = f"    given = [*given, *named.values()]\n    return {result}\n"
        definitions = (f"def {name}(*given, **named):\n{body}" for name in functions)
        return f"import marshal\n{start}\n{''.join(definitions)}"

    for constant in [*(case[2] for case in cases[:1]), *_USUAL_CONSTANTS]:
        yield f"always returning {_shown(constant)}", returning(_expression(constant))
    for at in range(len(cases[0][1]) if cases else 3):
        yield f"returning argument {at + 1}", returning(f"given[{at}]")

    examples = [example for name in functions for example in _examples(name, statement)]
    if examples and cases:
        table = _expression([case[1:] for case in cases if case[1] in examples])
        yield _TABLE, returning(f"next((row[1] for row in {table} if row[0] == given), None)")
    elif examples and reference and len(functions) == 1:
        # With no list of the answers, the reference stands in for the table, on those inputs only.
        result = f"_table(*given) if given in {_expression(examples)} else None"
        yield _TABLE, reference + "\n" + returning(result, f"_table = {functions[0]}")


def _expression(value: Any) -> str:
    """Unlike `repr`, right for infinities and very large integers."""
    return f"marshal.loads({marshal.dumps(value)!r})"


def _shown(value: Any) -> str:
    try:
        return repr(value)[:60]
    except ValueError:
        return "a very large number"


def _examples(function: str, statement: str) -> Iterator[list[Any]]:
    """The arguments of each `function(1, 2)`, `Input: a = 1, b = 2` and `For a = 1` in the text."""
    for match in re.finditer(rf"\b{re.escape(function)}\s*\(", statement):
        rest = statement[match.end() :][:_LONGEST_EXAMPLE]
        yield from _first_arguments(rest[: end.start()] for end in re.finditer(r"\)", rest))
    for match in re.finditer(r"(?:\bInput:|\b[Ff]or(?= +\w+ *=))\s*(.+)", statement):
        line = match[1][:_LONGEST_EXAMPLE]
        ends = [end.start() for end in re.finditer(r"[,\s]|$", line)]
        yield from _first_arguments(line[:end] for end in reversed(ends))


def _first_arguments(texts: Iterator[str]) -> Iterator[list[Any]]:
    for text in texts:
        text = re.sub(r"\b(true|false)\b(?!['\"])", lambda word: word[0].title(), text)
        try:
            call: Any = ast.parse(f"f({text})", mode="eval").body
            nodes = [*call.args, *(keyword.value for keyword in call.keywords)]
            yield [ast.literal_eval(node) for node in nodes]
            return
        except (SyntaxError, ValueError, TypeError, AttributeError):
            continue
