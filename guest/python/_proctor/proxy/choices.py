"""The one value, truth and sequence of items that an answer of the solution has.

An object could say whatever suits each question. So each thing is asked once, without the other
side of the comparison, and holds until the tests do something that could change it.
"""

from _proctor.proxy import classes
from _proctor.proxy.operations import SCALARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    from _proctor.proxy.test_side import TestSide

LARGEST_BATCH = 10_000


def is_number(value: object) -> bool:
    kind = type(value)
    if classes.is_mirror(kind):
        return isinstance(value, (int, float))
    return hasattr(kind, "__float__") and not hasattr(kind, "__len__") or kind is complex


class Items:
    """What an iterator of the solution has given so far, for every loop over its object."""

    def __init__(
        self, link: "TestSide", iterator: object, length: "int | None", eager: bool
    ) -> None:
        self.link, self.iterator, self.length = link, iterator, length
        self.batch = length + 1 if eager and length is not None and length < LARGEST_BATCH else 1
        self.known: list[Any] = []
        self.ended = False
        self.was_read = False  # By a loop of the tests, to its end.

    def has(self, index: int) -> bool:
        while index >= len(self.known) and not self.ended:
            more = self.link.ask("take", self.iterator, self.batch)
            self.ended = type(more) is not tuple or len(more) < self.batch
            self.known += more if type(more) is tuple else ()
        if self.length is not None:
            if len(self.known) > self.length or (self.ended and len(self.known) < self.length):
                raise TypeError("the solution's object has another number of items than its length")
        return index < len(self.known)

    def replay(self) -> "Iterator[Any]":
        index = 0
        while self.has(index):
            yield self.known[index]
            index += 1
        self.was_read = index > 0


