"""An iterator of the tests that nothing else can see, so the solution may take its items ahead."""

from itertools import chain, islice

from _proctor.proxy.family import Family

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

BATCH = 256


class Batches:
    def __init__(self, items: "Iterator[Any]") -> None:
        self.items = items

    def __iter__(self) -> "Batches":
        return self

    def __next__(self) -> "Any":
        return next(self.items)


FAMILY = Family(
    Batches,
    lambda batches: (lambda: tuple(islice(batches.items, BATCH)),),
    lambda cls, take: chain.from_iterable(iter(take, ())),
    subclasses=False,
)
