"""Says whose fault an exception is, and what a failed assertion compared."""

import _ast

from _proctor import failures, loading
from _proctor.testing import assertions, origins
from _proctor.testing.source import Source, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

    from _proctor.testing.origins import Failure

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
SKIPS = ("SkipTest", "Skipped", "XFailed")
LONGEST_QUOTE = 300
HARMLESS = (_ast.Constant, _ast.Name, _ast.List, _ast.Tuple, _ast.Set, _ast.Dict, _ast.UnaryOp)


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


def _assertion_at(entry: "TracebackType") -> "Any":
    """The `assert`, or the call of an assertion method, at this place."""
    source, line = Source(str(origins.file_of(entry))), entry.tb_lineno
    for node in source.around(line, _ast.Assert, _ast.Call):
        if type(node) is _ast.Assert or getattr(node.func, "attr", "").startswith("assert"):
            return node
    return None


def _text_of(node: "Any", entry: "TracebackType") -> str:
    lines = loading.read_source(str(origins.file_of(entry))).splitlines()
    lines = lines[node.lineno - 1 : node.end_lineno]
    lines[-1] = lines[-1][: node.end_col_offset]
    lines[0] = lines[0][node.col_offset :]
    text = b" ".join(line.strip() for line in lines).decode("utf-8", "replace")
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."


def _details(error: BaseException) -> "Failure":
    """What a failed assertion compared, and its text where it has no message."""
    entries = origins.entries(error)
    last = max(index for index, entry in enumerate(entries) if origins.file_of(entry))
    node = _assertion_at(entries[last])
    details: Failure = {}
    values = None
    left = right = None
    if type(node) is _ast.Assert:
        if not error.args:
            details["message"] = "AssertionError: " + _text_of(node, entries[last])
        test: Any = node.test
        if assertions.is_comparison(test):
            left, right = test.left, test.comparators[0]
            values = assertions.compared(error)
    elif node and len(node.args) > 1:
        left, right = node.args[:2]
    for entry in entries[last + 1 :]:
        if not values and (names := COMPARISONS.get(entry.tb_frame.f_code.co_name)):
            values = tuple(entry.tb_frame.f_locals[name] for name in names)
    if not values:
        return details
    got, expected = values
    if left and _is_literal(left) and not _is_literal(right):
        got, expected, left = expected, got, right
    details.update(expected=expected, got=got)
    try:
        if arguments := _arguments(left, entries[last]):
            details["input"] = arguments
    except Exception:
        pass  # A name has been deleted since.
    return details


def provoked_skip(error: BaseException) -> "str | None":
    """Why the tests skip, if it is because the solution has failed."""
    if type(error).__name__ not in ("SkipTest", "Skipped"):
        return None
    if cause := origins.provocation(error):
        return f"the solution raised {type(cause).__name__}"
    start, _, module = str(error).partition("could not import '")
    is_solutions = not start and origins.is_solutions_module(module.partition("'")[0])
    return str(error) if is_solutions else None


def explain(error: BaseException) -> "Failure":
    if failures.is_compile_error(error) and not hasattr(error, "__solution_traceback__"):
        return failures.describe(error, "compile_error")
    if origins.is_from_solution(error) or isinstance(error, MemoryError):
        failure = failures.of_solution(error)
        if failure["status"] == "compile_error":
            failure["status"] = "runtime_error"
        if any(base.__name__ in SKIPS for base in type(error).__mro__):
            failure.update(status="incomplete", message="the solution tried to skip the tests")
        places = (failure["traceback"], getattr(error, "__solution_traceback__", ""))
        failure["traceback"] = "\n".join(str(place) for place in places if place)
        return failure

    failure = failures.describe(error, "wrong_answer")
    if isinstance(error, AssertionError):
        try:
            failure.update(_details(error))
        except Exception:
            pass  # The message and the line still tell the story.
    return failure
