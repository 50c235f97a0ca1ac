"""Runs a single test file: its own code first, and then whatever tests that has left."""

import sys

from _proctor.testing import checks, fitness, program, quick
from _proctor.testing.source import FUNCTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import NoReturn

    from _proctor.testing.importer import Importer
    from _proctor.testing.selection import Selection


class LoneFile:
    def __init__(self, importer: "Importer", selection: "Selection") -> None:
        self.importer = importer
        self.selection = selection
        self.suite, self.host, self.report = importer.suite, importer.host, importer.suite.report
        self.source = self.suite.test_files[0]

    def run(self) -> "NoReturn":
        source, suite, report = self.source, self.suite, self.report
        is_program = self.selection.is_judged_whole = suite.is_program(source)
        if reason := self.host.file_obstacle(source.filename, whole=is_program):
            report.leave("unsealable", reason)
        if not self.has_uncalled_main():
            fitness.check_program(suite, source)
        if suite.mentions("unittest"):
            from _proctor.testing import unit

            unit.watch(report, self.host)
        if suite.mentions("_exit"):
            program.watch_hard_exit(report, self.finish)
        if "caplog" in source.words:
            import logging

            # pytest has one there while it imports the file, which disarms `basicConfig`.
            logging.root.addHandler(logging.NullHandler())
        self.importer.install()
        sys.argv[:] = [source.filename]
        try:
            self.module: ModuleType = self.importer.new_module(source)
            sys.modules["__main__"] = self.module
            program.execute(self.importer, source, self.module, is_program)
        except BaseException as error:
            self.finish(error)
        self.finish(None)

    def has_uncalled_main(self) -> bool:
        source = self.source
        return not ("main" in source.words or checks.defines_tests(source)) and any(
            node.name == "main" and len(node.args.args) == len(node.args.defaults)
            for node in source.tree.body
            if isinstance(node, FUNCTIONS)
        )

    def finish(self, error: "BaseException | None") -> "NoReturn":
        report = self.report
        if failure := error and program.failure_of(error, report):
            if type(error).__name__ in ("SkipTest", "Skipped"):
                fitness.check_skip(self.suite, error)
                failure = {"status": "incomplete", "message": f"every test was skipped: {error}"}
            report.end(failure)
        if failure := report.outcome(None):
            report.case(self.source.filename, failure)
        if error:
            fitness.check_all_defined(self.suite, self.source, vars(self.module), error)

        names = {
            name: value
            for name, value in vars(self.module).items()
            if not self.suite.is_solutions_name(self.source, name)
        }
        plain = quick.collect(self.suite, names)
        if plain is None:
            fitness.require(self.suite, "pytest")
            from _proctor.testing import pytest_session

            pytest_session.run(self.importer, self.selection, self.module)
        elif plain[1]:
            self.run_classes(plain[1])
        else:
            functions = plain[0]
            if "main" in names and self.has_uncalled_main():
                functions["main"] = names["main"]
            for name in self.selection.choose(self.source.filename, list(functions)):
                quick.run_case(name, functions[name], report, self.host)
        report.end()

    def run_classes(self, classes: "list[type]") -> None:
        from _proctor.testing import unit

        unit.watch(self.report, self.host)
        tests = unit.left_over(classes, self.report)
        chosen = set(self.selection.choose(self.source.filename, list(map(unit.name_of, tests))))
        unit.run([test for test in tests if unit.name_of(test) in chosen])
