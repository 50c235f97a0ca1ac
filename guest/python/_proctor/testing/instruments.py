"""Compiles a trusted file with calls of the probes in `assertions.py`."""

import _ast

from _proctor import loading
from _proctor.interpreter import WORK_FOLDER
from _proctor.testing import assertions, checks
from _proctor.testing.source import FUNCTIONS, chain, is_test_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable

    from _proctor.testing.source import Source

LOAD = _ast.Load()
# A file that uses one of these may call its tests without naming them.
REFLECTION = "globals locals vars dir getattr getmembers __dict__ eval exec".split()
BLOCKS = ("body", "orelse", "finalbody")


def place_of(node: "Any") -> "dict[str, Any]":
    return {
        "lineno": node.lineno,
        "col_offset": node.col_offset,
        "end_lineno": node.end_lineno,
        "end_col_offset": node.end_col_offset,
    }


def probe(name: str, place: "dict[str, Any]", *arguments: "Any") -> "Any":
    return _ast.Call(_ast.Name(name, LOAD, **place), list(arguments), [], **place)


def probe_statement(name: str, place: "dict[str, Any]", *constants: "Any") -> "Any":
    arguments = [_ast.Constant(value, **place) for value in constants]
    return _ast.Expr(probe(name, place, *arguments), **place)


def first_line(function: "Any") -> int:
    """As its code object has it."""
    line: int = (*function.decorator_list, function)[0].lineno
    return line


class Instruments:
    """Changes a tree for as long as it takes to compile it, since it is analysed afterwards too."""

    def __init__(self, source: "Source", is_solutions: "Callable[[Any], bool]") -> None:
        self.source = source
        self.is_solutions = is_solutions
        self.replacements: dict[Any, list[Any]] = {}  # Statements, and what is to stand there.
        self._surrounded: list[tuple[Any, Any]] = []
        self._changes: list[tuple[Any, str, object]] = []

    def surround(self, statement: "Any", block: "Any") -> None:
        """Makes the statement, with its probes, the body of `block`."""
        self._surrounded.append((statement, block))

    def compile(self, *parts: "list[Any]") -> "list[CodeType]":
        """A code object for each list of top-level statements."""
        path = f"{WORK_FOLDER}/{self.source.filename}"
        try:
            self._add_probes()
            trees = [_ast.Module(self._replaced(part), []) for part in parts]
            return [compile(tree, path, "exec", dont_inherit=True) for tree in trees]
        except RecursionError:
            if parts[1:]:
                raise
            return [loading.compile_file(self.source.filename)]
        finally:
            for node, field, value in reversed(self._changes):
                setattr(node, field, value)

    def _set(self, node: "Any", field: str, value: object) -> None:
        self._changes.append((node, field, getattr(node, field)))
        setattr(node, field, value)

    def _replaced(self, statements: "list[Any]") -> "list[Any]":
        return [each for old in statements for each in self.replacements.get(old, (old,))]

    def _add_probes(self) -> None:
        source = self.source
        for node in source.all(_ast.Assert):
            self._watch_assert(node)
        for node in source.all(_ast.Expr, _ast.With, _ast.AsyncWith, _ast.Raise):
            if node not in self.replacements and (watched := self._watched(node)):
                self.replacements[node] = watched
        for node, block in self._surrounded:
            block.body = self.replacements.get(node, [node])
            self.replacements[node] = [block]
        handlers = [
            (handler, checks.is_meant(handler, block), checks.is_harness(handler, block))
            for block in source.all(_ast.Try)
            for handler in block.handlers
        ]
        if self.replacements:
            for kind, nodes in source.index.items():
                if issubclass(kind, _ast.expr) or kind is _ast.Module:
                    continue
                for field in set(BLOCKS).intersection(kind._fields):  # type: ignore[attr-defined]
                    for node in nodes:
                        self._set(node, field, self._replaced(getattr(node, field)))
        for node in source.all(_ast.With):
            self._watch_names(node)
        for block in source.all(_ast.Try):
            self._watch_handlers(block)
        for handler, *intent in handlers:
            intent.append(checks.catches_all(handler))
            caught = probe_statement("@caught", place_of(handler.body[0]), *intent)
            self._set(handler, "body", [caught, *handler.body])
        tests = [node for node in source.all(*FUNCTIONS) if is_test_name(node.name)]
        wrapped = [node for node in tests if any(map(self.is_solutions, node.decorator_list))]
        assertions.wrapped.update(((source.filename, first_line(n)), n.name) for n in wrapped)
        if wrapped or not source.words.isdisjoint([*REFLECTION, *(node.name for node in tests)]):
            for node in tests:
                self._watch_entry(node)

    def _watch_assert(self, node: "Any") -> None:
        test, place = node.test, place_of(node)
        if assertions.is_comparison(test):
            self._set(test, "left", probe("@operand", place, test.left))
            self._set(test, "comparators", [probe("@operand", place, test.comparators[0])])
            self._set(node, "test", probe("@outcome", place, test))
        self._set(node, "msg", probe("@fail", place, *filter(None, [node.msg])))

    def _watched(self, node: "Any") -> "list[Any]":
        """A statement that may fail as an assertion does, inside a `try` that records that."""
        expected = checks.expectations(node)
        if not (expected or checks.is_check(node) or checks.is_dead_end(node)):
            return []
        place = place_of(node)
        again = _ast.Raise(None, None, **place)
        # A class of the solution's choosing could be AssertionError itself.
        if not expected or any(call.args and self.is_solutions(call.args[0]) for call in expected):
            body = [probe_statement("@raised", place), again]
            return [
                _ast.Try([node], [_ast.ExceptHandler(None, None, body, **place)], [], [], **place)
            ]
        handler = _ast.ExceptHandler(None, None, [probe_statement("@unmet", place), again], **place)
        block = _ast.Try([node], [handler], [], [probe_statement("@leave", place)], **place)
        return [probe_statement("@expect", place), block]

    def _watch_names(self, node: "Any") -> None:
        kinds = [chain(call.args[0]) for call in checks.expectations(node) if call.args]
        if ["Exception"] in kinds or ["BaseException"] in kinds:
            place = place_of(node)
            body = [probe_statement("@lacking", place), _ast.Raise(None, None, **place)]
            handler = _ast.ExceptHandler(None, None, body, **place)
            self._set(node, "body", [_ast.Try(node.body, [handler], [], [], **place)])

    def _watch_handlers(self, block: "Any") -> None:
        """Neither an expected error nor a copy in the tests may stand in for a missing function."""
        imports = any(type(node) is _ast.ImportFrom for node in block.body)
        for handler in block.handlers:
            place = place_of(handler.body[0])
            copies = [_ast.Name(node.name, LOAD) for node in checks.definitions(handler.body)]
            has_fallback = any(type(node) is _ast.Try for node in handler.body)
            if imports and not has_fallback and any(map(self.is_solutions, copies)):
                self._set(handler, "body", [_ast.Raise(None, None, **place), *handler.body])
            elif checks.catches_all(handler) and checks.expects_error(block):
                self._set(handler, "body", [probe_statement("@lacking", place), *handler.body])

    def _watch_entry(self, function: "Any") -> None:
        first = function.body[0]
        after = int(type(first) is _ast.Expr and type(first.value) is _ast.Constant)
        key = (self.source.filename, first_line(function))
        entry = probe_statement("@enter", place_of(first), key)
        self._set(function, "body", [*function.body[:after], entry, *function.body[after:]])
