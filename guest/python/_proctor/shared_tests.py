"""Runs a test program and the solution in one process."""

from _proctor import failures, loading
from _proctor.testing.program import Program
from _proctor.testing.report import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.wire import Channel


def warm_up() -> None:
    from _proctor.testing import explanation, namespaces  # noqa: F401


def run(request: "dict[str, Any]", channel: "Channel") -> None:
    report = Report(request, channel)
    program = Program(request, report)
    if not program.shares_globals:
        # Ahead of the tests, whose `except` around the import would hide the cause.
        try:
            loading.compile_file(report.solution)
        except SyntaxError as error:
            report.leave("end", failures.describe(error, "compile_error"))
        program.prepare()
    program.run(lambda: loading.load_solution(report.solution))
