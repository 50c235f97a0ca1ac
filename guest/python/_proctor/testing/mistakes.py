"""Slips in the tests' text that fail every solution, or that keep a check from ever running.

Each rule yields a node and what is wrong there.
"""

import _ast

from _proctor.testing import checks, libraries, star_import
from _proctor.testing.source import FUNCTIONS, chain, is_test_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from _proctor.testing.obstacles import Findings
    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

# With one of these, a file may bind or call what its text does not show.
DYNAMIC = star_import.DYNAMIC | {"builtins", "__builtins__", "setattr", "patch", "monkeypatch"}
STRAIGHT = (_ast.Expr, _ast.Assign, _ast.Assert)
CONDITIONAL = (_ast.BoolOp, _ast.IfExp, _ast.Lambda, _ast.comprehension)
MATCHES = tuple(getattr(_ast, name) for name in ("Match", "TypeAlias") if hasattr(_ast, name))


def _tests(source: "Source") -> "list[Any]":
    """Those without a decorator, which might skip them or give `yield` a meaning."""
    found = list(checks.definitions(source.tree.body))
    for kind in [node for node in found if type(node) is _ast.ClassDef]:
        if checks.is_test(kind) and not kind.decorator_list:
            found += checks.definitions(kind.body)
    tests = [node for node in found if isinstance(node, FUNCTIONS) and is_test_name(node.name)]
    return [test for test in tests if not test.decorator_list and test.name not in source.words]


def _unconditional(statements: "list[Any]") -> "Iterator[Any]":
    """The expressions that a block works out whatever the solution does, unless it fails first."""
    for node in statements:
        if type(node) is _ast.With:
            yield from (item.context_expr for item in node.items)
        elif type(node) in STRAIGHT:
            yield node.test if type(node) is _ast.Assert else node.value
        elif not isinstance(node, checks.DEFINITIONS + checks.IMPORTS):
            return


def certain_uses(suite: "Suite", source: "Source", names: "set[str]") -> "Iterator[Any]":
    """The uses of these names that every passing run comes by."""
    if not names or suite.mentions("pytestmark", "importorskip", *checks.SKIPS):
        return
    for scope in (source.tree, *_tests(source)):
        for nodes in map(walk, _unconditional(scope.body)):
            if not any(isinstance(node, CONDITIONAL) for node in nodes):
                yield from (node for node in nodes if type(node) is _ast.Name and node.id in names)


def _undefined_names(suite: "Suite", source: "Source") -> "Findings":
    if source.starred or suite.is_script or suite.mentions(*DYNAMIC) or source.all(*MATCHES):
        return
    used = {node.id for node in source.all(_ast.Name) if not node.id.startswith("__")}
    for node in certain_uses(suite, source, used - star_import.BUILTINS - source.bound_names()):
        yield node, f"nothing defines or imports {node.id}"


def _idle_checks(source: "Source") -> "Findings":
    if not source.all(_ast.Yield, _ast.AsyncFunctionDef) and not _has_inner_function(source):
        return
    for test in _tests(source):
        inner = [node for node in test.body if isinstance(node, FUNCTIONS)]
        for node in inner:
            if node.decorator_list or not checks.has_check(node):
                continue
            if is_test_name(node.name) and node.name not in source.words:
                if DYNAMIC.isdisjoint(source.words):
                    yield node, f"{node.name} is inside {test.name}, where nothing runs it"
            elif type(node) is _ast.AsyncFunctionDef:
                for each in test.body:
                    if type(each) is _ast.Expr and type(each.value) is _ast.Call:
                        if chain(each.value) == [node.name]:
                            yield each, f"nothing awaits {node.name}"
        for node in test.body if checks.has_check(test) else ():
            if type(node) is _ast.Expr and type(node.value) is _ast.Yield:
                yield node, f"{test.name} yields, so its checks never run"


def _methods_without_self(source: "Source") -> "Findings":
    kinds = list(filter(checks.is_test, source.all(_ast.ClassDef)))
    tests = set(_tests(source) if kinds else ())
    for kind in kinds:
        for test in filter(tests.__contains__, kind.body):
            if not (test.args.args or test.args.posonlyargs or test.args.vararg):
                yield test, f"the method {test.name} lacks its self"


def _has_inner_function(source: "Source") -> bool:
    return any(isinstance(n, FUNCTIONS) for each in source.all(*FUNCTIONS) for n in each.body)


def first(suite: "Suite", source: "Source") -> "str | None":
    rules = _undefined_names(suite, source), _idle_checks(source), _methods_without_self(source)
    for findings in rules:
        for node, mistake in findings:
            return f"{source.filename}:{node.lineno}: {mistake}"
    return None


def _is_librarys(source: "Source", name: str) -> bool:
    """As in `tempfile.mkdtemp()`, which a star import brings only from some solutions."""
    members = [node.attr for node in source.all(_ast.Attribute) if chain(node) == [name, node.attr]]
    if not members or not libraries.is_standard(name):
        return False
    return all(hasattr(libraries.fetch(name), member) for member in members)


def is_forgotten(suite: "Suite", source: "Source", line: int, name: str) -> bool:
    """Whether a NameError at this line is for a name that the tests should have imported."""
    if source.filename in suite.free_names:
        theirs, paths = suite.free_names[source.filename]
        return name not in theirs if name in paths else _is_librarys(source, name)
    if name in source.bound_names() or source.starred or suite.mentions(*star_import.DYNAMIC):
        return False
    scope = [source.tree, *source.around(line, *FUNCTIONS)][-1]
    is_certain = any(getattr(node, "id", "") == name for node in walk(*_unconditional(scope.body)))
    return is_certain or name in libraries.MODULES
