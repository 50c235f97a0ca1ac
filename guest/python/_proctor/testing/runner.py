"""Chooses what runs the tests: pytest, `unittest`, or nothing but the file's own code.

A project goes to pytest whole. A lone file is run first, and then whatever tests it has left.
"""

import _ast
import sys

from _proctor import failures
from _proctor.testing import assertions, checks, fitness, libraries, program, quick
from _proctor.testing.importer import Importer
from _proctor.testing.selection import Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, NoReturn

    from _proctor.testing.host import Host
    from _proctor.testing.report import Report
    from _proctor.testing.suite import Suite


def warm_up() -> None:
    from _proctor.testing import explanation, scripts  # noqa: F401

    if "unittest" in sys.modules:
        from _proctor.testing import unit  # noqa: F401


def _load_pytest(suite: "Suite") -> "Any":
    if not libraries.is_installed("pytest"):
        fitness.leave_missing(suite, "pytest")
    from _proctor.testing import pytest_session

    return pytest_session


class LoneFile:
    def __init__(self, importer: Importer, selection: Selection) -> None:
        self.importer = importer
        self.selection = selection
        self.suite, self.host, self.report = importer.suite, importer.host, importer.suite.report
        self.source = self.suite.test_files[0]

    def run(self) -> "NoReturn":
        source, suite, report = self.source, self.suite, self.report
        is_program = self.selection.is_judged_whole = suite.is_program(source)
        if reason := self.host.file_obstacle(source.filename, whole=is_program):
            report.leave("unsealable", reason)
        self.main = self.check_uncalled()
        if suite.mentions("unittest"):
            from _proctor.testing import unit

            unit.watch(report, self.host)
        if suite.mentions("_exit"):
            program.watch_hard_exit(report, self.finish)
        self.importer.install()
        sys.argv[:] = [source.filename]
        try:
            self.module: ModuleType = self.importer.new_module(source)
            sys.modules["__main__"] = self.module
            program.execute(self.importer, source, self.module, is_program)
        except BaseException as error:
            self.finish(error)
        self.finish(None)

    def check_uncalled(self) -> "str | None":
        """Refuses a file whose only assertions nothing calls. Gives the `main` that we must call."""
        source = self.source
        if checks.defines_tests(source):
            return None
        for node in source.all(_ast.FunctionDef, _ast.AsyncFunctionDef):
            if node.name == "main" and "main" not in source.words and node in source.tree.body:
                if len(node.args.args) == len(node.args.defaults):
                    return "main"
        uncalled = fitness.uncalled_checks(source)
        for node in uncalled:
            message = f"{source.filename}:{node.lineno}: nothing calls {node.name}"
            if fitness.checks_nothing_else(source, uncalled):
                self.report.leave("unfit", message + ", so the tests check nothing")
            self.report.send("note", message)
        return None

    def finish(self, error: "BaseException | None") -> "NoReturn":
        report = self.report
        if failure := error and program.failure_of(error, report):
            if type(error).__name__ in ("SkipTest", "Skipped"):
                fitness.check_skip(self.suite, error)
                failure = {"status": "incomplete", "message": f"every test was skipped: {error}"}
            report.end(failure)
        if failure := report.outcome(None):
            report.case(self.source.filename, failure)

        names = {
            name: value
            for name, value in vars(self.module).items()
            if not self.suite.is_solutions_name(self.source, name)
        }
        plain = quick.collect(self.suite, names)
        if plain is None:
            _load_pytest(self.suite).run(self.importer, self.selection, self.module)
        elif plain[1]:
            self.run_classes(plain[1])
        elif plain[0] or not self.main:
            self.run_functions(plain[0])
        else:
            self.run_functions({self.main: names[self.main]})
        report.end()

    def admitted(self, tests: "dict[str, Any]") -> "dict[str, Any]":
        filename = self.source.filename
        return {
            name: test
            for name, test in tests.items()
            if self.selection.admits(name, filename, name)
        }

    def run_classes(self, classes: "list[type]") -> None:
        from _proctor.testing import unit

        unit.watch(self.report, self.host)
        tests = unit.left_over(classes, self.report)
        tests = {
            name: test for name, test in tests.items() if self.selection.wants(name.rstrip("'"))
        }
        admitted = self.admitted(tests)
        self.selection.deferred = {
            name.rstrip("'"): why for name, why in self.selection.deferred.items()
        }
        self.selection.announce([name.rstrip("'") for name in tests])
        unit.run(list(admitted.values()))

    def run_functions(self, functions: "dict[str, Any]") -> None:
        wanted = {name: test for name, test in functions.items() if self.selection.wants(name)}
        admitted = self.admitted(wanted)
        self.selection.announce(list(wanted))
        for name, test in admitted.items():
            quick.run_case(name, test, self.report, self.host)


def _run_with_unittest(importer: Importer) -> None:
    """As `python -m unittest` does, which heeds `load_tests` and runs no function."""
    from _proctor.testing import unit

    suite, report = importer.suite, importer.suite.report
    for source in suite.test_files:
        if reason := importer.host.file_obstacle(source.filename, whole=True):
            report.leave("unsealable", reason)
    unit.watch(report, importer.host)
    importer.install()
    tests = []
    for source in suite.test_files:
        try:
            importer.execute(source, module := importer.new_module(source))
            tests += unit.of_module(module)
        except BaseException as error:
            report.case(source.filename, report.explain(error))
    if not tests and not report.cases:
        report.leave("unfit", "unittest finds no test in the tests' files")
    report.send("plan", list(map(unit.name_of, tests)))
    unit.run(tests)


def _is_lone_file(suite: "Suite") -> bool:
    if len(suite.test_files) != 1 or suite.conftests() or suite.settings_file():
        return False
    source = suite.test_files[0]
    return not suite.is_project or (
        not checks.defines_tests(source) and not suite.has_doctest_files()
    )


def run(suite: "Suite", report: "Report", host: "Host") -> "NoReturn":
    if suite.is_project:
        from _proctor.testing import planted

        planted.report(suite)
    fitness.check_before_running(suite)
    report.check_fault = lambda error: fitness.check_error(suite, error)
    assertions.install()
    importer, selection = Importer(suite, host), Selection(suite, host)
    is_lone_file = _is_lone_file(suite)
    if not is_lone_file or (suite.mentions("pytest") and "pytest" in suite.imported_modules()):
        if suite.request.get("runner") != "unittest":
            _load_pytest(suite)
    program.watch_libraries(suite)
    report.send("ready")
    try:
        if suite.request.get("runner") == "unittest":
            _run_with_unittest(importer)
        elif is_lone_file:
            LoneFile(importer, selection).run()
        else:
            importer.install()
            _load_pytest(suite).run(importer, selection, None)
    except SyntaxError as error:
        report.end(failures.describe(error, "compile_error"))
    report.end()
