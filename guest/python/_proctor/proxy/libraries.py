"""The families of the standard library's types, and of time zones."""

from _proctor.proxy.family import Family, exactly, library_of, read_dict, write_dict
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from _proctor.proxy.family import Contents

ZONE_LIBRARIES = ("datetime", "zoneinfo", "pytz")
_UNITS = "year month day hour minute second microsecond".split()
SPAN_FIELDS = (*_UNITS, *(unit + "s" for unit in _UNITS), "leapdays")  # Of a `relativedelta`.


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


def dateutil_name(zone: object) -> str:
    """Such as `Europe/London`, for one of dateutil's zones that has rules. Else empty."""
    if library_of(type(zone)) != "dateutil":
        return ""
    name: str = getattr(zone, "_filename", "").rpartition("zoneinfo/")[2]
    return name if _is_zone_name(name) else ""


def _is_zone_name(name: str) -> bool:
    return name[:1].isalpha() and all(each.isalnum() or each in "/_+-" for each in name)


def zone_of(moment: "Any") -> "Any":
    """A time zone of an unlisted class crosses as its offset and name at that moment."""
    from datetime import timezone

    zone = moment.tzinfo
    if zone is None or library_of(type(zone)) in ZONE_LIBRARIES or dateutil_name(zone):
        return moment.tzinfo
    offset = moment.utcoffset()
    if offset is None:
        return None
    try:
        return timezone(offset, moment.tzname())
    except (NotImplementedError, TypeError):
        return timezone(offset)


def _datetime() -> "list[Family]":
    from datetime import date, datetime, time, timedelta, timezone

    def day(value: "Any") -> "tuple[Any, ...]":
        return value.year, value.month, value.day

    def clock(value: "Any") -> "tuple[Any, ...]":
        return value.hour, value.minute, value.second, value.microsecond, zone_of(value), value.fold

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


def _dateutil() -> "list[Family]":
    zones = __import__("dateutil.tz").tz
    spans = __import__("dateutil.relativedelta").relativedelta

    def zone_seed(zone: object) -> "tuple[str]":
        if not (name := dateutil_name(zone)):
            raise ValueError("a time zone from a file of its own")
        return (name,)

    def build_zone(cls: type, name: "Any") -> "Any":
        if not _is_zone_name(exactly(str, name)) or (zone := zones.gettz(name)) is None:
            raise ProtocolError("an unknown time zone")
        return zone

    def span_seed(span: "Any") -> "tuple[Any, ...]":
        day = span.weekday and (span.weekday.weekday, span.weekday.n)
        return day, *(getattr(span, name) for name in SPAN_FIELDS)

    def build_span(cls: "Any", day: "Any", *numbers: object) -> "Any":
        if not all(type(each) in (int, float, type(None)) for each in (*(day or ()), *numbers)):
            raise ProtocolError("a span of something other than numbers")
        return cls(weekday=day and spans.weekday(*day), **dict(zip(SPAN_FIELDS, numbers)))

    return [
        Family(zones.tzfile, zone_seed, build_zone, subclasses=False),
        Family(spans.relativedelta, span_seed, build_span, subclasses=False),
    ]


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


def _by_text(base: type) -> Family:
    return Family(base, lambda v: (str(v),), lambda cls, v: cls(exactly(str, v)), subclasses=False)


def _pathlib() -> "list[Family]":
    from pathlib import PosixPath, PurePosixPath, PureWindowsPath

    return [_by_text(base) for base in (PosixPath, PurePosixPath, PureWindowsPath)]


def _ipaddress() -> "list[Family]":
    import ipaddress

    kinds = ("Address", "Network", "Interface")
    return [
        _by_text(getattr(ipaddress, f"IPv{version}{kind}")) for version in "46" for kind in kinds
    ]


def _pytz() -> "list[Family]":
    pytz = __import__("pytz")

    def seed(zone: "Any") -> "tuple[Any, ...]":
        return zone.zone, *(getattr(zone, name, None) for name in ("_utcoffset", "_dst", "_tzname"))

    def build(cls: type, name: object, *variant: object) -> "Any":
        zone = pytz.timezone(exactly(str, name))
        return getattr(zone, "_tzinfos", {}).get(variant, zone)

    fixed = type(pytz.FixedOffset(1))
    return [
        Family(pytz.tzinfo.BaseTzInfo, seed, build, subclasses=False),
        Family(fixed, lambda v: (v._minutes,), lambda cls, v: pytz.FixedOffset(exactly(int, v))),
    ]


LOADERS = {
    loader.__name__[1:]: loader
    for loader in (_array, _collections, _datetime, _decimal, _fractions, _ipaddress)
    + (_dateutil, _pathlib, _pytz, _types, _uuid, _zoneinfo)
}
