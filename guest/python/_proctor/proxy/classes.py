"""Mirrors of the other side's classes. Their objects, the stand-ins, forward what is done to them.

A mirror has the original's name, bases and special methods, so `isinstance`, `except`, `callable`
and `iter` work as they do on the original. A stand-in for an object of a subclass of `list`, `str`
or the like also holds the base value.
"""

import sys
from _thread import get_ident

from _proctor.proxy import families, origins
from _proctor.proxy.family import exactly
from _proctor.proxy.format import ProtocolError
from _proctor.proxy.namespace import Attributes, Namespace
from _proctor.proxy.origins import is_special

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
    " anext aenter aexit get set delete set_name fspath array"
)
# Any other could make a library trust the object: `__array_interface__` names raw memory.
SPECIAL_ATTRIBUTES = _special(
    "name qualname doc dict slots all annotations wrapped version author members self func"
    " module match_args abstractmethods license version_info"
)
# A stand-in never passes for an object of these, which libraries trust with both sides of a check.
NEVER_IMITATED = ("unittest", "_pytest", "pytest", "_proctor", "__main__", "pandas.core.generic")
RENAMING = _special("name qualname doc module")
PATCHERS = ("unittest.mock", "_pytest.monkeypatch")
INTERFACES = {
    "collections.abc": "_collections_abc",
    "_collections_abc": "_collections_abc",
    "numbers": "numbers",
}
REGISTRIES = (
    *(("_collections_abc", m + n) for n in ("Mapping", "Sequence", "Set") for m in ("", "Mutable")),
    *(("numbers", name) for name in ("Number", "Complex", "Real", "Rational", "Integral")),
)


def is_mirror(value: object) -> bool:
    return type(value) is Mirror or type(value) is EnumMirror


def is_stand_in(value: object) -> bool:
    return is_mirror(type(value))


def defines(kind: type, name: str) -> bool:
    """Whether the other side's class, or a mirrored base of it, has this method."""
    return name in getattr(kind, "__defined__", ())


def link_of(stand_in: object) -> "Link":
    link: Link = stand_in.__link__  # type: ignore[attr-defined]
    return link


def get_attribute(self: object, name: str) -> "Any":
    link = link_of(self)
    is_closed = is_special(name) and name not in SPECIAL_ATTRIBUTES
    if link.coder == get_ident() or (is_closed and not link.is_metadata(self, name)):
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
    return link.attribute(self, name)


def _set_attribute(self: "Any", name: str, value: object) -> None:
    has_names = callable(self) if link_of(self).trusted else type(self).__name__ == "function"
    is_local = is_special(name) and not (name in RENAMING and has_names)
    if is_local or link_of(self).coder == get_ident():
        base: Any = type if is_mirror(self) else object
        (BaseException if isinstance(self, BaseException) else base).__setattr__(self, name, value)
    elif not sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
        link_of(self).request("setattr", self, name, value)
    elif not is_stand_in(value):  # A package of the solution may hold a module of the tests.
        object.__setattr__(self, name, value)


def _call(self: object, /, *arguments: object, **keywords: object) -> "Any":
    return link_of(self).call("call", self, tuple(keywords), *arguments, *keywords.values())


def _operation(name: str) -> "Callable[..., Any]":
    return lambda self, *arguments: link_of(self).request(name, self, *arguments)


def _hash(self: object) -> int:
    link = link_of(self)
    if link.coder == get_ident():
        return link.table.hashes.get(id(self), id(self))
    code: int = link.ask("special", self, "__hash__")
    link.table.hashes[id(self)] = code
    return code


def _equal(self: object, other: object) -> "Any":
    link = link_of(self)
    # Keys that arrive together are distinct, and no question can be asked in the middle of a frame.
    return self is other if link.coder == get_ident() else link.special(self, "__eq__", (other,))


def _not_equal(self: "Any", other: object) -> "Any":
    equal = self.__eq__(other)
    if equal is NotImplemented:
        return equal
    if defines(type(self), "__ne__") and is_stand_in(other) and link_of(self).coder != get_ident():
        link_of(self).check_inequality(self, other, bool(equal))
    return not equal


def _forwarder(name: str) -> "Any":
    return lambda self, *arguments: link_of(self).special(self, name, arguments)


def _array(self: object, dtype: object = None, copy: object = None) -> "Any":
    array = link_of(self).special(self, "__array__", ())
    return array if dtype is None else array.astype(dtype)


def _bind(self: object, instance: object, owner: object = None) -> object:
    return self if instance is None else origins.METHOD(self, instance)


def _await(self: object) -> "Any":
    """The other side runs it to its end, on an event loop of its own."""
    yield from ()
    return link_of(self).request("await", self)


def _unpicklable(self: object, protocol: object) -> None:
    raise TypeError(f"a {type(self).__name__} of the other process cannot be pickled")


def _throw(self: object, error: BaseException, *_: object) -> None:
    raise error


