"""Tells whether the tests have reached a line before the solution could have had a say."""

import _ast

from _proctor.testing import checks, portable
from _proctor.testing.source import FUNCTIONS, chain, is_test_name, short_name, texts, up_to, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

# By these, the tests may run the solution without naming it, or make a file for it to remove.
INDIRECT = frozenset("subprocess runpy importlib exec system popen chdir touch".split()).union(
    portable.WRITING, portable.COPYING, portable.TEMPORARY, portable.MODES
)


def _is_set_up(function: "Any") -> bool:
    marks = [getattr(node, "arg", "") for node in walk(*function.decorator_list)]
    return function.name.lower().startswith("setup") or "autouse" in marks


def _is_entry(function: "Any") -> bool:
    is_fixture = any("fixture" in chain(each) for each in function.decorator_list)
    return is_fixture or is_test_name(function.name) or _is_set_up(function)


def _run_before(suite: "Suite", function: "Any", line: int) -> "list[Any]":
    """The nodes that may have run for this test: of its module, hooks, fixtures and helpers."""
    others = [n for s in suite.sources for n in s.all(*checks.DEFINITIONS) if n is not function]
    others = [node for node in others if not checks.is_test(node)]
    roots = [node for node in others if isinstance(node, FUNCTIONS) and _is_set_up(node)]
    roots += [function.args, *up_to(line, function.body)]
    for node in (node for source in suite.sources for node in source.tree.body):
        if not (
            isinstance(node, checks.DEFINITIONS + checks.IMPORTS) or checks.is_main_guard(node)
        ):
            roots.append(node)
    nodes, seen = walk(*roots), set()
    for node in nodes:
        if (name := short_name(node) or getattr(node, "arg", "")) not in seen:
            seen.add(name)
            nodes += walk(*(each for each in others if each.name == name))
    return nodes


def precedes_solution(suite: "Suite", source: "Source", entry: "TracebackType") -> bool:
    """`entry` is the outermost frame of the tests."""
    line, name = entry.tb_lineno, entry.tb_frame.f_code.co_name
    uses = {n for each in suite.sources for n in each.all(_ast.Name) if suite.is_solutions(each, n)}
    if not uses:
        return False
    if name == "<module>":
        statements = [node for node in source.tree.body if not isinstance(node, checks.DEFINITIONS)]
        earlier = up_to(line, statements)
        return uses.isdisjoint(checks.reached(earlier, checks.definitions(source.tree.body)))
    around = source.around(line, *FUNCTIONS)
    if suite.report.failed or not around or around[0].name != name or not _is_entry(around[0]):
        return False
    if any(n.lineno < line for n in walk(around[0]) if type(n) in (_ast.Yield, *checks.IMPORTS)):
        return False
    nodes = _run_before(suite, around[0], line)
    return uses.isdisjoint(nodes) and INDIRECT.isdisjoint((*map(short_name, nodes), *texts(*nodes)))
