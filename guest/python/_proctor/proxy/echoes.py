"""What the solution prints, warns of and logs, which happens again in the tests' process."""

import _io
import posix
import sys

from _proctor import interpreter, layout
from _proctor.proxy import patches
from _proctor.proxy.family import exactly
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

PLAIN = (str, int, float, bool, type(None))
USUAL_DIGITS, MOST_DIGITS = 28, 10_000  # Of `decimal`.
# Before a variable of the solution's that the tests do not name. No library reads it there, and
# it goes when they clear or restore their environment.
UNNAMED = b"PROCTOR_SOLUTION_"
# Among the loggers' levels: whether the tests' root has a handler, which disarms `basicConfig`.
HANDLED = "\0"

_warned: "dict[str, dict[Any, Any]]" = {}  # By file, as each module's `__warningregistry__`.


def _decimal_context() -> "Any":
    """The library's own, since `decimal` may be half imported, or the solution's name."""
    return __import__("_decimal").getcontext()


class BinaryCapture(_io._BufferedIOBase):
    def __init__(self, text: "Capture") -> None:
        self.text = text

    def writable(self) -> bool:
        return True

    def write(self, data: "Any") -> int:
        self.text.write(bytes(data).decode("utf-8", "replace"))
        return len(data)


class Capture(_io._TextIOBase):
    """Keeps each write apart, for a mock that checks them one by one."""

    encoding = "utf-8"

    def __init__(self, name: str, events: "list[tuple[Any, ...]]", ask: "Any") -> None:
        self.name, self.events, self.ask = name, events, ask
        self.buffer = BinaryCapture(self)

    def writable(self) -> bool:
        return True

    def isatty(self) -> "Any":
        return self.ask("isatty")

    def fileno(self) -> "Any":
        return self.ask("fileno")

    def write(self, text: str) -> int:
        self.events.append(("output", self.name, str.__str__(text)))
        return len(text)

    def flush(self) -> None:
        self.events.append(("output", self.name, None))

    def __del__(self) -> None:
        """That of the base class would flush."""


class Recorder:
    """In the solution's process. Records only what the tests have shown that they watch."""

    def __init__(self) -> None:
        self.events: list[tuple[Any, ...]] = []
        self.uncaptured: dict[str, object] = {}
        self.own_levels: dict[str, int] | None = None
        self.follows_strays = False
        self.digits = USUAL_DIGITS
        self.int_digits = interpreter.int_digits()
        self.catch_up()

    def catch_up(self) -> None:
        """What the tests have changed is no news to them."""
        self.environment = dict(posix.environ)
        self.folder = interpreter.current_folder()

    def take(self) -> "tuple[Any, ...] | None":
        if (folder := interpreter.current_folder()) != self.folder:
            self.folder = folder
            self.events.append(("folder", folder))
        if posix.environ != self.environment:
            old, self.environment = self.environment, dict(posix.environ)
            for name in old.keys() | self.environment.keys():
                if old.get(name) != self.environment.get(name):
                    self.events.append(("variable", name, self.environment.get(name)))
        if "_decimal" in sys.modules and (digits := _decimal_context().prec) != self.digits:
            self.digits = digits
            self.events.append(("digits", digits))
        if interpreter.int_digits() != self.int_digits:
            self.int_digits = interpreter.int_digits()
            self.events.append(("int_digits", self.int_digits))
        events = tuple(self.events)
        del self.events[: len(events)]
        return events or None

    def capture(self, name: str, ask: "Callable[[str], object] | None") -> None:
        if ask:
            self.uncaptured[name] = getattr(sys, name)
        setattr(sys, name, Capture(name, self.events, ask) if ask else self.uncaptured.pop(name))

    def filters(self, filters: "Any") -> None:
        """The tests' process decides which repeats to show."""
        import warnings

        def show(message: object, kind: type, filename: str, line: int, *_: object) -> None:
            self.events.append(("warning", message, filename, line))

        if not self.follows_strays and any(each[0] == "error" for each in filters):
            self.follow_strays()
        warnings.resetwarnings()
        warnings.filters[:] = [  # type: ignore[index]
            (action if action in ("error", "ignore") else "always", *rest)
            for action, *rest in (*filters, ("always", None, Warning, None, 0))
        ]
        warnings.showwarning = show  # type: ignore[assignment]

    def follow_strays(self) -> None:
        """Under `filterwarnings = error`, pytest fails a test for what no caller could catch."""
        self.follows_strays = True
        own_hook = sys.unraisablehook

        def unraisable(details: "Any") -> None:
            if isinstance(details.exc_value, Warning):
                self.events.append(("unraisable", details.exc_value))
            own_hook(details)

        def follow_threads(threading: "Any") -> None:
            own_thread_hook = threading.excepthook

            def uncaught(details: "Any") -> None:
                self.events.append(("uncaught", details.exc_value))
                own_thread_hook(details)

            threading.excepthook = uncaught

        sys.unraisablehook = unraisable
        interpreter.when_imported("threading", follow_threads)

    def levels(self, items: "Any") -> None:
        with patches.Lifted():
            import logging
        if self.own_levels is None:
            self.own_levels = {}
            self.placeholder = logging.NullHandler()
            self.follow_logs(logging)
        levels = dict(items)
        logging.disable(levels.pop(None))
        place = logging.root.addHandler if levels.pop(HANDLED) else logging.root.removeHandler
        place(self.placeholder)
        if levels[""] == logging.WARNING:
            del levels[""]
        for name in self.own_levels.keys() - levels.keys():
            logging.getLogger(name).setLevel(self.own_levels.pop(name))
        for name, level in levels.items():
            self.own_levels.setdefault(name, logging.getLogger(name).level)
            logging.getLogger(name).setLevel(level)

    def follow_logs(self, logging: "Any") -> None:
        call_handlers = logging.Logger.callHandlers

        def record_too(logger: "Any", record: "Any") -> None:
            call_handlers(logger, record)
            try:
                text = record.getMessage()
            except Exception:
                text = str(record.msg)  # The solution's own handler reports the mistake.
            fields = dict(vars(record))
            error = (fields.pop("exc_info", None) or (None, None))[1]
            if error:
                fields["exc_text"] = logging.Formatter().formatException(record.exc_info)
            self.events.append(("log", tuple(fields.items()), text, error))

        logging.Logger.callHandlers = record_too


