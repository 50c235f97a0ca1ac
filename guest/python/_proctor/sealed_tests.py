"""Runs a test program against stand-ins for the solution, which is in another process."""

import sys

from _proctor import failures, interpreter
from _proctor.interpreter import WORK_FOLDER
from _proctor.proxy import families, guard, origins, records
from _proctor.proxy.test_side import TestSide
from _proctor.testing import expectations, portable, runner
from _proctor.testing.host import Host
from _proctor.testing.report import Report
from _proctor.testing.rewriting import Rewriter
from _proctor.testing.sealability import Sealability
from _proctor.testing.suite import Suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

    from _proctor.testing.source import Source
    from _proctor.wire import Channel

WARNING_WORDS = "warns assertWarns assertWarnsRegex warnings recwarn deprecated_call".split()
LOGGING_WORDS = "caplog assertLogs assertNoLogs logging".split()


class SealedHost(Host):
    def __init__(self, suite: Suite, link: TestSide) -> None:
        self.suite = suite
        self.link = link
        self.sealability = Sealability(suite)
        self.rewriter = Rewriter(suite, link)

    def import_module(self, name: str) -> "Any":
        module, is_package, filename = self.link.load(name)
        is_known = filename in self.suite.solution_files
        module.__file__ = f"{WORK_FOLDER}/{filename if is_known else self.suite.report.solution}"
        module.__name__ = name
        if is_package:
            module.__path__ = []
        if self.suite.is_script:
            self.link.watcher.own_module = module
        self.rewriter.modules.append(module)
        return module

    def instrument(self, source: "Source") -> None:
        self.rewriter.rewrite(source)

    def pair(self, classes: "dict[str, type]") -> None:
        self.link.pair(classes)

    def after_test(self) -> None:
        self.link.table.is_between_tests = True

    def file_obstacle(self, filename: str, whole: bool = False) -> "str | None":
        return self.sealability.of_file(filename, whole)

    def test_obstacle(
        self, filename: str, qualname: str, fixtures: "Sequence[tuple[str, str]]"
    ) -> "str | None":
        return self.sealability.of_test(filename, qualname, fixtures)


def _share_figures(link: TestSide, pyplot: "Any") -> None:
    """The current figure is the solution's, to the tests' own calls but not to a library's."""

    def forwarding(name: str, local: "Any") -> "Any":
        def call(*arguments: object, **keywords: object) -> object:
            if not failures.users_file(sys._getframe(1).f_code.co_filename):
                return local(*arguments, **keywords)
            return link.request("pyplot", name, *arguments, *keywords.values())

        return call

    for name in portable.FIGURE_STATE:
        setattr(pyplot, name, forwarding(name, getattr(pyplot, name)))


def _let_time_pass(link: TestSide) -> None:
    """While the tests sleep, an answer may change: its entries may expire, or a thread fill it."""
    import time

    def catch_up() -> None:
        if link.exchange:
            link.ask("len", ())

    def pausing(pause: "Any", is_always: bool) -> "Any":
        def wait(*arguments: object, **keywords: object) -> object:
            if not (is_always or failures.users_file(sys._getframe(1).f_code.co_filename)):
                return pause(*arguments, **keywords)
            catch_up()
            result = pause(*arguments, **keywords)
            link.choices.forget()
            catch_up()
            return result

        return wait

    def follow_events(threading: "Any") -> None:
        threading.Event.wait = pausing(threading.Event.wait, is_always=False)

    time.sleep = pausing(time.sleep, is_always=True)
    interpreter.when_imported("threading", follow_events)


def _prepare(link: TestSide, suite: Suite) -> None:
    """Turns on only what the text of the tests asks for, since each costs time."""
    origins.note_support_files(suite.request["support"])
    link.only_called = expectations.only_called(suite)
    link.operated = expectations.operated_classes(suite)
    link.looked_into = expectations.looked_into(suite)
    link.commands = expectations.commands(suite)
    records.stay_behind.update(expectations.changed_classes(suite))
    link.strings = suite.strings
    link.scratch = suite.request.get("shared_folder") or ""
    link.uses_mocks = expectations.uses_mocks(suite)
    link.expects_exit = expectations.expects_exit(suite)
    link.expects_stop = suite.mentions("StopIteration")
    link.table.keeps_stand_ins = suite.mentions("id")
    link.watcher.follows_warnings = suite.mentions(*WARNING_WORDS)
    link.watcher.follow_patches()
    if suite.mentions(*LOGGING_WORDS):
        link.watcher.levels = {}
    if suite.mentions("seed", "setstate", "set_state"):
        link.watcher.follow_seeds()
    if suite.mentions("environ", "getenv"):
        link.variables = suite.strings()
    if suite.mentions("sleep", "wait"):
        _let_time_pass(link)
    if suite.mentions("open", "read_text", "read_bytes"):
        guard.hide_sources(lambda: link.serving)
    if suite.mentions(*portable.FIGURE_STATE):
        interpreter.when_imported("matplotlib.pyplot", lambda pyplot: _share_figures(link, pyplot))


def warm_up() -> None:
    families.load_imported()
    runner.warm_up()


def run(request: "dict[str, Any]", channel: "Channel") -> None:
    with Report(request, channel) as report:
        suite = Suite(request, report)
        link = TestSide(report)
        _prepare(link, suite)
        runner.run(suite, report, SealedHost(suite, link))
