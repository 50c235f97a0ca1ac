"""Runs a test program against a stand-in for the solution, which is in another process."""

import sys
from _frozen_importlib import ModuleSpec

from _proctor.interpreter import WORK_FOLDER
from _proctor.proxy.test_side import TestSide
from _proctor.testing import sealability
from _proctor.testing.program import Program
from _proctor.testing.report import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.wire import Channel


class SolutionImporter:
    def __init__(self, program: Program, link: TestSide) -> None:
        self.program = program
        self.link = link
        self.star_names = None
        if any(program.solution_module in source.starred for source in program.sources):
            from _proctor.testing import star_import

            self.star_names = star_import.wanted_names(program)

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        loader: Any = self
        return ModuleSpec(name, loader) if name == self.program.solution_module else None

    def create_module(self, spec: ModuleSpec) -> "Any":
        module = self.link.module if self.link.module is not None else self.link.load()
        module.__file__ = f"{WORK_FOLDER}/{self.program.report.solution}"
        module.__name__ = spec.name
        if self.star_names is not None:
            from _proctor.testing import star_import

            star_import.restrict(module, self.star_names)
        return module

    def exec_module(self, module: object) -> None:
        pass


def warm_up() -> None:
    from _proctor.proxy import errors, guard, libraries, rules  # noqa: F401
    from _proctor.testing import explanation, namespaces  # noqa: F401


def run(request: "dict[str, Any]", channel: "Channel") -> None:
    report = Report(request, channel)
    program = Program(request, report)
    link = TestSide(report)
    if not program.shares_globals:
        if reason := sealability.obstacle(program):
            report.leave("unsealable", reason)
        link.names_classes = True
        link.only_called = sealability.only_called(program)
        link.expects_exit = sealability.expects_exit(program)
        link.expects_stop = program.mentions("StopIteration")
        if program.mentions("random") and program.mentions("seed", "setstate"):
            link.follow_seeds()
        importer = SolutionImporter(program, link)
        program.prepare()
        sys.meta_path.insert(0, importer)
    program.run(link.load)
