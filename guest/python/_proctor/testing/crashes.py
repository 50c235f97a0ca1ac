"""Finds the crashes of the tests' own code that no solution could have caused or prevented."""

import _ast
from itertools import islice

from _proctor import failures
from _proctor.testing import checks, origins, star_import
from _proctor.testing.free_names import MISCOUNTS
from _proctor.testing.source import FUNCTIONS, chain, is_test_name, short_name, up_to, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

CRASHES = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
TOLERANT = ("xfail", "expectedFailure")
PATCHING = frozenset(("patch", "monkeypatch"))
# By these, a function can meet what the solution has left in a file, a stream or a module.
REACHING_OUT = ("open", "read", "load", "from", "import", "__", "@", "eval", "exec", "glob", "vars")
OUTSIDE = frozenset("os sys pathlib shutil glob subprocess sqlite3 matplotlib logging".split())
BRANCHES = (_ast.If, _ast.While, _ast.Try, _ast.BoolOp, _ast.IfExp, _ast.Raise)
WRONG_ARGUMENTS = (*MISCOUNTS, " were given", " was given", " required positional argument")


def _are_closed(suite: "Suite", source: "Source", roots: "list[Any]", own: "list[str]") -> bool:
    """Whether the nodes use only literals, libraries, helpers, what they assign, and `own`."""
    helpers = list(checks.definitions(source.tree.body))
    nodes = checks.reached(roots, helpers)
    known = {short_name(node) for node in nodes if type(getattr(node, "ctx", 0)) is _ast.Store}
    known.update(star_import.BUILTINS, source.imports, own, (node.name for node in helpers))
    for node in nodes:
        name = short_name(node)
        if type(node) is _ast.Name or (name and chain(node) == ["self", name]):
            if name not in known or suite.is_solutions(source, node):
                return False
        if name.startswith(REACHING_OUT) or OUTSIDE.intersection(source.path(node)[:1]):
            return False
    return True


def _fails_by_itself(suite: "Suite", source: "Source", line: int) -> bool:
    """Whether a function has come this far without the solution."""
    around = source.around(line, *FUNCTIONS)
    if not around or any("fixture" not in chain(each) for each in around[0].decorator_list):
        return False
    return _are_closed(suite, source, up_to(line, around[0].body), ["self"])


def _failing_expression(source: "Source", entry: "TracebackType") -> "Any":
    """None before Python 3.11, and for one that only some solutions lead to."""
    positions: Any = getattr(entry.tb_frame.f_code, "co_positions", tuple)()
    place, line = next(islice(positions, entry.tb_lasti // 2, None), None), entry.tb_lineno
    messages = walk(*(node.msg for node in source.around(line, _ast.Assert) if node.msg))
    if not all(map(checks.is_main_guard, source.around(line, *BRANCHES))):
        return None
    for node in set(source.around(line, _ast.Call, _ast.Attribute)).difference(messages):
        if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) == place:
            return node
    return None


def _always_fails(suite: "Suite", source: "Source", entry: "TracebackType", said: str) -> bool:
    """As `date(2021, 2, 29)` does, or a `self.assertEqual` with one argument."""
    node = _failing_expression(source, entry)
    if node is None:
        return False
    if chain(node)[:1] == ["self"] and type(node) is _ast.Call and not source.all(_ast.Starred):
        name = short_name(node.func)
        return f"{name}() " in said and name.startswith("assert") and _is_miscount(said)
    variables = source.bound_names().difference(source.imports)
    variables.difference_update(each.name for each in checks.definitions(source.tree.body))
    parameters = [each.arg for each in source.all(_ast.arg)]  # Of the helpers that it calls.
    return variables.isdisjoint(checks.free_names(node)) and _are_closed(
        suite, source, [node], parameters
    )


def _is_miscount(said: str) -> bool:
    return said.startswith("TypeError") and any(words in said for words in WRONG_ARGUMENTS)


def _lacks_attribute(suite: "Suite", entry: "TracebackType", said: str) -> bool:
    """A `self.assertEqual` that is misspelt or outside a `TestCase`, or a name never set."""
    kind = type(entry.tb_frame.f_locals.get("self"))
    name = said.partition(f"'{kind.__name__}' object has no attribute '")[2].partition("'")[0]
    if suite.request["mode"] != "sealed_tests":  # The solution may have removed it.
        return name.startswith("assert") and not hasattr(kind, "failureException")
    if name.startswith("assert"):
        return True
    nodes = [node for source in suite.sources for node in source.all(_ast.Attribute)]
    is_set = any(node.attr == name and type(node.ctx) is _ast.Store for node in nodes)
    is_dynamic = suite.mentions("setattr", "__dict__", "vars", "getattr", *TOLERANT)
    is_test = "Test" in kind.__name__ or hasattr(kind, "failureException")
    return bool(name) and is_test and not (is_set or is_dynamic or suite.is_tree)


def _is_own(suite: "Suite", error: BaseException, own: "list[TracebackType]") -> bool:
    said = failures.summary(error)
    if type(error) is AttributeError and own and _lacks_attribute(suite, own[-1], said):
        return True
    # Only where nothing else could have reached the tests' process, and no case may fail.
    if suite.request["mode"] != "sealed_tests" or suite.is_tree or suite.mentions(*TOLERANT):
        return False
    if not isinstance(error, CRASHES) or error.__context__ is not None:
        return False
    if not own:  # As when a `patch` passes a test one mock too many.
        called = said.partition("() ")[0].replace(" ", ".").rpartition(".")[2]
        return is_test_name(called) and _is_miscount(said)
    source = suite.source(str(origins.file_of(own[0])))
    used = [node for each in suite.sources for node in each.all(_ast.Name, _ast.Attribute)]
    return PATCHING.isdisjoint(map(short_name, used)) and (
        _fails_by_itself(suite, source, own[0].tb_lineno)
        or _always_fails(suite, source, own[0], said)
    )


def check(suite: "Suite", error: BaseException, entries: "list[TracebackType]") -> None:
    """Ends the run with an error. The exception has passed through no frame of the solution's."""
    own = [entry for entry in entries if origins.file_of(entry)]
    if _is_own(suite, error, own):
        place = f"{origins.file_of(own[-1])}:{own[-1].tb_lineno}" if own else suite.report.tests
        said = failures.summary(error)
        suite.report.leave("unfit", f"{place}: the tests fail without the solution: {said}")
