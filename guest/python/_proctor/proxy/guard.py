"""What the solution may do with the objects that the tests pass it.

A callable can be called. An object of the tests' own classes, or of a few library classes, shows
its public attributes. Nothing leads to a frame, a module's globals, a file or the test runner.
"""

import sys

from _proctor.interpreter import WORK_FOLDER
from _proctor.proxy import classes, origins
from _proctor.proxy.format import ProtocolError
from _proctor.proxy.operations import OPERATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from _proctor.proxy.table import Table

# By name, so that a new operation is closed to the solution until it is listed.
REQUESTS = frozenset(
    "call special getattr setattr store delattr dir iter reversed len getitem copy deepcopy await"
    " signature".split()
)
NAMES = frozenset(("__name__", "__qualname__", "__doc__", "__module__"))
NAMED_TUPLE = frozenset(("_fields", "_asdict", "_replace", "_make"))
OPEN_LIBRARIES = frozenset(
    ("_io", "io", "random", "queue", "_queue", "threading", "_thread", "re", "collections")
    + ("_csv", "csv", "_hashlib", "_struct", "http", "calendar", "ipaddress", "urllib.parse")
    + ("tempfile", "sqlite3", "argparse", "configparser", "string", "textwrap", "zipfile", "gzip")
    + ("numpy.random", "scipy", "sklearn", "xml", "ast", "_ast", "email", "html", "json", "hmac")
    + ("urllib.error", "difflib", "graphlib", "shlex", "statistics", "time", "bz2", "lzma")
)
# In libraries whose other objects lead to frames, files or processes.
OPEN_CLASSES = frozenset(
    "CompletedProcess LogRecord Future TarInfo DirEntry stat_result WarningMessage".split()
)
MOCK_STATE = ("__", "_mock_", "_spec_")
HANDLING = frozenset(("level", "handle"))
RESUMING = frozenset(("send", "throw", "close", "asend", "athrow", "aclose"))
ACCESSORS = frozenset(("fget", "fset", "fdel"))
# A format string can walk the attributes of its arguments.
FORMATTING = frozenset(("format", "format_map"))
DESCRIPTORS = frozenset(("__get__", "__set__", "__delete__", "__set_name__"))

# Private attributes that the solution itself has added, as in `node._seen = True`.
_marks: "dict[tuple[int, str], object]" = {}


def _is_mock(kind: type) -> bool:
    return any(base.__name__ == "NonCallableMock" for base in kind.__mro__)


def _is_sensitive(kind: type) -> bool:
    return issubclass(kind, AssertionError) or any(
        base.__module__.startswith(("unittest.", "_pytest.")) and base.__module__ != "unittest.mock"
        for base in kind.__mro__
    )


def _is_open(target: object, name: str) -> bool:
    is_class = isinstance(target, type)
    kind: Any = target if is_class else type(target)
    if not is_class and any(base.__name__ == "Handler" for base in kind.__mro__):
        if name in HANDLING:
            return True
    if _is_sensitive(kind) or (name in FORMATTING and issubclass(kind, str)):
        return False
    if _is_mock(kind):
        # What a mock was told and has seen belongs to the tests.
        hidden = MOCK_STATE if is_class or vars(target).get("_mock_wraps") is None else ("_",)
        return not (is_class or hasattr(kind, name) or name.startswith((*hidden, "method_calls")))
    if name.startswith("_"):
        return (id(target), name) in _marks or (name in NAMED_TUPLE and issubclass(kind, tuple))
    if origins.is_users(kind):
        return True
    if is_class:
        return False
    if kind.__module__ == "builtins":
        return kind is origins.FUNCTION or name in (ACCESSORS if kind is property else RESUMING)
    if kind.__name__ in OPEN_CLASSES:
        return True
    parts = kind.__module__.split(".")
    return parts[0] in OPEN_LIBRARIES or ".".join(parts[:2]) in OPEN_LIBRARIES


def _missing(target: object, name: str, *_: object) -> None:
    raise AttributeError(f"{type(target).__name__!r} object has no attribute {name!r}")


def _refuse(target: object, *_: object) -> None:
    raise TypeError(f"sealed tests do not allow this on their {type(target).__name__!r} object")


