"""Mirrors of the other side's classes. Their objects, the stand-ins, forward what is done to them.

A mirror has the original's name, bases and special methods, so `isinstance`, `except`, `callable`
and `iter` work as they do on the original. A stand-in for an object of a subclass of `list`, `str`
or the like also holds the base value.
"""

import sys
from _thread import get_ident

from _proctor.interpreter import WORK_FOLDER
from _proctor.proxy import families
from _proctor.proxy.families import exactly
from _proctor.proxy.format import ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from _proctor.proxy.link import Link


def _special(names: str, prefixes: "tuple[str, ...]" = ("",)) -> "frozenset[str]":
    return frozenset(f"__{prefix}{name}__" for name in names.split() for prefix in prefixes)


# Their operand may be the answer, so the test side has rules for them.
OPERATORS = _special("lt le gt ge contains") | _special(
    "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor", ("", "r", "i")
)
SPECIAL_METHODS = OPERATORS | _special(
    "repr str format bytes bool len iter next reversed getitem setitem delitem missing call eq ne"
    " hash int float complex index neg pos abs invert round trunc floor ceil enter exit await aiter"
    " anext aenter aexit get set delete set_name fspath"
)
# Any other could make a library trust the object: `__array_interface__` names raw memory.
SPECIAL_ATTRIBUTES = _special(
    "name qualname doc dict slots all annotations wrapped version author members self func"
    " defaults match_args abstractmethods"
)
# Classes that no library compares by their parts, so a stand-in may pass for one.
IMITATED = {
    "builtins": ("property", "map", "filter", "zip", "enumerate", "reversed"),
    "collections": ("ChainMap", "UserDict", "UserList", "UserString"),
    "functools": ("partial",),
    "queue": ("Queue", "LifoQueue", "PriorityQueue"),
    "re": ("Match", "Pattern"),
    "_io": ("StringIO", "BytesIO"),
}
INTERFACES = {
    "collections.abc": "_collections_abc",
    "_collections_abc": "_collections_abc",
    "numbers": "numbers",
}


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_users(kind: type) -> bool:
    """Whether it was defined in the working folder, and not in a library."""
    module = sys.modules.get(str(kind.__module__))
    return str(getattr(module, "__file__", "")).startswith(WORK_FOLDER + "/")


def is_importable(kind: type) -> bool:
    if is_mirror(kind) or is_users(kind):
        return False
    return getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind


def is_mirror(value: object) -> bool:
    return type(value) is Mirror or type(value) is EnumMirror


def is_stand_in(value: object) -> bool:
    return is_mirror(type(value))


def link_of(stand_in: object) -> "Link":
    link: Link = stand_in.__link__  # type: ignore[attr-defined]
    return link


def get_attribute(self: object, name: str) -> "Any":
    link = link_of(self)
    if (is_special(name) and name not in SPECIAL_ATTRIBUTES) or link.coder == get_ident():
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
    return link.attribute(self, name)


def _set_attribute(self: "Any", name: str, value: object) -> None:
    if is_special(name) or link_of(self).coder == get_ident():
        base: Any = type if is_mirror(self) else object
        (BaseException if isinstance(self, BaseException) else base).__setattr__(self, name, value)
    else:
        link_of(self).request("setattr", self, name, value)


def _call(self: object, /, *arguments: object, **keywords: object) -> "Any":
    return link_of(self).call("call", self, tuple(keywords), *arguments, *keywords.values())


def _operation(name: str) -> "Callable[..., Any]":
    return lambda self, *arguments: link_of(self).request(name, self, *arguments)


def _hash(self: object) -> int:
    link = link_of(self)
    if link.coder == get_ident():
        return link.table.hashes.get(id(self), id(self))
    code: int = link.request("special", self, "__hash__")
    link.table.hashes[id(self)] = code
    return code


def _equal(self: object, other: object) -> "Any":
    link = link_of(self)
    # Keys that arrive together are distinct, and no question can be asked in the middle of a frame.
    return self is other if link.coder == get_ident() else link.equal(self, other)


def _not_equal(self: "Any", other: object) -> "Any":
    equal = self.__eq__(other)
    return equal if equal is NotImplemented else not equal


def _forwarder(name: str) -> "Any":
    if name in OPERATORS:
        return lambda self, *operands: link_of(self).operate(self, name, operands)
    return lambda self, *arguments: link_of(self).request("special", self, name, *arguments)


def _leave(name: str) -> "Any":
    return lambda self, kind, error, traceback: link_of(self).leave(self, name, error, traceback)


def _bind(self: object, instance: object, owner: object = None) -> object:
    return self if instance is None else type(_call.__get__(self))(self, instance)


def _await(self: object) -> "Any":
    """The other side runs it to its end, on an event loop of its own."""
    yield from ()
    return link_of(self).request("await", self)


def _throw(self: object, error: BaseException, *_: object) -> None:
    raise error


