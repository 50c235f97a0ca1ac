"""The objects that both sides know by a number, for as long as both use them."""

from _weakref import getweakrefcount
from sys import getrefcount

from _proctor.proxy.snapshots import Snapshots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.family import Family

# The table's own reference, and that of the call that counts.
UNUSED = 2
LARGE = 1024
FRAMES_TO_KEEP_LARGE = 3


class Table:
    def __init__(self, parity: int) -> None:
        self.parity = parity
        self.last_number = parity
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # By `id`.
        self.constants: dict[int, int] = {}  # Likewise.
        self.watched = Snapshots(self.objects)
        self.lent: set[int] = set()  # Ours, which the other side may operate on.
        # Stand-ins, which we release when they are unused, each with the frame that brought it.
        self.borrowed: dict[int, int] = {}
        self.keeps_stand_ins = False  # So that an `id` is never given out twice.
        self.is_between_tests = False  # Then an `id` may be.
        self.constructed: set[int] = set()  # Stand-ins that have not come back as an answer.
        # What an answer has made of an operand: whether it is withheld wholly, and its number if
        # the tests could work that out themselves. See `rules`.
        self.withheld: dict[int, tuple[bool, tuple[object, ...]]] = {}
        self.records: set[type] = set()
        self.twins: dict[type, str] = {}  # Record classes that the solution has under a name.
        self.retired: dict[int, Any] = {}  # Released, but a frame on its way may name them.
        self.to_release: list[int] = []
        # By `id`: the last known, for use in the middle of a frame.
        self.hashes: dict[int, int] = {}
        self.frames = 0
        self.large_seen: dict[int, int] = {}
        self.many_records_seen = -FRAMES_TO_KEEP_LARGE  # As `large_seen`, for a linked structure.
        self.borrowed_to_sweep = 64

    def add(self, value: object, number: int = 0) -> int:
        if not number:
            number = self.last_number = self.last_number + 2
        self.objects[number] = value
        self.numbers[id(value)] = number
        return number

    def add_all(self, values: "list[Any]", first: int) -> range:
        numbers = range(first, first + 2 * len(values), 2)
        if len(values) > LARGE and first & 1 != self.parity:
            self.many_records_seen = self.frames
        self.objects.update(zip(numbers, values))
        self.numbers.update(zip(map(id, values), numbers))
        return numbers

    def add_constant(self, value: object, number: int = 0) -> int:
        if not number:
            number = self.last_number = self.last_number + 2
        self.objects[number] = value
        self.constants[id(value)] = number
        return number

    def forget(self, number: int) -> None:
        self.watched.drop(number)
        value = self.objects.pop(number, None)
        identity = id(value)
        if self.numbers.get(identity) == number:
            del self.numbers[identity]
            if issubclass(type(value), type):
                self.records.discard(value)
        self.constants.pop(identity, None)
        self.hashes.pop(identity, None)
        self.lent.discard(number)
        self.borrowed.pop(number, None)
        self.constructed.discard(number)
        self.withheld.pop(number, None)
        self.large_seen.pop(number, None)

    def forget_record(self, number: int) -> None:
        """As `forget`, for what comes by the thousand and is in few of the tables."""
        identity = id(self.objects.pop(number))
        del self.numbers[identity], self.watched.fields[number], self.watched.names[number]
        if self.hashes:
            self.hashes.pop(identity, None)

    def is_lent(self, value: object) -> bool:
        return self.numbers.get(id(value)) in self.lent

    def is_class(self, number: int) -> bool:
        return issubclass(type(self.objects[number]), type)

    def watch(self, number: int, family: "Family", keys: "Any", values: "Any") -> None:
        if len(values) + len(keys) > LARGE and number & 1 != self.parity:
            self.large_seen[number] = self.frames
        self.watched.take(number, family, keys, values)

    def sweep(self, retiring: bool) -> "list[int]":
        """Lets go of what only the table still holds, so that it is not compared at every call.

        With `retiring`, frames may cross on the wire: a container stays until the other side has
        answered its release, and stand-ins stay for good.
        """
        released, self.to_release = self.to_release, []
        keeps_stand_ins = retiring or (self.keeps_stand_ins and not self.is_between_tests)
        self.is_between_tests = False
        objects, settled = self.objects, self.watched.settled
        candidates = list(self.watched.exact)
        # A settled container has one more reference.
        if settled and min(map(getrefcount, settled.values())) <= UNUSED + 1:
            candidates += settled
        # Outer containers come first, and forgetting one frees those inside it.
        for number in candidates:
            if getrefcount(objects[number]) > UNUSED + (number in settled) or number in self.lent:
                continue
            if number in self.borrowed and keeps_stand_ins:
                continue
            # The same large argument often comes again, and comparing is cheaper than copying.
            if self.frames < self.large_seen.get(number, -9) + FRAMES_TO_KEEP_LARGE:
                continue
            if retiring:
                self.retired[number] = objects[number]
            self.forget(number)
            released.append(number)
        if self.watched.fields and self.frames >= self.many_records_seen + FRAMES_TO_KEEP_LARGE:
            released += self.sweep_records(retiring)
        if len(self.borrowed) > self.borrowed_to_sweep and not keeps_stand_ins:
            for number in tuple(self.borrowed):
                if getrefcount(objects[number]) <= UNUSED:
                    self.forget(number)
                    released.append(number)
            self.borrowed_to_sweep = 2 * len(self.borrowed) + 64
        return released

    def sweep_records(self, retiring: bool) -> "list[int]":
        """A linked structure goes in one sweep, whatever the order of its numbers."""
        objects, fields = self.objects, self.watched.fields
        counts = map(getrefcount, map(objects.__getitem__, fields))
        candidates = [number for number, count in zip(fields, counts) if count <= UNUSED]
        released, number_of = [], self.numbers.get
        for number in candidates:
            if number in fields and getrefcount(objects[number]) <= UNUSED:
                if number & 1 != self.parity and getweakrefcount(objects[number]):
                    continue  # The copy must live as long as the original does.
                candidates += filter(None, map(number_of, map(id, fields[number])))
                if retiring:
                    self.retired[number] = objects[number]
                self.forget_record(number)
                released.append(number)
        return released

    def release(self, number: int, answer: bool) -> None:
        """The other side has let go of it."""
        if number in self.retired:
            del self.retired[number]
        elif number in self.watched.fields and not answer:
            self.forget_record(number)
        elif number in self.objects and number not in self.borrowed and not self.is_class(number):
            self.forget(number)
            if answer:
                self.to_release.append(number)
