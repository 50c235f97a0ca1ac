"""What the text of the tests says that they will do with the solution."""

import _ast

from _proctor.testing.source import FUNCTIONS, chain, short_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

EQUALITIES = (_ast.Eq, _ast.NotEq, _ast.Is, _ast.IsNot)
NAMED_TUPLE = ("_fields", "_asdict", "_replace", "_make")
FACTORIES = ("parse", "from_")
ORDER_ASSERTIONS = ("assertLess", "assertGreater", "assertIn", "assertNotIn")


def only_called(suite: "Suite") -> "set[str]":
    """The attributes that the tests call wherever they use them."""
    called = {id(call.func) for source in suite.sources for call in source.all(_ast.Call)}
    attributes = [node for source in suite.sources for node in source.all(_ast.Attribute)]
    read = {node.attr for node in attributes if id(node) not in called}
    if suite.mentions("getattr", "hasattr", "patch", "setattr"):
        read.update(text.rpartition(".")[2] for text in suite.strings())
    return {node.attr for node in attributes} - read


def commands(suite: "Suite") -> "set[str]":
    """The methods that the tests call with arguments and without using the result, as `add`."""
    calls = [node.value for source in suite.sources for node in source.all(_ast.Expr)]
    names = {getattr(c.func, "attr", "") for c in calls if type(c) is _ast.Call and c.args}
    return {name for name in names if not name.startswith("assert")}


def changed_classes(suite: "Suite") -> "set[str]":
    """The tests' classes that they assign to, as in `Config.debug = True`."""
    found = set()
    for source in suite.sources:
        if names := {node.name for node in source.all(_ast.ClassDef)}:
            owners = [n.value for n in source.all(_ast.Attribute) if type(n.ctx) is not _ast.Load]
            for call in source.all(_ast.Call):
                owners += call.args[:1] * (short_name(call.func) in ("setattr", "object"))
            found |= names.intersection(getattr(owner, "id", "") for owner in owners)
    return found


def uses_mocks(suite: "Suite") -> bool:
    paths = [path for each in suite.sources for path in (*each.imports.values(), *each.starred)]
    is_imported = any(path.startswith(("unittest.mock", "mock")) for path in paths)
    return is_imported or suite.mentions("mocker", "unittest.mock")


def expects_exit(suite: "Suite") -> bool:
    """Whether the tests check that a call exits, rather than just put up with it."""
    if not suite.mentions("SystemExit"):
        return False
    for source in suite.sources:
        for call in source.all(_ast.Call):
            if "aises" in "".join(chain(call)[-1:]) and ["SystemExit"] in map(chain, call.args):
                return True
        for block in source.all(_ast.Try):
            catching = [each for each in block.handlers if chain(each.type) == ["SystemExit"]]
            last = block.body[-1]
            unreachable = type(last) is _ast.Raise or (
                type(last) is _ast.Assert and type(last.test) is _ast.Constant
            )
            if catching and (catching[0].name or block.orelse or unreachable):
                return True
    return False


def _operands(source: "Source") -> "list[Any]":
    found = [side for node in source.all(_ast.BinOp) for side in (node.left, node.right)]
    found += [node.target for node in source.all(_ast.AugAssign)]
    found += [node.value for node in source.all(_ast.Subscript)]
    for node in source.all(_ast.Compare):
        if not all(type(operator) in EQUALITIES for operator in node.ops):
            found += [node.left, *node.comparators]
    for call in source.all(_ast.Call):
        if getattr(call.func, "attr", "").startswith(ORDER_ASSERTIONS):
            found += call.args[:2]
    return found


def _assignments(source: "Source") -> "dict[str, list[Any]]":
    """By variable, attribute or fixture: what it is given anywhere in the file."""
    found: dict[str, list[Any]] = {}
    for node in source.all(_ast.Assign):
        for target in node.targets:
            is_paired = type(target) is type(node.value) is _ast.Tuple
            pairs = zip(target.elts, node.value.elts) if is_paired else [(target, node.value)]
            for name, value in pairs:
                found.setdefault(short_name(name), []).append(value)
    for function in source.all(*FUNCTIONS):
        if any("fixture" in chain(decorator) for decorator in function.decorator_list):
            results = [n.value for n in walk(function) if type(n) in (_ast.Return, _ast.Yield)]
            found.setdefault(function.name, []).extend(results)
    return found


def _made_from(suite: "Suite", source: "Source", node: "Any", called: "set[str]") -> "str | None":
    """The `Clock` of `Clock(...)`, `Clock.NOON` and `Clock.parse(...)`; beside the first, of any
    of its methods."""
    if type(node) not in (_ast.Call, _ast.Attribute) or not suite.is_solutions(source, node):
        return None
    named = node.func if type(node) is _ast.Call else node.value
    if any(type(part) is _ast.Call for part in walk(named)):
        return None
    path = source.path(named)
    if path[-1][0].isupper():
        return path[-1]
    if not path[1:]:
        return None
    is_factory = path[-1].startswith(FACTORIES) and path[-2][0].isupper() and path[-2] != "Solution"
    return path[-2] if is_factory or ".".join(path[:-1]) in called else None


def operated_classes(suite: "Suite") -> "set[str]":
    """The solution's classes to whose fresh objects or constants the tests apply an operator."""
    found: set[Any] = set()
    for source in suite.sources:
        operands = _operands(source) if any(word[:1].isupper() for word in source.words) else []
        assignments = _assignments(source) if operands else {}
        called = {".".join(source.path(c.func)) for c in source.all(_ast.Call) if operands} - {""}
        # Each variable once, however often it is used.
        for name in {
            short_name(each) if short_name(each) in assignments else each for each in operands
        }:
            values = assignments[name] if isinstance(name, str) else [name]
            made = {_made_from(suite, source, value, called) for value in values}
            if None not in made:
                found |= made
    return found


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__") and name not in NAMED_TUPLE


def looked_into(suite: "Suite") -> "set[str]":
    """The solution's callables whose results have private attributes that the tests use.

    Tests that know so much of an object mean a class, whatever the case of its name.
    """
    found = set()
    for source in suite.sources:
        uses = [node for node in source.all(_ast.Attribute) if _is_private(node.attr)]
        for function in source.all(*FUNCTIONS) if uses else ():
            lines = range(function.lineno, function.end_lineno + 1)
            owners = {short_name(node.value) for node in uses if node.lineno in lines}
            for node in source.all(_ast.Assign) if owners else ():
                if node.lineno in lines and short_name(node.targets[0]) in owners:
                    if type(node.value) is _ast.Call and suite.is_solutions(source, node.value):
                        found.add(source.path(node.value)[-1])
    return found
