"""Runs a test file's own code: as `python test.py` would, or as an import by a runner."""

import posix
import sys

from _proctor import failures
from _proctor.interpreter import when_imported
from _proctor.testing import assertions, origins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType
    from typing import Any, Callable, NoReturn

    from _proctor.testing.importer import Importer
    from _proctor.testing.origins import Failure
    from _proctor.testing.report import Report
    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

NO_TESTS_RAN = 5  # The exit code of `unittest.main`, from Python 3.12 on.


def _is_empty_run(leaving: SystemExit) -> bool:
    entries = origins.entries(leaving)
    origin = entries[-1].tb_frame.f_globals.get("__name__") if entries else None
    return leaving.code == NO_TESTS_RAN and origin == "unittest.main"


def failure_of(error: BaseException, report: "Report") -> "Failure | None":
    """What it means that a file's own code ended with this exception."""
    if not isinstance(error, SystemExit) or origins.is_from_solution(error):
        return report.explain(error)
    code = error.code
    if isinstance(cause := origins.provocation(error), ImportError):
        return report.explain(cause)
    if code in (None, 0) or report.failed or _is_empty_run(error):
        return None
    said = f"with code {code}" if isinstance(code, int) else f"saying: {code}"
    return report.outcome(None) or {"status": "wrong_answer", "message": f"the tests exited {said}"}


def execute(importer: "Importer", source: "Source", module: "ModuleType", as_main: bool) -> None:
    if as_main:
        module.__name__ = "__main__"
        sys.modules["__main__"] = module
    if importer.suite.is_script:
        from _proctor.testing import scripts

        scripts.execute(importer, source, module)
    else:
        importer.execute(source, module)


def watch_hard_exit(report: "Report", finish: "Callable[[SystemExit], NoReturn]") -> None:
    """The tests' own `os._exit` ends their code as `sys.exit` does."""
    import os

    real_exit = posix._exit

    def hard_exit(code: int) -> "NoReturn":
        files = []
        frame: FrameType | None = sys._getframe(1)
        while frame:
            files.append(failures.users_file(frame.f_code.co_filename))
            frame = frame.f_back
        if files[0] == report.tests and origins.solution_files.isdisjoint(files):
            if posix.getpid() == report.process:
                finish(SystemExit(code))
        real_exit(code)

    os._exit = hard_exit  # type: ignore[assignment]


def watch_libraries(suite: "Suite") -> None:
    """Before the solution can be imported, since it may bear the name of a library."""
    if suite.mentions("threading"):
        from _proctor.testing import patience

        patience.wait_for_threads()
        assertions.watch_threads()
    if suite.mentions("unittest"):
        from _proctor.testing import unit

        unit.watch_methods(suite.report)
    if suite.mentions("doctest"):
        when_imported("doctest", lambda doctest: _watch_doctests(doctest, suite.report))
    if suite.mentions("main"):
        # The file's tests are collected afterwards in any case.
        when_imported("pytest", lambda pytest: setattr(pytest, "main", lambda *_, **__: 0))


def _watch_doctests(doctest: "Any", report: "Report") -> None:
    """`doctest.testmod` only counts the failures, and few files look at the count."""

    def counting(run: "Any") -> "Any":
        def counted(*arguments: object, **keywords: object) -> "Any":
            results = run(*arguments, **keywords)
            if results.failed:
                report.spoil(AssertionError(f"{results.failed} of the doctest examples failed"))
            return results

        return counted

    doctest.testmod, doctest.testfile = counting(doctest.testmod), counting(doctest.testfile)
