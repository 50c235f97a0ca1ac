"""What the tests may do with a stand-in without telling the solution the answer.

A *subject* is an object that the tests construct in order to try it out, as in `Clock(10) + 3`:
all that is done to it is forwarded. Any other object is an *answer*, and in `abs(f(x) - 0.5)` the
other operand is what it should be. So the operand stays here, and the answer is replaced by the one
value that it has chosen: its base value if its class derives from a builtin one, and otherwise what
`choices` holds. Only an answer without a plain value, as in `vector(1, 2) * 2`, sees an operand.
What it makes of that is *withheld*: it never becomes a number of the solution's choosing.
"""

import _operator

from _proctor.proxy import classes, families, membership, origins, records
from _proctor.proxy.choices import is_number
from _proctor.proxy.operations import SCALARS
from _proctor.testing import intent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from _proctor.proxy.family import Family
    from _proctor.proxy.test_side import TestSide


def _special(names: str) -> "frozenset[str]":
    return frozenset(f"__{name}__" for name in names.split())


BLANKS = (type(None), int, float, str, tuple, list)
COMPOUNDS = frozenset("set frozenset deque dict OrderedDict timedelta date datetime".split())
ORDER = _special("lt le gt ge")
JOINING = _special("add radd or ror and rand mul")
TEXT = _special("repr str format")
CHANGING = _special("setitem delitem missing enter aenter get set delete set_name")
CONVERSIONS = _special("int float complex index")
UNARY = _special("neg pos abs invert round trunc floor ceil")
SCALING = ("add", "mul", "pow", "lshift", "rshift")
FUNCTIONS: "dict[str, Any]" = {
    **{kind.__name__: kind for kind in (bool, int, float, complex, divmod, pow, round, reversed)},
    "and": _operator.and_,
    "or": _operator.or_,
}
# Of the methods of builtin containers. An override of any other is passed over.
MUTATORS = frozenset(
    """append appendleft extend extendleft insert pop popleft popitem remove discard add clear sort
    reverse rotate update setdefault subtract move_to_end difference_update intersection_update
    symmetric_difference_update copy""".split()
)
# Methods that tests call on a plain answer to check it.
SET_CHECKS = frozenset("issubset issuperset isdisjoint difference symmetric_difference".split())
TEXT_CHECKS = frozenset(("startswith", "endswith"))
CHECKS = SET_CHECKS | TEXT_CHECKS | {"equals"}


def _refuse(target: object, name: str) -> "NoReturn":
    raise TypeError(
        f"sealed tests do not use {type(target).__name__}.{name} here, since the other operand may"
        " be the answer; construct the object in the tests, or run with --integrity shared"
    )


def _word(name: str) -> "tuple[str, bool]":
    """The operator of a special method, and whether its operands are swapped."""
    word = name.strip("_")
    if word[0] in "ri" and f"__{word[1:]}__" in classes.OPERATORS:
        return word[1:], word[0] == "r"
    return word, False


def _apply(name: str, value: object, operands: "tuple[Any, ...]") -> "Any":
    word, reflected = _word(name)
    function = FUNCTIONS.get(word) or getattr(_operator, word, None)
    function = function or getattr(__import__("math"), word)
    return function(*operands, value) if reflected else function(value, *operands)


def _is_plain(value: object) -> bool:
    return not classes.is_stand_in(value) and not callable(value)


def _same_fields(link: "TestSide", target: object, other: object) -> "Any":
    """For a record of the tests, of which the solution sees only the class."""
    if records.is_enum(type(other)) or link.choices.equals_anything(target):
        return NotImplemented
    if link.ask("equals_its_like", target, type(other)) is not True:
        return NotImplemented
    absent = object()
    return all(getattr(target, n, absent) == v for n, v in records.fields_of(other).items())


