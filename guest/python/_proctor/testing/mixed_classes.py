"""Obstacles in classes of the tests that are made, in part, by the solution."""

import _ast

from _proctor.testing import checks
from _proctor.testing.source import FUNCTIONS, chain, is_test_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.obstacles import Findings, Inspection


def _has_private_state(kind: "Any") -> bool:
    """Which a decorator of its methods may need, and would be refused."""
    nodes = walk(kind)
    names = [node.attr for node in nodes if type(node) is _ast.Attribute]
    names += [node.name for node in checks.definitions(kind.body)]
    names += [node.id for node in nodes if type(node) is _ast.Name and type(node.ctx) is _ast.Store]
    return any(
        name in ("__slots__", "__dict__") or (name[:1] == "_" and name[1:2].isalpha())
        for name in names
    )


def _decorates(value: "Any", methods: "list[Any]") -> bool:
    """As `alias = cached(method)` does."""
    names = [chain(argument) for argument in value.args] if type(value) is _ast.Call else []
    return any(names == [[method.name]] for method in methods)


def subclasses(inspection: "Inspection") -> "Findings":
    """The class would have to live in both processes."""
    source = inspection.source
    classes = source.all(_ast.ClassDef)
    defined = {node.name for node in source.all(*checks.DEFINITIONS)}
    variables = source.bound_names() - defined - set(source.imports) if classes else set()
    for node in classes:
        extras = [*(keyword.value for keyword in node.keywords), *node.decorator_list]
        for base in (*node.bases, *extras):
            if inspection.is_solutions(base) or variables.intersection(chain(base)[:1]):
                if extras or node.bases[1:] or checks.is_test(node):
                    inspection.fatal.add(node)
                yield node, f"derives {node.name} from what may be a class of the solution"
    for call in inspection.builtin_calls("type"):
        if len(call.args) == 3 and getattr(call.args[1], "elts", True):
            yield call, "derives a class at run time"
    for node in source.all(*FUNCTIONS):
        if is_test_name(node.name) and any(map(inspection.is_solutions, node.decorator_list)):
            inspection.fatal.add(node)
            yield node, f"lets the solution wrap {node.name}"


def parts(inspection: "Inspection") -> "Findings":
    """The solution may decorate the methods of a class that hides nothing from it."""
    source = inspection.source

    def is_part(node: "Any") -> bool:
        return type(node) is not _ast.Attribute and inspection.is_solutions(node)

    for node in source.all(_ast.ClassDef):
        methods = [member for member in node.body if isinstance(member, FUNCTIONS)]
        if any(is_test_name(method.name) for method in methods) or checks.is_test(node):
            continue
        decorators = [each for method in methods for each in method.decorator_list]
        values = list(filter(is_part, (getattr(member, "value", None) for member in node.body)))
        if not (values or any(map(is_part, decorators))):
            continue
        if _has_private_state(node) or not all(_decorates(each, methods) for each in values):
            yield node, f"builds {node.name} with parts of the solution"
        for use in source.all(_ast.Name, _ast.Attribute):
            if chain(use)[-1:] == ["deepcopy"]:
                yield use, f"may copy a {node.name}, whose parts are in both processes"