class Forwarded:
    """An attribute that the mirror would otherwise find on itself or on its builtin base."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> "Any":
        return get_attribute(owner if instance is None else instance, self.name)


class Mirror(type):
    __call__ = _call
    __getattr__ = get_attribute
    __setattr__ = _set_attribute
    __delattr__ = _operation("delattr")
    __dir__ = _operation("dir")


class EnumMirror(Mirror):
    __iter__ = _operation("iter")
    __reversed__ = _operation("reversed")
    __len__ = _operation("len")
    __getitem__ = _operation("getitem")

    def __bool__(cls) -> bool:
        return True


ON_EVERY_MIRROR = {
    "__getattr__": get_attribute,
    "__setattr__": _set_attribute,
    "__delattr__": _operation("delattr"),
    "__dir__": _operation("dir"),
    "__class_getitem__": classmethod(_operation("getitem")),
    "__copy__": _operation("copy"),
    "__deepcopy__": lambda self, memo: link_of(self).request("deepcopy", self),
    "__dict__": property(lambda self: get_attribute(self, "__dict__")),
    "__doc__": Forwarded("__doc__"),
    "__annotations__": Forwarded("__annotations__"),
}
METHODS = {
    "__call__": _call,
    "__hash__": _hash,
    "__eq__": _equal,
    "__ne__": _not_equal,
    "__await__": _await,
    "__exit__": _leave("__exit__"),
    "__aexit__": _leave("__aexit__"),
}


def describe(kind: type) -> "tuple[Any, ...]":
    """Its names, whether it has members, the methods that it defines, and those it turns off."""
    family = families.family_of(kind)
    base = family.base if family else BaseException if issubclass(kind, BaseException) else object
    defined: list[str] = []
    disabled: list[str] = []
    for name, member in kind.__dict__.items():
        if name in SPECIAL_METHODS:
            (disabled if member is None else defined).append(name)
        elif type(name) is str and not name.startswith("_") and hasattr(base, name):
            defined.append(name)
    names = kind.__name__, kind.__qualname__, str(kind.__module__)
    return (*names, hasattr(type(kind), "__iter__"), tuple(defined), tuple(disabled))


def _loaded_exception(module: str, name: str) -> "type | None":
    """An exception of a library or a support file, if this side has imported it by itself."""
    if module.startswith(("unittest", "_pytest", "_proctor", "__main__")):
        return None
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if type(found) is type and issubclass(found, BaseException) else None


def _usable_bases(bases: "tuple[Any, ...]") -> "tuple[type, ...]":
    usable = []
    for base in bases:
        family = families.BY_BASE.get(base)
        if is_mirror(base) or (family and family.subclasses):
            usable.append(base)
        elif type(base) is type and issubclass(base, BaseException):
            if not base.__module__.startswith("unittest"):
                usable.append(base)
    return tuple(usable)


def _imitate(module: str, name: str, members: "dict[str, Any]") -> None:
    """So that `isinstance(x, re.Match)`, method binding and asyncio accept the stand-in."""
    whole_name = f"{module}.{name}"
    if whole_name == "builtins.function":
        members["__get__"] = _bind
    elif whole_name == "builtins.coroutine":
        members.update(send=lambda self, _: next(_await(self)), throw=_throw, close=lambda _: None)
    elif whole_name == "builtins.module":
        members["__class__"] = property(lambda self: type(sys))
    elif whole_name == "builtins.generator":
        members["__class__"] = property(lambda self: type(_await(self)))
    elif name in IMITATED.get(module, ()):
        members["__class__"] = property(
            lambda self: getattr(sys.modules.get(module), name, type(self))
        )


def mirror(link: "Link", description: "Any", bases: "tuple[Any, ...]") -> type:
    name, qualified_name, module, has_members, defined, disabled = exactly(tuple, description)
    if loaded := _loaded_exception(exactly(str, module), exactly(str, name)):
        return loaded
    members: dict[str, Any] = {"__qualname__": qualified_name, "__module__": module}
    members.update(ON_EVERY_MIRROR, __link__=link)
    for member in exactly(tuple, defined):
        if exactly(str, member) in SPECIAL_METHODS:
            members[member] = METHODS.get(member) or _forwarder(member)
        elif member.startswith("_"):
            raise ProtocolError("a class that overrides a special name")
        elif member != "with_traceback":
            members[member] = Forwarded(member)
    members.update(dict.fromkeys(SPECIAL_METHODS.intersection(exactly(tuple, disabled))))
    _imitate(module, name, members)

    bases = _usable_bases(bases)
    made = type.__new__(EnumMirror if has_members is True else Mirror, name, bases, members)
    family = families.family_of(made)
    if family and family.base.__hash__ and made.__hash__:  # type: ignore[truthy-function]
        made.__hash__ = family.base.__hash__  # type: ignore[method-assign]
    if module in INTERFACES:
        interface = getattr(__import__(INTERFACES[module]), name, None)
        if type(interface).__name__ == "ABCMeta":
            interface.register(made)  # type: ignore[union-attr]
    return made
