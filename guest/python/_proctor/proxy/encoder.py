"""Writes the body of a frame."""

import _struct
import sys
from _struct import pack

from _proctor.proxy import classes, families, format
from _proctor.proxy.format import TAGGED_COUNT, TAGGED_FLOAT, TAGGED_INTEGER
from _proctor.wire import DEEPEST, LARGEST_FRAME, MOST_ITEMS, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

    from _proctor.proxy.table import Table

SHORTEST_PACKED = 8
# A message wraps its values this deep, and in at most this many items.
ENVELOPE, ENVELOPE_ITEMS = 3, 1000

tagged = TAGGED_COUNT.pack


class Encoder:
    def __init__(self, table: "Table", trusted: bool) -> None:
        self.table = table
        self.trusted = trusted
        self.out = bytearray()
        self.items = 0
        self.in_key = False
        self.unfilled: list[tuple[int, families.Family | None, int]] = []

    def encode(self, message: object) -> bytearray:
        """All but the released numbers. After an exception the table is still in step."""
        table = self.table
        self.out = bytearray(format.HEADER.size)
        self.items = 0
        self.in_key = False
        changed = table.watched.changed()
        self.unfilled = []
        for number in changed:
            self.unfilled.append((number, families.family_of(type(table.objects[number])), 0))
        last_number = table.last_number
        try:
            self.put(message, 0)
            for number, family, depth in self.unfilled:
                self.put_contents(number, family, depth)
            self.spend(0)
        except BaseException:
            for number in range(last_number + 2, table.last_number + 1, 2):
                table.forget(number)
            for number in changed:
                table.watched.drop(number)
            raise
        return self.out

    def finish(self, released: "list[int]") -> bytearray:
        out, self.out = self.out, bytearray()
        out += tagged(format.RELEASED, len(released))
        if released:
            out += pack(f"<{len(released)}I", *released)
        return out

    def spend(self, items: int) -> None:
        self.items += items
        if self.items > MOST_ITEMS + ENVELOPE_ITEMS:
            raise TooLarge(f"the value has more than {MOST_ITEMS} items")
        if len(self.out) > LARGEST_FRAME:
            raise TooLarge(f"the value is larger than {LARGEST_FRAME >> 20} MiB")

    def put(self, value: "Any", depth: int) -> None:
        kind = type(value)
        constants = self.table.constants
        if constants and id(value) in constants:
            self.out += tagged(format.REFERENCE, constants[id(value)])
        elif kind is int:
            if -(1 << 63) <= value < 1 << 63:
                self.out += TAGGED_INTEGER.pack(format.INTEGER, value)
            else:
                data = value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True)
                self.put_sized(format.BIG_INTEGER, data)
        elif kind is str:
            self.put_sized(format.STRING, value.encode("utf-8", "surrogatepass"))
        elif kind is tuple:
            self.put_sequence(value, depth + 1)
        elif value is None:
            self.out.append(format.NONE)
        elif id(value) in self.table.numbers and not self.in_key:
            self.out += tagged(format.REFERENCE, self.table.numbers[id(value)])
        elif kind is bool:
            self.out.append(format.TRUE if value else format.FALSE)
        elif kind is float:
            self.out += TAGGED_FLOAT.pack(format.FLOAT, value)
        elif kind is bytes:
            self.put_sized(format.BYTES, value)
        else:
            self.put_object(value, kind, depth + 1)

    def put_sized(self, tag: int, data: bytes) -> None:
        if len(self.out) + len(data) > LARGEST_FRAME:
            raise TooLarge(f"the value is larger than {LARGEST_FRAME >> 20} MiB")
        self.out += tagged(tag, len(data))
        self.out += data

    def put_sequence(self, values: "Sequence[Any]", depth: int) -> None:
        if depth > DEEPEST + ENVELOPE:
            raise TooLarge(f"the value is nested more than {DEEPEST} deep")
        count = len(values)
        self.items += count
        if self.items > MOST_ITEMS:
            self.spend(0)
        if count < SHORTEST_PACKED or not self.put_packed(values):
            self.out += tagged(format.TUPLE, count)
            for value in values:
                self.put(value, depth)

    def put_packed(self, values: "Sequence[Any]") -> bool:
        kinds, count = set(map(type, values)), len(values)
        if kinds == {int}:
            try:
                self.out += tagged(format.INTEGERS, count) + pack(f"<{count}q", *values)
            except _struct.error:  # type: ignore[attr-defined]
                return False
        elif kinds == {float}:
            self.out += tagged(format.FLOATS, count) + pack(f"<{count}d", *values)
        elif kinds == {str} and sum(map(len, values)) < LARGEST_FRAME:
            text = "\0".join(values)
            if text.count("\0") != count - 1:
                return False
            self.put_sized(format.STRINGS, text.encode("utf-8", "surrogatepass"))
        else:
            return False
        return True

    def put_object(self, value: "Any", kind: type, depth: int) -> None:
        table = self.table
        if self.in_key and not classes.is_mirror(kind) and not families.family_of(kind):
            self.put_hash(value)
        if issubclass(kind, type):
            self.put_class_as_value(value, depth)
        elif id(value) in table.numbers:
            self.out += tagged(format.REFERENCE, table.numbers[id(value)])
        elif kind is list or kind is dict:
            number = table.add(value)
            self.out += tagged(format.LIST if kind is list else format.DICT, number)
            self.unfilled.append((number, families.BY_BASE[kind], depth))
        elif kind is format.Constant:
            number = table.last_number = table.last_number + 2
            table.objects[number] = value.value
            self.out += tagged(format.CONSTANT, number)
            self.put(value.value, depth)
            table.constants[id(value.value)] = number
        elif self.trusted and issubclass(kind, type(sys)):
            self.out.append(format.IMPORTED)
            self.put((value.__name__, ""), depth)
        else:
            self.put_new_object(value, kind, depth)

    def put_hash(self, value: object) -> None:
        """The receiver builds its sets and maps without asking back."""
        try:
            self.out += TAGGED_INTEGER.pack(format.HASHED, hash(value))
        except TypeError:
            pass

    def put_new_object(self, value: "Any", kind: type, depth: int) -> None:
        family = families.family_of(kind)
        is_error = issubclass(kind, BaseException)
        if family and not family.subclasses:
            kind = family.base
        copied = family is not None and kind is family.base
        if family and copied and not family.read:
            self.out.append(format.VALUE)
        else:
            number = self.table.add(value)
            self.out += tagged(format.OBJECT, number)
            if not copied:
                self.table.lent.add(number)
            if is_error or (family and family.read):
                self.unfilled.append((number, family, depth))
        self.put_class(kind, depth)

        seed = family.seed(value) if family else ()
        if is_error:
            from _proctor.proxy import errors

            seed = errors.seed(value, self.trusted)
        was_in_key = self.in_key
        self.in_key = was_in_key or issubclass(kind, families.KEYED)
        self.put_sequence(seed, depth)
        self.in_key = was_in_key

    def put_class_as_value(self, kind: type, depth: int) -> None:
        if self.trusted and classes.is_importable(kind):
            self.out.append(format.IMPORTED)
            self.put((kind.__module__, kind.__name__), depth)
        else:
            self.put_class(kind, depth)

    def put_class(self, kind: type, depth: int) -> None:
        if id(kind) in self.table.numbers:
            self.out += tagged(format.REFERENCE, self.table.numbers[id(kind)])
        elif name := families.name_of_known(kind):
            self.put_sized(format.KNOWN_CLASS, name.encode())
        else:
            number = self.table.add(kind)
            self.table.lent.add(number)
            self.out += tagged(format.CLASS, number)
            self.put(classes.describe(kind), depth)
            self.spend(len(kind.__bases__))
            self.out += tagged(format.TUPLE, len(kind.__bases__))
            for base in kind.__bases__:
                self.put_class(base, depth + 1)

    def put_contents(self, number: int, family: "families.Family | None", depth: int) -> None:
        value = self.table.objects[number]
        if family:
            keys, values = family.read(value)
            self.table.watch(number, family, keys, values)
        else:
            from _proctor.proxy import errors

            keys, values = errors.read(value, depth, self.trusted)
        self.out += tagged(format.CONTENTS, number)
        self.in_key = True
        self.put_sequence(keys, depth)
        self.in_key = False
        self.put_sequence(values, depth)
