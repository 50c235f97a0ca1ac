"""Runs a test program and the solution in one process."""

import sys
from _frozen_importlib_external import PathFinder, SourceFileLoader, spec_from_file_location

from _proctor import failures, loading
from _proctor.interpreter import WORK_FOLDER
from _proctor.testing import runner
from _proctor.testing.cheap_cheats import Guard
from _proctor.testing.host import Host
from _proctor.testing.report import Report
from _proctor.testing.suite import Suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    from _proctor.testing.source import Source
    from _proctor.wire import Channel


class SolutionLoader(SourceFileLoader):
    guard: Guard
    depth = 0  # Of the solution's modules that are being imported.

    def exec_module(self, module: "ModuleType") -> None:
        code = loading.compile_file(str(failures.users_file(self.path)), self.path)
        if not SolutionLoader.depth:
            self.guard.restore()
            self.guard.remember()
        SolutionLoader.depth += 1
        try:
            exec(code, vars(module))
        finally:
            SolutionLoader.depth -= 1
            self.guard.restore()


class SharedHost(Host):
    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.guard = Guard(suite)

    def find_spec(self, name: str, path: "Any") -> "ModuleSpec | None":
        suite = self.suite
        if name == suite.module_of(suite.report.solution) and not suite.is_project:
            spec = spec_from_file_location(
                name, loader=SourceFileLoader(name, f"{WORK_FOLDER}/{suite.report.solution}")
            )
        else:
            root = suite.solution_roots[name.partition(".")[0]]
            spec = PathFinder.find_spec(name, path or [f"{WORK_FOLDER}/{root}".rstrip("/")])
        if spec is None and not path:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = loader = SolutionLoader(name, spec.loader.path)
            loader.guard = self.guard
        return spec

    def instrument(self, source: "Source") -> None:
        self.guard.instrument(source)

    def pair(self, classes: "dict[str, type]") -> None:
        solution = sys.modules[self.suite.module_of(self.suite.report.solution)]
        for name in classes:
            if isinstance(own := getattr(solution, name, None), type):
                classes[name] = own

    def check_outcome(self) -> None:
        if detail := self.guard.restore():
            self.suite.report.spoil(AssertionError(detail))


def warm_up() -> None:
    runner.warm_up()


def run(request: "dict[str, Any]", channel: "Channel") -> None:
    with Report(request, channel) as report:
        suite = Suite(request, report)
        if not suite.is_project:
            # Ahead of the tests, whose `except` around the import would hide the cause.
            try:
                loading.compile_file(report.solution)
            except SyntaxError as error:
                report.leave("end", failures.describe(error, "compile_error"))
        if "src" in suite.solution_roots.values() and suite.mentions("subprocess"):
            __import__("os").environ["PYTHONPATH"] = WORK_FOLDER + "/src"
        host = SharedHost(suite)
        report.before_outcome = host.check_outcome
        runner.run(suite, report, host)
