"""Encodes values that are not made of exact builtin types alone.

A subclass becomes its base value, which leaves an overridden `__eq__` behind. A library's number
becomes the builtin number that it equals. Anything else is opaque, and equals nothing.
"""

import marshal
import sys

from _proctor.bounds import DEEPEST, LARGEST_FRAME, MOST_ITEMS, NotPlain, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

SCALARS = frozenset((type(None), bool, int, float, complex, str, bytes))
TAGS: "dict[type, bytes]" = {list: b"[", tuple: b"(", set: b"<", frozenset: b">"}
BASE_VALUES: "dict[type, Callable[[Any], object]]" = {
    int: int.__int__,
    float: float.__float__,
    complex: lambda value: complex.__add__(value, 0),
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    bytearray: lambda value: bytes(memoryview(value)),
    list: list.copy,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    set: lambda value: set(set.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
    dict: lambda value: dict(dict.items(value)),
    type({}.keys()): set,
    type({}.items()): set,
}
LONGEST_DESCRIPTION = 200
# An event wraps its values this deep.
ENVELOPE = 2


def _is_from(kind: type, module: str, name: str) -> bool:
    base = getattr(sys.modules.get(module), name, None)
    return isinstance(base, type) and issubclass(kind, base)


def _builtin_value(value: "Any") -> object:
    """Raises an exception where there is none."""
    kind = type(value)
    for base, convert in BASE_VALUES.items():
        if issubclass(kind, base):
            return convert(value)
    if _is_from(kind, "numpy", "generic") or _is_from(kind, "numpy", "ndarray"):
        return value.tolist()
    if _is_from(kind, "fractions", "Fraction") or _is_from(kind, "decimal", "Decimal"):
        for number in (int, float):
            if number(value) == value:
                return number(value)
    raise NotPlain


def _description(value: object) -> str:
    try:
        text = str.__str__(repr(value))[:LONGEST_DESCRIPTION]
    except Exception:
        text = "?"
    # Marked, since an object may print exactly as the answer does.
    return text if text.startswith("<") else f"<{type(value).__name__}: {text}>"


class _Writer:
    def __init__(self, plain_only: bool) -> None:
        self.out = bytearray()
        self.plain_only = plain_only
        self.items = 0

    def put(self, value: "Any", depth: int) -> None:
        kind = type(value)
        if depth > DEEPEST + ENVELOPE:
            raise TooLarge(f"the value is nested more than {DEEPEST} deep")
        if len(self.out) > LARGEST_FRAME:
            raise TooLarge(f"the value is larger than {LARGEST_FRAME >> 20} MiB")
        if kind in SCALARS:
            self.out += marshal.dumps(value, 2)
        elif kind in TAGS:
            self.spend(len(value))
            if SCALARS.issuperset(map(type, value)):
                self.out += marshal.dumps(value, 2)
                return
            self.out += TAGS[kind] + len(value).to_bytes(4, "little")
            for item in tuple(value):
                self.put(item, depth + 1)
        elif kind is dict:
            self.spend(2 * len(value))
            self.out += b"{"
            for key, item in tuple(value.items()):
                self.put(key, depth + 1)
                self.put(item, depth + 1)
            self.out += b"0"
        elif self.plain_only:
            raise NotPlain
        else:
            self.put_reduced(value, depth)

    def put_reduced(self, value: object, depth: int) -> None:
        try:
            reduced = _builtin_value(value)
        except Exception:
            reduced = value
        if type(reduced) is type(value):
            self.out += b"?" + marshal.dumps(_description(value), 2)[1:]
        else:
            self.put(reduced, depth)

    def spend(self, items: int) -> None:
        self.items += items
        if self.items > MOST_ITEMS + 100:
            raise TooLarge(f"the value has more than {MOST_ITEMS} items")


def encode(value: object, plain_only: bool) -> bytes:
    writer = _Writer(plain_only)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 5 * DEEPEST))
    try:
        writer.put(value, 0)
    finally:
        sys.setrecursionlimit(limit)
    return bytes(writer.out)
