"""Runs a test program against a stand-in for the solution, which is in another process."""

from _proctor.interpreter import WORK_FOLDER
from _proctor.proxy.test_side import TestSide
from _proctor.testing import runner, sealability
from _proctor.testing.host import Host
from _proctor.testing.report import Report
from _proctor.testing.suite import Suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.wire import Channel


class SealedHost(Host):
    def __init__(self, suite: Suite, link: TestSide) -> None:
        self.suite = suite
        self.link = link
        self.obstacle = (
            "a project is not sealed" if suite.is_project else sealability.obstacle(suite)
        )

    def import_module(self, name: str) -> "Any":
        module = self.link.module if self.link.module is not None else self.link.load()
        module.__file__ = f"{WORK_FOLDER}/{self.suite.report.solution}"
        module.__name__ = name
        return module

    def file_obstacle(self, filename: str, whole: bool = False) -> "str | None":
        return self.obstacle


def warm_up() -> None:
    from _proctor.proxy import errors, guard, libraries, rules  # noqa: F401

    runner.warm_up()


def run(request: "dict[str, Any]", channel: "Channel") -> None:
    report = Report(request, channel)
    suite = Suite(request, report)
    link = TestSide(report)
    link.names_classes = True
    link.only_called = sealability.only_called(suite)
    link.expects_exit = sealability.expects_exit(suite)
    link.expects_stop = suite.mentions("StopIteration")
    if suite.mentions("random") and suite.mentions("seed", "setstate"):
        link.follow_seeds()
    runner.run(suite, report, SealedHost(suite, link))
