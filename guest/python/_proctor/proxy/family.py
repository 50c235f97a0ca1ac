"""How the values of one type are taken apart and built again."""

from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Sequence, Tuple

    Contents = Tuple[Sequence[Any], Sequence[Any]]

CAN_BE_BASE = 1 << 10  # Py_TPFLAGS_BASETYPE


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
        place_in_base: "Callable[[Any], tuple[Any, ...]] | None" = None,
    ) -> None:
        self.base = base
        self.name = f"{library_of(base)}:{base.__name__}"
        self.seed = seed
        self.build = build or base.__new__
        self.read: Any = read
        self.write: Any = write
        # Whether a subclass is mirrored. If not, its objects cross as their base value.
        self.subclasses = subclasses and bool(base.__flags__ & CAN_BE_BASE)
        self.raw = raw  # Each reading makes fresh bytes and tuples, which are compared by value.
        # For a view of another member: that member, and more for the seed. Else nothing.
        self.place_in_base = place_in_base


def library_of(kind: type) -> str:
    """The package of a class, or the part of it that is imported separately."""
    parts = str(kind.__module__).split(".")
    return ".".join(parts[: 2 if parts[:2] in (["numpy", "ma"], ["scipy", "sparse"]) else 1])


def exactly(kind: type, value: "Any") -> "Any":
    if type(value) is not kind:
        raise ProtocolError(f"a {type(value).__name__} in place of a {kind.__name__}")
    return value


def read_dict(source: "dict[Any, Any]") -> "Contents":
    return tuple(dict.keys(source)), tuple(dict.values(source))


def write_dict(target: "dict[Any, Any]", keys: "Any", values: "Any") -> None:
    dict.clear(target)
    dict.update(target, zip(keys, values))
