"""Says whether an exception comes from the solution or from the tests."""

from _proctor import failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Dict

    Failure = Dict[str, object]

# The support files are in neither, as both sides call them.
solution_files: "set[str]" = set()
test_files: "set[str]" = set()
solution_modules: "set[str]" = set()


def entries(error: BaseException) -> "list[TracebackType]":
    found = []
    entry = error.__traceback__
    while entry is not None:
        found.append(entry)
        entry = entry.tb_next
    return found


def file_of(entry: "TracebackType") -> "str | None":
    return failures.users_file(entry.tb_frame.f_code.co_filename)


def is_from_solution(error: BaseException) -> bool:
    if (place := getattr(error, "__solution_traceback__", None)) is not None:
        # Without a frame, the tests asked for a name or made a call that the solution lacks.
        return bool(place) or not isinstance(error, Exception)
    sides = [
        name in solution_files
        for name in map(file_of, entries(error))
        if name in solution_files or name in test_files
    ]
    return any(sides if isinstance(error, SystemExit) else sides[-1:])


def provocation(error: BaseException) -> "BaseException | None":
    """The failure of the solution's that the tests were handling when they raised this."""
    cause = error.__context__
    if cause is None or hasattr(cause, "__solution_traceback__") or is_from_solution(cause):
        return cause
    is_lacking = isinstance(cause, ImportError) and is_solutions_module(str(cause.name))
    return cause if is_lacking else None


def is_solutions_module(name: str) -> bool:
    return name.partition(".")[0] in solution_modules
