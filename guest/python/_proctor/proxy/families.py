"""The closed list of types whose values are copied. Each side builds them with its own classes."""

import builtins

from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Sequence, Tuple

    Contents = Tuple[Sequence[Any], Sequence[Any]]

CAN_BE_BASE = 1 << 10  # Py_TPFLAGS_BASETYPE
LIBRARIES = frozenset(
    ("array", "collections", "datetime", "decimal", "fractions", "numpy", "pathlib", "types")
    + ("uuid", "zoneinfo")
)


class Family:
    """A type and its subclasses. A seed is the tuple from which a member is built.

    The members of a mutable family start empty; `read` and `write` move their keys and values. Only
    the base type's own methods are used, never a subclass's.
    """

    def __init__(
        self,
        base: "Any",
        seed: "Callable[[Any], tuple[Any, ...]]" = lambda value: (),
        build: "Callable[..., Any] | None" = None,
        read: "Callable[[Any], Contents] | None" = None,
        write: "Callable[[Any, Any, Any], object] | None" = None,
        *,
        subclasses: bool = True,
        raw: bool = False,
    ) -> None:
        self.base = base
        self.name = f"{base.__module__.partition('.')[0]}.{base.__name__}"
        self.seed = seed
        self.build = build or base.__new__
        self.read: Any = read
        self.write: Any = write
        # Whether a subclass is mirrored. If not, its objects cross as their base value.
        self.subclasses = subclasses and bool(base.__flags__ & CAN_BE_BASE)
        self.raw = raw  # Its contents are fresh bytes at each reading.


def _write_list(target: "list[Any]", keys: "Any", values: "Any") -> None:
    list.__setitem__(target, slice(None), values)


def read_dict(source: "dict[Any, Any]") -> "Contents":
    return tuple(dict.keys(source)), tuple(dict.values(source))


def write_dict(target: "dict[Any, Any]", keys: "Any", values: "Any") -> None:
    dict.clear(target)
    dict.update(target, zip(keys, values))


def _write_set(target: "set[Any]", keys: "Any", values: "Any") -> None:
    set.clear(target)
    set.update(target, keys)
    # The order depends on the table's size, and that on whether it grew or was sized at once.
    if tuple(set.__iter__(target)) != keys:
        set.clear(target)
        set.update(target, dict.fromkeys(keys))


def exactly(kind: type, value: "Any") -> "Any":
    if type(value) is not kind:
        raise ProtocolError(f"a {type(value).__name__} in place of a {kind.__name__}")
    return value


def _write_bytes(target: bytearray, keys: "Any", values: "Any") -> None:
    bytearray.__setitem__(target, slice(None), exactly(bytes, values[0]))


def _scalar(base: "Any", copy: "Callable[[Any], object]") -> Family:
    return Family(base, lambda v: (copy(v),), lambda cls, v: base.__new__(cls, exactly(base, v)))


def _collection(base: "Any") -> Family:
    return Family(base, lambda v: tuple(base.__iter__(v)), lambda cls, *v: base.__new__(cls, v))


def _singleton(value: object) -> Family:
    return Family(type(value), build=lambda cls: value)


LIST = Family(list, read=lambda source: ((), list.copy(source)), write=_write_list)
DICT = Family(dict, read=read_dict, write=write_dict)
BY_BASE = {
    family.base: family
    for family in (
        LIST,
        DICT,
        Family(set, read=lambda source: (tuple(set.__iter__(source)), ()), write=_write_set),
        Family(bytearray, read=lambda v: ((), [bytes(v)]), write=_write_bytes, raw=True),
        _scalar(int, int.__int__),
        _scalar(float, float.__float__),
        _scalar(str, str.__str__),
        _scalar(bytes, lambda value: bytes(memoryview(value))),
        _collection(tuple),
        _collection(frozenset),
        _singleton(None),
        _singleton(Ellipsis),
        _singleton(NotImplemented),
        Family(bool),
        Family(complex, lambda v: (v.real, v.imag)),
        Family(range, lambda v: (v.start, v.stop, v.step)),
        Family(slice, lambda v: (v.start, v.stop, v.step)),
        Family(type({}.keys()), tuple, lambda cls, *keys: dict.fromkeys(keys).keys()),
        Family(type({}.values()), tuple, lambda cls, *values: dict(enumerate(values)).values()),
        Family(type({}.items()), tuple, lambda cls, *items: dict(items).items()),
        Family(type(type.__dict__), lambda v: tuple(v.items()), lambda cls, *v: cls(dict(v))),
    )
}
BY_NAME = {family.name: family for family in BY_BASE.values()}
KEYED: "tuple[type, ...]" = (frozenset, type({}.keys()), type({}.items()), type(type.__dict__))


def _load(library: str) -> None:
    if library in LIBRARIES:
        from _proctor.proxy import libraries

        for family in libraries.load(library):
            BY_BASE[family.base] = BY_NAME[family.name] = family


def family_of(kind: type) -> "Family | None":
    """Among several bases, that of the one which decides how the object is laid out."""
    base: type | None = kind
    while base is not None:
        if base not in BY_BASE:
            _load(str(base.__module__).partition(".")[0])
        if base in BY_BASE:
            return BY_BASE[base]
        base = base.__base__
    return None


def name_of_known(kind: type) -> "str | None":
    """The name under which both sides know a class, if they do."""
    if kind is object or (
        issubclass(kind, BaseException) and getattr(builtins, kind.__name__, None) is kind
    ):
        return "builtins." + kind.__name__
    family = family_of(kind)
    return family.name if family and family.base is kind else None


def known_class(name: str) -> "Any":
    library, _, member = name.partition(".")
    if name not in BY_NAME:
        _load(library)
    if name in BY_NAME:
        return BY_NAME[name].base
    kind = getattr(builtins, member, None) if library == "builtins" else None
    if kind is object or (isinstance(kind, type) and issubclass(kind, BaseException)):
        return kind
    raise ProtocolError("an unknown class")
