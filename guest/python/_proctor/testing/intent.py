"""Questions about one line of the tests, which the proxy asks before it trusts the solution."""

import _ast

from _proctor.testing.source import Source, chain, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_sources: "dict[str, Source]" = {}
_distances: "dict[tuple[str, int], bool]" = {}


def _around(filename: str, line: int, *kinds: type) -> "list[Any]":
    if filename not in _sources:
        _sources[filename] = Source(filename)
    nodes = _sources[filename].all(*kinds)
    return [node for node in nodes if node.lineno <= line <= node.end_lineno]


def measures_distance(filename: str, line: int) -> bool:
    """Whether the line has `abs(a - b)`."""
    if (filename, line) not in _distances:
        _distances[filename, line] = any(
            chain(call)[-1:] in (["abs"], ["fabs"])
            and [type(getattr(argument, "op", None)) for argument in call.args] == [_ast.Sub]
            for call in _around(filename, line, _ast.Call)
        )
    return _distances[filename, line]


def _is_assertion(node: "Any") -> bool:
    """But not `assert False`, which marks a place that must not be reached."""
    if type(node) is _ast.Assert:
        return type(node.test) is not _ast.Constant
    return type(node) is _ast.Call and "".join(chain(node)[-1:]).startswith("assert")


def skips_assertion(filename: str, line: int) -> bool:
    """Whether leaving the innermost `with` block at this line passes over an assertion."""
    blocks = _around(filename, line, _ast.With, _ast.AsyncWith)
    if not blocks or _around(filename, line, _ast.Raise):
        return False
    innermost = max(blocks, key=lambda block: block.lineno)
    return any(_is_assertion(node) and node.end_lineno >= line for node in walk(*innermost.body))
