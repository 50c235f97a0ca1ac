"""Runs plain test functions without a pytest session, where one could make no difference.

That is so for functions without parameters, marks or fixtures, in a file that has no other tests
and none of the names that pytest looks for. `test_pytest_differential.py` holds this to pytest.
"""

import sys

from _proctor import failures
from _proctor.testing import assertions
from _proctor.testing.source import is_test_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.host import Host
    from _proctor.testing.report import Report
    from _proctor.testing.suite import Suite

HOOKS = frozenset(
    """setup_module teardown_module setup_function teardown_function pytestmark __test__
    pytest_plugins pytest_generate_tests""".split()
)
MODULE_FIXTURES = frozenset(("setUpModule", "tearDownModule"))
# pytest keeps these apart for each test, or gives them a meaning.
WORDS = ("fixture", "yield_fixture", "mark", "skip", "xfail", "importorskip", "__test__")
FUNCTION = type(is_test_name)
ANY_GENERATOR = 0x20 | 0x200  # Flags of a code object.


def was_called(function: "Any") -> bool:
    code = function.__code__
    return (failures.users_file(code.co_filename), code.co_firstlineno) in assertions.entered


def _is_plain(function: "Any") -> bool:
    if type(function) is not FUNCTION or vars(function):
        return False
    code = function.__code__
    return not (code.co_argcount or code.co_kwonlyargcount or code.co_flags & ANY_GENERATOR)


def _may_hold_tests(name: str, kind: type) -> bool:
    return "Test" in name and any(
        member.startswith(("test", "Test")) for base in kind.__mro__ for member in vars(base)
    )


def collect(suite: "Suite", names: "dict[str, Any]") -> "tuple[dict[str, Any], list[type]] | None":
    """A module's test functions, or else its `unittest` classes. None if it needs pytest."""
    if suite.request.get("runner") == "pytest" or not HOOKS.isdisjoint(names):
        return None
    if suite.mentions("pytest") and suite.mentions(*WORDS):
        return None
    case = getattr(sys.modules.get("unittest"), "TestCase", ())
    functions, classes = {}, []
    for name, value in names.items():
        if issubclass(type(value), type):
            if issubclass(value, case):
                classes += [value] * (not value.__module__.startswith("unittest"))
            elif _may_hold_tests(name, value) and not type.__subclasses__(value):
                return None
            elif _may_hold_tests(name, value) and name.startswith("Test"):
                return None
        elif is_test_name(name) and callable(value):
            if not _is_plain(value):
                return None
            if not (was_called(value) and value.__name__ == name):
                functions[name] = value
    if functions and (classes or not MODULE_FIXTURES.isdisjoint(names)):
        return None
    if functions and suite.mentions("warnings", "logging"):
        return None
    return functions, list(dict.fromkeys(classes))


def finish(result: "Any") -> None:
    """Takes what a test has returned. The body of a coroutine has not run yet."""
    if type(result).__name__ == "coroutine":
        import asyncio

        result = asyncio.run(result)
    if result is False:
        raise AssertionError("the test returned False")


def run_case(name: str, test: "Any", report: "Report", host: "Host") -> None:
    report.send("start", name)
    failure = skip = None
    try:
        finish(test())
    except BaseException as error:
        failure = report.explain(error)
        if any(base.__name__ == "SkipTest" for base in type(error).__mro__):
            skip = error
    host.after_test()
    if skip:
        report.skip(name, skip)
    else:
        report.case(name, failure)
