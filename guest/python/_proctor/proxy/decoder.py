"""Reads the body of a frame. In the test process these bytes are hostile.

Nothing here runs the sender's code, imports a name that it chose, or asks it a question. Whatever
is wrong with a frame ends as a ProtocolError.
"""

import sys
from _struct import Struct, unpack_from

from _proctor.bounds import DEEPEST, LONGEST_INTERNED, MOST_ITEMS
from _proctor.proxy import classes, errors, families, format, origins, patches, pickles, records
from _proctor.proxy.encoder import ENVELOPE, ENVELOPE_ITEMS
from _proctor.proxy.family import exactly
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.link import Link

read_count = Struct("<I").unpack_from
read_integer = Struct("<q").unpack_from
read_float = Struct("<d").unpack_from


class Decoder:
    def __init__(self, link: "Link") -> None:
        self.link = link
        self.table = link.table
        self.data = b""
        self.at = 0
        self.items = 0
        self.unfilled: set[int] = set()

    def decode(self, data: bytes, retiring: bool) -> "Any":
        """Gives the frame's value, after applying its changes and releases."""
        self.data, self.at, self.items = data, 0, 0
        self.table.frames += 1
        try:
            message = self.value(0)
            while data[self.at] in (format.CONTENTS, format.FIELDS):
                self.contents()
            if data[self.at] != format.RELEASED or self.unfilled:
                raise ProtocolError("a frame that ends too soon")
            count = read_count(data, self.at + 1)[0]
            if self.at + 5 + 4 * count != len(data):
                raise ProtocolError("a frame of the wrong size")
            if count:
                for number in unpack_from(f"<{count}I", data, self.at + 5):
                    self.table.release(number, retiring)
            return message
        except (ProtocolError, MemoryError):
            raise
        except Exception as error:
            raise ProtocolError(f"a frame that cannot be read ({type(error).__name__})") from error
        finally:
            self.data = b""

    def value(self, depth: int) -> "Any":
        data, at = self.data, self.at
        tag = data[at]
        if tag == format.INTEGER:
            self.at = at + 9
            return read_integer(data, at + 1)[0]
        if tag == format.FLOAT:
            self.at = at + 9
            return read_float(data, at + 1)[0]
        if tag in UNCOUNTED:
            self.at = at + 1
            return SINGLETONS[tag] if tag in SINGLETONS else UNCOUNTED[tag](self, deeper(depth))
        count = read_count(data, at + 1)[0]
        self.at = at + 5
        if tag == format.STRING:
            text = self.take(count).decode("utf-8", "surrogatepass")
            return sys.intern(text) if count <= LONGEST_INTERNED else text
        if tag == format.TUPLE:
            self.spend(count)
            depth = deeper(depth)
            values = []
            for _ in range(count):
                values.append(self.value(depth))
            return tuple(values)
        return COUNTED[tag](self, count, depth)

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise ProtocolError("a frame that ends too soon")
        return self.data[self.at - size : self.at]

    def spend(self, items: int) -> None:
        self.items += items
        if self.items > MOST_ITEMS + ENVELOPE_ITEMS:
            raise ProtocolError("a value with too many items")

    def packed(self, count: int, code: str) -> "tuple[Any, ...]":
        self.spend(count)
        return unpack_from(f"<{count}{code}", self.take(8 * count))

    def strings(self, size: int, depth: int) -> "tuple[str, ...]":
        data = self.take(size)
        self.spend(data.count(0) + 1)
        return tuple(data.decode("utf-8", "surrogatepass").split("\0"))

    def reference(self, number: int, depth: int) -> "Any":
        table = self.table
        table.constructed.discard(number)
        if number in table.large_seen:
            table.large_seen[number] = table.frames
        return table.objects[number] if number in table.objects else table.retired[number]

    def references(self, count: int, depth: int) -> "tuple[Any, ...]":
        self.spend(count)
        numbers = unpack_from(f"<{count}I", self.take(4 * count))
        table = self.table
        if table.constructed or table.large_seen or table.retired:
            return tuple([self.reference(number, depth) if number else None for number in numbers])
        objects = table.objects
        return tuple([objects[number] if number else None for number in numbers])

    def check_new(self, number: int) -> None:
        if number & 1 == self.table.parity or number < 2 or number in self.table.objects:
            raise ProtocolError("an object with a number that is taken")

    def container(self, number: int, empty: "Any") -> "Any":
        self.check_new(number)
        self.table.add(empty, number)
        self.unfilled.add(number)
        return empty

    def constant(self, number: int, depth: int) -> "Any":
        value = self.value(deeper(depth))
        self.check_new(number)
        if type(value) not in format.CONSTANT_TYPES:
            raise ProtocolError("a constant that can change")
        self.table.add_constant(value, number)
        return value

    def library_nan(self, index: int, depth: int) -> float:
        nan = origins.loaded(format.NAN_LIBRARIES[index], "nan")
        return nan if type(nan) is float else float("nan")

    def hashed(self, depth: int) -> "Any":
        code = read_integer(self.take(8))[0]
        value = self.value(depth - 1 if self.data[self.at] != format.HASHED else depth)
        if id(value) in self.table.numbers:
            self.table.hashes[id(value)] = code
        return value

    def from_tests(self, depth: int) -> "Any":
        if self.link.trusted:
            raise ProtocolError("code or the name of a module")
        return self.value(deeper(depth))

    def imported(self, number: int, depth: int) -> "Any":
        name = self.from_tests(depth)
        with patches.Lifted():
            value = origins.imported(*name)
        if number:
            self.table.add_constant(value, number)
        return value

    def pickled(self, number: int, depth: int) -> "Any":
        parts = self.from_tests(depth)
        with patches.Lifted():
            value = pickles.loads(*parts)
        self.table.add_constant(value, number)
        return value

    def copied_value(self, depth: int) -> "Any":
        kind = self.some_class(depth)
        if kind in self.table.records and records.is_enum(kind):
            name, *value = self.seed(depth)
            return kind(*value) if value else kind[name]
        family = families.BY_BASE[kind]
        if family.read:
            raise ProtocolError("a container without a number")
        return family.build(family.base, *self.seed(depth))

    def seed(self, depth: int) -> "tuple[Any, ...]":
        seed: tuple[Any, ...] = exactly(tuple, self.value(depth - 1))
        return seed

    def some_class(self, depth: int) -> "Any":
        kind = self.value(depth)
        if not issubclass(type(kind), type):
            raise ProtocolError("an object in place of a class")
        return kind

    def new_class(self, number: int, depth: int) -> type:
        description, bases = self.value(deeper(depth)), self.value(deeper(depth))
        kind = classes.mirror(self.link, description, exactly(tuple, bases))
        self.adopt_class(number, kind)
        return kind

    def adopt_class(self, number: int, kind: type) -> None:
        self.check_new(number)
        if id(kind) in self.table.numbers:
            self.table.objects[number] = kind
        else:
            self.table.add(kind, number)

    def new_object(self, number: int, depth: int) -> "Any":
        kind = self.some_class(deeper(depth))
        seed = self.seed(deeper(depth))
        family = families.family_of(kind)
        is_mirror = classes.is_mirror(kind)
        if issubclass(kind, BaseException):
            made = self.container(number, errors.build(kind, seed))
        elif family and family.read and (is_mirror or kind is family.base):
            made = self.container(number, family.build(kind, *seed))
        elif is_mirror or kind is object:
            self.check_new(number)
            made = family.build(kind, *seed) if family else object.__new__(kind)
            self.table.add(made, number)
        else:
            raise ProtocolError(f"an object of {kind.__name__}, which cannot cross")
        if not (family and kind is family.base):
            self.table.borrowed[number] = self.table.frames
        return made

    def contents(self, depth: int = 1) -> None:
        table = self.table
        number = read_count(self.data, self.at + 1)[0]
        self.at += 5
        if self.data[self.at - 5] == format.FIELDS:
            return self.fields(number, depth)
        keys, values = self.seed(depth), self.seed(depth)
        if number in self.unfilled:
            self.unfilled.remove(number)
        elif number not in table.watched:
            return  # Released, while this frame was on its way.
        target = table.objects[number]
        kind = type(target)
        if issubclass(kind, BaseException):
            errors.write(target, keys, values, self.link.trusted)
        elif family := families.BY_BASE.get(kind) or families.family_of(kind):
            family.write(target, keys, values)
            table.watch(number, family, *family.read(target))
        else:
            raise ProtocolError("contents for an object that has none")

    def fields(self, count: int, depth: int) -> None:
        table = self.table
        numbers: Any = unpack_from(f"<{count}I", self.take(4 * count))
        names = self.seed(depth)
        columns = [self.seed(depth) for _ in names]
        if any(len(column) != count for column in columns):
            raise ProtocolError("a column of the wrong length")
        rows: Any = list(zip(*columns)) if columns else [()] * count
        if not all(map(table.objects.__contains__, numbers)):
            # Some were released while this frame was on its way.
            rows = [row for number, row in zip(numbers, rows) if number in table.objects]
            numbers = [number for number in numbers if number in table.objects]
        if targets := list(map(table.objects.__getitem__, numbers)):
            kinds = set(map(type, targets))
            if len(kinds) > 1 or not kinds <= table.records:
                raise ProtocolError("fields for an object that is no record")
            records.write_fields(targets, names, rows, self.link.trusted)
            fields = records.all_fields(targets)
            if set(map(tuple, fields)) == {names} and records.are_ordinary(type(targets[0]), names):
                table.watched.take_fields(numbers, names, rows)
            else:
                for number, own in zip(numbers, fields):
                    table.watched.take_fields([number], tuple(own), [tuple(own.values())])
            self.unfilled.difference_update(numbers)

    def filled(self, depth: int) -> "Any":
        value = self.value(depth)
        if self.data[self.at] not in (format.CONTENTS, format.FIELDS):
            raise ProtocolError("a key without its contents")
        self.contents(deeper(depth))
        return value

    def new_records(self, depth: int) -> "Any":
        table, kind = self.table, self.some_class(depth)
        first, count = self.seed(depth)
        if kind not in table.records or records.is_enum(kind) or exactly(int, count) < 0:
            raise ProtocolError("records of a class that has none")
        # Each has a number among the contents that follow.
        if 4 * (count + len(self.unfilled)) > len(self.data):
            raise ProtocolError("more records than the frame has room for")
        if count:
            self.check_new(exactly(int, first))
            if not table.objects.keys().isdisjoint(range(first, first + 2 * count, 2)):
                raise ProtocolError("an object with a number that is taken")
            self.unfilled.update(table.add_all(list(map(object.__new__, [kind] * count)), first))
        return table.objects[first]

    def record_class(self, number: int, depth: int) -> type:
        name, *outline = self.from_tests(depth)
        twin = self.link.twin(name)
        kind: type = records.make_class(*outline) if twin is None else twin
        self.adopt_class(number, kind)
        self.table.records.add(kind)
        members = self.from_tests(depth)
        if twin is None:
            with patches.Lifted():
                records.add_members(kind, *members)
        return kind

    def support_class(self, number: int, depth: int) -> type:
        module, path = self.value(deeper(depth))
        if exactly(str, module) not in origins.support_modules:
            raise ProtocolError("the name of a module")
        origins.imported(module, "")
        kind: type = origins.loaded(module, exactly(str, path))
        if not (isinstance(kind, type) and records.is_record(kind)):
            raise ProtocolError("a class that is no record")
        self.adopt_class(number, kind)
        self.table.records.add(kind)
        return kind