def _library_class(kind: type) -> "type | None":
    """This side's own class that a mirror is named after, if it has imported one by itself."""
    module, path = str(kind.__module__), kind.__qualname__
    found = UNNAMED.get(f"{module}.{path}") or origins.loaded(module, path)
    if not issubclass(type(found), type) or is_mirror(found) or module.startswith(NEVER_IMITATED):
        return None
    if path == "partial" and not link_of(kind).trusted:
        return None  # Its parts, which the solution would go on to read, stay with the tests.
    is_copied = issubclass(found, (type, BaseException)) or families.family_of(found)
    return None if is_copied or found is object else found


def _apparent_class(self: object) -> type:
    """So that `isinstance(x, plt.Axes)` holds. Code that spells `__class__` means no base."""
    is_spelled = "__class__" in sys._getframe(1).f_code.co_names
    for base in type(self).__mro__[: 1 if is_spelled else -1]:
        if is_mirror(base) and (found := _library_class(base)):
            return found
    return type(self)


def _class_members(kind: type) -> "Any":
    """The original's for a user's code, and for a patch that must put one back; else its own."""
    caller = sys._getframe(1).f_globals.get("__name__")
    is_users = origins.is_users_module(caller)
    if link_of(kind).trusted and (caller in PATCHERS or is_users):
        return get_attribute(kind, "__dict__")
    own = vars(type)["__dict__"].__get__(kind)
    return {**own, **get_attribute(kind, "__dict__")} if is_users else own


def _object_members(self: object) -> "Any":
    """The tests' own attributes are kept in step. A solution gets a copy, and stores by request."""
    members = get_attribute(self, "__dict__")
    return members if link_of(self).trusted else Attributes(self, members)


