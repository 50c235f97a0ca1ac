"""Runs a test file as `python test.py` would, and then the tests in it that nothing called."""

import _ast
import posix
import sys

from _proctor import failures, loading
from _proctor.testing import instruments
from _proctor.testing.source import FUNCTIONS, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable, NoReturn

    from _proctor.testing.report import Report

NO_TESTS_RAN = 5  # The exit code of `unittest.main`, from Python 3.12 on.


class Program:
    def __init__(self, request: "dict[str, Any]", report: "Report") -> None:
        self.request = request
        self.report = report
        self.shares_globals: bool = request.get("shares_globals", False)
        self.solution_module = report.solution.rpartition(".")[0] or report.solution
        self.support = {name[:-3]: name for name in request["support"] if name.endswith(".py")}
        self.sources: list[Source] = []  # The test file, then the support files that it reaches.
        try:
            if self.shares_globals:
                self.code = loading.compile_file(report.tests)
            else:
                self.read_sources()
        except SyntaxError as error:
            report.leave("end", failures.describe(error, "compile_error"))

    def read_sources(self) -> None:
        self.sources.append(Source(self.report.tests))
        unread = dict(self.support)
        for source in self.sources:
            for module in sorted(source.modules.intersection(unread)):
                self.sources.append(Source(unread.pop(module)))

    def mentions(self, *words: str) -> bool:
        return any(not source.words.isdisjoint(words) for source in self.sources)

    def prepare(self) -> None:
        """Before the solution can be imported, since it may bear the name of a library."""
        try:
            self.code = self.compile_with_probes()
        except SyntaxError as error:
            self.report.leave("end", failures.describe(error, "compile_error"))
        if self.mentions("unittest"):
            from _proctor.testing import unit

            unit.watch(self.report)
        if self.mentions("threading"):
            from _proctor.testing import patience

            patience.wait_for_threads()
        if self.mentions("_exit"):
            self.watch_hard_exit()
        sys.modules.pop(self.solution_module, None)

    def compile_with_probes(self) -> "CodeType":
        source = self.sources[0]
        instruments.add_probes(source)
        try:
            code: CodeType = compile(source.tree, source.filename, "exec", dont_inherit=True)
        except RecursionError:
            return loading.compile_file(source.filename)
        return code

    def watch_hard_exit(self) -> None:
        import os

        real_exit = posix._exit

        def hard_exit(code: int) -> "NoReturn":
            files = []
            frame: FrameType | None = sys._getframe(1)
            while frame:
                files.append(failures.users_file(frame.f_code.co_filename))
                frame = frame.f_back
            if files[0] == self.report.tests and self.report.solution not in files:
                if posix.getpid() == self.report.process:
                    self.finish(SystemExit(code))
            real_exit(code)

        os._exit = hard_exit  # type: ignore[assignment]

    def run(self, load_solution: "Callable[[], object]") -> "NoReturn":
        sys.argv[:] = [self.report.tests]
        self.names = loading.new_module("__main__", self.report.tests).__dict__
        try:
            if self.shares_globals:
                from _proctor.testing import namespaces

                namespaces.share(self.names, self.request, load_solution())
            exec(self.code, self.names)
        except BaseException as error:
            self.finish(error)
        self.finish(None)

    def finish(self, error: "BaseException | None") -> "NoReturn":
        report = self.report
        if isinstance(error, SystemExit) and not report.is_from_solution(error):
            code = error.code
            if code not in (None, 0) and not report.failed and not self.is_empty_run(error):
                said = f"with code {code}" if isinstance(code, int) else f"saying: {code}"
                report.abort("wrong_answer", f"the tests exited {said}")
        elif error is not None:
            failure = report.explain(error)
            if type(error).__name__ == "SkipTest":
                report.abort("incomplete", f"every test was skipped: {error}")
            report.end(failure)

        if self.sources and (self.sources[0].all(*FUNCTIONS, _ast.ClassDef) or self.sources[1:]):
            from _proctor.testing import leftovers

            leftovers.run(self.sources[0], self.names, report)
        report.end()

    def is_empty_run(self, leaving: SystemExit) -> bool:
        entry = leaving.__traceback__
        while entry and entry.tb_next:
            entry = entry.tb_next
        origin = entry.tb_frame.f_globals.get("__name__") if entry else None
        return leaving.code == NO_TESTS_RAN and origin == "unittest.main"
