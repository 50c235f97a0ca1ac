"""Reads from a trusted file's text which statements check something, and what the file is for."""

import _ast

from _proctor.testing.source import FUNCTIONS, chain, is_test_name, short_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable, Iterator

    from _proctor.testing.source import Source

DEFINITIONS = (*FUNCTIONS, _ast.ClassDef)
IMPORTS = (_ast.Import, _ast.ImportFrom)
SKIPS = ("skip", "skipTest", "xfail")
CATCHES_ASSERTIONS = frozenset(
    ("AssertionError", "Exception", "BaseException", "failureException", "Failed")
)


def _called_name(node: "Any") -> str:
    if type(node) is not _ast.Call:
        return ""
    return short_name(node.func)


def expectations(statement: "Any") -> "list[Any]":
    """The calls by which a statement says that it expects an exception or a warning."""
    kind = type(statement)
    if kind is _ast.Expr:
        calls = [statement.value]
    elif kind is _ast.With or kind is _ast.AsyncWith:
        calls = [item.context_expr for item in statement.items]
    else:
        return []
    words = ("raises", "warns", "assertlogs", "deprecated_call", "suppress")
    return [call for call in calls if any(word in _called_name(call).lower() for word in words)]


def is_dead_end(statement: "Any") -> bool:
    """`assert False` and its kin, which mark a place that must not be reached."""
    kind = type(statement)
    if kind is _ast.Assert:
        return type(statement.test) is _ast.Constant and not statement.test.value
    if kind is _ast.Raise:
        return chain(statement.exc) == ["AssertionError"]
    return kind is _ast.Expr and _called_name(statement.value) == "fail"


def is_check(statement: "Any") -> bool:
    """Whether the statement itself compares something with what is expected."""
    if type(statement) is _ast.Assert:
        return type(statement.test) is not _ast.Constant
    if type(statement) is _ast.Expr and _called_name(statement.value).startswith("assert"):
        return True
    return any(_called_name(call) != "suppress" for call in expectations(statement))


def plain_checks(source: "Source") -> "list[Any]":
    """A file's checks, without the `with` blocks that expect an exception."""
    return list(filter(is_check, source.all(_ast.Assert, _ast.Expr)))


def has_check(*nodes: "Any") -> bool:
    return any(is_check(node) or is_dead_end(node) for node in walk(*nodes))


def is_meant(handler: "Any", block: "Any") -> bool:
    """Whether an `except` deals with a failed assertion, rather than just print or count it."""
    caught = [chain(kind)[-1:] for kind in getattr(handler.type, "elts", [handler.type])]
    if handler.type and not any(CATCHES_ASSERTIONS.intersection(name) for name in caught):
        return False
    if any(map(is_dead_end, block.body)):
        return False
    nodes = walk(*handler.body)
    if has_check(*handler.body, *block.orelse) or any(
        _called_name(node) in SKIPS for node in nodes
    ):
        return True
    kinds = set(map(type, nodes))
    sets_flag = any(type(node) is _ast.Assign for node in handler.body)
    return _ast.Call not in kinds and (sets_flag or _ast.Return in kinds)


def catches_all(handler: "Any") -> bool:
    return not handler.type or chain(handler.type) in (["Exception"], ["BaseException"])


def expects_error(block: "Any") -> bool:
    """Of a `try` that fails if nothing is raised."""
    return any(map(is_dead_end, [*block.body, *block.orelse]))


def is_harness(handler: "Any", block: "Any") -> bool:
    """Whether an `except` of everything only prints or counts that the checks did not finish."""
    nodes = walk(*block.body)
    if not catches_all(handler) or is_meant(handler, block) or any(map(is_dead_end, nodes)):
        return False
    return any(type(node) in (_ast.Call, _ast.AugAssign) for node in walk(*handler.body)) and any(
        map(is_check, nodes)
    )


def definitions(statements: "list[Any]") -> "Iterator[Any]":
    """The functions and classes of one scope, also inside `if` and the like."""
    for node in statements:
        if isinstance(node, DEFINITIONS):
            yield node
        else:
            for field in ("body", "handlers", "orelse", "finalbody"):
                yield from definitions(getattr(node, field, []))


def is_test(node: "Any") -> bool:
    """A function or a class that a runner would collect."""
    if type(node) is not _ast.ClassDef:
        return is_test_name(node.name)
    bases = ["".join(chain(base)[-1:]) for base in node.bases]
    if "Test" not in node.name and not any("Test" in base for base in bases):
        return False
    return bool(bases) or any(map(is_test, definitions(node.body)))


def defines_tests(source: "Source") -> bool:
    return any(map(is_test, definitions(source.tree.body)))


def is_main_guard(node: "Any") -> bool:
    return type(node) is _ast.If and chain(getattr(node.test, "left", None)) == ["__name__"]


def reached(roots: "list[Any]", helpers: "Iterable[Any]") -> "list[Any]":
    """The nodes of these statements, and of the definitions that they name."""
    unread = {node.name: node for node in helpers}
    nodes = walk(*roots)
    for node in nodes:
        if type(node) is _ast.Name and node.id in unread:
            nodes += walk(unread.pop(node.id))
    return nodes


def is_program(source: "Source", is_solutions: "Callable[[Any], bool]") -> bool:
    """Whether the file must run as `__main__`: it has no tests to collect, or does more there
    than start them."""
    guards = [node for node in source.tree.body if is_main_guard(node)]
    others = [node for node in source.tree.body if node not in guards]
    if not any(map(is_test, definitions(others))):
        return True
    starts = [node for node in others if type(node) is _ast.Expr]
    if any(source.path(node.value)[:1] == ["unittest"] for node in starts):
        return True
    if not guards:
        return False
    tests = {node.name: node for node in definitions(others) if is_test(node)}
    helpers = [node for node in definitions(source.tree.body) if not is_test(node)]
    for node in reached(guards, helpers):
        if is_check(node) or (type(node) is _ast.Name and is_solutions(node)):
            return True
        if _called_name(node).startswith(("testmod", "testfile")):
            return True
        if is_test_name(name := _called_name(node)) and (node.args or node.keywords):
            if not getattr(tests.get(name), "decorator_list", None):
                return True
    return _prepares_names(guards, others)


def _prepares_names(guards: "list[Any]", others: "list[Any]") -> bool:
    """Whether the guards bind a name that the rest of the file needs."""
    in_guards = walk(*guards)
    names = [node for node in in_guards if type(node) is _ast.Name]
    stored = {node.id for node in names if type(node.ctx) is _ast.Store}
    stored.update(node.asname or node.name for node in in_guards if type(node) is _ast.alias)
    stored.difference_update(
        alias.asname or alias.name
        for node in others
        if type(node) in IMPORTS
        for alias in node.names
    )
    return bool(stored) and any(stored & free_names(node) for node in others)


def free_names(statement: "Any") -> "set[str]":
    nodes = walk(statement)
    names = [node for node in nodes if type(node) is _ast.Name]
    bound = {node.id for node in names if type(node.ctx) is not _ast.Load}
    bound.update(node.arg for node in nodes if type(node) is _ast.arg)
    return {node.id for node in names} - bound
