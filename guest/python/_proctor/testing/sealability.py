"""Decides, from the trusted text alone, which tests can be sealed.

A test is held back by the obstacles in all that it may reach: its own body, its class's hooks, its
fixtures, and whatever these name, in any trusted file.
"""

import _ast

from _proctor.testing import checks, obstacles, portable
from _proctor.testing.source import FUNCTIONS, chain, short_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable, Sequence

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

HOOKS = ("setup", "teardown", "asyncsetup", "asyncteardown", "run", "__", "pytest_")


def _is_hook(node: "Any") -> bool:
    return not isinstance(node, FUNCTIONS) or node.name.lower().startswith(HOOKS)


def _run_by_defining(node: "Any") -> "list[Any]":
    """A definition, its decorators, and what a class's body runs."""
    if not isinstance(node, checks.DEFINITIONS):
        return walk(node)
    members = node.body if type(node) is _ast.ClassDef else ()
    inner = [each for member in members for each in _run_by_defining(member)]
    return [node, *walk(*node.decorator_list), *inner]


class Sealability:
    def __init__(self, suite: "Suite") -> None:
        self.suite = suite
        self.reasons: dict[Any, str] = {}  # By node.
        self.fatal: set[Any] = set()
        self.for_all: str | None = None
        self.scopes: dict[tuple[str, ...], tuple[str | None, dict[str, Any]]] = {}
        self.functions: dict[tuple[tuple[str, ...], str], str | None] = {}
        for source in suite.sources:
            inspection = obstacles.Inspection(suite, source)
            for rule in obstacles.RULES:
                for node, finding in rule(inspection):
                    self.reasons.setdefault(node, f"{source.filename}:{node.lineno} {finding}")
                    if finding == obstacles.SHARED_STATE:
                        self.for_all = self.for_all or self.reasons[node]
            self.fatal |= inspection.fatal
        # What each top-level name may stand for, in any file.
        self.named: dict[str, list[Any]] = {}
        for source in suite.sources if self.reasons else ():
            self.index(source)

    def index(self, source: "Source") -> None:
        for node in checks.definitions(source.tree.body):
            self.named.setdefault(node.name, []).append(node)
        for node in source.tree.body:
            if type(node) is _ast.Assign:
                for name in (part.id for part in walk(*node.targets) if type(part) is _ast.Name):
                    self.named.setdefault(name, []).append(node)
        for name, path in source.imports.items():
            if (original := path.rpartition(".")[2]) != name:
                self.named.setdefault(name, []).append(_ast.Name(original, _ast.Load()))

    def reached(self, roots: "Iterable[Any]", methods: "dict[str, list[Any]]") -> "str | None":
        """The first obstacle in these nodes, or in what they name."""
        nodes, seen = walk(*roots), set()
        for node in nodes:
            if node in self.reasons:
                return self.reasons[node]
            if type(node) is _ast.ImportFrom and node.col_offset:  # A test's own, which runs it.
                nodes += [_ast.Name(alias.name, _ast.Load()) for alias in node.names]
            name = short_name(node)
            if name and (type(node), name) not in seen:
                seen.add((type(node), name))
                found = [each for each in self.named.get(name, ()) if not self.is_tests(each)]
                nodes += walk(
                    *found, *(methods.get(name, ()) if type(node) is _ast.Attribute else ())
                )
        return None

    def is_tests(self, node: "Any") -> bool:
        """A test names its own class for the sake of `super` or a constant, not of its siblings."""
        return type(node) is _ast.ClassDef and any(
            map(checks.is_test, checks.definitions(node.body))
        )

    def is_private_value(self, source: "Source", node: "Any") -> bool:
        """A variable that is made without the solution matters only to the tests that name it."""
        if type(node) is not _ast.Assign or any(type(t) is not _ast.Name for t in node.targets):
            return False
        names = [part for part in walk(node.value) if type(part) is _ast.Name]
        return all(source.path(n) and not self.suite.is_solutions(source, n) for n in names)

    def at_import(self, source: "Source") -> "list[Any]":
        roots = []
        for node in source.tree.body:
            if self.is_private_value(source, node):
                continue
            if node in self.fatal or not (
                isinstance(node, checks.DEFINITIONS) or checks.is_main_guard(node)
            ):
                roots.append(node)
            elif self.fatal and isinstance(node, checks.DEFINITIONS):
                roots += filter(self.fatal.__contains__, _run_by_defining(node))
        return roots

    def imported_by(self, source: "Source") -> "list[Source]":
        """The file, each `conftest.py`, and the trusted files that these import."""
        found = [source, *map(self.suite.source, self.suite.conftests())]
        for each in found:
            words = each.imported_words()
            for other in self.suite.sources:
                if other not in found and other.module.rpartition(".")[2] in words:
                    found.append(other)
        return found

    def of_file(self, filename: str, whole: bool) -> "str | None":
        if self.for_all or not self.reasons:
            return self.for_all
        source = self.suite.source(filename)
        roots = [node for each in self.imported_by(source) for node in self.at_import(each)]
        return self.reached([*roots, source.tree] if whole else roots, {})

    def lineage(self, kind: "Any") -> "list[Any]":
        found = [kind]
        for each in found:
            for base in each.bases:
                for node in self.named.get("".join(chain(base)[-1:]), ()):
                    if type(node) is _ast.ClassDef and node not in found:
                        found.append(node)
        return found

    def scope(self, filename: str, classes: "Sequence[str]") -> "tuple[list[Any], dict[str, Any]]":
        """The hooks that run around a function of these classes, and the methods beside it."""
        source = self.suite.source(filename)
        scope = list(checks.definitions(source.tree.body))
        roots = [node for node in scope if isinstance(node, FUNCTIONS) and _is_hook(node)]
        for part in classes:
            kinds = [node for node in scope if node.name == part and type(node) is _ast.ClassDef]
            lineage = self.lineage(kinds[-1]) if kinds else []
            members = [member for kind in lineage for member in kind.body]
            roots += [each for kind in lineage for each in kind.decorator_list]
            roots += [each for each in members if _is_hook(each) and not self.is_tests(each)]
            scope = list(checks.definitions(members))
        methods: dict[str, list[Any]] = {}
        for node in scope:
            methods.setdefault(node.name, []).append(node)
        return roots, methods

    def of_function(self, filename: str, qualname: str) -> "str | None":
        """Of a test or a fixture. A class may have thousands, and each of them as many rows."""
        *classes, name = qualname.partition("[")[0].rstrip("'").replace("::", ".").split(".")
        if (place := (filename, *classes)) not in self.scopes:
            hooks, methods = self.scope(filename, classes)
            self.scopes[place] = self.reached(hooks, methods), methods
        reason, methods = self.scopes[place]
        if (place, name) not in self.functions:
            # A test that the text does not show under this name could be any part of the file.
            roots = methods.get(name, [self.suite.source(filename).tree])
            self.functions[place, name] = reason or self.reached(roots, methods)
        return self.functions[place, name]

    def of_test(
        self, filename: str, qualname: str, fixtures: "Sequence[tuple[str, str]]"
    ) -> "str | None":
        for place, name in fixtures:
            if not place and name in portable.FIXTURES:
                return f"{filename}: {qualname} uses the fixture {name}"
        if not self.reasons:
            return None
        for place, name in ((filename, qualname), *fixtures):
            if place and (reason := self.of_function(place, name)):
                return reason
        return None
