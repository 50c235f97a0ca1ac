"""The trusted files of a run, and which modules and names in them are the solution's.

Nothing here depends on what the solution does, only on the names of its files.
"""

import _ast

from _proctor import failures, layout, loading
from _proctor.testing import checks, libraries, origins, star_import
from _proctor.testing.source import Source, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable

    from _proctor.testing.report import Report

SETTINGS = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}
NEVER_THE_SOLUTIONS = frozenset(
    "conftest sitecustomize usercustomize pytest _pytest pluggy unittest test tests".split()
)


def base_name(filename: str) -> str:
    return filename.rpartition("/")[2]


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
        self.is_project = bool(tree[1:] or self.solution_files - {report.solution})
        self.files = self.trusted | self.solution_files
        origins.solution_files.update(self.solution_files)
        origins.test_files.update(tree)
        self.support = {
            self.module_of(name): name for name in request["support"] if name.endswith(".py")
        }
        # For a file with a star import of the solution, or a script: the solution's free names,
        # and those that are a library's.
        self.free_names: dict[str, tuple[set[str], dict[str, str]]] = {}
        self._sources: dict[str, Source] = {}
        self._programs: dict[str, bool] = {}
        try:
            self.test_files = self._read_tests(tree)
            self._read_helpers()
        except SyntaxError as error:
            report.leave("end", failures.describe(error, "compile_error"))
        self.sources = list(self._sources.values())
        self.solution_roots = self._find_solution()
        self.solution_modules = set(self.solution_roots)
        for source in self.sources:
            self._resolve_names(source)

    def module_of(self, filename: str) -> str:
        return layout.name_below(layout.root_of(filename, self.files), filename)

    def source(self, filename: str) -> Source:
        """Raises SyntaxError."""
        if filename not in self._sources:
            self._sources[filename] = Source(filename, self.module_of(filename))
        return self._sources[filename]

    def mentions(self, *words: str) -> bool:
        return any(not source.words.isdisjoint(words) for source in self.sources)

    def is_solutions(self, source: Source, node: "Any") -> bool:
        """Whether an expression starts with a name that is imported from the solution."""
        return not self.solution_modules.isdisjoint(source.path(node)[:1])

    def is_solutions_name(self, source: Source, name: str) -> bool:
        """Whether a file's global name is bound by an import from the solution, and by no `def`."""
        return (
            name in source.imports
            and self.is_in_solution(source.imports[name])
            and all(node.name != name for node in checks.definitions(source.tree.body))
        )

    def settings_file(self) -> "str | None":
        """The trusted file that pytest would read, among those nearest to the root."""
        order = list(SETTINGS)
        found = [name for name in self.trusted if base_name(name) in SETTINGS]
        for name in sorted(found, key=lambda name: (name.count("/"), order.index(base_name(name)))):
            if SETTINGS[base_name(name)].encode() in loading.read_source(name):
                return name
        return None

    def settings_name(self, setting: str) -> bool:
        filename = self.settings_file()
        return filename is not None and setting.encode() in loading.read_source(filename)

    def has_doctest_files(self) -> bool:
        """Text files of examples, which pytest collects by their names or by a setting."""
        names = [name for name in self.trusted if name.endswith((".txt", ".rst", ".md"))]
        return any(b">>>" in loading.read_source(name) for name in names)

    def is_program(self, source: Source) -> bool:
        if source.filename not in self._programs:
            self._programs[source.filename] = checks.is_program(
                source, lambda node: self.is_solutions(source, node)
            )
        return self._programs[source.filename]

    def conftests(self) -> "list[str]":
        return sorted(name for name in self.trusted if base_name(name) == "conftest.py")

    def _read_tests(self, tree: "list[str]") -> "list[Source]":
        if self.is_script:
            return [self._read_script(tree[0])]
        found = []
        for filename in tree:
            if base_name(filename) in ("conftest.py", "__init__.py"):
                continue
            is_only_file = not tree[1:] and not self.has_doctest_files()
            if is_named_as_test(filename) or is_only_file:
                found.append(self.source(filename))
            elif filename.endswith(".py"):
                try:
                    source = Source(filename, self.module_of(filename))
                except SyntaxError:
                    continue  # It may be a test's data.
                if checks.defines_tests(source) or filename == tree[0]:
                    found.append(self._sources.setdefault(filename, source))
        return found

    def _read_script(self, filename: str) -> Source:
        """The prompt follows the script in its file, so that each line has a number of its own."""
        tree, line = parse(filename), self.request["prompt_line"]
        script = [node for node in tree.body if node.lineno < line]
        entry_points = self.request["entry_points"]
        prompt = [
            node
            for node in tree.body[len(script) :]
            if getattr(node, "name", "") not in entry_points
        ]
        tree.body = prompt + script
        return self._sources.setdefault(filename, Source(filename, self.module_of(filename), tree))

    def _read_helpers(self) -> None:
        """Every `conftest.py`, and each trusted module that a file which was read may import."""
        unread = {name for name in self.trusted if name.endswith(".py")}.difference(self._sources)
        waiting = [*self._sources.values(), *map(self.source, self.conftests())]
        for source in waiting:
            if not unread:
                break
            words = source.modules.union(*(path.split(".") for path in source.imports.values()))
            words.update(*(name.split(".") for name in [*source.words, *source.starred]))
            if "pytest_plugins" in words:
                words.update(*(text.split(".") for text in source.strings()))
            for name in sorted(unread):
                if self.module_of(name).rpartition(".")[2] in words:
                    unread.remove(name)
                    waiting.append(self.source(name))

    def imported_modules(self) -> "set[str]":
        return set().union(*(source.modules for source in self.sources))

    def trusted_modules(self) -> "set[str]":
        """Top-level names. A package of the solution's may hold tests, and stays its own."""
        shared = {name.partition("/")[0] for name in self.solution_files} - NEVER_THE_SOLUTIONS
        shared.update(
            self.module_of(name).partition(".")[0] for name in self.solution_files if "/" in name
        )
        plain = {self.module_of(name) for name in self.trusted if name.endswith(".py")}
        return (set(layout.top_modules(self.trusted)) - (shared - NEVER_THE_SOLUTIONS)) | {
            name for name in plain if "." not in name
        }

    def _find_solution(self) -> "dict[str, str]":
        """The top-level modules that are the solution's, with the folders that hold them."""
        main = self.report.solution
        if self.solution_files <= {main}:
            folder = main.rpartition("/")[0]
            if folder and main.endswith(".py"):
                found = layout.top_modules([main])
                return {
                    name: root
                    for name, root in found.items()
                    if root == folder or not libraries.is_installed(name)
                }
            return {layout.name_below(folder, main): folder}
        found = layout.top_modules(self.solution_files)
        for name in NEVER_THE_SOLUTIONS | self.trusted_modules():
            found.pop(name, None)
        imported = self.imported_modules()
        own = {name: root for name, root in found.items() if not libraries.is_installed(name)}
        if self.request.get("reference_files"):
            expected = layout.top_modules(self.request["reference_files"])
            own.update(
                (name, found.get(name, ""))
                for name in imported.intersection(expected)
                - NEVER_THE_SOLUTIONS
                - self.trusted_modules()
            )
        if imported.isdisjoint(own):
            own.update((name, found.get(name, "")) for name in self._likeliest(imported, found))
        return own

    def _likeliest(self, imported: "set[str]", found: "dict[str, str]") -> "Iterable[str]":
        """What the tests test, where they import nothing that only the solution has.

        It has left its module out, or is a package that the interpreter has too.
        """
        imported = imported - self.trusted_modules() - NEVER_THE_SOLUTIONS
        absent = [name for name in imported if not libraries.is_installed(name)]
        namesakes = sorted(
            name for name in imported.intersection(found) if not libraries.is_standard(name)
        )
        if not namesakes:
            return absent
        paths = [source.path(node)[:1] for source in self.sources for node in source.all(_ast.Name)]
        return [max(namesakes, key=lambda name: paths.count([name]))]

    def is_in_solution(self, module: str) -> bool:
        return module.partition(".")[0] in self.solution_modules and not any(
            (module + ".").startswith(source.module + ".") for source in self.sources
        )

    def _exports(self, module: str) -> "set[str]":
        """The names that a star import of something other than the solution binds."""
        for source in self.sources:
            if module in (source.module, source.module.rpartition(".")[2]):
                return star_import.module_level_names(source.tree.body)
        names: dict[str, object] = {}
        try:
            exec(f"from {module} import *", names)
        except Exception:
            pass  # The file's own import will say so.
        return set(names)

    def _resolve_names(self, source: Source) -> None:
        stars = [name for name in source.starred if self.is_in_solution(name)]
        is_script = self.is_script and source is self.test_files[0]
        if not stars and not is_script:
            return
        before = source.tree.body
        if not is_script:
            line = max(
                node.lineno for node in source.star_imports() if source.origin(node) in stars
            )
            before = [
                node
                for node in before
                if node.lineno < line or isinstance(node, checks.DEFINITIONS)
            ]
        own = star_import.module_level_names(before)
        named = {name for name, path in source.imports.items() if self.is_in_solution(path)}
        trusted = self.trusted_modules()
        imported = {
            name
            for name, path in source.imports.items()
            if name in own - named and "." in path and path.partition(".")[0] not in trusted
        }
        for module in set(source.starred).difference(stars):
            is_helper = module.partition(".")[0] in trusted
            (own if is_helper else imported).update(self._exports(module) - own)
        known = {*self.request["entry_points"], *named}
        if not is_script and source not in self.test_files:
            # A helper may pass the solution's names on.
            known.update(*map(star_import.used_names, self.test_files))
            known -= own | star_import.BUILTINS | {*libraries.MODULES, *libraries.MEMBERS}
        theirs, paths = star_import.resolve(source, own - imported, imported, known)
        self.free_names[source.filename] = (theirs - named, paths)
        module = stars[-1] if stars else self.module_of(self.report.solution)
        local = source.bound_names().difference(known, source.imports)
        source.imports.update((name, f"{module}.{name}") for name in theirs - named - local)
        source.imports.update((name, path.replace(":", ".")) for name, path in paths.items())
        source.modules.update(
            path.partition(":")[0].partition(".")[0] for path in paths.values() if is_script
        )
        source.modules.add(module.partition(".")[0])
