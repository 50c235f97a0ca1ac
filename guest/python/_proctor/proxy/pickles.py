"""Unchanging objects of libraries, such as patterns and type hints, on their way to the solution.

Only the solution's process ever loads a pickle.
"""

import _io

from _proctor.proxy import origins
from _proctor.proxy.family import library_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LIBRARIES = frozenset(("typing", "operator", "dateutil"))
MODULES = (
    "pandas._libs.tslibs.offsets",
    "pandas.api.typing",
    "pandas.core.groupby",
    "pandas.core.resample",
    "pandas.core.window",
)
CLASSES = frozenset(
    "re.Pattern types.UnionType types.GenericAlias logging.Logger logging.RootLogger"
    " dataclasses.InitVar collections._CallableGenericAlias".split()
)


def is_pickled(kind: type) -> bool:
    library = library_of(kind)
    if library in LIBRARIES or f"{library}.{kind.__name__}" in CLASSES:
        return True
    return kind.__module__.startswith(MODULES) or (
        hasattr(kind, "__members__") and not origins.is_users(kind)
    )


def dumps(value: object) -> "tuple[bytes, tuple[Any, ...]] | None":
    """The bytes, and the parts that belong to the tests or the solution and so cross as usual."""
    import pickle

    parts: list[Any] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: "Any") -> "int | None":
            owner = part if isinstance(part, (type, origins.FUNCTION)) else type(part)
            if not hasattr(owner, "__link__") and not origins.is_users(owner):
                return None
            parts.append(part)
            return len(parts) - 1

        def reducer_override(self, part: "Any") -> "Any":
            is_name = type(part).__name__ == "ForwardRef"
            return (type(part), (part.__forward_arg__,)) if is_name else NotImplemented

    stream = _io.BytesIO()
    try:
        Pickler(stream).dump(value)
    except Exception:
        return None
    return None if any(part is value for part in parts) else (stream.getvalue(), tuple(parts))


def loads(data: bytes, parts: "tuple[Any, ...]") -> object:
    import pickle

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, index: int) -> object:
            return parts[index]

    return Unpickler(_io.BytesIO(data)).load()
