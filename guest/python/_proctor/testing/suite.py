"""The trusted files of a run, and which modules and names in them are the solution's.

Nothing here depends on what the solution does, only on the names of its files.
"""

import _ast

from _proctor import layout, loading
from _proctor.testing import checks, fitness, free_names, origins, ownership, settings
from _proctor.testing.settings import base_name
from _proctor.testing.source import Source, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.report import Report


def is_named_as_test(filename: str) -> bool:
    name = base_name(filename)
    return name.endswith("_test.py") or (name.startswith("test") and name.endswith(".py"))


class Suite:
    def __init__(self, request: "dict[str, Any]", report: "Report") -> None:
        self.request = request
        self.report = report
        self.is_script: bool = request.get("shares_globals", False)
        tree = [report.tests, *request.get("test_files", ())]
        self.trusted = {*tree, *request["support"]}
        self.solution_files = {report.solution, *request.get("solution_files", ())} - self.trusted
        self.is_tree = len(tree) > 1 or "/" in report.tests  # Of the tests alone.
        self.is_project = self.is_tree or not self.solution_files <= {report.solution}
        # The solution has no say in whether a folder of tests is a package.
        self.files = self.trusted.union(
            name
            for name in self.solution_files
            if base_name(name.rpartition("/")[0]) not in ownership.TEST_FOLDERS
        )
        self.files.update(ownership.implied_packages(tree))
        origins.solution_files.update(self.solution_files)
        origins.test_files.update(tree)
        self.support = {
            self.module_of(name): name for name in request["support"] if name.endswith(".py")
        }
        self.settings_file, self.settings = settings.find(self.trusted)
        self.has_doctest_files = any(
            b">>>" in loading.read_source(name)
            for name in tree
            if name.endswith((".txt", ".rst", ".md"))
        )

        self._sources: dict[str, Source] = {}
        self._strings: frozenset[str] | None = None
        self._programs: dict[str, bool] = {}
        try:
            self.test_files = self._read_tests(tree)
            self._read_helpers()
        except SyntaxError as error:
            fitness.leave_unparsed(report, error)
        self.sources = list(self._sources.values())

        self.trusted_modules = ownership.trusted_modules(self.trusted, self.solution_files)
        self.solution_roots = self._solution_roots()
        self.solution_modules = set(self.solution_roots)
        origins.solution_modules.update(self.solution_modules)
        for source in self.sources:
            source.prefer_imports(self.solution_modules)
        self.free_names = {
            source.filename: names
            for source in self.sources
            if (names := free_names.resolve(self, source))
        }

    def _solution_roots(self) -> "dict[str, str]":
        """A single file may be all that is left of a project, if the tests are a tree."""
        if self.solution_files <= {self.report.solution}:
            roots = ownership.of_one_file(self.report.solution)
            if not self.is_tree:
                return roots
            if not self.imported_modules().isdisjoint(roots):
                taken = self.trusted_modules.union(roots)
                absent = ownership.left_out(taken, self.sources)
                expected = layout.top_modules(self.request["reference_files"]).keys() - taken
                absent.update(expected & self.imported_modules() - ownership.RESERVED)
                return {**dict.fromkeys(absent, ""), **roots}
        else:
            roots = {}
        files, reference = self.solution_files, self.request["reference_files"]
        found = ownership.of_project(files, reference, self.trusted_modules, self.sources)
        roots = {**found, **roots}
        # The tests must pass with the interpreter's, and then in a second run with the solution's.
        doubtful = ownership.namesakes(files, self.imported_modules() - self.trusted_modules)
        if not reference and not doubtful.issubset(roots):
            if self.request.get("takes_namesakes"):
                roots.update((name, layout.top_modules(files)[name]) for name in doubtful)
            else:
                self.report.send("namesakes")
        return roots

    def module_of(self, filename: str) -> str:
        return layout.name_below(layout.root_of(filename, self.files), filename)

    def source(self, filename: str) -> Source:
        """Raises SyntaxError."""
        if filename not in self._sources:
            self._sources[filename] = Source(filename, self.module_of(filename))
        return self._sources[filename]

    def conftests(self) -> "list[str]":
        return sorted(name for name in self.trusted if base_name(name) == "conftest.py")

    def mentions(self, *words: str) -> bool:
        return any(not source.words.isdisjoint(words) for source in self.sources)

    def strings(self) -> "frozenset[str]":
        if self._strings is None:
            self._strings = frozenset(text for source in self.sources for text in source.strings())
        return self._strings

    def imported_modules(self) -> "set[str]":
        return {name for source in self.sources for name in source.modules}

    def is_in_solution(self, path: str) -> bool:
        """Of a dotted name. One of the solution's packages may hold trusted modules."""
        return path.partition(".")[0] in self.solution_modules and not any(
            "." in source.module and (path + ".").startswith(source.module + ".")
            for source in self.sources
        )

    def is_solutions(self, source: Source, node: "Any") -> bool:
        """Whether an expression starts with a name that is imported from the solution."""
        return self.is_in_solution(".".join(source.path(node)))

    def is_solutions_name(self, source: Source, name: str) -> bool:
        """Whether a file's global name is bound by an import from the solution, and by no `def`."""
        return self.is_in_solution(source.imports.get(name, "")) and all(
            node.name != name for node in checks.definitions(source.tree.body)
        )

    def is_program(self, source: Source) -> bool:
        if source.filename not in self._programs:
            self._programs[source.filename] = checks.is_program(
                source, lambda node: self.is_solutions(source, node)
            )
        return self._programs[source.filename]

    def _read_tests(self, tree: "list[str]") -> "list[Source]":
        if self.is_script:
            return [self._read_script(tree[0])]
        if not tree[1:] and not self.has_doctest_files:
            return [self.source(tree[0])]
        found = []
        for filename in tree:
            if is_named_as_test(filename):
                found.append(self.source(filename))
            elif filename.endswith(".py") and base_name(filename) not in (
                "conftest.py",
                "__init__.py",
            ):
                try:
                    source = Source(filename, self.module_of(filename))
                except SyntaxError:
                    continue  # It may be a test's data.
                if checks.defines_tests(source) or filename == tree[0]:
                    found.append(self._sources.setdefault(filename, source))
        return found

    def _read_script(self, filename: str) -> Source:
        """The prompt follows the script in its file, so that each line has a number of its own."""
        tree, entry_points = parse(filename), self.request["entry_points"]
        script = [node for node in tree.body if node.lineno < self.request["prompt_line"]]
        prompt = tree.body[len(script) :]
        tree.body = [node for node in prompt if getattr(node, "name", "") not in entry_points]
        tree.body += script
        return self._sources.setdefault(filename, Source(filename, self.module_of(filename), tree))

    def _read_helpers(self) -> None:
        """Every `conftest.py`, and each trusted module that a file which was read may import."""
        waiting = [*self._sources.values(), *map(self.source, self.conftests())]
        unread = {name for name in self.trusted if name.endswith(".py")}.difference(self._sources)
        for source in waiting:
            if not unread:
                break
            paths = [*source.imports.values(), *source.starred]
            paths += [node.name for node in source.all(_ast.alias)]
            if "pytest_plugins" in source.words:
                paths += source.strings()
            words = {word for path in paths for word in path.split(".")}
            for name in sorted(unread):
                if self.module_of(name).rpartition(".")[2] in words:
                    unread.remove(name)
                    waiting.append(self.source(name))
