"""Stands in for `eval`, whose text may be the solution's.

Arithmetic is worked out here, where the solution cannot lie about it, and without any name that
could hold the answer. Any other text runs in the solution's process, and is worth what any value
from there is.
"""

import _ast
import builtins
import sys

from _proctor.proxy import classes
from _proctor.testing.source import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.test_side import TestSide
    from _proctor.testing.suite import Suite

ARITHMETIC = frozenset(
    """Expression BinOp UnaryOp BoolOp And Or Compare IfExp Call keyword Name Attribute List Tuple
    Set Dict Subscript Slice Index""".split()
)
HARMLESS_BUILTINS = frozenset(
    """abs all any bool complex dict divmod float frozenset int len list max min pow range round set
    sorted str sum tuple""".split()
)
MATHEMATICS = ("math", "cmath", "fractions", "decimal")


def _is_mathematics(value: object) -> bool:
    if classes.is_stand_in(value) or classes.is_mirror(value):
        return False
    owner = getattr(value, "__name__" if type(value) is type(sys) else "__module__", None)
    return owner in MATHEMATICS and (callable(value) or owner in MATHEMATICS[:2])


class Evaluator:
    def __init__(self, suite: "Suite", link: "TestSide", modules: "list[Any]") -> None:
        self.link, self.modules = link, modules
        self.own_texts = suite.strings()
        # A variable on one side of a check is what is expected.
        self.answers = {
            side.id
            for source in suite.sources
            for node in source.all(_ast.Compare, _ast.Call)
            if type(node) is _ast.Compare or getattr(node.func, "attr", "").startswith("assert")
            for side in (node.args if type(node) is _ast.Call else [node.left, *node.comparators])
            if type(side) is _ast.Name
        }
        self.own_texts -= self.answers

    def is_visible(self, name: str, value: object) -> bool:
        """Of the tests' variables, only such as the `x` of a formula."""
        is_solutions = classes.is_stand_in(value) or classes.is_mirror(value)
        if (is_solutions and callable(value)) or _is_mathematics(value):
            return True
        is_symbol = len(name) == 1 and type(value) in (int, float, bool)
        return (is_symbol or name in ("pi", "inf", "nan")) and name not in self.answers

    def __call__(self, text: "Any", *namespaces: "Any", **named: "Any") -> object:
        caller = sys._getframe(1)
        given = [names for names in (*namespaces, *named.values()) if names is not None]
        if type(text) is type(caller.f_code) or (type(text) is str and text in self.own_texts):
            return eval(text, *(given or (caller.f_globals, caller.f_locals)))
        text = bytes.decode(text) if isinstance(text, bytes) else str.__str__(text)
        tree: Any = compile(text.strip(), "<string>", "eval", _ast.PyCF_ONLY_AST, dont_inherit=True)
        nodes = walk(tree)
        names: dict[str, Any] = {}
        for scope in given or (caller.f_globals, caller.f_locals):
            # A namespace that the tests have made for the text is meant to be seen.
            is_made = bool(given) and scope is not caller.f_globals and scope is not caller.f_locals
            for name in {node.id for node in nodes if type(node) is _ast.Name}:
                if name in scope and (is_made or self.is_visible(name, scope[name])):
                    names[name] = scope[name]
        if all(self.is_arithmetic(node, names) for node in nodes):
            harmless = {name: getattr(builtins, name) for name in HARMLESS_BUILTINS}
            return eval(compile(tree, "<string>", "eval"), {**names, "__builtins__": harmless})
        module = self.modules[0] if self.modules else None
        return self.link.call("evaluate", module, text.strip(), tuple(names.items()))

    def is_arithmetic(self, node: "Any", names: "dict[str, Any]") -> bool:
        if type(node) is _ast.Name:
            return node.id in names or node.id in HARMLESS_BUILTINS
        if type(node) is _ast.Attribute:
            owner = names.get(getattr(node.value, "id", ""))
            return type(owner) is type(sys) and _is_mathematics(owner) and node.attr[0] != "_"
        return type(node).__name__ in ARITHMETIC