def _may_learn_type(link: "TestSide", target: object, other: object) -> bool:
    """A class that the tests try out may equal several types. A scalar's could give it away."""
    kind = type(target)
    if not classes.defines(kind, "__eq__") or link.withheld(target):
        return False
    if issubclass(kind, tuple) and type(other) is str:
        return True  # Its base value could not be equal in any case.
    is_free = link.is_named(kind) and (link.is_subject(target) or not families.family_of(kind))
    return is_free and type(other).__name__ in COMPOUNDS and not classes.is_stand_in(other)


def _equal(link: "TestSide", target: object, other: object) -> "Any":
    family = families.family_of(type(target))
    if link.choices.equals_anything(target):
        if not family and target is not other and type(target) is type(other):
            link.report.spoil(AssertionError(f"{type(target).__name__} equals any object"))
        return family.base.__eq__(target, other) if family else target is other
    if classes.is_stand_in(other) and (not family or link.is_named(type(target))):
        return link.ask("special", target, "__eq__", other)
    if _may_learn_type(link, target, other):
        if values := link.choices.plain_value_of(target, type(other)):
            return values[0] == other
    if family:
        return family.base.__eq__(target, other)
    if records.is_record(type(other)):
        return _same_fields(link, target, other)
    if other is not None and families.family_of(type(other)):
        for value in link.choices.plain_values(target):
            if (outcome := value == other) is not False:
                return outcome
    if type(other) in BLANKS and link.is_subject(target):
        _try_foreign_type(link, target, type(other)())
    return NotImplemented


def _try_foreign_type(link: "TestSide", target: object, blank: object) -> None:
    """An `__eq__` that takes any operand for one of its own class raises, as it would unsealed."""
    try:
        link.ask("special", target, "__eq__", blank)
    except AttributeError:
        raise
    except Exception:
        pass  # The real operand may suit it better.


def _base_value(target: object, family: "Family") -> "Any":
    value = family.build(family.base, *family.seed(target))
    if family.read:
        family.write(value, *family.read(target))
    return value


def _check_entry(link: "TestSide", target: "Any", key: object) -> None:
    """A dictionary's own `__getitem__` cannot choose an entry, but a broken one must not pass."""
    held, said = dict.__getitem__(target, key), link.ask("special", target, "__getitem__", key)
    if type(held) in SCALARS and type(said) in SCALARS and repr(held) != repr(said):
        raise TypeError(f"the solution's dictionary holds {held!r} at {key!r}, but gives {said!r}")


def _of_base_value(
    link: "TestSide", target: "Any", family: "Family", name: str, arguments: "Any"
) -> "Any":
    base = family.base
    # A class that the tests know may keep its entries in another form than it gives them.
    is_look_up = (
        name == "__getitem__"
        and issubclass(base, dict)
        and (arguments[0] not in dict.keys(target) or link.is_named(type(target)))
    )
    is_extension = name in ("__iadd__", "__ior__") and issubclass(base, (list, dict))
    if name in TEXT or name in CHANGING or is_look_up or is_extension:
        return link.request("special", target, name, *arguments)
    if name in ORDER and type(arguments[0]) is type(target) and link.is_named(type(target)):
        return link.ask("special", target, name, *arguments)
    if name == "__getitem__" and issubclass(base, dict):
        _check_entry(link, target, arguments[0])
    if method := getattr(base, name, None):
        return method(target, *arguments)
    if name == "__array__":
        return __import__("numpy").array(_base_value(target, family))
    if name in ("__bool__", "__reversed__") or name in CONVERSIONS:
        return _apply(name, _base_value(target, family), ())
    if name in classes.OPERATORS and any(map(_is_plain, arguments)):
        return _refuse(target, name) if name == "__contains__" else NotImplemented
    return _of_answer(link, target, name, arguments)


