"""Puts the link's own probes into a trusted file, for a sealed run."""

import _ast
import builtins

from _proctor.testing import checks, consumers, printing
from _proctor.testing.instruments import place_of, probe
from _proctor.testing.source import chain, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from _proctor.proxy.test_side import TestSide
    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

NOT_IN_LAMBDA = (_ast.Await, _ast.Yield, _ast.YieldFrom, _ast.NamedExpr)
# These ask what the call has taken out of an argument, as `deal(deck) not in set(deck)` does.
SETTING_APART = (_ast.NotIn, _ast.Lt, _ast.Gt)
NEARBY = 3  # Statements after a call, in which its expected value is looked for.


def _spelling(node: "Any") -> str:
    """Of a variable, such as `xs` or `self.xs`. Empty for any other expression."""
    if type(node) is _ast.Attribute:
        return f"{owner}.{node.attr}" if (owner := _spelling(node.value)) else ""
    return node.id if type(node) is _ast.Name else ""


def _is_only_read(node: "Any") -> bool:
    """Whether the expression just looks at a variable, as a check of its new state does."""
    if type(node) is _ast.Call and _spelling(node.func) == "len" and node.args:
        node = node.args[0]
    elif type(node) is _ast.Call and getattr(node.func, "attr", "") == "get":
        node = node.func.value  # type: ignore[attr-defined]
    while type(node) is _ast.Subscript and type(node.slice) is not _ast.Slice:
        node = node.value
    return bool(_spelling(node))


def _sides(statement: "Any") -> "Iterator[tuple[Any, Any]]":
    """The pairs of expressions that a check sets against each other, in the order of evaluation."""
    if type(statement) in (_ast.Assert, _ast.Expr) and checks.is_check(statement):
        for node in walk(statement):
            if type(node) is _ast.Compare and type(node.ops[0]) not in SETTING_APART:
                yield node.left, node.comparators[0]
            elif type(node) is _ast.BinOp and type(node.op) is _ast.Sub:
                yield node.left, node.right
            elif type(node) is _ast.Call and len(node.args) > 1:
                name = "".join(chain(node)[-1:]).lower()
                if any(word in name for word in ("assert", "close", "equal")):
                    yield node.args[0], node.args[1]


def _replace(root: "Any", replacements: "dict[Any, Any]") -> None:
    for node in walk(root):
        for field in node._fields:
            child = getattr(node, field, None)
            if type(child) is list:
                child[:] = [replacements.get(part, part) for part in child]
            elif isinstance(child, _ast.AST) and child in replacements:
                setattr(node, field, replacements[child])


