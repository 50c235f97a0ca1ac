"""Says whose fault an exception is, and what a failed assertion compared."""

import _ast

from _proctor import failures
from _proctor.testing import instruments
from _proctor.testing.source import Source, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

    from _proctor.testing.report import Failure

# The methods of `unittest` that compare two values, and what they call them.
COMPARISONS = {
    "assertEqual": ("first", "second"),
    "assertAlmostEqual": ("first", "second"),
    "assertCountEqual": ("first", "second"),
    "assertMultiLineEqual": ("first", "second"),
    "assertSequenceEqual": ("seq1", "seq2"),
    "assertDictEqual": ("d1", "d2"),
    "assertSetEqual": ("set1", "set2"),
    "assertIs": ("expr1", "expr2"),
}
HARMLESS = (_ast.Constant, _ast.Name, _ast.List, _ast.Tuple, _ast.Set, _ast.Dict, _ast.UnaryOp)


def _entries(error: BaseException) -> "list[TracebackType]":
    entries = []
    entry = error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def _file(entry: "TracebackType") -> "str | None":
    return failures.users_file(entry.tb_frame.f_code.co_filename)


def is_from_solution(error: BaseException, solution: str, tests: str) -> bool:
    if (place := getattr(error, "__solution_traceback__", None)) is not None:
        # Without a frame, the tests asked for a name or made a call that the solution lacks.
        return bool(place) or not isinstance(error, Exception)
    files = [name for name in map(_file, _entries(error)) if name in (solution, tests)]
    if isinstance(error, SystemExit):
        return solution in files
    return files[-1:] == [solution]


def _is_literal(node: "Any") -> bool:
    return all(type(part) in HARMLESS and type(part) is not _ast.Name for part in walk(node))


def _arguments(call: "Any", entry: "TracebackType") -> object:
    """Those of a call, if they can be worked out again without running anything."""
    if type(call) is not _ast.Call or not (call.args or call.keywords):
        return None
    nodes = [*call.args, *(keyword.value for keyword in call.keywords)]
    if not all(type(part) in HARMLESS for part in walk(*nodes)):
        return None
    names = {**entry.tb_frame.f_globals, **entry.tb_frame.f_locals}
    return [eval(compile(_ast.Expression(node), "<input>", "eval"), names) for node in nodes]


def _compared_nodes(entry: "TracebackType") -> "tuple[Any, Any, int]":
    """The two expressions of the assertion at this place, and its first line."""
    source, line = Source(str(_file(entry))), entry.tb_lineno
    for node in source.all(_ast.Assert):
        if node.lineno <= line <= node.end_lineno and instruments.is_comparison(node.test):
            return node.test.left, node.test.comparators[0], node.lineno
    for node in source.all(_ast.Call):
        if node.lineno <= line <= node.end_lineno and len(node.args) > 1:
            if getattr(node.func, "attr", "").startswith("assert"):
                return node.args[0], node.args[1], 0
    return None, None, 0


def _compared_values(error: BaseException) -> "Failure":
    entries = _entries(error)
    last = max(index for index, entry in enumerate(entries) if _file(entry))
    values = None
    for entry in entries[last + 1 :]:
        if not values and (names := COMPARISONS.get(entry.tb_frame.f_code.co_name)):
            values = tuple(entry.tb_frame.f_locals[name] for name in names)
    if not values and not instruments.failed_comparison:
        return {}
    left, right, line = _compared_nodes(entries[last])
    if not (values := values or instruments.failed_comparison.get(line)):
        return {}
    got, expected = values
    if left and _is_literal(left) and not _is_literal(right):
        got, expected, left = expected, got, right
    arguments = _arguments(left, entries[last])
    return {"expected": expected, "got": got, **({"input": arguments} if arguments else {})}


def explain(error: BaseException, solution: str, tests: str) -> "Failure":
    if failures.is_compile_error(error) and not hasattr(error, "__solution_traceback__"):
        return failures.describe(error, "compile_error")
    if is_from_solution(error, solution, tests) or isinstance(error, MemoryError):
        failure = failures.of_solution(error)
        if failure["status"] == "compile_error":
            failure["status"] = "runtime_error"
        if any(base.__name__ in ("SkipTest", "Skipped") for base in type(error).__mro__):
            failure.update(status="incomplete", message="the solution tried to skip the tests")
        places = (failure["traceback"], getattr(error, "__solution_traceback__", ""))
        failure["traceback"] = "\n".join(str(place) for place in places if place)
        return failure

    failure = failures.describe(error, "wrong_answer")
    if isinstance(error, AssertionError):
        try:
            failure.update(_compared_values(error))
        except Exception:
            pass  # The message and the line still tell the story.
    return failure