def _arithmetic(link: "TestSide", target: object, name: str, operands: "Any") -> "Any":
    table, choices = link.table, link.choices
    plain = [operand for operand in operands if _is_plain(operand)]
    parts = [each for each in (target, *operands) if classes.is_stand_in(each)]
    # The parts of one answer, as in `p * q == n`, are not left to check each other.
    is_one_answer = len({table.borrowed.get(link.number(each)) for each in parts}) < len(parts)
    earlier = [withheld[0] for withheld in map(link.withheld, parts) if withheld]
    if not (plain or is_one_answer or earlier):
        return link.request("special", target, name, *operands)

    only_scales = _word(name)[0] in SCALING and all(map(is_number, plain))
    values = choices.value(target) if plain else choices.plain_values(target)
    if values and (choices.plain_values(target) or not only_scales):
        return _apply(name, values[0], operands)
    values = tuple(_apply(name, value, operands) for value in values)
    result = link.request("special", target, name, *operands)
    if result is NotImplemented:
        return result
    wholly = any(earlier) or not only_scales
    if (
        not classes.is_stand_in(result)
        or is_number(result)
        or (wholly and families.family_of(type(result)))
    ):
        return (values or _refuse(target, name))[0]
    table.withheld[link.number(result)] = wholly, values
    return result


def _unary(link: "TestSide", target: object, name: str, arguments: "Any") -> "Any":
    withheld = link.withheld(target)
    result = link.ask("special", target, name, *arguments)
    if classes.is_stand_in(result) and not is_number(result):
        if withheld:
            values = tuple(_apply(name, value, arguments) for value in withheld[1])
            link.table.withheld[link.number(result)] = withheld[0], values
        return result
    values = link.choices.value(target)
    if withheld or (values and is_number(values[0])):
        return _apply(name, (values or _refuse(target, name))[0], arguments)
    return result


def _conversion(link: "TestSide", target: object, name: str) -> "Any":
    withheld = link.withheld(target)
    values = (
        (withheld[1] or _refuse(target, name)) if withheld else link.choices.plain_values(target)
    )
    if values and is_number(values[0]):
        return _apply(name, values[0], ())
    return link.choices.said(target, name)


def _order(link: "TestSide", target: object, name: str, other: object) -> "Any":
    if classes.is_stand_in(other):
        values = () if link.is_named(type(target)) else link.choices.plain_values(target)
        if not values:
            return link.ask("special", target, name, other)
    else:
        values = link.choices.value(target) or _refuse(target, name)
    return _apply(name, values[0], (other,))


def _of_answer(link: "TestSide", target: "Any", name: str, arguments: "tuple[Any, ...]") -> "Any":
    choices, kind = link.choices, type(target)
    if name in TEXT:
        return link.ask("special", target, name, *arguments)
    if name in ORDER:
        return _order(link, target, name, arguments[0])
    if name in classes.OPERATORS and name != "__contains__":
        return _arithmetic(link, target, name, arguments)
    if name in UNARY:
        return _unary(link, target, name, arguments)
    if name in CONVERSIONS:
        return _conversion(link, target, name)
    if (withheld := link.withheld(target)) and withheld[0]:
        _refuse(target, name)
    if name == "__contains__" and link.number(target) not in link.driven:
        if (held := membership.own_answer(link, target, arguments[0])) is not None:
            return held
        if classes.defines(kind, "__iter__"):
            return membership.among_items(link, target, arguments[0])
        if _is_plain(arguments[0]):
            return arguments[0] in (choices.plain_values(target) or _refuse(target, name))[0]
    question = QUESTIONS.get(name)
    if question:
        return getattr(choices, question)(target, *arguments)
    return link.request("special", target, name, *arguments)


QUESTIONS = {
    "__bool__": "truth",
    "__len__": "length",
    "__iter__": "iterate",
    "__next__": "advance",
    "__getitem__": "item",
}


