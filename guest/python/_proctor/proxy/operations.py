"""What one side does with its own objects when the other asks."""

import sys
from itertools import islice

from _proctor.proxy import origins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

SCALARS = frozenset((int, float, str, bytes, bool, type(None)))
MOST_ITEMS_SEARCHED = 200

_event_loops: "dict[int, Any]" = {}


def call(target: "Any", keywords: "tuple[str, ...]", *arguments: object) -> "Any":
    if not keywords:
        return target(*arguments)
    split = len(arguments) - len(keywords)
    return target(*arguments[:split], **dict(zip(keywords, arguments[split:])))


def method(target: object, names: "tuple[str, ...]", *arguments: object) -> "Any":
    """The method's name comes before the keywords."""
    return call(getattr(target, names[0]), names[1:], *arguments)


def special(target: object, name: str, *arguments: object) -> "Any":
    """Finds the method as an operator does: on the class."""
    for base in type(target).__mro__:
        if name in base.__dict__:
            member = base.__dict__[name]
            if hasattr(type(member), "__get__"):
                member = member.__get__(target, type(target))
            return member(*arguments)
    if name == "__array__":  # In place of `__array_interface__`, which names raw memory.
        return __import__("numpy").array(target)
    raise TypeError(f"{type(target).__name__!r} object has no method {name}")


def leave(target: object, name: str, error: "BaseException | None") -> "Any":
    """A traceback cannot cross, so the exception gets one here."""
    if error is None:
        return special(target, name, None, None, None)
    try:
        raise error
    except BaseException:
        return special(target, name, type(error), error, error.__traceback__)


def _signature(function: object) -> "Any":
    from _proctor.proxy import signatures

    return signatures.describe(function)


def _equals_its_like(target: object, kind: type) -> bool:
    """Whether the object equals one of the tests' class that has the same fields."""
    like: object = object.__new__(kind)
    names = getattr(target, "__dict__", None) or getattr(target, "__slots__", ())
    vars(like).update(zip(names, _fields(target)))
    return bool(target == like)


def _equals_anything(target: object) -> bool:
    try:
        return (target == object()) is True
    except Exception:
        return False  # As `self.x == other.x` does.


def _pyplot(name: str, *arguments: object) -> object:
    """There is nothing to close or clear where nothing was drawn."""
    if name.startswith("cl") and "matplotlib.pyplot" not in sys.modules:
        return None
    return origins.imported("matplotlib.pyplot", name)(*arguments)


def _evaluate(module: object, text: str, names: "tuple[Any, ...]") -> object:
    return eval(text, {**(vars(module) if type(module) is origins.MODULE else {}), **dict(names)})


def _await(target: "Any") -> "Any":
    import asyncio
    from _thread import get_ident

    async def finish() -> "Any":
        return await target

    if asyncio._get_running_loop() is not None:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as other_thread:
            return other_thread.submit(asyncio.run, finish()).result()
    # One loop for good, since an object's locks and queues stay bound to the first.
    if get_ident() not in _event_loops:
        _event_loops[get_ident()] = asyncio.new_event_loop()
    return _event_loops[get_ident()].run_until_complete(finish())


def _plain_value(target: "Any") -> "tuple[object, ...]":
    """The plain value that the object says it equals, if any. Two, if a list and a tuple alike."""
    makers: list[Callable[[Any], object]] = [int, float, complex]
    if "fractions" in sys.modules:
        makers.append(lambda x: sys.modules["fractions"].Fraction(x.numerator, x.denominator))
    # An iterator would be used up.
    if not hasattr(target, "__next__"):
        makers += [dict] if hasattr(target, "keys") else []
        makers += [_first_items, lambda x: tuple(_first_items(x)), lambda x: set(_first_items(x))]
    makers += [str, _fields, lambda x: list(_fields(x)), lambda x: _fields(x)[0]]
    # A number that keeps its parts in fields.
    makers += [lambda x: int(float(x)), lambda x: complex(x.real, x.imag), _quotient]
    found: list[object] = []
    for make in makers:
        try:
            value = make(target)
            if (not found or type(value) is tuple) and bool(target == value):
                found.append(value)
        except Exception:
            continue
        if found and type(found[-1]) is not list:
            break
    return tuple(found)


def _plain_value_of(target: "Any", kind: "Any") -> "tuple[object, ...]":
    """The value of this type that the object says it equals, if any."""
    makers: list[Callable[[], object]] = [
        lambda: kind({key: target[key] for key in target.keys()}),
        lambda: kind(_first_items(target)),
        lambda: next(field for field in _fields(target) if type(field) is kind),
    ]
    if kind is str:
        from functools import partial

        # Of a tuple, which no call can change. One of its methods may write it out.
        methods = [name for name in dir(target) if name[0] != "_" and not hasattr(tuple, name)]
        makers = [target.__str__, *(partial(method, target, (name,)) for name in methods)]
    elif not issubclass(kind, dict):
        del makers[0]
    for make in makers:
        try:
            if type(value := make()) is kind and bool(target == value):
                return (value,)
        except Exception:
            continue
    return ()


def _quotient(target: object) -> object:
    top, bottom = _fields(target)
    return top / bottom if top % bottom else top // bottom  # type: ignore[operator]


def _is_fixed(item: object) -> bool:
    kind = type(item)
    return kind in SCALARS or (isinstance(item, tuple) and all(map(_is_fixed, item)))


def _drain(iterator: "Any", count: int, folds: bool) -> "tuple[object, ...]":
    """Whether it has ended, then its next items: with `folds`, up to one that can change."""
    items: list[object] = []
    try:
        while len(items) < count and not (folds and items and not _is_fixed(items[-1])):
            items.append(next(iterator))
    except StopIteration:
        return (True, *items)
    return (False, *items)


def _denied(target: "Any") -> "tuple[int, ...]":
    """The places of those among its first items that the object says are not in it."""
    if hasattr(target, "__next__"):
        return ()
    try:
        items = list(islice(target, MOST_ITEMS_SEARCHED))
        return tuple(at for at, item in enumerate(items) if item not in target)
    except (TypeError, ValueError):
        return ()  # It is searched by something other than its items, such as their keys.


def _first_items(target: "Any") -> "list[object]":
    return list(islice(target, 1_000_000))


def _fields(target: object) -> "tuple[object, ...]":
    names = getattr(target, "__dict__", None) or getattr(target, "__slots__", ())
    return tuple(getattr(target, name) for name in names)


OPERATIONS: "dict[str, Callable[..., Any]]" = {
    "call": call,
    "method": method,
    "special": special,
    "getattr": getattr,
    "setattr": setattr,
    "store": lambda target, name, value: target.__dict__.update({name: value}),
    "delattr": delattr,
    "dir": dir,
    "iter": iter,
    "reversed": reversed,
    "len": len,
    "getitem": lambda target, key: target[key],
    "copy": lambda target: __import__("copy").copy(target),
    "deepcopy": lambda target: __import__("copy").deepcopy(target),
    "await": _await,
    "leave": leave,
    "signature": _signature,
    "plain": _plain_value,
    "plain_of": _plain_value_of,
    "equals_its_like": _equals_its_like,
    "equals_anything": _equals_anything,
    "take": lambda iterator, count: tuple(islice(iterator, count)),
    "drain": _drain,
    "denied": _denied,
    "is_spent": lambda target: not tuple(islice(target, 1)),
    "isinstance": isinstance,
    "issubclass": issubclass,
    "pyplot": _pyplot,
    "evaluate": _evaluate,
}
