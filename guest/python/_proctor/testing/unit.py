"""Reports each `unittest` method as a case, whichever runner the test file uses."""

import io
import sys
import unittest

from _proctor import failures
from _proctor.testing import assertions, quick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from _proctor.testing.host import Host
    from _proctor.testing.origins import Failure
    from _proctor.testing.report import Report

_classes_run: "set[type]" = set()
_planned: "list[unittest.TestCase]" = []
_is_watching = _is_pytests_turn = False


def name_of(test: "Any") -> str:
    name: str = test.id()
    module = type(test).__module__ + "."
    is_main = sys.modules.get(module[:-1]) is sys.modules["__main__"]
    return name[len(module) :] if is_main and name.startswith(module) else name


def _tests(suite: "Any") -> "Iterator[Any]":
    if isinstance(suite, unittest.BaseTestSuite):
        for member in suite:
            yield from _tests(member)
    elif isinstance(suite, unittest.TestCase):
        yield suite


class Announced(unittest.TestSuite):
    """Tests that the judge already expects."""


class Witness:
    """Sits between one test and its result, and notes how the test went."""

    def __init__(self, result: "Any", report: "Report", name: str) -> None:
        self.result, self.report, self.name = result, report, name
        self.failure: Failure | None = None
        self.skipped: list[str] = []

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.result, name)

    def note(self, error: BaseException, label: str = "") -> None:
        failure = self.report.explain(error)
        failure["message"] = f"{label}{failure['message']}"
        self.failure = self.failure or failure

    def addError(self, test: "Any", details: "Any") -> None:
        self.note(details[1])
        self.result.addError(test, details)

    def addFailure(self, test: "Any", details: "Any") -> None:
        self.note(details[1])
        self.result.addFailure(test, details)

    def addSubTest(self, test: "Any", subtest: "Any", details: "Any") -> None:
        if details is not None:
            self.note(details[1], subtest._subDescription() + " ")
        self.result.addSubTest(test, subtest, details)

    def addExpectedFailure(self, test: "Any", details: "Any") -> None:
        self.report.explain(details[1])
        self.report.forgive()
        self.skipped.append("it is expected to fail")
        self.result.addExpectedFailure(test, details)

    def addUnexpectedSuccess(self, test: "Any") -> None:
        self.failure = {"status": "wrong_answer", "message": "it was expected to fail, and passed"}
        self.result.addUnexpectedSuccess(test)

    def addSkip(self, test: "Any", reason: str) -> None:
        # Inside a subtest the skip is still being handled.
        if isinstance(skip := sys.exc_info()[1], unittest.SkipTest):
            self.report.explain(skip)
        if name_of(test) == self.name:
            self.skipped.append(reason)
        self.result.addSkip(test, reason)


def _watch_cases(report: "Report", host: "Host") -> None:
    run = unittest.TestCase.run

    def run_as_case(test: unittest.TestCase, result: "Any" = None) -> "Any":
        if _is_pytests_turn:
            return run(test, result)
        _classes_run.update(type(test).__mro__)
        if test in _planned:
            _planned.remove(test)
        name = name_of(test)
        result = test.defaultTestResult() if result is None else result
        witness: Any = Witness(result, report, name)
        report.send("start", name)
        run(test, witness)
        host.after_test()
        if witness.skipped and not witness.failure:
            report.skip(name, witness.skipped[0])
        else:
            report.case(name, witness.failure)
        return result

    unittest.TestCase.run = run_as_case  # type: ignore[assignment]


def _watch_fixtures(report: "Report") -> None:
    """What goes wrong in `setUpClass` or the like goes for the tests that it keeps from running."""
    suite: Any = unittest.TestSuite
    add = suite._addClassOrModuleLevelException
    set_up_class = suite._handleClassSetUp

    def add_as_cases(
        self: object, result: object, error: Exception, name: str, *more: "Any"
    ) -> None:
        failure = report.explain(error)
        fixture, _, owner = name.rstrip(")").partition(" (")
        kept_back = [test for test in _planned if test.id().startswith(owner + ".")]
        if not fixture.startswith("setUp") or not kept_back:
            kept_back = []
            report.case(name.replace(sys.modules["__main__"].__name__ + ".", ""), failure)
        for test in kept_back:
            _planned.remove(test)
            if isinstance(error, unittest.SkipTest):
                report.skip(name_of(test), error)
            else:
                report.case(name_of(test), failure)
        add(self, result, error, name, *more)

    def note_class(self: object, test: object, result: object) -> None:
        _classes_run.update(type(test).__mro__)
        set_up_class(self, test, result)

    suite._addClassOrModuleLevelException = add_as_cases
    suite._handleClassSetUp = note_class


def watch_methods(report: "Report") -> None:
    """A result is told neither who raised a skip, nor what a test has returned."""
    case: Any = unittest.TestCase

    def checking(call: "Any") -> "Any":
        def checked(*arguments: object, **keywords: object) -> None:
            try:
                call(*arguments, **keywords)
            except unittest.SkipTest as skip:
                report.explain(skip)
                raise

        return checked

    call_test = case._callTestMethod

    def call_to_its_end(test: object, method: "Any") -> None:
        call_test(test, lambda: quick.finish(method()))

    case._callTestMethod = call_to_its_end
    for name in ("_callSetUp", "_callTestMethod", "_callTearDown"):
        setattr(case, name, checking(getattr(case, name)))


def _watch_runner(report: "Report") -> None:
    run = unittest.TextTestRunner.run

    def run_quietly(runner: "Any", suite: "Any") -> "Any":
        if _is_pytests_turn:
            return run(runner, suite)
        # The verdict tells the same, without the frames of the driver.
        if runner.stream.stream is sys.__stderr__:
            runner.stream.stream = io.StringIO()
        _planned[:] = _tests(suite)
        if not isinstance(suite, Announced):
            report.send("plan", [name_of(test) for test in _planned])
        return run(runner, suite)

    unittest.TextTestRunner.run = run_quietly  # type: ignore[assignment]


def watch(report: "Report", host: "Host") -> None:
    global _is_watching
    if not _is_watching:
        _is_watching = True
        _watch_cases(report, host)
        _watch_fixtures(report)
        _watch_runner(report)


def leave_to_pytest() -> None:
    global _is_pytests_turn
    _is_pytests_turn = True


def is_case_class(value: "Any") -> bool:
    is_class = issubclass(type(value), type) and issubclass(value, unittest.TestCase)
    return is_class and not value.__module__.startswith("unittest")


def has_run(kind: type) -> bool:
    """Whether a test of the class has run, or one of a subclass."""
    return kind in _classes_run


def _was_called_by_hand(test: "Any") -> bool:
    code = getattr(getattr(test, test._testMethodName), "__code__", None)
    place = code and (failures.users_file(code.co_filename), code.co_firstlineno)
    return place in assertions.entered


def left_over(classes: "list[type]", report: "Report") -> "list[Any]":
    """The tests of the classes that have not run."""
    load: Any = unittest.defaultTestLoader.loadTestsFromTestCase
    tests = [test for kind in classes if not has_run(kind) for test in load(kind)]
    return tests if report.cases else [test for test in tests if not _was_called_by_hand(test)]


def of_module(module: object) -> "list[Any]":
    """As `python -m unittest` finds them."""
    return list(_tests(unittest.defaultTestLoader.loadTestsFromModule(module)))  # type: ignore[arg-type]


def run(tests: "list[Any]") -> None:
    unittest.TextTestRunner(stream=io.StringIO()).run(Announced(tests))