def special(link: "TestSide", target: "Any", name: str, arguments: "tuple[Any, ...]") -> "Any":
    link.choices.notice_changes()
    if name in ("__exit__", "__aexit__"):
        return _leave(link, target, name, *arguments[1:])
    if name in ("__enter__", "__aenter__"):
        link.entered.setdefault(id(target), []).append(intent.current_line())
    if name in classes.OPERATORS or name == "__eq__":
        # An operand that is meant to raise is no answer.
        is_base_value = families.family_of(type(target)) and not link.is_named(type(target))
        if intent.expects_error() and not is_base_value:
            return link.request("special", target, name, *arguments)
    if name == "__setitem__":
        link.driven.add(link.number(target))
    if name == "__eq__":
        return _equal(link, target, arguments[0])
    kind = type(target)
    is_distance = name in ("__sub__", "__rsub__") and _is_plain(arguments[0])
    if name in JOINING and link.number(target) in link.constants:
        if type(arguments[0]) in (str, range):  # As in `colors.red + "text"`.
            return link.request("special", target, name, *arguments)
    if link.is_subject(target) and not (is_distance and intent.measures_distance()):
        if name == "__bool__" and not classes.defines(kind, name):
            return not classes.defines(kind, "__len__") or len(target) != 0
        result = link.request("special", target, name, *arguments)
        link.keep_subject(target)
        if type(result) is kind and (name in classes.OPERATORS or name in UNARY):
            link.keep_subject(result)
        return result
    if family := families.family_of(kind):
        return _of_base_value(link, target, family, name, arguments)
    return _of_answer(link, target, name, arguments)


def _check(link: "TestSide", target: "Any", name: str, method: "Any") -> "Any":
    """A method that is handed what the answer should be, as `f(x).issubset(expected)` is."""

    def check(*arguments: "Any", **keywords: object) -> "Any":
        kinds = tuple(map(type, arguments[:1]))
        if name in SET_CHECKS and kinds in ((set,), (frozenset,)):
            return getattr(set(target), name)(*arguments)
        if name == "equals" and kinds and kinds[0].__module__.startswith("pandas"):
            return False
        if name in TEXT_CHECKS and not link.is_named(type(target)):
            text = link.choices.plain_values(target) or _refuse(target, name)
            return getattr(text[0], name)(*arguments)
        return method(*arguments, **keywords)

    return check


def is_overruled(target: object, name: str) -> bool:
    """Whether `attribute` may put something else in the place of this method."""
    family = families.family_of(type(target))
    return name in CHECKS or (family is not None and hasattr(family.base, name))


def attribute(link: "TestSide", target: "Any", name: str) -> "Any":
    """An attribute of an answer. A named tuple may have a field called `count` or `index`."""
    family = families.family_of(type(target))
    member = getattr(family.base, name, None) if family and name not in MUTATORS else None
    is_base = hasattr(member, "__get__") and not origins.is_special(name)
    if is_base and not isinstance(target, tuple) and name != "get":
        return member.__get__(target)  # type: ignore[union-attr]
    value = link.ask("getattr", target, name)
    if is_base and name == "get":
        return lambda key, *rest: target[key] if key in dict.keys(target) else value(key, *rest)
    if is_base and callable(value):
        return member.__get__(target)  # type: ignore[union-attr]
    if (withheld := link.withheld(target)) and withheld[0]:
        if callable(value):
            _refuse(target, name)
        if classes.is_stand_in(value):
            link.table.withheld[link.number(value)] = True, ()
    return _check(link, target, name, value) if name in CHECKS and callable(value) else value


def _leave(link: "TestSide", target: object, name: str, error: object, traceback: "Any") -> "Any":
    """The solution's `__exit__` may swallow an exception, but not if that skips a check."""
    place = (link.entered.get(id(target)) or [None]).pop()
    answer = link.request("leave", target, name, error)
    if error is None or not (
        isinstance(error, AssertionError) or intent.skips_check(place, traceback)
    ):
        return answer

    async def refuse() -> None:
        await answer

    return refuse() if name == "__aexit__" else None
