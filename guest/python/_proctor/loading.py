"""Loads the user's files from the working folder."""

import posix
import sys

from _proctor.interpreter import WORK_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType


def read_source(filename: str) -> bytes:
    descriptor = posix.open(WORK_FOLDER + "/" + filename, posix.O_RDONLY)
    parts = []
    while part := posix.read(descriptor, 65536):
        parts.append(part)
    posix.close(descriptor)
    return b"".join(parts)


def compile_file(filename: str) -> "CodeType":
    """Raises SyntaxError for every source that cannot be compiled."""
    try:
        return compile(read_source(filename), filename, "exec", dont_inherit=True)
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
    code = compile_file(filename)
    name = filename.rpartition(".")[0] or filename
    module = new_module(name, filename)
    try:
        exec(code, module.__dict__)
    except BaseException:
        sys.modules.pop(name, None)
        raise
    return module
