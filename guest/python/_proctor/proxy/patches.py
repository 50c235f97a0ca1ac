"""Attributes of libraries that the tests have replaced, in either process."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ABSENT = object()

# By the owner's `id` and the attribute's name: the owner, and what it had before.
originals: "dict[tuple[int, str], tuple[Any, object]]" = {}


def current(owner: object, name: str) -> object:
    """The owner's own entry, so that neither inheritance nor a descriptor hides a change."""
    return getattr(owner, "__dict__", {}).get(name, ABSENT)


def assign(owner: object, name: str, value: object) -> None:
    if value is not ABSENT:
        setattr(owner, name, value)
    elif current(owner, name) is not ABSENT:
        delattr(owner, name)


def remember(owner: object, name: str) -> None:
    originals.setdefault((id(owner), name), (owner, current(owner, name)))


def restore(owner: object, name: str) -> None:
    assign(owner, name, originals.pop((id(owner), name))[1])


class Lifted:
    """Undoes the patches while the link imports a library, which a mock of `open` would break."""

    def __enter__(self) -> None:
        self.patched = []
        for (_, name), (owner, original) in originals.items():
            if (value := current(owner, name)) is not original:
                self.patched.append((owner, name, value))
                assign(owner, name, original)

    def __exit__(self, *_: object) -> None:
        for owner, name, value in self.patched:
            assign(owner, name, value)
