"""Reads the tables out of a test script that EvalPlus generated.

Such a script lists `inputs` and `results` (or has a `ref_func` in their place), and ends with a
loop that hands each result to a helper called `assertion`. The judge applies EvalPlus's rules to
the tables itself, so a sample needs neither the script nor numpy.
"""

from __future__ import annotations

import ast
import math
from typing import Any

from .constants import NotConstant, Scope

# A helper that uses any other word is somebody's own, and has to be run.
_HELPER_WORDS = set(
    "out exp atol exact_match is_floats np allclose set isinstance bool type len list tuple".split()
)
_HELPERS = {"is_floats", "assertion", "ref_func", "_poly"}


def evalplus_tables(tests: ast.Module, entry_points: list[str]) -> dict[str, Any] | None:
    """`function`, `inputs`, `results` (None: ask the reference), `tolerance` and `as_sets`."""
    try:
        return _read(tests, entry_points)
    except NotConstant:
        return None


def _words(node: ast.AST) -> set[str]:
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    return names | {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}


def _read(tests: ast.Module, entry_points: list[str]) -> dict[str, Any]:
    functions = {part.name: part for part in tests.body if isinstance(part, ast.FunctionDef)}
    helper = functions.get("assertion")
    if not helper or len(entry_points) != 1:
        raise NotConstant
    words = _words(helper)
    if not words <= _HELPER_WORDS or not words & {"allclose", "exact_match"}:
        raise NotConstant
    if "ref_func" not in functions and not functions.keys() <= _HELPERS | {"check"}:
        raise NotConstant

    called, statements = entry_points[0], tests.body
    if "check" in functions and called != "check":
        check = functions["check"]
        if len(check.args.args) != 1 or _words(statements[-1]) != {"check", called}:
            raise NotConstant
        called, statements = check.args.args[0].arg, [*statements[:-1], *check.body]

    scope = Scope()
    scope.names.update(inf=math.inf, nan=math.nan)
    tables: dict[str, Any] = {}
    for statement in statements[:-1]:
        if isinstance(statement, ast.Assign):
            name = getattr(statement.targets[0], "id", "")
            if name not in ("inputs", "results"):
                raise NotConstant
            tables[name] = scope.plain(statement.value)
        elif not isinstance(statement, (ast.Import, ast.ImportFrom, ast.FunctionDef)):
            raise NotConstant

    inputs, results = tables.get("inputs"), tables.get("results")
    if not inputs or type(inputs) is not list or any(type(i) not in (list, tuple) for i in inputs):
        raise NotConstant
    if results is None and "ref_func" not in functions:
        raise NotConstant
    if results is not None and (type(results) is not list or len(results) != len(inputs)):
        raise NotConstant
    return {
        "function": entry_points[0],
        "inputs": inputs,
        "results": results,
        "tolerance": _tolerance(statements[-1], called, entry_points[0], scope),
        "as_sets": "set" in words,
    }


def _shape(source: str) -> str:
    return ast.dump(ast.parse(source, mode="eval").body)


def _tolerance(loop: ast.stmt, called: str, entry_point: str, scope: Scope) -> float:
    """Checks that the loop is the generated one, and gives the tolerance that it names."""
    if not isinstance(loop, ast.For) or len(loop.body) != 1:
        raise NotConstant
    rows = (_shape("enumerate(zip(inputs, results))"), _shape("enumerate(inputs)"))
    if ast.dump(loop.iter) not in rows:
        raise NotConstant
    step = loop.body[0]
    if isinstance(step, ast.Assert) and isinstance(step.test, ast.Compare):
        if entry_point != "find_zero" or "_poly" not in _words(step):
            raise NotConstant
        bound = step.test.comparators[0]
    elif isinstance(step, ast.Expr) and isinstance(step.value, ast.Call):
        parts = [ast.dump(part) for part in (step.value.func, *step.value.args)]
        if len(parts) != 4 or parts[:2] != [_shape("assertion"), _shape(f"{called}(*inp)")]:
            raise NotConstant
        if parts[2] not in (_shape("exp"), _shape("ref_func(*inp)")):
            raise NotConstant
        bound = step.value.args[2]
    else:
        raise NotConstant
    tolerance = scope.evaluate(bound)
    if type(tolerance) not in (int, float):
        raise NotConstant
    return float(tolerance)
