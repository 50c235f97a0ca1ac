"""A pytest plugin that lets it collect from trusted files only, each loaded with our probes."""

import _ast
import inspect
import sys
from pathlib import Path

import pytest

from _proctor import failures, layout
from _proctor.interpreter import WORK_FOLDER
from _proctor.testing import checks, fitness, origins, program, quick
from _proctor.testing.suite import is_named_as_test

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Iterator

    from _proctor.testing.importer import Importer
    from _proctor.testing.selection import Selection
    from _proctor.testing.source import Source


def filename_of(path: object) -> str:
    return failures.users_file(str(path)) or ""


def _is_pytests_refusal(error: BaseException) -> bool:
    """As of a mark that it does not know."""
    paths = [entry.tb_frame.f_code.co_filename for entry in origins.entries(error)]
    return not failures.user_frames(error) or any("/_pytest/mark/" in path for path in paths[-2:])


class TrustedModule(pytest.Module):
    collection: "Collection"

    def _getobj(self) -> "Any":
        return self.collection.load(filename_of(self.path))

    def collect(self) -> "Any":
        return super().collect() if self.collection.admits(filename_of(self.path)) else []


class Collection:
    def __init__(
        self, importer: "Importer", selection: "Selection", module: "ModuleType | None"
    ) -> None:
        self.importer = importer
        self.selection = selection
        self.lone_module = module
        self.suite, self.report = importer.suite, importer.suite.report
        self.conftest_error: BaseException | None = None
        self.programs: list[str] = []  # Files whose own code is the test, and which passed.
        self.collected: set[str] = set()
        importer.on_error = self.note_error

    def note_error(self, filename: str, error: BaseException) -> None:
        if filename.endswith("conftest.py"):
            self.conftest_error = error

    def admits(self, filename: str) -> bool:
        if self.lone_module:
            return True
        self.collected.add(filename)
        if self.is_left_out(filename):
            return False
        reason = self.obstacle(filename)
        if reason and not self.suite.is_tree:
            self.report.leave("unsealable", reason)
        if reason and not self.only_helps(filename):
            self.selection.deferred.append((filename, reason))
        return not reason

    def is_left_out(self, filename: str) -> bool:
        return self.suite.is_tree and not self.selection.wants_file(filename)

    def obstacle(self, filename: str) -> "str | None":
        is_program = not checks.defines_tests(self.suite.source(filename))
        return self.importer.host.file_obstacle(filename, whole=is_program)

    def only_helps(self, filename: str) -> bool:
        """Of a file without tests, such as `test_utils.py`. It would yield no case when shared."""
        source = self.suite.source(filename)
        name = source.module.rpartition(".")[2]
        is_imported = any(name in each.imported_words() for each in self.suite.sources)
        return is_imported and not (checks.defines_tests(source) or checks.has_check(source.tree))

    def load(self, filename: str) -> "ModuleType":
        if self.lone_module:
            return self.lone_module
        source = self.suite.source(filename)
        imported = sys.modules.get(source.module)
        if imported and filename_of(getattr(imported, "__file__", "/")) == filename:
            return imported
        is_program = not checks.defines_tests(source)
        module = self.importer.new_module(source)
        try:
            program.execute(self.importer, source, module, is_program)
        except SystemExit as leaving:
            if failure := program.failure_of(leaving, self.report):
                self.report.case(filename, failure)
                return module
            fitness.check_all_defined(self.suite, source, vars(module), leaving)
        if failure := self.report.outcome(None):
            self.report.case(filename, failure)
        elif is_program:
            self.programs.append(filename)
        return module

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        for filename in self.suite.conftests():
            if reason := self.importer.host.file_obstacle(filename):
                self.report.leave("unsealable", reason)

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> "bool | None":
        name = filename_of(collection_path)
        is_trusted = any(layout.is_within(each, name) for each in self.suite.trusted)
        return None if is_trusted else True

    @pytest.hookimpl(tryfirst=True, optionalhook=True)
    def pytest_collect_directory(self, path: Path, parent: "Any") -> "Any":
        """pytest would import a package's `__init__.py` itself, even the solution's."""
        return pytest.Dir.from_parent(parent, path=path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: "Any") -> "Any":
        if module_path.name == "__init__.py":
            return None
        module = TrustedModule.from_parent(parent, path=module_path)
        module.collection = self
        return module

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: "Any") -> "Iterator[None]":
        """Adds the test files that were given under other names than pytest's."""
        outcome: Any = yield
        found, name = outcome.get_result(), filename_of(file_path)
        if not any(isinstance(each, TrustedModule) for each in found) and self.was_given(name):
            found.append(self.pytest_pycollect_makemodule(file_path, parent))
        modules = [each for each in found if isinstance(each, TrustedModule)]
        # The collector of doctests would import a file that is left to another run.
        if modules and found[1:] and (self.is_left_out(name) or self.obstacle(name)):
            found[:] = modules

    def was_given(self, filename: str) -> bool:
        names = [source.filename for source in self.suite.test_files]
        if filename not in names or "python_files" in self.suite.settings:
            return False
        if self.lone_module or not any(map(is_named_as_test, names)):
            return True
        return is_named_as_test(filename) and checks.defines_tests(self.suite.source(filename))

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: "Any", name: str, obj: "Any") -> "Any":
        source = self.suite.source(filename_of(collector.path))
        if isinstance(collector, TrustedModule) and self.suite.is_solutions_name(source, name):
            return []
        if not issubclass(type(obj), type):
            return None
        if not self.lone_module:
            return self.check_constructor(source, name, obj)
        unit = sys.modules.get("_proctor.testing.unit")
        if unit and unit.is_case_class(obj):
            return [] if unit.has_run(obj) else None
        if "Test" not in name or not any(member.startswith("test") for member in dir(obj)):
            return None
        if obj.__init__ is not object.__init__:
            self.leave_constructor(name)
        if name.startswith("Test") or type.__subclasses__(obj):
            return None
        return pytest.Class.from_parent(collector, name=name)

    def leave_constructor(self, name: str) -> None:
        self.report.leave("unfit", f"pytest does not run {name}, because it has an __init__")

    def check_constructor(self, source: "Source", name: str, kind: type) -> None:
        """In a tree, such a class may also be a helper or a base, which the file then names."""
        if not name.startswith("Test") or name in source.words or not getattr(kind, "__test__", 1):
            return
        for node in source.all(_ast.ClassDef):
            members = list(checks.definitions(node.body))
            if node.name == name and not node.bases and "__init__" in (m.name for m in members):
                if any(checks.is_test(member) and checks.has_check(member) for member in members):
                    self.leave_constructor(name)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: "Any") -> "Iterator[None]":
        outcome: Any = yield
        result = outcome.get_result()
        if result.passed:
            return
        name = collector.nodeid or self.report.tests
        error = self.conftest_error or result.call.excinfo.value
        self.conftest_error = None
        failure = self.report.explain(error)
        if result.skipped:
            if len(self.suite.test_files) == 1:
                fitness.check_skip(self.suite, error)
            self.report.skip(name, error)
        else:
            self.check_own_fault(name, error)
            self.report.case(name, failure)

    def check_own_fault(self, name: str, error: BaseException) -> None:
        """Ends the run with an error, if collection would have failed for any solution."""
        if origins.is_from_solution(error) or origins.provocation(error):
            return
        if not fitness.may_have_run_solution(self.suite) or (
            _is_pytests_refusal(error) and not fitness.is_shaped_by_solution(self.suite)
        ):
            said = failures.summary(error).replace(WORK_FOLDER + "/", "")
            self.report.leave("unfit", f"pytest cannot collect {name}: {said[:1000]}")

    def is_helper(self, item: "Any") -> bool:
        """A function of a lone file that its own code has called, or that other tests call."""
        function = inspect.unwrap(getattr(item, "function", None))  # type: ignore[arg-type]
        if not self.lone_module or not inspect.isfunction(function) or hasattr(item, "callspec"):
            return False
        if item._fixtureinfo.argnames:
            is_named = function.__name__ in self.suite.test_files[0].words
            return (is_named or quick.was_called(function)) and bool(unknown_fixtures(item))
        return quick.was_called(function) and function.__name__ == item.name


def unknown_fixtures(item: "Any") -> "list[str]":
    info = item._fixtureinfo
    return [
        name
        for name in info.names_closure
        if name != "request" and name not in info.name2fixturedefs
    ]
