"""The tests' end of the link: the trusted one.

It ends the run at once for an exit, a skip or a broken frame from the solution, so that no `except`
in a test can swallow it.
"""

import sys
from time import process_time

from _proctor import failures
from _proctor.proxy import classes, echoes, format, guard, origins, records, rules
from _proctor.proxy.affinity import Pinning
from _proctor.proxy.choices import Choices
from _proctor.proxy.format import ProtocolError
from _proctor.proxy.link import Link
from _proctor.proxy.surroundings import Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

    from _proctor.testing.report import Report

LONGEST_TRACEBACK = 4000
FRAMES_FOR_EACH_REPORT = 1024
MOCK_CHECKS = ("assert_called", "assert_not_called", "assert_any_call", "assert_has_calls")


class TestSide(Link):
    trusted = True
    room_to_serve = 8

    def __init__(self, report: "Report") -> None:
        super().__init__()
        self.report = report
        self.choices = Choices(self)
        self.watcher = Watcher()
        self.pinning = Pinning()
        # Set from the text of the tests.
        self.expects_exit = False
        self.expects_stop = False
        self.only_called: set[str] = set()
        self.operated: set[str] = set()  # The classes whose operators they try out.
        self.looked_into: set[str] = set()  # What makes the objects whose private parts they use.
        self.commands: set[str] = set()  # The methods that they call for their effect.
        self.uses_mocks = False
        self.strings: Callable[[], frozenset[str]] = frozenset
        self.variables: frozenset[str] = frozenset()  # Of the environment, that they may read.
        self.scratch = ""  # The folder that is in both boxes.

        self.reported_time = 0.0
        self.named_classes: set[type] = set()
        self.operated_classes: set[type] = set()
        self.driven: set[int] = set()  # Answers that the tests fill themselves, and then search.
        self.constants: set[int] = set()  # Objects that the tests have reached by name alone.
        self.methods: set[tuple[type, str]] = set()
        self.entered: dict[int, list[Any]] = {}  # By `id`: the lines of its open `with` blocks.

    def load(self, name: str) -> "tuple[Any, bool, object]":
        """A module's stand-in, whether it is a package, and the file that it claims to be."""
        loaded = self.request("load", name)
        if type(loaded) is tuple and [type(part) for part in loaded] == [str, str]:
            self.report.abort("compile_error", *loaded)
        if type(loaded) is not tuple or len(loaded) != 3 or not classes.is_stand_in(loaded[0]):
            self.break_off(ProtocolError("something other than a module"))
        return loaded[0], loaded[1] is True, loaded[2] if type(loaded[2]) is str else None

    def pair(self, kinds: "dict[str, type]") -> None:
        """From now on, the solution's classes of these names are the tests' own."""
        self.table.twins.update((kind, n) for n, kind in kinds.items() if records.is_record(kind))
        if self.table.twins:
            self.ask("len", tuple(self.table.twins))

    def request(self, *message: "Any") -> "Any":
        self.choices.forget()
        return super().request(*message)

    def ask(self, *message: object) -> "Any":
        return super().request(*message)

    def signal(self, kind: str, detail: str) -> None:
        self.report.signal(kind, detail)

    def number(self, stand_in: object) -> int:
        return self.table.numbers.get(id(stand_in), 0)

    def withheld(self, stand_in: object) -> "tuple[bool, tuple[object, ...]] | None":
        return self.table.withheld.get(self.number(stand_in))

    def is_named(self, kind: type) -> bool:
        return not self.named_classes.isdisjoint(kind.__mro__)

    def is_subject(self, stand_in: object) -> bool:
        if self.number(stand_in) in self.table.constructed:
            return True
        return not self.operated_classes.isdisjoint(type(stand_in).__mro__)

    def keep_subject(self, stand_in: object) -> None:
        self.table.constructed.add(self.number(stand_in))

    def report_overhead(self) -> None:
        before, self.reported_time = self.reported_time, process_time()
        if before:
            self.report.send("overhead", int(1000 * (self.reported_time - before)))

    def news(self) -> object:
        if self.table.frames % FRAMES_FOR_EACH_REPORT == FRAMES_FOR_EACH_REPORT - 1:
            self.report_overhead()
        limit = None if self.serving or self.exchange else sys.getrecursionlimit()
        moves = self.pinning.changes(has_threads=self.exchange is not None)
        return (*self.watcher.changes(limit), *moves) or None

    def hear(self, news: "Any") -> None:
        echoes.replay(news, self.variables, self.scratch)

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
            self.report.stop({**failures.of_solution(error), "traceback": place})
        if any(base.__name__ in ("SkipTest", "Skipped") for base in type(error).__mro__):
            self.report.abort("incomplete", "the solution tried to skip the tests", place)
        if isinstance(error, SystemExit) or not self.table.is_lent(error):
            error.__solution_traceback__ = place
        raised: BaseException = error
        return raised

    def call(self, *message: object) -> "Any":
        try:
            result = self.request(*message)
        except StopIteration as stop:
            if self.expects_stop:
                raise
            # It would quietly end the loop of `for got in map(solve, cases): assert ...`.
            error: Any = RuntimeError("the solution raised StopIteration")
            error.__solution_traceback__ = getattr(stop, "__solution_traceback__", "")
            raise error from None
        if type(result) is message[1] and type(result) in self.named_classes:
            self.keep_subject(result)
        return result

    def attribute(self, target: "Any", name: str) -> "Any":
        if name in self.commands:
            self.driven.add(self.number(target))
        if self.uses_mocks and name.startswith(MOCK_CHECKS) and not self.is_named(type(target)):
            detail = f"the solution's {type(target).__name__} stands where the tests have a mock"
            self.signal("patched_assertion", detail)
            raise self.report.spoil(AssertionError(detail))
        # A method that is known to exist, and about to be called, saves a round trip.
        if (type(target), name) in self.methods and not self.withheld(target):
            return lambda *arguments, **keywords: self.call(
                "method", target, (name, *keywords), *arguments, *keywords.values()
            )
        if name == "_typ":  # By this, pandas would take the object for one of its own.
            raise AttributeError(name)
        is_class = classes.is_mirror(target)
        if not is_class and isinstance(target, origins.MODULE):
            return self.global_name(target, name)
        if is_class or self.is_subject(target):
            value = self.ask("getattr", target, name)
        else:
            value = rules.attribute(self, target, name)
        if self.number(target) in self.constants and classes.is_stand_in(value):
            self.constants.add(self.number(value))
        if name in self.only_called and not is_class and classes.is_stand_in(value):
            if callable(value) and not rules.is_overruled(target, name):
                self.methods.add((type(target), name))
        return value

    def global_name(self, module: object, name: str) -> "Any":
        value = self.ask("getattr", module, name)
        if classes.is_stand_in(value) or classes.is_mirror(value):
            self.constants.add(self.number(value))
        # Only what the tests take for a class: the solution could make `solve` one, too.
        is_class_name = name[:1].isupper() and "_" not in name
        if classes.is_mirror(value) and (is_class_name or name in self.looked_into):
            if not issubclass(value, BaseException):
                self.named_classes.add(value)
                if name in self.operated:
                    self.operated_classes.add(value)
        return value

    def special(self, target: object, name: str, arguments: "tuple[Any, ...]") -> "Any":
        return rules.special(self, target, name, arguments)

    def is_metadata(self, target: object, name: str) -> bool:
        is_module = type(target).__name__ == "module" and not name.startswith("__array")
        return is_module and name in self.strings()

    def check_inequality(self, target: object, other: object, are_equal: bool) -> None:
        if (
            self.is_named(type(target))
            and self.ask("special", target, "__ne__", other) is are_equal
        ):
            name = type(target).__name__
            self.report.spoil(AssertionError(f"== and != of {name} give the same answer"))

    def perform(self, operation: str, target: "Any", *arguments: "Any") -> "Any":
        try:
            permitted = guard.permit(self.table, operation, target, arguments)
        except ProtocolError as error:
            self.break_off(error)
        return permitted(target, *arguments)
