"""The families of library types. A library is imported only when one of its values crosses."""

from _proctor.proxy.families import Family, exactly, read_dict, write_dict
from _proctor.proxy.format import ProtocolError
from _proctor.wire import LARGEST_FRAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from _proctor.proxy.families import Contents


def _collections() -> "list[Family]":
    from collections import Counter, OrderedDict, defaultdict, deque

    def read_ordered(source: "Any") -> "Contents":
        keys = tuple(OrderedDict.__iter__(source))
        return keys, [dict.__getitem__(source, key) for key in keys]

    def write_ordered(target: "Any", keys: "Any", values: "Any") -> None:
        OrderedDict.clear(target)
        for key, value in zip(keys, values):
            OrderedDict.__setitem__(target, key, value)

    def write_deque(target: "Any", keys: "Any", values: "Any") -> None:
        deque.clear(target)
        deque.extend(target, values)

    def initialised(base: "Any") -> "Callable[..., Any]":
        def build(cls: type, *seed: object) -> "Any":
            made = base.__new__(cls)
            base.__init__(made, *seed)
            return made

        return build

    return [
        Family(Counter, read=read_dict, write=write_dict),
        Family(OrderedDict, read=read_ordered, write=write_ordered),
        Family(
            defaultdict,
            lambda value: (value.default_factory,),
            initialised(defaultdict),
            read_dict,
            write_dict,
        ),
        Family(
            deque,
            lambda value: ((), value.maxlen),
            initialised(deque),
            lambda source: ((), tuple(deque.__iter__(source))),
            write_deque,
        ),
    ]


def _array() -> "list[Family]":
    from array import array

    def write(target: "Any", keys: "Any", values: "Any") -> None:
        array.__setitem__(target, slice(None), array(target.typecode, exactly(bytes, values[0])))

    def read(source: "Any") -> "Contents":
        return (), [array.tobytes(source)]

    return [Family(array, lambda value: (value.typecode,), None, read, write, raw=True)]


def _types() -> "list[Family]":
    from types import SimpleNamespace

    def write(target: "Any", keys: "Any", values: "Any") -> None:
        if any(exactly(str, key).startswith("__") for key in keys):
            raise ProtocolError("a special name in a namespace")
        write_dict(target.__dict__, keys, values)

    def read(source: "Any") -> "Contents":
        return read_dict({k: v for k, v in vars(source).items() if not k.startswith("__")})

    return [Family(SimpleNamespace, read=read, write=write, subclasses=False)]


def _datetime() -> "list[Family]":
    from datetime import date, datetime, time, timedelta, timezone

    def zone(value: "Any") -> "Any":
        """A time zone of the user's own class crosses as its offset at that moment."""
        if value.tzinfo is None or type(value.tzinfo).__module__ in ("datetime", "zoneinfo"):
            return value.tzinfo
        offset = value.utcoffset()
        return None if offset is None else timezone(offset)

    def day(value: "Any") -> "tuple[Any, ...]":
        return value.year, value.month, value.day

    def clock(value: "Any") -> "tuple[Any, ...]":
        return value.hour, value.minute, value.second, value.microsecond, zone(value), value.fold

    def folded(base: "Any") -> "Callable[..., Any]":
        return lambda cls, *seed: base.__new__(cls, int(seed[0]), *seed[1:-1], fold=seed[-1])

    return [
        Family(date, day, lambda cls, year, month, day: date.__new__(cls, year, month, day)),
        Family(time, clock, folded(time)),
        Family(datetime, lambda value: day(value) + clock(value), folded(datetime)),
        Family(timedelta, lambda value: (value.days, value.seconds, value.microseconds)),
        Family(timezone, lambda value: value.__getinitargs__()),
    ]


def _zoneinfo() -> "list[Family]":
    zone_info = __import__("zoneinfo").ZoneInfo
    return [Family(zone_info, lambda value: (value.key,), subclasses=False)]


def _decimal() -> "list[Family]":
    from decimal import Decimal

    return [Family(Decimal, lambda value: (Decimal.__str__(value),))]


def _fractions() -> "list[Family]":
    from fractions import Fraction

    def build(cls: "Any", numerator: object, denominator: object) -> "Any":
        return Fraction.__new__(cls, exactly(int, numerator), exactly(int, denominator))

    return [
        Family(Fraction, lambda v: (int(v.numerator), int(v.denominator)), build, subclasses=False)
    ]


def _uuid() -> "list[Family]":
    from uuid import UUID

    return [Family(UUID, lambda v: (v.int,), lambda cls, v: UUID(int=v), subclasses=False)]


def _pathlib() -> "list[Family]":
    from pathlib import PosixPath, PurePosixPath, PureWindowsPath

    return [
        Family(base, lambda v: (str(v),), lambda cls, v: cls(exactly(str, v)), subclasses=False)
        for base in (PosixPath, PurePosixPath, PureWindowsPath)
    ]


def _numpy() -> "list[Family]":
    numpy = __import__("numpy")

    def data_type(name: object) -> "Any":
        # Never a structure: bytes that filled its object fields would be taken for pointers.
        found = numpy.dtype(exactly(str, name))
        if found.kind not in "biufcSUmMO":
            raise ProtocolError("an unknown numpy type")
        return found

    def by_items(array: "Any") -> bool:
        return array.dtype.kind not in "biufcSUmM"

    def array_seed(array: "Any") -> "tuple[Any, ...]":
        return "O" if by_items(array) else array.dtype.str, array.shape

    def build_array(cls: type, name: object, shape: "Any") -> "Any":
        size = max(data_type(name).itemsize, 1)
        for length in exactly(tuple, shape):
            size *= exactly(int, length)
        if size > LARGEST_FRAME:
            raise ProtocolError("an array past the limits")
        return numpy.zeros(shape, data_type(name))

    def read(source: "Any") -> "Contents":
        array = numpy.asarray(source)
        return (), array.ravel().tolist() if by_items(array) else [array.tobytes()]

    def write(target: "Any", keys: "Any", values: "Any") -> None:
        array = numpy.asarray(target)
        if by_items(array):
            for index, value in zip(numpy.ndindex(array.shape), values):
                array[index] = value
        elif array.nbytes:
            data = numpy.frombuffer(exactly(bytes, values[0]), array.dtype)
            array[...] = data.reshape(array.shape)

    def build_scalar(cls: type, name: object, data: object) -> "Any":
        if data_type(name).kind == "O":
            raise ProtocolError("an object from bytes")
        return numpy.frombuffer(exactly(bytes, data), data_type(name))[0] if data else cls()

    def scalar_seed(value: "Any") -> "tuple[Any, ...]":
        return value.dtype.str, numpy.asarray(value).tobytes()

    scalars = {numpy.dtype(code).type for code in "?bBhHiIlLqQefdgFDGSUmM"}
    data_types = {type(numpy.dtype(scalar)) for scalar in scalars}
    return [
        Family(numpy.ndarray, array_seed, build_array, read, write, subclasses=False, raw=True),
        *(Family(base, scalar_seed, build_scalar, subclasses=False) for base in scalars),
        *(Family(base, lambda v: (v.str,), lambda cls, v: data_type(v)) for base in data_types),
    ]


_waiting = {
    loader.__name__[1:]: loader
    for loader in (_array, _collections, _datetime, _decimal, _fractions)
    + (_numpy, _pathlib, _types, _uuid, _zoneinfo)
}


def load(library: str) -> "list[Family]":
    """The library's families, the first time that it is named."""
    loader = _waiting.pop(library, None)
    return loader() if loader else []
