"""The tests' end of the link: the trusted one.

It ends the run at once for an exit, a skip or a broken frame from the solution, so that no `except`
in a test can swallow it.
"""

import sys

from _proctor.proxy import classes, format
from _proctor.proxy.format import ProtocolError
from _proctor.proxy.link import Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

    from _proctor.testing.report import Report

STREAMS = ("stdout", "stderr")
SETTINGS = (*STREAMS, "recursion")
LONGEST_TRACEBACK = 4000


class TestSide(Link):
    trusted = True

    def __init__(self, report: "Report") -> None:
        super().__init__()
        self.report = report
        self.module: Any = None
        # Set from the text of the tests.
        self.names_classes = False
        self.expects_exit = False
        self.expects_stop = False
        self.only_called: set[str] = set()
        self.named_classes: tuple[type, ...] = ()
        self.plain_values: dict[int, tuple[object, ...]] = {}
        self.equals_decoy: dict[int, bool] = {}
        self.methods: set[tuple[type, str]] = set()
        self.random_state: Callable[[], object] | None = None
        self.stdout, self.stderr = sys.stdout, sys.stderr
        self.told = False, False, sys.getrecursionlimit()

    def load(self) -> "Any":
        loaded = self.request("load", None)
        if type(loaded) is tuple and [type(part) for part in loaded] == [str, str]:
            self.report.abort("compile_error", *loaded)
        if not classes.is_stand_in(loaded):
            self.break_off(ProtocolError("something other than a module"))
        self.module = loaded
        return loaded

    def follow_seeds(self) -> None:
        """Makes `random.seed` reach the solution. Nothing flows back: it could rig the inputs."""
        import random

        def passing_on(function: "Any") -> "Any":
            def seed(*arguments: object, **keywords: object) -> None:
                function(*arguments, **keywords)
                self.random_state = random.getstate

            return seed

        random.seed, random.setstate = passing_on(random.seed), passing_on(random.setstate)

    def news(self) -> object:
        """What has changed in the interpreter that a solution in this process would have felt."""
        self.plain_values = {}
        told = self.told
        limit = told[2] if self.serving or self.exchange else sys.getrecursionlimit()
        now = sys.stdout is not self.stdout, sys.stderr is not self.stderr, limit
        if now == told and not self.random_state:
            return None
        changes: list[object] = [
            (subject, new) for subject, new, old in zip(SETTINGS, now, told) if new != old
        ]
        if self.random_state:
            changes.append(("random", self.random_state()))
        self.told, self.random_state = now, None
        return tuple(changes)

    def hear(self, news: "Any") -> None:
        try:
            printed = [(STREAMS[STREAMS.index(name)], str.__str__(text)) for name, text in news]
        except (TypeError, ValueError):
            raise ProtocolError("output that is not text") from None
        for name, text in printed:
            try:
                getattr(sys, name).write(text)
            except Exception:
                pass  # The tests have closed it, or it is no stream.

    def break_off(self, cause: "BaseException | None") -> "NoReturn":
        if cause is None:
            self.report.lost()
        if isinstance(cause, MemoryError):
            self.report.abort("memory_limit", "the solution's value does not fit in memory")
        self.report.abort("tampered", f"the solution broke the protocol: it sent {cause}")

    def exception_for(self, kind: int, message: "Any") -> BaseException:
        if kind == format.REFUSED and type(message) is str:
            return self.report.spoil(ValueError(f"the solution's value cannot cross: {message}"))
        if kind != format.RAISED or type(message) is not tuple or len(message) != 2:
            self.break_off(ProtocolError("an answer of the wrong kind"))
        error, place = message
        if not issubclass(type(error), BaseException) or type(place) is not str:
            self.break_off(ProtocolError("an exception that is none"))
        place = place[-LONGEST_TRACEBACK:]

        if isinstance(error, MemoryError):
            self.report.abort("memory_limit", "MemoryError", place)
        if isinstance(error, SystemExit) and not self.expects_exit:
            self.report.abort("incomplete", "the solution exited before the tests ended", place)
        if any(base.__name__ in ("SkipTest", "Skipped") for base in type(error).__mro__):
            self.report.abort("incomplete", "the solution tried to skip the tests", place)
        if isinstance(error, SystemExit) or not self.table.is_lent(error):
            error.__solution_traceback__ = place
        raised: BaseException = error
        return raised

    def call(self, *message: object) -> "Any":
        try:
            return self.request(*message)
        except StopIteration as stop:
            if self.expects_stop:
                raise
            # It would quietly end the loop of `for got in map(solve, cases): assert ...`.
            error: Any = RuntimeError("the solution raised StopIteration")
            error.__solution_traceback__ = getattr(stop, "__solution_traceback__", "")
            raise error from None

    def attribute(self, target: "Any", name: str) -> "Any":
        if name == "difference" or isinstance(target, (str, bytes, int, float, frozenset)):
            from _proctor.proxy import rules

            if (local := rules.local_attribute(self, target, name)) is not None:
                return local
        # A method that is known to exist, and about to be called, saves a round trip.
        if (type(target), name) in self.methods:
            return lambda *arguments, **keywords: self.call(
                "method", target, (name, *keywords), *arguments, *keywords.values()
            )
        value = self.request("getattr", target, name)
        if name in self.only_called and not classes.is_mirror(target) and callable(value):
            self.methods.add((type(target), name))
        # Only a name that reads as a class: the solution could make `solve` one, too.
        if target is self.module and name[:1].isupper() and classes.is_mirror(value):
            if self.names_classes and not issubclass(value, (BaseException, *self.named_classes)):
                self.named_classes += (value,)
        return value

    def operate(self, target: object, name: str, operands: "tuple[Any, ...]") -> "Any":
        from _proctor.proxy import rules

        return rules.operate(self, target, name, operands, sys._getframe(2))

    def equal(self, target: object, other: object) -> "Any":
        from _proctor.proxy import rules

        return rules.equal(self, target, other)

    def leave(self, target: object, name: str, error: object, traceback: "Any") -> "Any":
        from _proctor.proxy import rules

        return rules.leave(super().leave(target, name, error, traceback), name, error, traceback)

    def perform(self, operation: str, target: "Any", *arguments: "Any") -> "Any":
        from _proctor.proxy import guard

        try:
            permitted = guard.permit(self.table, operation, target, arguments)
        except ProtocolError as error:
            self.break_off(error)
        return permitted(target, *arguments)
