"""What `vars` gives for a module of the other side, or an object of the tests."""

from _proctor.proxy.origins import is_special

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Namespace:
    """The `__dict__` of a module, name by name: most of what a module holds should not cross."""

    def __init__(self, module: object) -> None:
        self.module = module

    def keys(self) -> "list[str]":
        return [name for name in dir(self.module) if not is_special(name)]

    def values(self) -> "list[Any]":
        return [self[name] for name in self]

    def items(self) -> "list[tuple[str, Any]]":
        return [(name, self[name]) for name in self]

    def get(self, name: str, default: object = None) -> "Any":
        return getattr(self.module, name, default)

    def copy(self) -> "dict[str, Any]":
        return dict(self.items())

    __copy__ = copy

    def __iter__(self) -> "Any":
        return iter(self.keys())

    def __contains__(self, name: str) -> bool:
        return hasattr(self.module, name)

    def __getitem__(self, name: str) -> "Any":
        if name not in self:
            raise KeyError(name)
        return self.get(name)

    def __setitem__(self, name: str, value: object) -> None:
        setattr(self.module, name, value)


class Attributes(dict):  # type: ignore[type-arg]
    """The public attributes of an object of the tests. What is stored here reaches the object."""

    def __init__(self, owner: "Any", members: "dict[str, object]") -> None:
        super().__init__(members)
        self.owner = owner

    def __setitem__(self, name: str, value: object) -> None:
        self.owner.__link__.request("store", self.owner, name, value)
        super().__setitem__(name, value)

    def setdefault(self, name: str, default: object = None) -> "Any":
        if name not in self:
            self[name] = default
        return self[name]

    def update(self, *others: "Any", **named: object) -> None:
        for name, value in dict(*others, **named).items():
            self[name] = value

    def __reduce_ex__(self, protocol: object) -> "tuple[Any, ...]":
        return dict, (dict(self),)
