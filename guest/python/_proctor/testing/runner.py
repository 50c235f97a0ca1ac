"""Chooses what runs the tests: pytest, `unittest`, or nothing but the file's own code.

A tree of tests goes to pytest whole. A lone file is run first, and then whatever tests it has left.
"""

import sys

from _proctor import interpreter
from _proctor.testing import assertions, fitness, program
from _proctor.testing.importer import Importer
from _proctor.testing.lone_file import LoneFile
from _proctor.testing.selection import Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from _proctor.testing.host import Host
    from _proctor.testing.report import Report
    from _proctor.testing.suite import Suite

USUAL_INT_DIGITS = 4300  # A package's tests may count on Python's own limit.


def warm_up() -> None:
    from _proctor.testing import explanation, own_faults, scripts  # noqa: F401

    if "unittest" in sys.modules:
        from _proctor.testing import unit  # noqa: F401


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


def _check_fault(suite: "Suite", error: BaseException) -> None:
    from _proctor.testing import own_faults

    own_faults.check(suite, error)


def _is_lone_file(suite: "Suite") -> bool:
    """The solution's files have no bearing on this."""
    if len(suite.test_files) != 1 or suite.conftests() or suite.settings_file:
        return False
    if not suite.is_tree:
        return True
    return suite.is_program(suite.test_files[0]) and not suite.has_doctest_files


def run(suite: "Suite", report: "Report", host: "Host") -> "NoReturn":
    if suite.is_project:
        from _proctor.testing import planted

        planted.report(suite)
    if suite.is_tree:
        interpreter.limit_int_digits(USUAL_INT_DIGITS)
    fitness.check_before_running(suite)
    report.check_fault = lambda error: _check_fault(suite, error)
    assertions.install()
    importer, selection = Importer(suite, host), Selection(suite, host)
    uses_unittest = suite.request["runner"] == "unittest"
    is_lone_file = _is_lone_file(suite)
    # Before the solution can be imported, since it may bear the name of a module that pytest needs.
    if "pytest" in suite.imported_modules() or not (is_lone_file or uses_unittest):
        fitness.require(suite, "pytest")
    program.watch_libraries(suite)
    report.send("ready")
    if uses_unittest:
        _run_with_unittest(importer)
    elif is_lone_file:
        LoneFile(importer, selection).run()
    else:
        from _proctor.testing import pytest_session

        importer.install()
        pytest_session.run(importer, selection, None)
    report.end()
