"""Picks the cases of this run: those that the judge asks for, less those that must run shared."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Sequence

    from _proctor.testing.host import Host
    from _proctor.testing.suite import Suite


class Selection:
    def __init__(self, suite: "Suite", host: "Host") -> None:
        self.report = suite.report
        self.host = host
        only = suite.request.get("only")
        self.only = None if only is None else set(only)
        self.is_sealed = suite.request["mode"] == "sealed_tests"
        self.deferred: list[tuple[str, str]] = []
        self.is_judged_whole = False  # The whole file has been found fit to seal.

    def wants_file(self, filename: str) -> bool:
        return self.only is None or any(name.partition("::")[0] == filename for name in self.only)

    def wants(self, name: str) -> bool:
        spellings = name, name.partition("[")[0], name.partition("::")[0]
        return self.only is None or not self.only.isdisjoint(spellings)

    def admits(
        self, name: str, filename: str, qualname: str, fixtures: "Sequence[tuple[str, str]]" = ()
    ) -> bool:
        """Whether a case that is wanted can run in this process. If not, it is deferred."""
        reason = not self.is_judged_whole and self.host.test_obstacle(filename, qualname, fixtures)
        if reason:
            self.deferred.append((name, reason))
        return not reason

    def admits_foreign(self, name: str, reason: str) -> bool:
        """For a case that is no Python function, of which nothing is known."""
        if self.is_sealed:
            self.deferred.append((name, reason))
        return not self.is_sealed

    def announce(self, names: "Sequence[str]") -> None:
        """Plans the cases, and hands the deferred ones back to the judge."""
        if names:
            self.report.send("plan", list(names))
        for name, reason in self.deferred:
            self.report.send("deferred", name, reason)
        self.report.cases += len(self.deferred)
        self.deferred = []

    def choose(self, filename: str, qualnames: "list[str]") -> "list[str]":
        """Announces tests that need no fixtures, and gives those that are to run here."""
        wanted = list(filter(self.wants, qualnames))
        admitted = [name for name in wanted if self.admits(name, filename, name)]
        self.announce(wanted)
        return admitted