class Rewriter:
    def __init__(self, suite: "Suite", link: "TestSide") -> None:
        self.suite, self.link = suite, link
        self.modules: list[Any] = []  # The solution's, as they are imported.

    def rewrite(self, source: "Source") -> None:
        self.watch_assignments(source)
        self.protect_arguments(source)
        consumers.rewrite(source, self.link)
        consumers.rewrite_arguments(source, self.suite)
        printing.rewrite(source, self.link)
        if "eval" in source.words and "eval" not in source.bound_names():
            from _proctor.testing.evaluation import Evaluator

            vars(builtins)["@eval"] = Evaluator(self.suite, self.link, self.modules)
            for node in source.all(_ast.Name):
                node.id = "@eval" if node.id == "eval" else node.id

    def watch_assignments(self, source: "Source") -> None:
        """Such as `time.time = fake`, which the solution's process has to repeat."""
        watch = vars(builtins)["@watch"] = self.link.watcher.watch
        for node in source.all(_ast.Attribute):
            if type(node.ctx) is not _ast.Load and source.path(node):
                if not self.suite.is_solutions(source, node):
                    place = place_of(node)
                    node.value = probe(
                        "@watch", place, node.value, _ast.Constant(node.attr, **place)
                    )
        if "setattr" in source.words and "setattr" not in source.bound_names():
            vars(builtins)["@setattr"] = lambda owner, name, value: setattr(
                watch(owner, name), name, value
            )
            for node in source.all(_ast.Name):
                node.id = "@setattr" if node.id == "setattr" else node.id

    def passed(self, source: "Source", expression: "Any") -> "dict[str, Any]":
        """The variables that an expression passes to what may be the solution."""
        found: dict[str, Any] = {}
        own: set[str] = set()
        for node in walk(expression):
            if type(node) in (_ast.Lambda, _ast.comprehension):
                own.update(chain(part)[0] for part in walk(node) if type(part) is _ast.Name)
            elif type(node) is _ast.Call:
                name = "".join(chain(node)[:1])
                is_library = name in source.imports or hasattr(builtins, name)
                if not is_library or self.suite.is_solutions(source, node):
                    for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
                        variable = argument.value if type(argument) is _ast.Starred else argument
                        found[_spelling(variable)] = variable
        return {
            name: node for name, node in found.items() if name and name.split(".")[0] not in own
        }

    def protect_arguments(self, source: "Source") -> None:
        variables = (_ast.Name, _ast.Attribute, _ast.Starred, _ast.keyword)
        if not any(
            type(part) in variables
            for call in source.all(_ast.Call)
            for part in (*call.args, *call.keywords)
        ):
            return
        kinds = [kind for kind in source.index if issubclass(kind, (_ast.stmt, _ast.Module))]
        for owner in source.all(*(kind for kind in kinds if kind is not _ast.ClassDef)):
            block = getattr(owner, "body", [])
            for index, statement in enumerate(block):
                if type(statement) is _ast.Assign:
                    self.protect_later(source, statement, block[index + 1 : index + 1 + NEARBY])
                for got, expected in list(_sides(statement)):
                    if self.protect(source, statement, got, [(statement, expected)]):
                        break

    def protect_later(self, source: "Source", call: "Any", later: "list[Any]") -> None:
        if type(call.value) is _ast.Call:
            result = _spelling(call.targets[0])
            uses = [(each, each.value) for each in later if type(each) is _ast.Assign]
            for each in later:
                for sides in _sides(each):
                    uses += [(each, b) for a, b in (sides, sides[::-1]) if _spelling(a) == result]
            self.protect(source, call, call.value, uses)

    def protect(self, source: "Source", statement: "Any", got: "Any", uses: "list[Any]") -> bool:
        """`uses` are statements, each with an expression in it that may be the expected value."""
        uses = [
            use for use in uses if type(use[1]) is not _ast.Constant and not _is_only_read(use[1])
        ]
        passed = self.passed(source, got) if uses and type(got) is not _ast.Starred else {}
        site = _ast.Constant(f"{source.filename}:{statement.lineno}", **place_of(statement))
        shared: dict[str, Any] = {}
        for user, expected in uses if passed else ():
            nodes = walk(expected)
            reads = [n for n in nodes if _spelling(n) in passed and type(n.ctx) is _ast.Load]
            if not reads or any(self.is_opaque(source, node, user is statement) for node in nodes):
                continue
            shared.update((_spelling(node), passed[_spelling(node)]) for node in reads)
            place = place_of(expected)
            _replace(expected, {node: probe("@earlier", place, node) for node in reads})
            compute = _ast.Lambda(_ast.arguments([], [], None, [], [], None, []), expected, **place)
            is_same_check = _ast.Constant(user is statement, **place)
            _replace(user, {expected: probe("@expected", place, site, is_same_check, compute)})
        if shared:
            self.install_argument_probes()
            place = place_of(got)
            before = probe("@passing", place, *shared.values())
            _replace(statement, {got: probe("@returned", place, site, before, got)})
        return bool(shared)

    def is_opaque(self, source: "Source", node: "Any", is_same_check: bool) -> bool:
        """Whether an expression with this part cannot be worked out twice, in a function."""
        name = getattr(node, "id", "")
        if name in ("eval", "super", "locals", "next") or name.startswith("@"):
            return True
        if name and self.suite.is_solutions(source, node):
            return True
        if type(node) is _ast.Call and not is_same_check and type(node.func) is _ast.Attribute:
            return chain(node)[:1] != ["self"] and not source.path(node)
        return type(node) in NOT_IN_LAMBDA

    def install_argument_probes(self) -> None:
        if "@passing" not in vars(builtins):
            from _proctor.testing.arguments import Arguments

            arguments = Arguments(self.link, self.suite.request.get("meant_changes"))
            for name in ("passing", "returned", "earlier", "expected"):
                vars(builtins)["@" + name] = getattr(arguments, name)
