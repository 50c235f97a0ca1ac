"""The families of numpy's arrays, scalars and types, and of sparse matrices."""

from _proctor.bounds import LARGEST_FRAME
from _proctor.proxy.family import Family, exactly
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.family import Contents

numpy: "Any" = __import__("numpy")

PLAIN_KINDS = "biufcSUmM"
BYTE_KINDS = PLAIN_KINDS + "V"


def describe_type(dtype: "Any") -> object:
    """A name, or for a structure each field's name, type and shape."""
    if dtype.names is None:
        return dtype.str if dtype.kind in BYTE_KINDS else "O"
    return tuple((name, describe_type(dtype[name].base), dtype[name].shape) for name in dtype.names)


def data_type(description: "Any") -> "Any":
    if type(description) is tuple:
        return numpy.dtype(
            [
                (exactly(str, name), data_type(kind), _shape(size))
                for name, kind, size in description
            ]
        )
    found = numpy.dtype(exactly(str, description))
    if found.kind not in BYTE_KINDS + "O" or found.names or found.subdtype:
        raise ProtocolError("an unknown numpy type")
    return found


def _shape(shape: "Any") -> "tuple[int, ...]":
    return tuple(exactly(int, length) for length in exactly(tuple, shape))


def _seed(array: "Any") -> "tuple[Any, ...]":
    return describe_type(array.dtype), array.shape


def _empty(description: object, shape: object) -> "Any":
    dtype = data_type(description)
    size = max(dtype.itemsize, 1)
    for length in _shape(shape):
        size *= length
    if size > LARGEST_FRAME:
        raise ProtocolError("an array past the limits")
    return numpy.zeros(shape, dtype)


def _place_in_base(array: "Any") -> "tuple[Any, ...]":
    """For a view: the array whose memory it shows, and where."""
    base = array.base
    if type(base) is not numpy.ndarray or not array.size:
        return ()
    start, origin = (each.__array_interface__["data"][0] for each in (array, base))
    return base, start - origin, array.strides


def _build(
    cls: type, is_writable: object, description: object, shape: object, *place: "Any"
) -> "Any":
    """A view shares the memory of this side's base, where that is laid out as the other's is."""
    array = _empty(description, shape)
    if place and exactly(numpy.ndarray, place[0]).flags.carray:
        base, start, strides = place
        if base.dtype.kind in PLAIN_KINDS and array.dtype.kind in PLAIN_KINDS:
            # numpy checks that every item lies within the memory.
            memory = base.reshape(-1).view("u1")
            array = numpy.ndarray(shape, array.dtype, memory, exactly(int, start), _shape(strides))
    made = array if cls is numpy.ndarray else array.view(cls)
    made.flags.writeable = is_writable is True
    return made


def _items(source: "Any") -> "list[Any]":
    array = numpy.asarray(source)
    if array.dtype.hasobject or array.dtype.kind not in BYTE_KINDS:
        return list(array.ravel().tolist())
    if array.dtype.names:
        array = array.astype(data_type(describe_type(array.dtype)))  # Without padding.
    return [array.tobytes()]


def _fill(target: "Any", items: "Any") -> "Any":
    array = numpy.asarray(target)
    # Never from bytes where there are objects: the bytes would be taken for pointers.
    if array.dtype.hasobject or array.dtype.kind not in BYTE_KINDS:
        for index, item in zip(numpy.ndindex(array.shape), items):
            array[index] = item
    elif array.nbytes:
        dtype = data_type(describe_type(array.dtype))
        array[...] = numpy.frombuffer(exactly(bytes, items[0]), dtype).reshape(array.shape)
    return target


def _write(target: "Any", keys: "Any", values: "Any") -> None:
    """A read-only array is filled too, and follows the array that it is a view of."""
    is_writable = target.flags.writeable
    try:
        target.flags.writeable = True
    except ValueError:
        return
    _fill(target, values)
    target.flags.writeable = is_writable


def flatten(array: "Any") -> "tuple[Any, ...]":
    """An array as part of another value, which needs it whole at once."""
    return (*_seed(array), *_items(array))


def inflate(flat: "Any") -> "Any":
    return _fill(_empty(*exactly(tuple, flat)[:2]), flat[2:])


def _numpy() -> "list[Family]":
    def array_family(base: type) -> Family:
        return Family(
            base,
            lambda value: (value.flags.writeable, *_seed(value)),
            _build,
            lambda source: ((), _items(source)),
            _write,
            subclasses=False,
            raw=True,
            place_in_base=_place_in_base,
        )

    def build_scalar(cls: type, flat: "Any") -> "Any":
        if exactly(tuple, flat)[0] == "O" or flat[1]:
            raise ProtocolError("a scalar that is none")
        return inflate(flat)[()]

    def scalar_seed(value: object) -> "tuple[Any, ...]":
        return (flatten(numpy.asarray(value)),)

    scalars = {numpy.dtype(code).type for code in "?bBhHiIlLqQefdgFDGSUmMV"}
    types = {type(numpy.dtype(scalar)) for scalar in (*scalars, object)}
    return [
        *map(array_family, (numpy.ndarray, numpy.matrix, numpy.recarray)),
        *(Family(base, scalar_seed, build_scalar, subclasses=False) for base in scalars),
        *(Family(t, lambda v: (describe_type(v),), lambda cls, v: data_type(v)) for t in types),
        Family(
            numpy.poly1d,
            lambda value: (flatten(value.coeffs), value.variable),
            lambda cls, flat, name: cls(inflate(flat), variable=exactly(str, name)),
            subclasses=False,
        ),
    ]


def _masked() -> "list[Family]":
    ma = __import__("numpy.ma").ma

    def read(source: "Any") -> "Contents":
        mask = None if source.mask is ma.nomask else flatten(source.mask)
        return (), [mask, flatten(numpy.asarray(source.fill_value)), *_items(source.data)]

    def write(target: "Any", keys: "Any", values: "Any") -> None:
        _fill(target.data, values[2:])
        target.mask = ma.nomask if values[0] is None else inflate(values[0])
        target.fill_value = inflate(values[1])[()]

    def build(cls: "Any", *seed: object) -> "Any":
        return cls(_empty(*seed))

    return [
        Family(ma.MaskedArray, _seed, build, read, write, subclasses=False, raw=True),
        Family(type(ma.masked), build=lambda cls: ma.masked, subclasses=False),
    ]


def _sparse() -> "list[Family]":
    sparse = __import__("scipy.sparse").sparse

    def seed(matrix: "Any") -> "tuple[Any, ...]":
        cells = matrix.tocoo()
        return matrix.shape, flatten(cells.data), flatten(cells.row), flatten(cells.col)

    def build(cls: "Any", shape: object, data: object, rows: object, columns: object) -> "Any":
        # By coordinates, since that constructor checks every index.
        places = inflate(rows), inflate(columns)
        return cls(sparse.coo_matrix((inflate(data), places), _shape(shape)))

    layouts = "bsr coo csc csr dia lil".split()
    names = [f"{layout}_{kind}" for layout in layouts for kind in ("matrix", "array")]
    bases = [getattr(sparse, name) for name in names if hasattr(sparse, name)]
    return [Family(base, seed, build, subclasses=False) for base in bases]


LOADERS = {"numpy": _numpy, "numpy.ma": _masked, "scipy.sparse": _sparse}
