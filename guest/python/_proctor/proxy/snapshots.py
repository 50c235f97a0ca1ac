"""Finds the shared containers that have changed, by what each held when it last crossed.

This happens before every frame. Items are compared by identity, which is exact. Where that takes
long, containers that have stayed the same for a while settle: all of them are then compared in one
`==`, which is ten times quicker, but overlooks an item replaced by an equal one.
"""

from _operator import eq, is_
from itertools import chain, repeat

from _proctor.proxy.records import all_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

    from _proctor.proxy.family import Family

# In items; looking at a container costs as much as this many of them.
CONTAINER_COST, MOST_EXACT = 40, 10_000
SETTLING = frozenset((list, dict, set))


def _identical(now: "Sequence[Any]", then: "Sequence[Any]") -> bool:
    return len(now) == len(then) and all(map(is_, now, then))


def alike(now: "Any", then: "Any") -> bool:
    """For the descriptions of arrays and data frames, which are made afresh at each reading."""
    kind = type(now)
    if now is then or kind is not type(then):
        return now is then
    if kind is tuple:
        return _identical(now, then) or (len(now) == len(then) and all(map(alike, now, then)))
    if kind is float:
        return bool(now.hex() == then.hex())
    is_scalar = kind in (bytes, str, int) or kind.__name__ in ("Period", "Interval", "timezone")
    return is_scalar and not hasattr(kind, "__link__") and bool(now == then)


def _equal(now: object, then: object) -> bool:
    try:
        return now == then
    except Exception:
        return False


class Snapshots:
    def __init__(self, objects: "dict[int, Any]") -> None:
        self.objects = objects
        self.exact: dict[int, tuple[Family, Any, Any]] = {}
        self.checked: set[int] = set()  # Those that the last look found unchanged.
        self.settled: dict[int, Any] = {}
        self.copies: dict[int, Any] = {}
        # Of records, which come by the thousand: their values and names, in the same order.
        self.fields: dict[int, tuple[Any, ...]] = {}
        self.names: dict[int, tuple[str, ...]] = {}

    def __contains__(self, number: int) -> bool:
        return number in self.exact or number in self.settled or number in self.fields

    def take(self, number: int, family: "Family", keys: "Any", values: "Any") -> None:
        if self.settled or self.checked:
            self.drop(number)
        self.exact[number] = family, keys, values

    def drop(self, number: int) -> None:
        if self.exact.pop(number, None) is None and number in self.settled:
            del self.settled[number], self.copies[number]
        self.checked.discard(number)
        if self.fields.pop(number, None) is not None:
            del self.names[number]

    def take_fields(self, numbers: "Sequence[int]", names: "Any", rows: "Any") -> None:
        self.fields.update(zip(numbers, rows))
        self.names.update(zip(numbers, repeat(names)))

    def changed_records(self) -> "list[int]":
        now = all_fields(list(map(self.objects.__getitem__, self.fields)))
        rows, names, flat = self.fields.values(), self.names.values(), chain.from_iterable
        if all(map(eq, map(tuple, now), names)):
            if all(map(is_, flat(map(dict.values, now)), flat(rows))):
                return []
        return [
            number
            for number, new, row, old_names in zip(self.fields, now, rows, names)
            if not all(map(is_, new.values(), row)) or tuple(new) != old_names
        ]

    def changed(self) -> "list[int]":
        found, cost = [], 0
        for number, (family, old_keys, old_values) in self.exact.items():
            keys, values = family.read(self.objects[number])
            cost += CONTAINER_COST + len(keys) + len(values)
            if family.raw:
                same = alike(tuple(values), tuple(old_values))
            else:
                same = _identical(values, old_values) and _identical(keys, old_keys)
            if not same:
                found.append(number)
        if self.settled and not _equal(self.settled, self.copies):
            found += [n for n, copy in self.copies.items() if not _equal(self.settled[n], copy)]
        if cost > MOST_EXACT:
            self.settle(set(self.exact).difference(found))
        return found

    def settle(self, unchanged: "set[int]") -> None:
        for number in sorted(unchanged & self.checked):
            container = self.objects[number]
            if type(container) in SETTLING:
                del self.exact[number]
                self.settled[number], self.copies[number] = container, container.copy()
        self.checked = unchanged
