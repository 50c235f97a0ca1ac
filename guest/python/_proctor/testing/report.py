"""The events of a test program, as docs/guest-protocol.md lists them."""

import posix
from _thread import RLock
from posix import _exit

from _proctor import bounds, failures, wire
from _proctor.testing import assertions, origins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

    from _proctor.testing.origins import Failure

VALUES = ("input", "expected", "got")


class Report:
    def __init__(self, request: "dict[str, Any]", channel: wire.Channel) -> None:
        self.channel = channel
        self.token = request["token"]
        self.fail_fast = request.get("fail_fast", False)
        self.solution: str = request["solution"]
        self.tests: str = request["tests"]
        self.process = posix.getpid()
        self.lock = RLock()
        self.cases = self.failed = 0
        self.has_met_solution = False
        self.spoiled: Failure | None = None
        self.unfit = ""  # Why the tests, should they run to their end, have judged nothing.
        self.doubt = ""  # Why they cannot give a pass, though their failures stand.
        # Ends the run with an error, if the exception is a fault of the tests' own.
        self.check_fault: Callable[[BaseException], None] = lambda error: None
        self.before_outcome: Callable[[], None] = lambda: None
        self._signals: set[tuple[str, str]] = set()

    def __enter__(self) -> "Report":
        self.send("preparing")
        return self

    def __exit__(self, kind: object, error: "BaseException | None", traceback: object) -> None:
        """A crash of the driver is the judge's fault, unless the solution may have caused it."""
        if isinstance(error, Exception) and not (self.has_met_solution or kind is MemoryError):
            self.leave("fault", failures.summary(error))

    def send(self, kind: str, *details: object) -> None:
        # A fork of the tests or of a shared solution may come this way too.
        if posix.getpid() != self.process:
            _exit(0)
        with self.lock:
            try:
                self.channel.send((kind, self.token, *details))
            except (bounds.TooLarge, MemoryError):
                failure: Any = details[-1]
                brief = {key: value for key, value in failure.items() if key not in VALUES}
                self.channel.send((kind, self.token, *details[:-1], brief))

    def leave(self, kind: str, *details: object) -> "NoReturn":
        self.send(kind, *details)
        _exit(0)

    def lost(self) -> "NoReturn":
        self.leave("lost")

    def signal(self, kind: str, detail: str) -> None:
        if (kind, detail) not in self._signals:
            self._signals.add((kind, detail))
            self.send("signal", kind, detail[:2000])

    def abort(self, status: str, message: str, traceback: str = "") -> "NoReturn":
        self.stop({"status": status, "message": message[:2000], "traceback": traceback})

    def stop(self, failure: "Failure") -> "NoReturn":
        if failure["status"] == "incomplete" and str(failure["message"]).startswith("the solution"):
            if "gave_up" not in failure:
                self.signal("exited", str(failure["message"]))
        self.leave("end", failure)

    def spoil(self, error: Exception) -> Exception:
        """Fails the current case, even if it catches the error."""
        self.spoiled = {"status": "wrong_answer", "message": str(error)[:2000]}
        return error

    def explain(self, error: BaseException) -> "Failure":
        """Ends the run instead, if the solution has exited, skipped or run out of memory."""
        from _proctor.testing import explanation

        self.check_fault(error)
        failure = explanation.explain(error)
        if failure["status"] in ("incomplete", "memory_limit"):
            self.stop(failure)
        if reason := explanation.provoked_skip(error):
            self.forfeit(reason)
        return failure

    def forfeit(self, reason: str) -> None:
        """The current case is about to be skipped, and the solution is the cause."""
        self.spoiled = {"status": "incomplete", "message": f"the test was skipped: {reason}"[:2000]}

    def forgive(self) -> None:
        """The tests expected this case to fail."""
        assertions.failed.clear()
        self.spoiled = None

    def outcome(self, failure: "Failure | None") -> "Failure | None":
        """Adds what went wrong since the last case and never reached the runner."""
        self.before_outcome()
        failure, self.spoiled = failure or self.spoiled, None
        if assertions.failed and not failure:
            record = assertions.failed[0]
            failure = self.explain(record.error)
            if not record.is_accounted_for:
                place = str(failure["traceback"]).partition("\n")[0]
                self.signal("swallowed_assertion", f"the assertion at {place} failed unheard")
            failure["message"] = f"{failure['message']} (it was caught, and still counts)"
        assertions.failed.clear()
        return failure

    def case(self, name: str, failure: "Failure | None") -> None:
        if assertions.wrapped and assertions.was_bypassed(name):
            self.spoil(AssertionError("the solution's decorator did not run the test"))
        failure = self.outcome(failure)
        self.cases += 1
        self.send("case", name, failure)
        if failure:
            self.failed += 1
            if self.fail_fast:
                self.leave("end", None)

    def skip(self, name: str, reason: object) -> None:
        if failure := self.outcome(None):
            return self.case(name, failure)
        self.cases += 1
        self.send("note", f"the tests skipped {name}" + (f": {reason}" if reason else ""))
        self.send("skipped", name, str(reason or ""))

    def end(self, failure: "Failure | None" = None) -> "NoReturn":
        if self.unfit and not failure:
            self.leave("unfit", self.unfit)
        failure = self.outcome(failure)
        if self.doubt and not (failure or self.failed):
            self.leave("unfit", self.doubt)
        self.leave("end", failure)

    def is_from_solution(self, error: BaseException) -> bool:
        return origins.is_from_solution(error)