def _output(name: object, text: object) -> None:
    if exactly(str, name) not in ("stdout", "stderr"):
        raise ProtocolError("output to an unknown stream")
    stream = getattr(sys, str(name))
    if text is None:
        stream.flush()
    else:
        stream.write(exactly(str, text))


def _digits(digits: "Any") -> None:
    """Fewer than usual would blur the values that the tests work out."""
    _decimal_context().prec = min(max(exactly(int, digits), USUAL_DIGITS), MOST_DIGITS)


def _caller() -> "tuple[str, int]":
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("_proctor"):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def _warning(message: object, filename: "Any", line: "Any") -> None:
    if not issubclass(type(message), Warning):
        raise ProtocolError("a warning that is none")
    if "warnings" in sys.modules:
        if "_proctor" in exactly(str, filename):  # Its `stacklevel` means the caller.
            filename, line = _caller()
        registry = _warned.setdefault(exactly(str, filename), {})
        warn = sys.modules["warnings"].warn_explicit
        warn(message, type(message), filename, exactly(int, line), registry=registry)


def _unraisable(warning: "Any") -> None:
    class Leaked:
        def __del__(self) -> None:
            raise warning

    if issubclass(type(warning), Warning):
        Leaked()


def _uncaught(error: "Any") -> None:
    threading = sys.modules.get("threading")
    if threading and issubclass(type(error), Exception):
        threading.excepthook(threading.ExceptHookArgs((type(error), error, None, None)))


def _log(items: "Any", text: "Any", error: "Any") -> None:
    if "logging" in sys.modules:
        logging = sys.modules["logging"]
        fields = {k: v for k, v in exactly(tuple, items) if not hasattr(logging.LogRecord, k)}
        is_error = issubclass(type(error), BaseException)
        fields["exc_info"] = (type(error), error, None) if is_error else None
        record = logging.makeLogRecord(fields)
        arguments = record.args if type(record.args) is tuple else (record.args,)
        if not all(type(each) in PLAIN for each in (record.msg, *arguments)):
            record.getMessage = exactly(str, text).__str__  # These may have changed since.
        logger = logging.getLogger(None if exactly(str, record.name) == "root" else record.name)
        if logger.hasHandlers():
            logger.handle(record)


def replay(events: object, variables: "frozenset[str]", scratch: str) -> None:
    """In the tests' process. Of the environment, only the `variables` may change."""

    def folder(path: "Any") -> None:
        """Only within `scratch`, or a relative path could lose a trusted file to a planted one."""
        places = posix.getcwd(), exactly(str, path or "")
        if scratch and all(layout.is_within(each, scratch) for each in places):
            if ".." not in path.split("/"):
                posix.chdir(path)

    def variable(name: "Any", value: "Any") -> None:
        if exactly(bytes, name).decode("utf-8", "replace") not in variables:
            name = UNNAMED + name
        if value is None:
            posix.environ.pop(name, None)
        elif variables:
            posix.environ[name] = exactly(bytes, value)

    actions: Any = {
        "output": _output,
        "warning": _warning,
        "unraisable": _unraisable,
        "uncaught": _uncaught,
        "log": _log,
        "digits": _digits,
        "int_digits": lambda limit: interpreter.limit_int_digits(exactly(int, limit)),
        "variable": variable,
        "folder": folder,
    }
    for event in exactly(tuple, events):
        if not exactly(tuple, event) or exactly(str, event[0]) not in actions:
            raise ProtocolError("an unknown event")
        try:
            actions[event[0]](*event[1:])
        except ProtocolError:
            raise
        except Exception:
            pass  # The tests have closed the stream, or the event makes no sense.
