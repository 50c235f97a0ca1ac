"""Copies exceptions. No constructor runs but that of the builtin class underneath."""

from _proctor.proxy import origins
from _proctor.proxy.family import exactly
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.family import Contents

# What builtin exceptions keep outside their arguments and their `__dict__`.
FIELDS = ("errno", "strerror", "filename", "filename2", "name", "path", "value", "code", "msg")
LINKS = ("__cause__", "__context__", "__suppress_context__", "__notes__")
LONGEST_CHAIN = 20
MADE_AT_RUN_TIME = 1 << 9  # Py_TPFLAGS_HEAPTYPE


def _builtin_base(kind: "Any") -> "Any":
    while kind.__flags__ & MADE_AT_RUN_TIME and kind.__base__ is not object:
        kind = kind.__base__
    return kind


def _tells_answer(error: BaseException, trusted: bool) -> bool:
    """The message of an assertion that failed in a callback holds the expected value."""
    return trusted and isinstance(error, AssertionError)


def seed(error: BaseException, trusted: bool) -> "tuple[Any, ...]":
    if _tells_answer(error, trusted):
        return ()
    arguments: tuple[Any, ...] = BaseException.args.__get__(error)  # type: ignore[attr-defined]
    if _builtin_base(type(error)).__name__ == "BaseExceptionGroup":
        return error.message, error.exceptions  # type: ignore[attr-defined]
    return arguments


def build(kind: type, arguments: "tuple[Any, ...]") -> "Any":
    if str(kind.__module__).startswith("unittest") and type(kind) is type:
        raise ProtocolError("an exception that steers the test runner")
    base = _builtin_base(kind)
    error = base.__new__(kind, *arguments)
    try:
        base.__init__(error, *arguments)
    except TypeError:
        pass  # A subclass passed on arguments of its own choice.
    BaseException.args.__set__(error, arguments)  # type: ignore[attr-defined]
    return error


def read(error: BaseException, depth: int, trusted: bool) -> "Contents":
    if _tells_answer(error, trusted):
        return (), ()
    base = _builtin_base(type(error))
    state = {name: getattr(base, name).__get__(error) for name in FIELDS if hasattr(base, name)}
    if depth < LONGEST_CHAIN:
        state.update((name, getattr(error, name, None)) for name in LINKS)
    state = {name: value for name, value in state.items() if value is not None}
    # A library's exception may need its private parts, as `HTTPError.read` does.
    hidden = "__" if trusted and not origins.is_users(type(error)) else "_"
    state.update(item for item in vars(error).items() if not item[0].startswith(hidden))
    return tuple(state), tuple(state.values())


def write(error: BaseException, names: "Any", values: "Any", trusted: bool) -> None:
    kind, hidden = type(error), "_" if trusted else "__"
    for name, value in zip(names, values):
        if exactly(str, name) in LINKS or name in FIELDS:
            BaseException.__setattr__(error, name, value)
        elif type(kind) is type and not name.startswith(hidden) and not hasattr(kind, name):
            vars(error)[name] = value
