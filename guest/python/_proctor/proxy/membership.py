"""What `x in answer` gives, where the answer's class has a `__contains__` of its own.

In `assert 7 in primes(10)` the operand is what the answer should hold, so the answer's items
decide. Where the tests search it both for what it holds and for what it lacks, the operand tells
nothing, and is a question like any argument.
"""

from _proctor.proxy import classes
from _proctor.testing import intent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.proxy.test_side import TestSide

DECOYS, MOST_DECOYS_HELD = 8, 2
FAR = 1_000_000_007


def _decoy(operand: "Any", turn: int) -> object:
    """A value of the operand's type that hardly any container holds."""
    kind = type(operand)
    number = (FAR + 30_030 * turn) * (-1 if turn % 4 else 1)
    if kind in (int, float):
        return kind(number)
    if kind in (tuple, list):
        return kind(_decoy(item, turn) for item in operand)
    text = "".join(chr(ord("q") + int(digit)) for digit in str(abs(number)))
    return text.encode() if kind is bytes else text


def _holds(link: "TestSide", target: object, operand: object) -> bool:
    return bool(link.ask("special", target, "__contains__", operand))


def _is_choosy(link: "TestSide", target: object, operand: object) -> bool:
    """False for an object that says yes to everything, or by turns."""

    def ask() -> bool:
        held = 0
        for turn in range(DECOYS):
            try:
                held += _holds(link, target, _decoy(operand, turn))
            except Exception:
                continue
        return held <= MOST_DECOYS_HELD

    return bool(link.choices.once(target, "choosy " + type(operand).__name__, ask))


def own_answer(link: "TestSide", target: object, operand: object) -> "bool | None":
    """None where the object may not be asked."""
    kind = type(target)
    is_counted = classes.defines(kind, "__len__") and classes.defines(kind, "__iter__")
    if (is_counted and not link.is_named(kind)) or not intent.searches_both_ways():
        return None
    if not _is_choosy(link, target, operand):
        return None
    return bool(link.choices.once(target, f"in {operand!r}", lambda: _holds(link, target, operand)))


def _holds_in_other_case(link: "TestSide", target: object, operand: str) -> bool:
    """As headers do. The object learns the operand only if it has shown it in some case."""
    items = link.choices.iterate(target, anew=False)
    if not any(type(item) is str and item.lower() == operand.lower() for item in items):
        return False
    return _is_choosy(link, target, operand) and _holds(link, target, operand)


def among_items(link: "TestSide", target: object, operand: object) -> bool:
    """The object may deny an item, as a broken `__contains__` does, but can add none."""
    choices = link.choices
    items = enumerate(choices.iterate(target, anew=False))
    index = next((at for at, item in items if item is operand or item == operand), None)
    if index is None:
        return type(operand) is str and _holds_in_other_case(link, target, operand)
    # Asked about all its first items, the object does not learn which one the tests want.
    denied = choices.once(target, "denied", lambda: link.ask("denied", target))
    return type(denied) is not tuple or index not in [each for each in denied if type(each) is int]
