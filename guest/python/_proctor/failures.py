"""Turns exceptions into the failure maps of the protocol."""

from _proctor.interpreter import WORK_FOLDER
from _proctor.loading import read_source

LONGEST_MESSAGE = 2000
MOST_FRAMES = 8


def users_file(path: str) -> "str | None":
    """The name of a file in the working folder; None for a library's or the driver's."""
    if path.startswith(WORK_FOLDER + "/"):
        return path[len(WORK_FOLDER) + 1 :]
    return None if path.startswith(("/", "<")) else path


def source_line(filename: str, number: int) -> str:
    try:
        line = read_source(filename).splitlines()[number - 1]
    except (OSError, IndexError):
        return ""
    return line.decode("utf-8", "replace").strip()[:200]


def format_frame(filename: str, number: int, function: str = "<module>") -> str:
    place = f"{filename}:{number}" + ("" if function == "<module>" else f" in {function}")
    line = source_line(filename, number)
    return f"{place}\n    {line}" if line else place


def user_frames(error: BaseException) -> "list[tuple[str, int, str]]":
    """File, line and function, outermost first. A recursion's repeats count once."""
    frames: list[tuple[str, int, str]] = []
    entry = error.__traceback__
    while entry is not None:
        code = entry.tb_frame.f_code
        filename = users_file(code.co_filename)
        if (
            filename
            and (frame := (filename, entry.tb_lineno or 0, code.co_name)) not in frames[-1:]
        ):
            frames.append(frame)
        entry = entry.tb_next
    if isinstance(error, SyntaxError) and (filename := users_file(str(error.filename or "<"))):
        frames.append((filename, error.lineno or 1, "<module>"))
    return frames[-MOST_FRAMES:]


def summary(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        text = ""
    return (type(error).__name__ + (": " + text if text else ""))[:LONGEST_MESSAGE]


def describe(error: BaseException, status: str) -> "dict[str, object]":
    return {
        "status": status,
        "message": summary(error),
        "traceback": "\n".join(format_frame(*frame) for frame in user_frames(error)),
    }


def is_compile_error(error: BaseException) -> bool:
    """True for a user's file that does not parse, but not for a bad text given to `eval`."""
    return isinstance(error, SyntaxError) and users_file(str(error.filename or "<")) is not None


def of_solution(error: BaseException) -> "dict[str, object]":
    """The failure that an exception out of the solution stands for."""
    if isinstance(error, SystemExit):
        failure = describe(error, "incomplete")
        failure["message"] = "the solution exited before the tests ended"
        code = SystemExit.code.__get__(error)  # type: ignore[union-attr]
        if type(code) is str or (type(code) is int and code % 256):
            failure.update(message=f"{failure['message']}: {code}"[:LONGEST_MESSAGE], gave_up=True)
        return failure
    if isinstance(error, MemoryError):
        return describe(error, "memory_limit")
    return describe(error, "compile_error" if is_compile_error(error) else "runtime_error")
