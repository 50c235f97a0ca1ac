"""The families of pandas. Everything is described by tuples, and built by public constructors."""

from _proctor.proxy.arrays import flatten, inflate, numpy
from _proctor.proxy.family import Family, exactly, library_of
from _proctor.proxy.libraries import ZONE_LIBRARIES, dateutil_name, zone_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.family import Contents

pandas: "Any" = __import__("pandas")


def _describe_zone(zone: "Any") -> object:
    """pandas has a spelling of its own for dateutil's zones."""
    if library_of(type(zone)) in ZONE_LIBRARIES:
        return zone
    if name := dateutil_name(zone):
        return "dateutil/" + name
    return zone_of(pandas.Timestamp(0, tz=zone))


def _describe_type(dtype: "Any") -> "tuple[Any, ...]":
    if isinstance(dtype, pandas.CategoricalDtype):
        categories = None if dtype.categories is None else _describe_index(dtype.categories)
        return "category", categories, dtype.ordered
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return "zoned", dtype.unit, _describe_zone(dtype.tz)
    if isinstance(dtype, pandas.StringDtype):
        return "string", dtype.storage, dtype.na_value is pandas.NA
    return "named", str(dtype)


def _build_type(kind: str, *parts: "Any") -> "Any":
    if kind == "category":
        return pandas.CategoricalDtype(parts[0] and _build_index(*parts[0]), parts[1])
    if kind == "zoned":
        return pandas.DatetimeTZDtype(*parts)
    if kind == "string":
        return pandas.StringDtype(parts[0], *(() if parts[1] else (numpy.nan,)))
    return pandas.api.types.pandas_dtype(exactly(str, parts[0]))


def _describe_values(values: "Any") -> "tuple[Any, ...]":
    """The type and the items of a series, an index or an array of pandas."""
    dtype = values.dtype
    if isinstance(dtype, numpy.dtype) or hasattr(values, "to_numpy") and _is_wrapped(dtype):
        return None, flatten(numpy.asarray(values))
    array = getattr(values, "array", values)
    if isinstance(dtype, pandas.CategoricalDtype):
        items = array.codes
    elif isinstance(dtype, pandas.DatetimeTZDtype):
        items = numpy.asarray(array.tz_convert(None))
    else:
        items = numpy.asarray(array.astype(object))
    return _describe_type(dtype), flatten(items)


def _is_wrapped(dtype: object) -> bool:
    return type(dtype).__name__ in ("NumpyEADtype", "PandasDtype")


def _build_values(description: "Any", flat: object) -> "Any":
    items = inflate(flat)
    if description is None:
        return items
    dtype = _build_type(*description)
    if isinstance(dtype, pandas.CategoricalDtype):
        return pandas.Categorical.from_codes(items, dtype=dtype)
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return pandas.DatetimeIndex(items).tz_localize("UTC").tz_convert(dtype.tz).array
    return pandas.array(items, dtype=dtype)


def _describe_index(index: "Any") -> "tuple[Any, ...]":
    if isinstance(index, pandas.RangeIndex):
        return "range", index.name, index.start, index.stop, index.step
    if isinstance(index, pandas.MultiIndex):
        levels = tuple(map(_describe_index, index.levels))
        return "levels", tuple(index.names), levels, tuple(map(flatten, index.codes))
    has_step = isinstance(index, (pandas.DatetimeIndex, pandas.TimedeltaIndex))
    return "values", index.name, _describe_values(index), index.freqstr if has_step else None


def _build_index(kind: str, name: object, *parts: "Any") -> "Any":
    if kind == "range":
        return pandas.RangeIndex(*(exactly(int, part) for part in parts), name=name)
    if kind == "levels":
        levels = [_build_index(*level) for level in parts[0]]
        return pandas.MultiIndex(levels, list(map(inflate, parts[1])), names=name)
    values = _build_values(*parts[0])
    index = pandas.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    if parts[1]:
        try:
            index.freq = exactly(str, parts[1])
        except ValueError:
            pass  # A custom calendar has no name.
    return index


def _series(description: "Any", index: object = None) -> "Any":
    values = _build_values(*description)
    return pandas.Series(values, index, values.dtype)


