"""Questions about the running line of the tests, asked before the solution is trusted."""

import _ast
import sys

from _proctor.failures import users_file
from _proctor.testing import assertions, checks
from _proctor.testing.source import FUNCTIONS, Source, chain, short_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any, Iterator

_sources: "dict[str, Source]" = {}
_distances: "dict[tuple[str, int], bool]" = {}
_two_way_lines: "dict[str, set[int]]" = {}


def _source(filename: str) -> Source:
    if filename not in _sources:
        _sources[filename] = Source(filename)
    return _sources[filename]


def _around(filename: str, line: int, *kinds: type) -> "list[Any]":
    return _source(filename).around(line, *kinds)


def current_line(beyond: str = "_proctor") -> "tuple[str, int] | None":
    """The file and the line that use a stand-in. None if a library other than `beyond` does."""
    frame: Any = sys._getframe(1)
    while frame and frame.f_globals.get("__name__", "").startswith(("_proctor", beyond)):
        frame = frame.f_back
    filename = frame and users_file(frame.f_code.co_filename)
    return (filename, frame.f_lineno) if filename else None


def measures_distance() -> bool:
    """Whether a subtraction is that of `assertAlmostEqual` or the like, or of `abs(a - b)`."""
    if (place := current_line()) is None:
        return True
    if place not in _distances:
        _distances[place] = any(
            chain(call)[-1:] in (["abs"], ["fabs"])
            and [type(getattr(argument, "op", None)) for argument in call.args] == [_ast.Sub]
            for call in _around(*place, _ast.Call)
        )
    return _distances[place]


def _searches(source: Source) -> "Iterator[tuple[Any, Any, set[bool]]]":
    """Each use of `in`, its container, and the results that the tests may want of it."""
    denied = [node.operand for node in source.all(_ast.UnaryOp)]
    compared = [node.left for node in source.all(_ast.Compare)]
    for call in source.all(_ast.Call):
        name = short_name(call.func)
        if name in ("assertIn", "assertNotIn") and call.args[1:]:
            yield call, call.args[1], {name == "assertIn"}
        denied += call.args[:1] * (name == "assertFalse")
        compared += call.args[:1] * (name in ("assertEqual", "assertIs"))
    for node in source.all(_ast.Compare):
        if type(node.ops[0]) in (_ast.In, _ast.NotIn):
            wanted = (type(node.ops[0]) is _ast.In) != (node in denied)
            yield node, node.comparators[0], {True, False} if node in compared else {wanted}


def searches_both_ways() -> bool:
    """Whether the file searches the line's container both for what it holds and what it lacks."""
    if (place := current_line(beyond="unittest")) is None:
        return False
    if place[0] not in _two_way_lines:
        wanted: dict[str, set[bool]] = {}
        lines: dict[str, set[int]] = {}
        for node, container, results in _searches(_source(place[0])):
            name = short_name(getattr(container, "func", container))
            wanted.setdefault(name, set()).update(results)
            lines.setdefault(name, set()).update(range(node.lineno, node.end_lineno + 1))
        both = [lines[name] for name in wanted if name and len(wanted[name]) == 2]
        _two_way_lines[place[0]] = set().union(*both)
    return place[1] in _two_way_lines[place[0]]


def expects_error() -> bool:
    """Whether the line is the one statement, and no check, of a block that has to raise."""
    if not assertions.is_expecting() or (place := current_line()) is None:
        return False
    return any(
        [type(statement) for statement in block.body] in ([_ast.Expr], [_ast.Assign])
        and not checks.is_check(block.body[0])
        and any("raises" in "".join(chain(call)).lower() for call in checks.expectations(block))
        for block in _around(*place, _ast.With)
    )


def skips_check(entered: "tuple[str, int] | None", traceback: "TracebackType | None") -> bool:
    """Whether leaving the `with` block entered there, by this exception, passes over a check."""
    filename = traceback and users_file(traceback.tb_frame.f_code.co_filename)
    if not (traceback and filename):
        return False
    line = traceback.tb_lineno
    blocks = _around(filename, line, _ast.With, _ast.AsyncWith)
    if entered and entered[0] == filename:
        blocks = [block for block in blocks if block.lineno <= entered[1]]
    if not blocks or _around(filename, line, _ast.Raise):
        return False
    nodes = walk(*max(blocks, key=lambda block: block.lineno).body)
    # The rest of a loop is skipped too.
    loops = [node for node in nodes if type(node) in (_ast.For, _ast.While)]
    first = min([line, *(loop.lineno for loop in loops if loop.lineno <= line <= loop.end_lineno)])
    helpers = {node.name for node in _source(filename).all(*FUNCTIONS) if checks.has_check(node)}
    return any(
        checks.is_check(node)
        or (type(node) is _ast.Call and helpers.intersection(chain(node)[-1:]))
        for node in nodes
        if getattr(node, "end_lineno", 0) >= first
    )
