"""The events of a test program, as docs/guest-protocol.md lists them."""

import posix
from _thread import RLock
from posix import _exit

from _proctor import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, NoReturn

    Failure = Dict[str, object]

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
        self.cases = self.failed = self.skipped = 0
        self.spoiled: Failure | None = None

    def send(self, kind: str, *details: object) -> None:
        # A fork of the tests or of a shared solution may come this way too.
        if posix.getpid() != self.process:
            _exit(0)
        with self.lock:
            try:
                self.channel.send((kind, self.token, *details))
            except (wire.TooLarge, MemoryError):
                failure: Any = details[-1]
                brief = {key: value for key, value in failure.items() if key not in VALUES}
                self.channel.send((kind, self.token, *details[:-1], brief))

    def leave(self, kind: str, *details: object) -> "NoReturn":
        self.send(kind, *details)
        _exit(0)

    def lost(self) -> "NoReturn":
        self.leave("lost")

    def abort(self, status: str, message: str, traceback: str = "") -> "NoReturn":
        self.leave("end", {"status": status, "message": message[:2000], "traceback": traceback})

    def spoil(self, error: Exception) -> Exception:
        """Fails the current case, even if it catches the error."""
        self.spoiled = {"status": "wrong_answer", "message": str(error)[:2000]}
        return error

    def explain(self, error: BaseException) -> "Failure":
        """Ends the run instead, if the solution has exited, skipped or run out of memory."""
        from _proctor.testing import explanation

        failure = explanation.explain(error, self.solution, self.tests)
        if failure["status"] in ("incomplete", "memory_limit"):
            self.leave("end", failure)
        return failure

    def is_from_solution(self, error: BaseException) -> bool:
        from _proctor.testing import explanation

        return explanation.is_from_solution(error, self.solution, self.tests)

    def case(self, name: str, failure: "Failure | None") -> None:
        failure, self.spoiled = failure or self.spoiled, None
        self.cases += 1
        self.send("case", name, failure)
        if failure:
            self.failed += 1
            if self.fail_fast:
                self.leave("end", None)

    def skip(self, name: str, reason: object) -> None:
        self.skipped += 1
        self.send("note", f"the tests skipped {name}" + (f": {reason}" if reason else ""))

    def end(self, failure: "Failure | None" = None) -> "NoReturn":
        if not failure and not self.failed and self.skipped and self.skipped >= self.cases:
            self.abort("incomplete", "every test was skipped")
        self.leave("end", failure or self.spoiled)