def _public_attributes(target: object, _: str) -> "dict[str, object]":
    if isinstance(target, type):
        # The methods, among which a descriptor of the solution's may look for itself.
        return {
            name: member
            for name, member in vars(target).items()
            if (type(member) is origins.FUNCTION or classes.is_stand_in(member))
            and _is_open(target, name)
        }
    if not _is_open(target, "attribute"):
        _missing(target, "__dict__")
    attributes = getattr(target, "__dict__", {})
    return {name: value for name, value in attributes.items() if _is_open(target, name)}


def _is_own_method(kind: type, name: str) -> bool:
    """One that the solution has decorated does what the solution likes in any case."""
    member = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
    return not classes.is_stand_in(member) and callable(getattr(kind, name, None))


def _permit_attribute(operation: str, target: object, name: str) -> "Callable[..., Any]":
    if operation == "getattr":
        if name == "__dict__":
            return _public_attributes
        if name == "__annotations__":  # A copy, which need not be kept in step.
            return lambda target, name: dict(getattr(target, name))
        return getattr if name in NAMES or _is_open(target, name) else _missing
    if operation == "setattr" and name in NAMES and type(target) is origins.FUNCTION:
        return lambda target, name, text: setattr(target, name, text and str.__str__(text))
    is_mark = name.startswith("_") and not origins.is_special(name) and not isinstance(target, type)
    if is_mark and origins.is_users(type(target)) and not hasattr(target, name):
        _marks[id(target), name] = target
    # Replacing a method would change what the tests check with.
    replaces_method = isinstance(target, type) or _is_own_method(type(target), name)
    return OPERATIONS[operation] if _is_open(target, name) and not replaces_method else _missing


def _shows_no_data(function: object) -> bool:
    owner = type(getattr(function, "__self__", function))
    return owner is origins.FUNCTION or (
        hasattr(function, "__func__")
        and getattr(owner.__repr__, "__qualname__", "") in ("object.__repr__", "TestCase.__repr__")
    )


def _is_harmless(target: object, name: str) -> bool:
    """The text of pytest's `tmpdir`, and a property that the tests put on the solution's class."""
    kind = type(target)
    if name in ("__fspath__", "__str__"):
        return kind.__name__ == "LocalPath"
    return name in ("__get__", "__set__") and (kind is property or _is_mock(kind))


def _permit_special(target: object, name: str) -> "Callable[..., Any]":
    kind = type(target)
    if name not in classes.SPECIAL_METHODS or name in DESCRIPTORS or isinstance(target, type):
        return _refuse
    # The text of a bound method or a partial shows what it is bound to.
    if name in ("__repr__", "__str__", "__format__") and callable(target):
        if not origins.is_users(kind) and not _shows_no_data(target):
            return lambda *_: f"<{kind.__name__} of the tests>"
    return OPERATIONS["special"]


def hide_sources(is_serving: "Callable[[], object]") -> None:
    """A callback or a mock that opens whatever path it is given would hand over the tests."""
    from os.path import realpath

    def check(event: str, arguments: "tuple[Any, ...]") -> None:
        # Without a mode it is `os.open`, by which the driver itself reads.
        if event == "open" and arguments[1] and type(arguments[0]) is not int and is_serving():
            path = realpath(arguments[0])
            path = path if isinstance(path, str) else path.decode("utf-8", "replace")
            if path.startswith("/proc/") or (path.startswith(WORK_FOLDER) and path.endswith(".py")):
                raise PermissionError(13, "Permission denied", path)

    sys.addaudithook(check)


def permit(
    table: "Table", operation: object, target: object, arguments: "tuple[Any, ...]"
) -> "Callable[..., Any]":
    """The function that performs or refuses a request. Raises for one that no stand-in makes."""
    if type(operation) is not str or operation not in REQUESTS:
        raise ProtocolError("an unknown request")
    if not table.is_lent(target):
        raise ProtocolError("a request about an object that it was not given")
    if operation in ("getattr", "setattr", "store", "delattr", "special"):
        if not arguments or type(arguments[0]) is not str:
            raise ProtocolError("a request without a name")
        if operation != "special":
            return _permit_attribute(operation, target, arguments[0])
    kind = target if isinstance(target, type) else type(target)
    if operation == "special" and _is_harmless(target, arguments[0]):
        return OPERATIONS[operation]
    if _is_sensitive(kind) or (kind is target and not origins.is_users(kind)):
        return _refuse
    if operation == "special":
        return _permit_special(target, arguments[0])
    if operation == "signature" and kind not in (origins.FUNCTION, origins.METHOD):
        return _refuse
    if operation == "dir":
        return lambda target: [name for name in dir(target) if _is_open(target, name)]
    return OPERATIONS[operation]
