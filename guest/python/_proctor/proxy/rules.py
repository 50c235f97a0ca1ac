"""What the tests may do with a stand-in without telling the solution the answer.

In `abs(f(x) - 0.5) < 1e-6` or `f(x) == [1, 2]` the other operand is the answer. So it stays here,
and the stand-in is replaced by the one plain value that it stands for, which the solution has to
name without knowing what it is compared with.
"""

import _operator
import sys

from _proctor.failures import users_file
from _proctor.proxy import classes, families

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any

    from _proctor.proxy.test_side import TestSide

RENAMED = {"divmod": divmod, "pow": pow, "and": _operator.and_, "or": _operator.or_}
DECOY = type("Decoy", (), {})()


def _is_named(link: "TestSide", target: object) -> bool:
    return issubclass(type(target), link.named_classes)


def _plain_values(link: "TestSide", target: object) -> "tuple[Any, ...]":
    """Asked once between two other requests, so `x in (1, 2, 3)` gives the solution one guess."""
    known = link.plain_values
    if id(target) not in known:
        answer = link.request("plain", target)
        values = answer[:1] if type(answer) is tuple else ()
        if values and len(answer) == 2 and type(values[0]) is list:
            values += (tuple(values[0]),)
        known[id(target)] = () if values and classes.is_stand_in(values[0]) else values
        link.plain_values = known
    return known[id(target)]


def _operand_value(link: "TestSide", target: "Any") -> "tuple[Any, ...]":
    """Its plain value, or else its number; and in `1 < x < 2` the same both times."""
    kind = type(target)
    if _defines(kind, "__eq__") and (values := _plain_values(link, target)):
        return values
    known = link.plain_values
    for number in (float, complex, int):
        if -id(target) not in known and _defines(kind, f"__{number.__name__}__"):
            known[-id(target)] = (number(target),)
            link.plain_values = known
    return known.get(-id(target), ())


def _equals_anything(link: "TestSide", target: object) -> bool:
    number = link.table.numbers[id(target)]
    if number not in link.equals_decoy:
        try:
            answer = link.request("special", target, "__eq__", DECOY)
            link.equals_decoy[number] = answer is not NotImplemented and bool(answer)
        except Exception:
            link.equals_decoy[number] = False  # As `self.x == other.x` does.
    return link.equals_decoy[number]


def equal(link: "TestSide", target: object, other: object) -> "Any":
    family = families.family_of(type(target))
    if classes.is_stand_in(other) and (not family or _is_named(link, target)):
        answer = link.request("special", target, "__eq__", other)
        if answer is NotImplemented or answer is False or not _equals_anything(link, target):
            return answer
        if not family:
            return target is other
    if family:
        return family.base.__eq__(target, other)
    if other is None or not families.family_of(type(other)):
        return NotImplemented
    for value in _plain_values(link, target):
        if value == other:
            return True
    return NotImplemented


def _is_tolerance_check(name: str, caller: "FrameType") -> bool:
    """A subtraction in `assertAlmostEqual` or the like, or one that is written `abs(a - b)`."""
    if name not in ("__sub__", "__rsub__"):
        return False
    from _proctor.testing import intent

    filename = users_file(caller.f_code.co_filename)
    return filename is None or intent.measures_distance(filename, caller.f_lineno)


def _apply(name: str, value: object, operands: "tuple[Any, ...]") -> "Any":
    word = name.strip("_")
    reflected = word.startswith("r") and word != "rshift"
    if reflected or word.startswith("i"):
        word = word[1:]
    function: Any = RENAMED.get(word) or getattr(_operator, word)
    return function(*operands, value) if reflected else function(value, *operands)


def operate(
    link: "TestSide", target: "Any", name: str, operands: "tuple[Any, ...]", caller: "FrameType"
) -> "Any":
    kind = type(target)
    family = families.family_of(kind)
    iterates = name == "__contains__" and _defines(kind, "__iter__")
    if all(map(classes.is_stand_in, operands)) and not iterates:
        return link.request("special", target, name, *operands)
    if _is_named(link, target) and not _is_tolerance_check(name, caller):
        return link.request("special", target, name, *operands)
    if family:
        method = getattr(family.base, name, None)
        return method(target, *operands) if method else NotImplemented
    if iterates:
        return operands[0] in iter(target)
    if values := _operand_value(link, target):
        return _apply(name, values[0], operands)
    raise TypeError(
        f"sealed tests do not hand a plain value to {kind.__name__}.{name} here, since it may be"
        " the answer; import the class in the tests, or run with --integrity shared"
    )


def _defines(kind: type, name: str) -> bool:
    """On the class itself: a mirror's own class has special methods too."""
    return any(base.__dict__.get(name) for base in kind.__mro__[:-1])


def local_attribute(link: "TestSide", target: "Any", name: str) -> "Any":
    """The base value's own method, where an override would be handed the answer; or None."""
    family = families.family_of(type(target))
    if name == "difference":
        caller: FrameType | None = sys._getframe()
        while caller and caller.f_code.co_filename.startswith("<proctor>"):
            caller = caller.f_back
        if caller and caller.f_code.co_name == "assertSetEqual":
            return set(target).difference
    if family and not family.read and not _is_named(link, target):
        method = getattr(family.base, name, None)
        if callable(method) and hasattr(method, "__get__"):
            return method.__get__(target)
    return None


def leave(answer: "Any", name: str, error: object, traceback: "TracebackType | None") -> "Any":
    """The solution's `__exit__` may swallow an exception, but not if that skips an assertion."""
    from _proctor.testing import intent

    filename = traceback and users_file(traceback.tb_frame.f_code.co_filename)
    if not (traceback and filename and intent.skips_assertion(filename, traceback.tb_lineno)):
        if not isinstance(error, AssertionError):
            return answer

    async def refuse() -> None:
        await answer

    return refuse() if name == "__aexit__" else None