def deeper(depth: int) -> int:
    if depth > DEEPEST + 2 * ENVELOPE:
        raise ProtocolError("a value that is nested too deeply")
    return depth + 1


SINGLETONS = {format.NONE: None, format.TRUE: True, format.FALSE: False}
UNCOUNTED: "dict[int, Any]" = {
    **SINGLETONS,
    format.VALUE: Decoder.copied_value,
    format.HASHED: Decoder.hashed,
    format.FILLED: Decoder.filled,
    format.NEW_RECORDS: Decoder.new_records,
}
COUNTED: "dict[int, Any]" = {
    format.REFERENCE: Decoder.reference,
    format.LIST: lambda self, number, _: self.container(number, []),
    format.DICT: lambda self, number, _: self.container(number, {}),
    format.BYTES: lambda self, size, _: self.take(size),
    format.BIG_INTEGER: lambda self, n, _: int.from_bytes(self.take(n), "little", signed=True),
    format.INTEGERS: lambda self, count, _: self.packed(count, "q"),
    format.FLOATS: lambda self, count, _: self.packed(count, "d"),
    format.LIBRARY_NAN: Decoder.library_nan,
    format.STRINGS: Decoder.strings,
    format.KNOWN_CLASS: lambda self, size, _: families.known_class(self.take(size).decode()),
    format.CLASS: Decoder.new_class,
    format.OBJECT: Decoder.new_object,
    format.CONSTANT: Decoder.constant,
    format.REFERENCES: Decoder.references,
    format.IMPORTED: Decoder.imported,
    format.PICKLED: Decoder.pickled,
    format.RECORD_CLASS: Decoder.record_class,
    format.SUPPORT_CLASS: Decoder.support_class,
}