class Forwarded:
    """An attribute that the mirror would otherwise find on itself or on its builtin base."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> "Any":
        return get_attribute(owner if instance is None else instance, self.name)


class Copier:
    """For `copy.copy`, which asks the class. `tee` asks an iterator, and would trust a copy."""

    def __get__(self, instance: object, owner: type) -> "Any":
        copy = _operation("copy")
        if instance is not None and defines(owner, "__next__"):
            raise AttributeError("__copy__")
        return copy if instance is None else lambda: copy(instance)


class ModuleName(str):
    """The `__module__` of a class, which an object of it, such as a function, may override."""

    def __get__(self, instance: object, owner: type) -> "Any":
        return get_attribute(instance, "__module__") if callable(instance) else str(self)


class Mirror(type):
    __checks__: bool  # Whether the original has an `isinstance` of its own, as a protocol does.
    __call__ = _call
    __getattr__ = get_attribute
    __setattr__ = _set_attribute
    __delattr__ = _operation("delattr")
    __dir__ = _operation("dir")
    __hash__ = type.__hash__
    __dict__ = property(_class_members)  # type: ignore[misc]

    def __new__(cls, name: str, bases: "Any", members: "Any", **options: object) -> "Any":
        """For a `class` statement. The tests that use such a class run shared, but importing their
        file may already make objects of it."""
        if not any(is_mirror(base) and link_of(base).trusted for base in bases):
            return super().__new__(cls, name, bases, members, **options)
        is_error = any(issubclass(base, BaseException) for base in bases)
        inert = {**members, "__init__": lambda *_, **__: None}
        inert.pop("__new__", None)
        return type(name, (Exception,) * is_error, inert)

    def __eq__(cls, other: object) -> bool:
        if type(other) is type and other.__module__ == "builtins" and hasattr(other, "__next__"):
            # Most builtin iterators have no name by which to look them up.
            return (str(cls.__module__), cls.__qualname__) == ("builtins", other.__qualname__)
        return cls is other or (
            type(other) is not type(cls) and _library_class(cls) is other is not None
        )

    def __instancecheck__(cls, instance: object) -> bool:
        if type.__instancecheck__(cls, instance):
            return True
        # Of a copied value, which may be the answer, only the class is shown.
        is_copied = not is_stand_in(instance) and not origins.is_users(type(instance))
        if is_copied or not cls.__checks__:
            return issubclass(type(instance), cls)
        return link_of(cls).ask("isinstance", instance, cls) is True

    def __subclasscheck__(cls, kind: type) -> bool:
        if type.__subclasscheck__(cls, kind):
            return True
        may_ask = cls.__checks__ and link_of(cls).coder != get_ident()
        return bool(may_ask) and link_of(cls).ask("issubclass", kind, cls) is True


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
    "__reduce_ex__": _unpicklable,
    "__copy__": Copier(),
    "__deepcopy__": lambda self, memo: link_of(self).request("deepcopy", self),
    "__dict__": property(_object_members),
    "__class__": property(_apparent_class),
    "__doc__": Forwarded("__doc__"),
    "__annotations__": Forwarded("__annotations__"),
}
UNNAMED = {
    "builtins.function": origins.FUNCTION,
    "builtins.module": origins.MODULE,
    "builtins.generator": type(_await(None)),
}
METHODS = {
    "__call__": _call,
    "__hash__": _hash,
    "__eq__": _equal,
    "__ne__": _not_equal,
    "__await__": _await,
    "__array__": _array,
}


def _registrations(kind: type) -> "tuple[tuple[str, str], ...]":
    """The interfaces that a class has by `register`, without deriving from them."""
    if not origins.is_users(kind):
        return ()
    found = [(module, name, origins.loaded(module, name)) for module, name in REGISTRIES]
    return tuple((module, name) for module, name, base in found if base and issubclass(kind, base))


def _mixed_in(kind: type, base: type) -> "list[str]":
    """The methods of `list` or the like that a class ahead of it, and no kin of it, overrides."""
    ahead = kind.__mro__[: kind.__mro__.index(base)]
    names = [name for mixin in ahead if not issubclass(mixin, base) for name in vars(mixin)]
    return [name for name in names if not name.startswith("_") and hasattr(base, name)]


def describe(kind: type) -> "tuple[Any, ...]":
    """Its names, what its metaclass adds, the methods that it defines, and those it turns off."""
    family = families.family_of(kind)
    base = family.base if family else BaseException if issubclass(kind, BaseException) else object
    defined: list[str] = []
    disabled: list[str] = []
    for name, member in kind.__dict__.items():
        if name in SPECIAL_METHODS:
            (disabled if member is None else defined).append(name)
        elif type(name) is str and not name.startswith("_") and hasattr(base, name):
            defined.append(name)
    defined += _mixed_in(kind, base) if family else ()
    if "__array_interface__" in kind.__dict__ and "__array__" not in defined:
        defined.append("__array__")
    names = kind.__name__, kind.__qualname__, str(kind.__module__)
    checks = type(kind).__instancecheck__ is not type.__instancecheck__ and origins.is_users(kind)
    metaclass = hasattr(type(kind), "__iter__"), checks, _registrations(kind)
    return (*names, metaclass, tuple(defined), tuple(disabled))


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


def _hollow(self: object) -> "Any":
    from _proctor.proxy import signatures

    return signatures.hollow(link_of(self).ask("signature", self))


def _hollow_attribute(name: str) -> property:
    return property(lambda self: getattr(_hollow(self), name))


def _bound_signature(self: object) -> object:
    import inspect

    try:
        return inspect.signature(origins.METHOD(_hollow(self), self))
    except (AttributeError, TypeError):
        return None


def _imitate(whole_name: str, members: "dict[str, Any]") -> None:
    """So that method binding, `inspect` and asyncio accept the stand-in."""
    if whole_name == "builtins.function":
        members["__get__"] = _bind
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            members[name] = _hollow_attribute(name)
        members.update(__globals__={}, __closure__=None)
    elif whole_name == "builtins.method":
        # It does not pass for a method, whose `__self__` the solution would go on to read.
        members["__signature__"] = property(_bound_signature)
    elif whole_name == "builtins.coroutine":
        members.update(send=lambda self, _: next(_await(self)), throw=_throw, close=lambda _: None)
    elif whole_name == "builtins.module":
        members["__dict__"] = property(Namespace)


def mirror(link: "Link", description: "Any", bases: "tuple[Any, ...]") -> type:
    name, qualified_name, module, metaclass, defined, disabled = exactly(tuple, description)
    if loaded := _loaded_exception(exactly(str, module), exactly(str, name)):
        return loaded
    members: dict[str, Any] = {"__qualname__": qualified_name, "__module__": ModuleName(module)}
    has_members, checks, registrations = exactly(tuple, metaclass)
    members.update(ON_EVERY_MIRROR, __link__=link, __checks__=checks is True and link.trusted)
    inherited = [base.__defined__ for base in bases if is_mirror(base)]
    own = frozenset(exactly(str, member) for member in exactly(tuple, defined))
    members["__defined__"] = own.union(*inherited).difference(exactly(tuple, disabled))
    for member in defined:
        if member in SPECIAL_METHODS:
            members[member] = METHODS.get(member) or _forwarder(member)
        elif member.startswith("_"):
            raise ProtocolError("a class that overrides a special name")
        elif member != "with_traceback":
            members[member] = Forwarded(member)
    members.update(dict.fromkeys(SPECIAL_METHODS.intersection(exactly(tuple, disabled))))
    _imitate(f"{module}.{name}", members)

    bases = _usable_bases(bases)
    if link.trusted and "__eq__" in defined and not any(map(families.family_of, bases)):
        members.setdefault("__bool__", _forwarder("__bool__"))  # That of its plain value.
    made = type.__new__(EnumMirror if has_members is True else Mirror, name, bases, members)
    family = families.family_of(made)
    if family and family.base.__hash__ and made.__hash__:  # type: ignore[truthy-function]
        made.__hash__ = family.base.__hash__  # type: ignore[method-assign]
    interfaces = [each for each in REGISTRIES if each in exactly(tuple, registrations)]
    for library, member in (*interfaces, (INTERFACES.get(module, ""), name)):
        interface = library and getattr(__import__(library), member, None)
        if type(interface).__name__ == "ABCMeta":
            interface.register(made)  # type: ignore[union-attr]
    return made
