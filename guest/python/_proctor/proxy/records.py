"""The tests' own nodes, dataclasses and enums, whose objects cross by value.

The class is sent once. Methods that only make, show or compare an object go as code; any other is
called back. A class that hides state behind its methods, or shares some through the class, is no
record: its objects stay with the tests, behind `guard`.
"""

import builtins
import marshal
import sys

from _proctor.proxy import origins
from _proctor.proxy.family import exactly
from _proctor.proxy.origins import FUNCTION, MODULE, is_special

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

SENT_AS_CODE = frozenset(
    f"__{name}__" for name in "init post_init repr str eq ne hash lt le gt ge".split()
)
INTERCEPTING = frozenset(
    f"__{name}__"
    for name in "new del getattr getattribute setattr delattr init_subclass get set".split()
)
NEUTRAL_BASES = (("builtins", "object"), ("abc", "ABC"), ("typing", "Generic"))
WRAPPERS = (staticmethod, classmethod)
DATACLASS_OPTIONS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
FIELD_OPTIONS = ("default", "default_factory", "init", "repr", "hash", "compare", "kw_only")
SLOT = type(vars(FUNCTION)["__globals__"])

stay_behind: "set[str]" = set()  # The names of classes that change after they would be sent.
_decided: "dict[type, bool]" = {}


def is_enum(kind: type) -> bool:
    return "enum" in sys.modules and issubclass(kind, sys.modules["enum"].Enum)


def _functions(member: "Any") -> "list[Any]":
    if type(member) is property:
        return [part for part in (member.fget, member.fset) if type(part) is FUNCTION]
    member = member.__func__ if type(member) in WRAPPERS else member
    return [member] if type(member) is FUNCTION else []


def _is_generated(member: "Any") -> bool:
    """Written by `dataclass` or `enum`, which will write it again on the other side."""
    for function in _functions(member):
        code = getattr(function, "__wrapped__", function).__code__
        return code.co_filename == "<string>" or function.__module__ in ("dataclasses", "enum")
    return False


def _members(kind: type) -> "dict[str, Any]":
    """What the class's own text defines."""
    return {
        name: member
        for name, member in vars(kind).items()
        if not _is_generated(member) and type(member) is not SLOT and name != "_abc_impl"
        if _functions(member) or not (is_special(name) or is_enum(kind))
    }


def _codes(code: "CodeType") -> "list[CodeType]":
    codes = [code]
    for each in codes:
        codes += [inner for inner in each.co_consts if type(inner) is type(code)]
    return codes


def _names(function: "Any") -> "set[str]":
    return {name for code in _codes(function.__code__) for name in code.co_names}


def _globals(function: "Any") -> "dict[str, Any]":
    names = _names(function).intersection(function.__globals__)
    if names:
        import dis

        steps = [step for code in _codes(function.__code__) for step in dis.get_instructions(code)]
        names.intersection_update(step.argval for step in steps if "GLOBAL" in step.opname)
    return {name: function.__globals__[name] for name in names}


def _cells(function: "Any") -> "tuple[Any, ...]":
    return tuple(cell.cell_contents for cell in function.__closure__ or ())


def _stands_alone(function: "Any", kind: type) -> bool:
    """Whether the code holds no assertion or probe, and needs only its class and libraries."""
    if type(function) is not FUNCTION or any(
        name.startswith(("@", "assert", "Assert")) for name in _names(function)
    ):
        return False
    return all(
        value is kind
        or (type(value) is MODULE and not origins.is_users_module(value.__name__))
        or (callable(value) and origins.library_name(value))
        for value in (*_globals(function).values(), *_cells(function))
    )


def is_in_support_file(kind: type) -> bool:
    """Both sides have such a class already."""
    module = kind.__module__
    return module in origins.support_modules and origins.loaded(module, kind.__qualname__) is kind


def _qualifies(kind: type) -> bool:
    if not origins.is_users(kind) or origins.is_users(type(kind)):
        return False
    if is_enum(kind):
        return all(not origins.is_users(base) for base in kind.__bases__)
    if type(kind).__module__ not in ("builtins", "abc") or kind.__name__ in stay_behind:
        return False
    for base in kind.__bases__:
        if (base.__module__, base.__name__) not in NEUTRAL_BASES and not is_record(base):
            return False
    lineage = [base for base in reversed(kind.__mro__) if origins.is_users(base)]
    members = {name: member for base in lineage for name, member in _members(base).items()}
    functions = {name: _functions(member) for name, member in members.items()}
    used = {name: set().union(*map(_names, parts)) for name, parts in functions.items() if parts}
    data = set(members).difference(used)
    shared = data.difference(getattr(kind, "__dataclass_fields__", ()))
    behind_methods = set().union(*(used[name] for name in used if name not in SENT_AS_CODE))
    sent = [member for name, member in _members(kind).items() if name in SENT_AS_CODE]
    return not (
        INTERCEPTING.intersection(members)
        or any(name.startswith("_") and not is_special(name) for name in behind_methods | shared)
        or any(hasattr(type(members[name]), "__get__") for name in data)
        or any(shared & names for names in used.values())
        or not (is_in_support_file(kind) or all(_stands_alone(member, kind) for member in sent))
    )


def is_record(kind: type) -> bool:
    if kind not in _decided:
        try:
            _decided[kind] = not hasattr(kind, "__link__") and _qualifies(kind)
        except ValueError:  # A cell that is not yet filled.
            _decided[kind] = False
    return _decided[kind]


def outline(kind: "Any") -> "tuple[Any, ...]":
    """Enough to make the class, before the members that may refer to it."""
    items = tuple((n, m.value) for n, m in kind.__members__.items()) if is_enum(kind) else None
    bases = tuple(base for base in kind.__bases__ if base.__module__ not in ("typing", "abc"))
    return kind.__name__, kind.__qualname__, kind.__module__, bases, items


