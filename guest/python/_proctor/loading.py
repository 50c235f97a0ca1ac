"""Loads the user's files from the working folder."""

import posix
import sys

from _proctor import layout
from _proctor.interpreter import WORK_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

_main_file = ""
_project: "set[str]" = set()  # The solution's files, if there are several.


def enter_solution(request: "dict[str, Any]") -> None:
    """Puts the solution's folders on the import path, in a process that holds no tests."""
    global _main_file
    _main_file = request["solution"]
    sys.path.insert(0, WORK_FOLDER)
    if request.get("solution_files") or "/" in _main_file:
        _project.update(request.get("solution_files", ()), [_main_file])
        first = (*layout.MAIN_ROOTS, layout.root_of(_main_file, _project))
        for root in layout.roots(_project)[1:]:
            sys.path.insert(1 if root in first else len(sys.path), f"{WORK_FOLDER}/{root}")


def forget_module(name: str) -> None:
    """A warm server may have imported a library under the name of the solution's module."""
    if name in sys.modules:
        for known in [each for each in sys.modules if each.partition(".")[0] == name]:
            del sys.modules[known]


def import_module(name: str) -> "ModuleType":
    """One of the solution's modules, by its dotted name."""
    if not _project and name == layout.name_below("", _main_file):
        return load_solution(_main_file)
    top = name.partition(".")[0]
    if not str(getattr(sys.modules.get(top), "__file__", None) or WORK_FOLDER).startswith(
        WORK_FOLDER
    ):
        forget_module(top)
    __import__(name)
    return sys.modules[name]


def read_source(filename: str) -> bytes:
    descriptor = posix.open(WORK_FOLDER + "/" + filename, posix.O_RDONLY)
    parts = []
    while part := posix.read(descriptor, 65536):
        parts.append(part)
    posix.close(descriptor)
    return b"".join(parts)


def compile_file(filename: str, shown_as: str = "") -> "CodeType":
    """Raises SyntaxError for every source that cannot be compiled."""
    try:
        return compile(read_source(filename), shown_as or filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        error.filename = filename
        raise
    except (ValueError, RecursionError, MemoryError, OverflowError) as error:
        cause = str(error) or "the source is nested too deeply"
        raise SyntaxError(cause, (filename, 1, 1, None)) from None


def new_module(name: str, filename: str) -> "ModuleType":
    """An empty module that `import`, `pickle` and `dataclasses` find under its name."""
    module = type(sys)(name)
    module.__file__ = WORK_FOLDER + "/" + filename
    sys.modules[name] = module
    return module


def load_solution(filename: str) -> "ModuleType":
    if _project:
        return import_module(layout.name_below(layout.root_of(filename, _project), filename))
    code = compile_file(filename)
    name = filename.rpartition(".")[0] or filename
    module = new_module(name, filename)
    try:
        exec(code, module.__dict__)
    except BaseException:
        sys.modules.pop(name, None)
        raise
    return module
