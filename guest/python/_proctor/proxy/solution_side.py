"""The solution's end of the link. It believes what the tests send, and is believed in nothing."""

import _io
import posix
import sys

from _proctor import failures, loading, wire
from _proctor.proxy import format
from _proctor.proxy.link import ROOM_TO_SERVE, Link
from _proctor.proxy.operations import OPERATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class SolutionSide(Link):
    def __init__(self, filename: str) -> None:
        super().__init__()
        self.filename = filename
        self.constants: dict[int, object] = {}
        self.captures: dict[str, _io.StringIO] = {}
        self.uncaptured: dict[str, object] = {}

    def serve_forever(self) -> "NoReturn":
        strand, threaded, frame = self.read_frame()
        self.adopt(strand)
        if threaded:
            frame = self.start_exchange().receive(strand, (strand, frame))
        while True:
            self.serve(strand, frame)
            frame = self.receive(strand)

    def perform(self, operation: str, target: "Any", *arguments: "Any") -> "Any":
        if operation == "load":
            return self.load()
        result = OPERATIONS[operation](target, *arguments)
        if type(result) not in format.CONSTANT_TYPES or id(result) in self.table.constants:
            return result
        is_of_class = operation == "getattr" and isinstance(target, type) and arguments[0].isupper()
        return format.Constant(result) if is_of_class or id(result) in self.constants else result

    def load(self) -> object:
        """The module, or the failure of a file that does not compile."""
        try:
            module = loading.load_solution(self.filename)
        except SyntaxError as error:
            if not failures.is_compile_error(error):
                raise
            return failures.summary(error), failures.describe(error, "")["traceback"]
        names = vars(module)
        self.constants = {id(names[name]): names[name] for name in names if name.isupper()}
        return module

    def news(self) -> object:
        """What was printed to streams that the tests have replaced."""
        printed = []
        for name, capture in self.captures.items():
            if not capture.closed and (text := capture.getvalue()):
                printed.append((name, text))
                capture.seek(0)
                capture.truncate()
        return tuple(printed) or None

    def hear(self, news: "Any") -> None:
        for subject, value in news:
            if subject == "recursion":
                sys.setrecursionlimit(value + ROOM_TO_SERVE * self.serving)
            elif subject == "random":
                __import__("random").setstate(value)
            elif value:
                self.uncaptured[subject] = getattr(sys, subject)
                self.captures[subject] = _io.StringIO(newline="")
                setattr(sys, subject, self.captures[subject])
            else:
                del self.captures[subject]
                setattr(sys, subject, self.uncaptured.pop(subject))

    def break_off(self, cause: "BaseException | None") -> "NoReturn":
        if cause is not None:
            print("sealed tests:", failures.summary(cause.__cause__ or cause), file=sys.stderr)
        wire.flush_streams()
        posix._exit(0 if cause is None else 1)
