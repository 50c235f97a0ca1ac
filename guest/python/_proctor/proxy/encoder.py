"""Writes the body of a frame."""

import _struct
from _struct import pack

from _proctor.bounds import DEEPEST, LARGEST_FRAME, MOST_ITEMS, TooLarge
from _proctor.proxy import classes, errors, families, format, origins, pickles, records
from _proctor.proxy.format import TAGGED_COUNT, TAGGED_FLOAT, TAGGED_INTEGER
from _proctor.proxy.namespace import Attributes, Namespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

    from _proctor.proxy.family import Family
    from _proctor.proxy.table import Table

SHORTEST_PACKED = 8
DEEPEST_IN_KEY = 12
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
        self.unfilled: list[tuple[int, Family | None, int]] = []
        self.unfilled_records: list[int] = []
        self.filled: set[int] = set()  # In a key of this frame.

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
        self.unfilled_records = table.watched.changed_records() if table.watched.fields else []
        changed += self.unfilled_records
        last_number = table.last_number
        try:
            self.put(message, 0)
            while self.unfilled or self.unfilled_records:
                for number, family, depth in self.unfilled:
                    self.put_contents(number, family, depth)
                numbers, self.unfilled, self.unfilled_records = self.unfilled_records, [], []
                self.put_fields(numbers)
            self.filled.clear()
            self.spend(0)
        except BaseException:
            self.filled.clear()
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
        elif id(value) in self.table.numbers and not (self.in_key or issubclass(kind, type)):
            self.out += tagged(format.REFERENCE, self.table.numbers[id(value)])
        elif kind is bool:
            self.out.append(format.TRUE if value else format.FALSE)
        elif kind is float:
            if value == value or not self.put_nan(value):
                self.out += TAGGED_FLOAT.pack(format.FLOAT, value)
        elif kind is bytes:
            self.put_sized(format.BYTES, value)
        else:
            self.put_object(value, kind, depth + 1)

    def put_nan(self, value: float) -> bool:
        """`[nan] == [nan]` holds for one and the same object. False if its bytes must follow."""
        for index, library in enumerate(format.NAN_LIBRARIES):
            if origins.loaded(library, "nan") is value:
                self.out += tagged(format.LIBRARY_NAN, index)
                return True
        if self.trusted:
            self.out += tagged(format.CONSTANT, self.table.add_constant(value))
        return False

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
        elif kinds == {float} and (total := sum(values)) == total:
            self.out += tagged(format.FLOATS, count) + pack(f"<{count}d", *values)
        elif kinds == {str} and sum(map(len, values)) < LARGEST_FRAME:
            text = "\0".join(values)
            if text.count("\0") != count - 1:
                return False
            self.put_sized(format.STRINGS, text.encode("utf-8", "surrogatepass"))
        else:
            return False
        return True

    def put_object(self, value: "Any", kind: "Any", depth: int) -> None:
        table = self.table
        if self.in_key and not classes.is_mirror(kind):
            if self.is_record(kind) or kind is list or kind is dict:
                if self.put_filled(value, kind, depth):
                    return
            elif not families.family_of(kind):
                self.put_hash(value)
        if issubclass(kind, type):
            if not self.put_by_name(value, depth):
                self.put_class(value, depth)
        elif id(value) in table.numbers:
            self.out += tagged(format.REFERENCE, table.numbers[id(value)])
        elif kind is list or kind is dict:
            number = table.add(value)
            self.out += tagged(format.LIST if kind is list else format.DICT, number)
            self.unfilled.append((number, families.BY_BASE[kind], depth))
        elif self.is_record(kind):
            self.put_record(value, kind, depth)
        elif kind is Attributes:
            self.put(dict(value), depth)
        elif kind is Namespace:
            self.put(format.Imported(value.module.__name__, "__dict__"), depth)
        elif kind is format.Constant:
            number = table.last_number = table.last_number + 2
            self.out += tagged(format.CONSTANT, number)
            self.put(value.value, depth)
            table.add_constant(value.value, number)
        elif not self.put_by_name(value, depth):
            self.put_new_object(value, kind, depth)

    def put_by_name(self, value: "Any", depth: int) -> bool:
        """What the solution's process can have from its own libraries, if this is the tests'."""
        kind = type(value)
        if not self.trusted or classes.is_mirror(value):
            return False
        if kind is format.Imported or issubclass(kind, origins.MODULE):
            self.out += tagged(format.IMPORTED, 0)
            self.put(value.name if kind is format.Imported else (value.__name__, ""), depth)
        elif name := origins.library_name(value):
            self.out += tagged(format.IMPORTED, self.table.add_constant(value))
            self.put(name, depth)
        elif pickles.is_pickled(kind) and (pickled := pickles.dumps(value)):
            self.out += tagged(format.PICKLED, self.table.add_constant(value))
            self.put(pickled, depth)
        else:
            return False
        return True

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
        # Only the solution's views: the base of one of the tests' may hold the answer.
        if family and family.place_in_base and not self.trusted:
            place = family.place_in_base(value)
            if place and self.table.numbers.get(id(place[0]), 1) & 1 == 0:
                seed += place
        if is_error:
            seed = errors.seed(value, self.trusted)
        was_in_key = self.in_key
        self.in_key = was_in_key or issubclass(kind, families.KEYED)
        self.put_sequence(seed, depth)
        self.in_key = was_in_key

    def put_class(self, kind: type, depth: int) -> None:
        table = self.table
        if id(kind) in table.numbers:
            self.out += tagged(format.REFERENCE, table.numbers[id(kind)])
        elif name := families.name_of_known(kind):
            self.put_sized(format.KNOWN_CLASS, name.encode())
        elif self.is_record(kind):
            self.put_record_class(kind, depth)
        else:
            number = table.add(kind)
            table.lent.add(number)
            self.out += tagged(format.CLASS, number)
            self.put(classes.describe(kind), depth)
            self.spend(len(kind.__bases__))
            self.out += tagged(format.TUPLE, len(kind.__bases__))
            for base in kind.__bases__:
                self.put_class(base, depth + 1)

    def is_record(self, kind: type) -> bool:
        if kind in self.table.records:
            return True
        return (self.trusted or records.is_in_support_file(kind)) and records.is_record(kind)

    def put_record_class(self, kind: type, depth: int) -> None:
        number = self.table.add(kind)
        self.table.records.add(kind)
        was_in_key, self.in_key = self.in_key, False
        if records.is_in_support_file(kind):
            self.out += tagged(format.SUPPORT_CLASS, number)
            self.put((kind.__module__, kind.__qualname__), depth)
        else:
            self.out += tagged(format.RECORD_CLASS, number)
            self.put((self.table.twins.get(kind), *records.outline(kind)), depth)
            self.put(records.describe_members(kind), depth)
        self.in_key = was_in_key

    def put_record(self, value: "Any", kind: "Any", depth: int) -> None:
        """With it go all the new records of its class that it leads to."""
        table = self.table
        if records.is_enum(kind):
            self.out.append(format.VALUE)
            self.put_class(kind, depth)
            is_named = value.name in kind.__members__
            self.put_sequence((value.name,) if is_named else (None, value.value), depth)
            return
        self.out.append(format.NEW_RECORDS)
        self.put_class(kind, depth)
        found, seen, known = [value], {id(value)}, table.numbers
        if id(value) in known:  # As a member of its own class.
            self.put((known[id(value)], 0), depth)
            return
        fields_of: Any = records.fields_of if hasattr(kind, "__slots__") else vars
        for record in found:
            for item in fields_of(record).values():
                if type(item) is kind and id(item) not in seen and id(item) not in known:
                    seen.add(id(item))
                    found.append(item)
        numbers = table.add_all(found, table.last_number + 2)
        table.last_number = numbers[-1]
        self.unfilled_records += numbers
        self.spend(len(found))
        self.put((numbers[0], len(found)), depth)

    def put_filled(self, value: object, kind: "Any", depth: int) -> bool:
        """For a part of a key, whose hash the receiver needs before the frame's end."""
        by_identity = kind.__hash__ is object.__hash__ or records.is_enum(kind)
        if by_identity or id(value) in self.filled or depth > DEEPEST_IN_KEY:
            return False
        self.filled.add(id(value))
        self.out.append(format.FILLED)
        self.put_object(value, kind, depth)
        number = self.table.numbers[id(value)]
        if kind in self.table.records:
            self.put_fields([number], depth)
        else:
            self.put_contents(number, families.BY_BASE[kind], depth)
        return True

    def put_fields(self, numbers: "list[int]", depth: int = 0) -> None:
        """Column by column, for all the records of one class with the same fields."""
        table = self.table
        targets = list(map(table.objects.__getitem__, numbers))
        fields = records.all_fields(targets)
        if len(set(map(type, targets))) == 1 == len(set(map(tuple, fields))):
            return self.put_columns(numbers, fields, depth)
        groups: dict[Any, dict[int, Any]] = {}
        for number, target, own in zip(numbers, targets, fields):
            groups.setdefault((type(target), *own), {})[number] = own
        for group in groups.values():
            self.put_columns(list(group), list(group.values()), depth)

    def put_columns(self, numbers: "list[int]", fields: "list[Any]", depth: int) -> None:
        names, rows = tuple(fields[0]), list(map(tuple, map(dict.values, fields)))
        self.table.watched.take_fields(numbers, names, rows)
        self.out += tagged(format.FIELDS, len(numbers)) + pack(f"<{len(numbers)}I", *numbers)
        self.put_sequence(names, depth)
        for index in range(len(names)):
            column = [row[index] for row in rows]
            if self.in_key or not self.put_references(column):
                self.put_sequence(column, depth)

    def put_references(self, values: "Sequence[Any]") -> bool:
        find = self.table.numbers.get
        if values[0] is not None and not find(id(values[0])):
            return False
        numbers = [0 if value is None else find(id(value)) for value in values]
        if None in numbers:
            return False
        self.spend(len(numbers))
        self.out += tagged(format.REFERENCES, len(numbers)) + pack(f"<{len(numbers)}I", *numbers)
        return True

    def put_contents(self, number: int, family: "Family | None", depth: int) -> None:
        value = self.table.objects[number]
        if family:
            keys, values = family.read(value)
            self.table.watch(number, family, keys, values)
        else:
            keys, values = errors.read(value, depth, self.trusted)
        self.out += tagged(format.CONTENTS, number)
        was_in_key, self.in_key = self.in_key, True
        self.put_sequence(keys, depth)
        self.in_key = was_in_key
        self.put_sequence(values, depth)
