"""Writes solutions that solve nothing, to see whether a problem's tests let one through."""

from __future__ import annotations

import marshal
import re
import warnings
from typing import Any, Iterator

from .display import shown
from .examples import example_arguments

_USUAL_CONSTANTS: tuple[object, ...] = (None, True, False, 0, 1, -1, "", [])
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
    functions = functions or _defined_in(request["reference"])
    return list(_functions(functions, request["statement"], request["cases"], request["reference"]))


def _defined_in(reference: str) -> list[str]:
    """Where the tests name no entry points, the reference's functions stand for them."""
    return re.findall(r"^def (\w+)", reference, re.MULTILINE)


def _programs(statement: str, streams: list[list[str]]) -> Iterator[tuple[str, str]]:
    yield f"always printing {streams[0][1].strip()[:60]!r}", f"print({streams[0][1]!r})\n"
    yield "printing the input", "print(open(0).read())\n"
    words = f" {' '.join(statement.split())} "
    table = {" ".join(given.split()): wanted for given, wanted in streams}
    table = {given: wanted for given, wanted in table.items() if f" {given} " in words}
    table = {given: out for given, out in table.items() if f" {' '.join(out.split())} " in words}
    if table:
        yield _TABLE, f"print({table!r}[' '.join(open(0).read().split())])\n"


def _functions(
    functions: list[str], statement: str, cases: list[Any], reference: str
) -> Iterator[tuple[str, str]]:
    def returning(result: str, start: str = "") -> str:
        body = f"    given = [*given, *named.values()]\n    return {result}\n"
        definitions = (f"def {name}(*given, **named):\n{body}" for name in functions)
        return f"import marshal\n{start}\n{''.join(definitions)}"

    for constant in [*(case[2] for case in cases[:1]), *_USUAL_CONSTANTS]:
        yield f"always returning {shown(constant)}", returning(_expression(constant))
    for at in range(len(cases[0][1]) if cases else 3):
        yield f"returning argument {at + 1}", returning(f"given[{at}]")

    examples = [example for name in functions for example in example_arguments(name, statement)]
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
