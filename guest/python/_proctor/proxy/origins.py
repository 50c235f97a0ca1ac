"""Where a class or a function comes from, and whether the other side can find it by name."""

import sys

from _proctor.interpreter import WORK_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MODULE = type(sys)
FUNCTION: "Any" = type(lambda: None)
METHOD: "Any" = type((lambda: None).__get__(0))
NAMED_CALLABLES = (FUNCTION, type(len), type(str.lower))

support_modules: "set[str]" = set()  # Trusted, and in both boxes.


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_users_module(name: object) -> bool:
    """Whether the module is in the working folder, and not in a library."""
    module = sys.modules.get(str(name))
    if type(module) is not MODULE:
        return module is not None
    return name == "__main__" or str(vars(module).get("__file__")).startswith(WORK_FOLDER + "/")


def is_users(kind: "Any") -> bool:
    return is_users_module(kind.__module__)


def loaded(module: str, path: str) -> "Any":
    """What a dotted path names in a module that is already imported. No code runs."""
    found = sys.modules.get(module)
    for name in path.split("."):
        is_class = issubclass(type(found), type) and not hasattr(found, "__link__")
        found = vars(found).get(name) if is_class or type(found) is MODULE else None
    return found


def library_name(value: "Any") -> "tuple[str, str] | None":
    """The module and the path under which a library offers this class or function."""
    if not issubclass(type(value), (type, *NAMED_CALLABLES)):
        return None
    module = getattr(getattr(value, "__objclass__", value), "__module__", None)
    path = getattr(value, "__qualname__", None) or getattr(value, "__name__", None)
    if type(module) is not str or type(path) is not str or is_users_module(module):
        return None
    if module.startswith("_proctor") or loaded(module, path) is not value:
        return None
    return module, path


def imported(module: str, path: str) -> "Any":
    __import__(module)
    found: Any = sys.modules[module]
    for name in path.split(".") if path else ():
        found = getattr(found, name)
    return found


def note_support_files(filenames: "list[str]") -> None:
    modules = [name[:-3].replace("/", ".") for name in filenames if name.endswith(".py")]
    support_modules.update(name for name in modules if name != "conftest")
