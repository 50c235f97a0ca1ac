"""The closed list of types whose values are copied. Each side builds them with its own classes."""

import builtins
import sys

from _proctor.proxy import batches, patches
from _proctor.proxy.family import Family, exactly, library_of, read_dict, write_dict
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# For each library, the module that has its `LOADERS`. Nothing is imported until a value crosses.
LIBRARIES = {
    **dict.fromkeys(
        ("array", "collections", "datetime", "decimal", "fractions", "ipaddress", "pathlib")
        + ("dateutil", "pytz", "types", "uuid", "zoneinfo"),
        "libraries",
    ),
    **dict.fromkeys(("numpy", "numpy.ma", "scipy.sparse"), "arrays"),
    "pandas": "data_frames",
}


def _write_list(target: "list[Any]", keys: "Any", values: "Any") -> None:
    list.__setitem__(target, slice(None), values)


def _write_set(target: "set[Any]", keys: "Any", values: "Any") -> None:
    set.clear(target)
    set.update(target, keys)
    # The order depends on the table's size, and that on whether it grew or was sized at once.
    if tuple(set.__iter__(target)) != keys:
        set.clear(target)
        set.update(target, dict.fromkeys(keys))


def _write_bytes(target: bytearray, keys: "Any", values: "Any") -> None:
    bytearray.__setitem__(target, slice(None), exactly(bytes, values[0]))


def _scalar(base: "Any", copy: "Callable[[Any], object]") -> Family:
    return Family(base, lambda v: (copy(v),), lambda cls, v: base.__new__(cls, exactly(base, v)))


def _collection(base: "Any") -> Family:
    return Family(base, lambda v: tuple(base.__iter__(v)), lambda cls, *v: base.__new__(cls, v))


def _singleton(value: object) -> Family:
    return Family(type(value), build=lambda cls: value)


def _build_view(cls: type, data: object, code: "Any", shape: "Any") -> "Any":
    view = memoryview(exactly(bytes, data))
    return view.cast(code, shape) if view else view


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
        batches.FAMILY,
        Family(bool),
        Family(complex, lambda v: (v.real, v.imag)),
        Family(memoryview, lambda v: (v.tobytes(), v.format, v.shape), _build_view),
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


_unloaded = dict(LIBRARIES)


def _load(library: str) -> None:
    if library in _unloaded:
        with patches.Lifted():
            module = __import__("_proctor.proxy." + _unloaded.pop(library), fromlist=["LOADERS"])
            for family in module.LOADERS[library]():
                BY_BASE[family.base] = BY_NAME[family.name] = family


def load_imported() -> None:
    """In a fork server, so that no job has to."""
    for library in _unloaded.keys() & sys.modules.keys():
        _load(library)


def family_of(kind: type) -> "Family | None":
    """Among several bases, that of the one which decides how the object is laid out."""
    base: type | None = kind
    while base is not None:
        if base not in BY_BASE and type(base).__module__ != "_proctor.proxy.classes":
            _load(library_of(base))
        if base in BY_BASE:
            return BY_BASE[base]
        base = base.__base__
    return None


def name_of_known(kind: type) -> "str | None":
    """The name under which both sides know a class, if they do."""
    if kind is object or (
        issubclass(kind, BaseException) and getattr(builtins, kind.__name__, None) is kind
    ):
        return "builtins:" + kind.__name__
    family = family_of(kind)
    return family.name if family and family.base is kind else None


def known_class(name: str) -> "Any":
    library, _, member = name.partition(":")
    if name not in BY_NAME:
        _load(library)
    if name in BY_NAME:
        return BY_NAME[name].base
    kind = getattr(builtins, member, None) if library == "builtins" else None
    if kind is object or (isinstance(kind, type) and issubclass(kind, BaseException)):
        return kind
    raise ProtocolError("an unknown class")