class Choices:
    def __init__(self, link: "TestSide") -> None:
        self.link = link
        # By `id` and question: the object, so that its `id` stays its own, and the answer.
        self.known: dict[tuple[int, str], tuple[object, Any]] = {}
        self.ended: dict[int, object] = {}  # Iterators.

    def forget(self, iterators_too: bool = True) -> None:
        if self.known:
            self.known = {}
        if iterators_too and self.ended:
            self.ended = {}

    def notice_changes(self) -> None:
        """The tests may have changed a container that an object of the solution looks at."""
        watched = self.link.table.watched
        if self.known and (watched.exact or watched.settled or watched.fields):
            if self.link.code(lambda: watched.changed() or watched.changed_records()):
                self.forget()

    def once(self, target: object, question: str, ask: "Callable[[], Any]") -> "Any":
        if (known := self.known.get((id(target), question))) is None:
            known = target, ask()
            self.known[id(target), question] = known
        return known[1]

    def said(self, target: object, name: str) -> "Any":
        return self.once(target, name, lambda: self.link.ask("special", target, name))

    def equals_anything(self, target: object) -> bool:
        def ask() -> bool:
            if self.link.ask("equals_anything", target) is not True:
                return False
            self.link.signal("equals_anything", f"{type(target).__name__} equals any object")
            return True

        return classes.defines(type(target), "__eq__") and bool(self.once(target, "any", ask))

    def plain_values(self, target: object) -> "tuple[Any, ...]":
        """The plain value that the object equals, if any. A list may count as a tuple too."""

        def ask() -> "tuple[Any, ...]":
            answer = () if self.equals_anything(target) else self.link.ask("plain", target)
            if type(answer) is not tuple or not answer or classes.is_stand_in(answer[0]):
                return ()
            if is_number(answer[0]) and classes.defines(type(target), "__len__"):
                return ()
            is_both = len(answer) == 2 and type(answer[0]) is list
            return (answer[0], tuple(answer[0])) if is_both else answer[:1]

        if not classes.defines(type(target), "__eq__") or self.link.withheld(target):
            return ()
        values: tuple[Any, ...] = self.once(target, "plain", ask)
        return values

    def plain_value_of(self, target: object, kind: type) -> "tuple[Any, ...]":
        """As `plain_values`, for an object that may equal a list as well as a set."""
        answer = self.once(target, f"plain {kind}", lambda: self.link.ask("plain_of", target, kind))
        is_one = type(answer) is tuple and len(answer) == 1 and type(answer[0]) is kind
        return answer if is_one else ()

    def value(self, target: object) -> "tuple[Any, ...]":
        """Its plain value, or else its number."""
        if values := self.plain_values(target):
            return values[:1]
        if withheld := self.link.withheld(target):
            return withheld[1]
        for name in ("__float__", "__complex__", "__int__", "__index__"):
            if classes.defines(type(target), name):
                try:
                    number = self.said(target, name)
                except TypeError:
                    continue  # As an array of several items says.
                return () if classes.is_stand_in(number) else (number,)
        return ()

    def collection(self, target: object) -> "Any":
        """Its plain value, where that is already known and has items."""
        values = self.known.get((id(target), "plain"), (None, ()))[1]
        return values[0] if values and type(values[0]) in (list, tuple, dict) else None

    def length(self, target: object) -> "Any":
        plain = self.collection(target)
        return self.said(target, "__len__") if plain is None else len(plain)

    def truth(self, target: object) -> "Any":
        kind = type(target)
        is_sized = classes.defines(kind, "__len__")
        if not is_sized and (values := self.plain_values(target)):
            return bool(values[0])
        if classes.defines(kind, "__bool__") and self.collection(target) is None:
            return self.said(target, "__bool__")
        return not is_sized or self.length(target) != 0

    def items(self, target: object) -> Items:
        def start() -> Items:
            kind = type(target)
            length = self.length(target) if classes.defines(kind, "__len__") else None
            is_lazy = classes.defines(kind, "__next__")
            iterator = self.link.ask("special", target, "__iter__")
            return Items(self.link, iterator, length, not is_lazy)

        items: Items = self.once(target, "items", start)
        return items

    def iterate(self, target: "Any", anew: bool = True) -> "Any":
        """With `anew`, an object that can be iterated only once may turn out to be used up."""
        kind = type(target)
        if (plain := self.collection(target)) is not None:
            return iter(plain)
        if classes.defines(kind, "__next__") and not classes.defines(kind, "__len__"):
            if self.link.ask("special", target, "__iter__") is target:
                return target
        items = self.items(target)
        if anew and items.was_read and self.is_spent(target):
            return iter(())
        return items.replay()

    def is_spent(self, target: object) -> bool:
        return self.once(target, "spent", lambda: self.link.ask("is_spent", target)) is True

    def advance(self, target: object) -> "Any":
        """An iterator that has ended stays so."""
        if id(target) in self.ended:
            raise StopIteration
        self.forget(iterators_too=False)
        try:
            return self.link.ask("special", target, "__next__")
        except StopIteration:
            self.ended[id(target)] = target
            raise

    def item(self, target: "Any", key: object) -> "Any":
        """What a sequence has at an index is what a loop over it finds there."""
        kind = type(target)
        if type(key) is int and classes.defines(kind, "__len__") and self.is_sequence(target):
            length = self.length(target)
            if -length <= key < length < LARGEST_BATCH:
                if not classes.defines(kind, "__iter__"):
                    try:
                        return self.said_item(target, key)
                    except IndexError:
                        raise TypeError(
                            "the solution's object is shorter than its length"
                        ) from None
                if (plain := self.collection(target)) is not None:
                    return plain[key]
                items = self.items(target)
                if items.has(key % length):
                    return self.checked_item(target, key, items, items.known[key % length])
        return self.link.request("special", target, "__getitem__", key)

    def checked_item(self, target: object, index: int, items: Items, looped: object) -> "Any":
        """An object that has the index among its items may be a table, which loops over keys."""
        said = self.said_item(target, index)
        if not items.has(LARGEST_BATCH) and all(type(item) is int for item in items.known):
            if index in items.known:
                return said
        if type(said) in SCALARS and type(looped) in SCALARS and repr(said) != repr(looped):
            raise TypeError(f"the solution's object has {said!r} at {index}, but not in a loop")
        return looped

    def said_item(self, target: object, index: int) -> "Any":
        return self.once(
            target, str(index), lambda: self.link.ask("special", target, "__getitem__", index)
        )

    def is_sequence(self, target: object) -> bool:
        """Unless the tests know its class, which may give an index any meaning."""
        if self.link.is_named(type(target)) or classes.defines(type(target), "__next__"):
            return False
        return bool(self.once(target, "sequence", lambda: not hasattr(target, "keys")))