def make_class(name: str, path: str, module: str, bases: "Any", items: "Any") -> "Any":
    if items is None:
        kind = type(name, bases, {"__qualname__": path, "__module__": module})
        if name == path:  # Where `pickle` looks for it.
            vars(sys.modules.setdefault(module, MODULE(module))).setdefault(name, kind)
        return kind
    mixed_in = bases[0] if len(bases) > 1 else None
    return bases[-1](name, items, module=module, qualname=path, type=mixed_in)


def _describe_member(kind: type, name: str, member: "Any") -> "tuple[Any, ...]":
    if name in SENT_AS_CODE and not is_enum(kind):
        names, keywords = _globals(member).items(), (member.__kwdefaults__ or {}).items()
        code = marshal.dumps(member.__code__)
        return "code", code, tuple(names), member.__defaults__, tuple(keywords), _cells(member)
    if type(member) is property:
        return "property", member.fget, member.fset
    return (type(member).__name__, member.__func__) if type(member) in WRAPPERS else ("", member)


def _make_member(how: str, *parts: "Any") -> "Any":
    if how != "code":
        return getattr(builtins, how)(*parts) if how else parts[0]
    code, names, defaults, keywords, values = parts
    cells = tuple((lambda value: lambda: value)(each).__closure__[0] for each in values)  # type: ignore[index]
    made = FUNCTION(marshal.loads(code), dict(names, __builtins__=builtins), None, defaults, cells)
    made.__kwdefaults__ = dict(keywords)
    return made


def _describe_dataclass(kind: "Any") -> "tuple[Any, ...] | None":
    if "__dataclass_params__" not in vars(kind):
        return None
    missing = sys.modules["dataclasses"].MISSING
    fields = []
    for name in vars(kind).get("__annotations__", ()) or getattr(kind, "__annotations__", ()):
        if field := kind.__dataclass_fields__.get(name):
            options = [(option, getattr(field, option, missing)) for option in FIELD_OPTIONS]
            options.append(("metadata", field.metadata))
            is_plain = field._field_type.name == "_FIELD"
            given = tuple(option for option in options if option[1] is not missing)
            fields.append((name, field.type, given if is_plain else None))
    options = [(name, getattr(kind.__dataclass_params__, name)) for name in DATACLASS_OPTIONS]
    return tuple(options), tuple(fields)


def describe_members(kind: "Any") -> "tuple[Any, ...]":
    members = [(name, _describe_member(kind, name, each)) for name, each in _members(kind).items()]
    turned_off = {
        name for name, member in vars(kind).items() if is_special(name) and member is None
    }
    turned_off -= {"__doc__", "__hash__"} if "__dataclass_params__" in vars(kind) else {"__doc__"}
    members += [(name, ("", None)) for name in turned_off]
    # What an enum's `__init__` has given each member.
    extras = [
        (name, *item)
        for name, member in getattr(kind, "__members__", {}).items()
        for item in vars(member).items()
        if not item[0].startswith("_")
    ]
    return tuple(members), _describe_dataclass(kind), tuple(extras)


def add_members(kind: "Any", members: "Any", dataclass: "Any", extras: "Any") -> None:
    for name, description in members:
        if name != "__new__":
            setattr(kind, name, _make_member(*description))
    for member, name, value in extras:
        setattr(kind[member], name, value)
    if dataclass:
        import dataclasses

        options, fields = dataclass
        kind.__annotations__ = {name: annotation for name, annotation, _ in fields}
        for name, _, given in fields:
            if given is not None:
                setattr(kind, name, dataclasses.field(**dict(given)))
        dataclasses.dataclass(**dict(options))(kind)


def _slots(kind: type) -> "dict[str, Any]":
    return {n: m for base in kind.__mro__ for n, m in vars(base).items() if type(m) is SLOT}


def _slot_fields(record: object) -> "dict[str, Any]":
    fields = dict(getattr(record, "__dict__", ()))
    for name, slot in _slots(type(record)).items():
        try:
            fields[name] = slot.__get__(record)
        except AttributeError:
            pass
    return fields


def fields_of(record: "Any") -> "dict[str, Any]":
    """Not to be changed: mostly it is the record's own dictionary."""
    return _slot_fields(record) if hasattr(record, "__slots__") else record.__dict__


def all_fields(targets: "list[Any]") -> "list[dict[str, Any]]":
    has_slots = any(hasattr(kind, "__slots__") for kind in set(map(type, targets)))
    return list(map(fields_of if has_slots else vars, targets))


def are_ordinary(kind: type, names: "Any") -> bool:
    """Whether fields of these names would hide no method."""
    return not any(is_special(exactly(str, n)) or _functions(getattr(kind, n, None)) for n in names)


def write_fields(targets: "list[Any]", names: "Any", rows: "Any", trusted: bool) -> None:
    """For records of one class. With `trusted`, no field may come to hide a method."""
    kind = type(targets[0])
    barred = [name for name in names if not are_ordinary(kind, [name])]
    if not barred and not hasattr(kind, "__slots__"):
        for fields, row in zip(all_fields(targets), rows):
            if fields and tuple(fields) != names:
                fields.clear()
            fields.update(zip(names, row))
        return
    slots = _slots(kind) if hasattr(kind, "__slots__") else {}
    for target, row in zip(targets, rows):
        fields = dict(zip(names, row))
        for name in barred if trusted else ():
            del fields[name]
            if name in fields_of(target):
                fields[name] = fields_of(target)[name]
        for name, slot in slots.items():
            if name in fields:
                slot.__set__(target, fields.pop(name))
        if kind.__dictoffset__:
            object.__setattr__(target, "__dict__", fields)
