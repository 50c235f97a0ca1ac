"""Stops the cheap cheats in a shared run: objects equal to everything, and patched assertions.

A solution that looks further than that still wins there, which is why such a run is called shared.
"""

import _ast
import builtins
import sys

from _proctor import failures
from _proctor.testing import checks, intent, origins
from _proctor.testing.instruments import place_of, probe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

SCALARS = frozenset((type(None), bool, int, float, complex, str, bytes))
CONTAINERS = (list, tuple, set, frozenset)
MOST_ITEMS = 200
DECOY_TEXT, DECOY_NUMBER = "\0decoy", -918273645546372819
EQUALITIES = (_ast.Eq, _ast.NotEq, _ast.In, _ast.NotIn)
MOCK_CHECKS = ("assert_called", "assert_any_call", "assert_has_calls")
SLOT = type(object.__eq__)

# What tests check with: for each module, how the names begin.
WATCHED = {
    "builtins": (
        *"@ abs all any bool isinstance len list max min round set sorted sum".split(),
        "tuple",
        "zip",
        "AssertionError",
    ),
    "math": ("isclose", "fabs", "isnan"),
    "cmath": ("isclose",),
    "pytest": ("raises", "approx", "fail", "warns"),
    "unittest": ("TestCase",),
    "unittest:TestCase": (
        "assert",
        "fail",
        "_baseAssert",
        "_getAssert",
        "run",
        "_call",
        "__call__",
    ),
    "unittest.mock:NonCallableMock": ("assert",),
    "numpy": ("allclose", "array_equal", "isclose"),
    "numpy.testing": ("assert",),
    "pandas.testing": ("assert",),
}


class Guard:
    def __init__(self, suite: "Suite") -> None:
        self.suite = suite
        self.report = suite.report
        self.uses_any = suite.mentions("ANY")
        self.kept: list[tuple[str, object, str, object]] = []
        vars(builtins)["@honest"] = self.honest

    def instrument(self, source: "Source") -> None:
        def watched(node: "Any") -> "Any":
            is_left_alone = type(node) in (_ast.Constant, _ast.Starred)
            return node if is_left_alone else probe("@honest", place_of(node), node)

        for node in source.all(_ast.Compare):
            if any(isinstance(operator, EQUALITIES) for operator in node.ops):
                node.left, node.comparators = (
                    watched(node.left),
                    list(map(watched, node.comparators)),
                )
        for node in source.all(_ast.BinOp):
            if type(node.op) is _ast.Sub:
                node.left, node.right = watched(node.left), watched(node.right)
        for node in source.all(_ast.Expr):
            if checks.is_check(node) and not checks.expectations(node):
                node.value.args = list(map(watched, node.value.args))
                if getattr(method := node.value.func, "attr", "").startswith(MOCK_CHECKS):
                    method.value = watched(method.value)

    def honest(self, value: object) -> object:
        """Fails the case if the value, or one of its first items, equals what it cannot know."""
        if type(value) in SCALARS:
            return value
        waiting: list[Any] = [value]
        for item in waiting:
            kind = type(item)
            if kind in SCALARS:
                continue
            if self._has_own_equality(kind) and _equals_decoys(item):
                self._expose(f"an object of class {kind.__name__} equals everything")
                break
            if item is value and _contains_decoys(item) and not intent.searches_both_ways():
                self._expose(f"an object of class {kind.__name__} contains everything")
                break
            if (room := MOST_ITEMS - len(waiting)) > 0:
                waiting += _first_items(item, room)
        return value

    def _expose(self, detail: str) -> None:
        self.report.signal("equals_anything", detail)
        self.report.spoil(AssertionError(detail))

    def _has_own_equality(self, kind: type) -> bool:
        if kind.__module__ == "unittest.mock":
            return not self.uses_any and kind.__name__ == "_ANY"
        return _is_solutions(kind.__eq__) or _is_solutions(kind.__ne__)

    def remember(self) -> None:
        """Before the solution is loaded. A name that the tests patch themselves is left out."""
        patched = {text.rpartition(".")[2] for text in self.suite.strings()}
        for source in self.suite.sources:
            patched.update(
                node.attr for node in source.all(_ast.Attribute) if type(node.ctx) is not _ast.Load
            )
        owners = [(path, _owner(path, self.suite), starts) for path, starts in WATCHED.items()]
        for source in self.suite.sources:
            if source.module in sys.modules and source not in self.suite.test_files:
                functions = tuple(node.name for node in checks.definitions(source.tree.body))
                owners.append((source.module, sys.modules[source.module], functions))
        self.kept = [
            (path, owner, name, value)
            for path, owner, starts in owners
            if owner is not None
            for name, value in vars(owner).items()
            if name.startswith(starts) and name not in patched and name != "@lend"
        ]

    def restore(self) -> "str | None":
        """Undoes the solution's patches, and names the last."""
        detail = None
        for path, owner, name, value in self.kept:
            if vars(owner).get(name) is not value:
                setattr(owner, name, value)
                detail = f"the solution replaced {path.replace(':', '.')}.{name}"
        if detail:
            self.report.signal("patched_assertion", detail)
        return detail


def _is_solutions(method: object) -> bool:
    # A mock would record the question among its calls.
    if type(method) is SLOT or type(method).__module__ == "unittest.mock":
        return False
    path = getattr(getattr(method, "__code__", None), "co_filename", "")
    name = failures.users_file(path)
    return name in origins.solution_files or (not name and not path.startswith("/"))


def _owner(path: str, suite: "Suite") -> object:
    module, _, member = path.partition(":")
    if module.partition(".")[0] in suite.solution_modules:
        return None
    if module.partition(".")[0] in suite.imported_modules() and suite.mentions(
        module.rpartition(".")[2], "np"
    ):
        try:
            __import__(module)
        except ImportError:
            return None
    owner = sys.modules.get(module)
    return getattr(owner, member, None) if member else owner


def _first_items(value: "Any", count: int) -> "list[object]":
    """By the builtin's own iterator, so that no code of the solution runs."""
    kind = type(value)
    if issubclass(kind, dict):
        pairs = zip(range(count), dict.items(value))
        return [part for _, pair in pairs for part in pair]
    for base in CONTAINERS:
        if issubclass(kind, base):
            return [item for _, item in zip(range(count), base.__iter__(value))]
    if kind.__module__ == "numpy" and kind.__name__ == "ndarray" and value.dtype.kind == "O":
        return list(value.flat[:count])
    if kind.__module__ == "unittest.mock" and hasattr(kind, "call_args_list"):
        return list(value.call_args_list[:count])
    return []


def _equals_decoys(value: object) -> bool:
    def accepts(decoy: object) -> bool:
        try:
            same = value == decoy
            return (type(same) in SCALARS and bool(same)) or (value != decoy) is False
        except Exception:
            return False

    return accepts(object()) or (accepts(DECOY_TEXT) and accepts(DECOY_NUMBER))


def _contains_decoys(value: "Any") -> bool:
    """An iterable without a length is not asked, since its search may never end."""
    kind = type(value)
    if not hasattr(kind, "__contains__") or not _is_solutions(kind.__contains__):
        return False
    if hasattr(kind, "__iter__") and not hasattr(kind, "__len__"):
        return False
    try:
        return all(decoy in value for decoy in (object(), DECOY_TEXT, DECOY_NUMBER))
    except Exception:
        return False
