"""The solution's end of the link. It believes what the tests send, and is believed in nothing."""

import posix
import sys

from _proctor import failures, loading, wire
from _proctor.proxy import format
from _proctor.proxy.echoes import Capture, Recorder
from _proctor.proxy.link import Link
from _proctor.proxy.operations import OPERATIONS
from _proctor.proxy.surroundings import STREAMS, Follower

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class SolutionSide(Link):
    def __init__(self) -> None:
        super().__init__()
        self.table.keeps_stand_ins = True
        self.module: object = None  # The first that the tests asked for.
        self.constants: dict[int, object] = {}
        self.recorder, self.follower = Recorder(), Follower()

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
            return self.load(target)
        if operation == "own_output":
            return (
                None if sys.stdout is sys.__stdout__ or type(sys.stdout) is Capture else sys.stdout
            )
        result = OPERATIONS[operation](target, *arguments)
        if type(result) not in format.CONSTANT_TYPES or id(result) in self.table.constants:
            return result
        is_of_class = operation == "getattr" and isinstance(target, type) and arguments[0].isupper()
        return format.Constant(result) if is_of_class or id(result) in self.constants else result

    def load(self, name: str) -> object:
        """The module, whether it is a package, and its file; or why a file does not compile."""
        try:
            module = loading.import_module(name)
        except SyntaxError as error:
            if not failures.is_compile_error(error):
                raise
            return failures.summary(error), failures.describe(error, "")["traceback"]
        names = vars(module)
        self.constants.update((id(names[each]), names[each]) for each in names if each.isupper())
        self.module = self.module or module
        return module, "__path__" in names, failures.users_file(str(names.get("__file__")))

    def twin(self, name: "str | None") -> "type | None":
        kind = getattr(self.module, name, None) if name else None
        is_usable = isinstance(kind, type) and id(kind) not in self.table.numbers
        return kind if is_usable else None

    def news(self) -> object:
        return self.recorder.take()

    def hear(self, news: "Any") -> None:
        for subject, *details in news:
            if subject == "recursion":
                sys.setrecursionlimit(details[0] + self.room_to_serve * self.serving)
            elif subject in STREAMS:
                self.recorder.capture(subject, *details)
            else:
                is_echoed = subject in ("filters", "levels")
                getattr(self.recorder if is_echoed else self.follower, subject)(*details)
        self.recorder.catch_up()

    def break_off(self, cause: "BaseException | None") -> "NoReturn":
        if cause is not None:
            print("sealed tests:", failures.summary(cause.__cause__ or cause), file=sys.stderr)
        wire.flush_streams()
        posix._exit(0 if cause is None else 1)