def _read_series(series: "Any") -> "Contents":
    attributes = tuple(series.attrs.items())
    return (), (_describe_values(series), _describe_index(series.index), series.name, attributes)


def _write_series(target: "Any", keys: "Any", values: "Any") -> None:
    items, index, name, attributes = values
    pandas.Series.__init__(target, _series(items, _build_index(*index)))
    target.name, target.attrs = name, dict(attributes)


def _read_frame(frame: "Any") -> "Contents":
    types = set(frame.dtypes)
    if len(types) == 1 and isinstance(dtype := types.pop(), numpy.dtype) and dtype.kind in "biufc":
        block, columns = flatten(frame.to_numpy()), ()
    else:
        block, columns = None, tuple(_describe_values(column) for _, column in frame.items())  # type: ignore[assignment]
    labels = _describe_index(frame.index), _describe_index(frame.columns)
    return (), (block, columns, *labels, tuple(frame.attrs.items()))


def _write_frame(target: "Any", keys: "Any", values: "Any") -> None:
    block, columns, index, labels, attributes = values
    index = _build_index(*index)
    data = inflate(block) if block else dict(enumerate(map(_series, columns)))
    frame = pandas.DataFrame(data, index=None if block or columns else index)
    frame.index, frame.columns = index, _build_index(*labels)
    pandas.DataFrame.__init__(target, frame)
    target.attrs = dict(attributes)


def _moment_seed(moment: "Any") -> "tuple[Any, ...]":
    return flatten(numpy.asarray(moment.asm8)), moment.tz and _describe_zone(moment.tz)


def _build_moment(cls: "Any", flat: object, zone: object) -> "Any":
    moment = cls(inflate(flat)[()])
    return moment if zone is None else moment.tz_localize("UTC").tz_convert(zone)


def _build_array(cls: type, *description: "Any") -> "Any":
    values = _build_values(*description)
    return pandas.array(values, dtype=values.dtype)


def _offset_seed(offset: "Any") -> "tuple[Any, ...]":
    parts = [(name, number.__index__()) for name, number in offset.kwds.items()]
    return offset.n, offset.normalize, *parts


def _build_offset(cls: "Any", count: object, normalizes: object, *items: "Any") -> "Any":
    parts = {exactly(str, name): exactly(int, number) for name, number in items}
    return cls(exactly(int, count), normalizes is True, **parts)


def _pandas() -> "list[Family]":
    def copied(base: type, seed: "Any", build: "Any") -> Family:
        return Family(base, seed, build, subclasses=False)

    def changing(base: type, read: "Any", write: "Any") -> Family:
        return Family(
            base,
            lambda v: (),
            lambda cls: cls(dtype=object),
            read,
            write,
            subclasses=False,
            raw=True,
        )

    extensions, to_offset = pandas.api.extensions, pandas.tseries.frequencies.to_offset
    return [
        changing(pandas.DataFrame, _read_frame, _write_frame),
        changing(pandas.Series, _read_series, _write_series),
        copied(pandas.Index, _describe_index, lambda cls, *seed: _build_index(*seed)),
        copied(extensions.ExtensionArray, _describe_values, _build_array),
        copied(extensions.ExtensionDtype, _describe_type, lambda cls, *seed: _build_type(*seed)),
        copied(pandas.Timestamp, _moment_seed, _build_moment),
        copied(pandas.Timedelta, lambda v: (v.asm8,), lambda cls, v: cls(v)),
        copied(
            pandas.Period,
            lambda value: (value.ordinal, value.freqstr),
            lambda cls, ordinal, step: cls(ordinal=exactly(int, ordinal), freq=exactly(str, step)),
        ),
        copied(pandas.Interval, lambda v: (v.left, v.right, v.closed), lambda cls, *v: cls(*v)),
        copied(pandas.offsets.Tick, lambda v: (v.freqstr,), lambda cls, v: to_offset(v)),
        copied(pandas.DateOffset, _offset_seed, _build_offset),
        copied(type(pandas.NaT), lambda value: (), lambda cls: pandas.NaT),
        copied(type(pandas.NA), lambda value: (), lambda cls: pandas.NA),
    ]


LOADERS = {"pandas": _pandas}
