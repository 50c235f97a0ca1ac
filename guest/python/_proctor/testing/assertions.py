"""The probes that trusted files call as they run. `instruments.py` puts the calls in.

A failed assertion is recorded where it is raised, so that it counts even if nothing lets it reach
the runner. Only the tests' own `raises`, or an `except` that they plainly mean, takes it back.
"""

import _ast
import builtins
import sys
from _thread import get_ident

from _proctor.testing import origins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

NESTED = 0x10  # A flag of a code object.


class Record:
    def __init__(self, error: BaseException, compared: "tuple[object, ...]" = ()) -> None:
        self.error = error
        self.compared = compared
        self.thread = get_ident()
        # Another thread's exception reaches no runner, through no fault of the solution.
        self.is_accounted_for = self.thread != _main_thread
        self.is_final = False  # No `raises` takes it back.


entered: "set[tuple[str, int]]" = set()  # The test functions that were called: file and line.
wrapped: "dict[tuple[str, int], str]" = {}  # Those that the solution decorates, with their names.
failed: "list[Record]" = []  # Since the last case ended.
_main_thread = get_ident()
_operands: "list[object]" = []
_compared: "list[object]" = []
_marks: "dict[int, list[int]]" = {}  # By thread.


def is_comparison(test: "Any") -> bool:
    return type(test) is _ast.Compare and [type(op) for op in test.ops] in ([_ast.Eq], [_ast.Is])


def was_bypassed(case: str) -> bool:
    """Whether the solution's decorator has kept this case's function from running."""
    name = case.partition("[")[0].replace("::", ".").rpartition(".")[2]
    places = [place for place in wrapped if wrapped[place] == name]
    return bool(places) and entered.isdisjoint(places)


def is_expecting() -> bool:
    """Whether this thread is inside a `raises` or the like."""
    return bool(_marks.get(get_ident()))


def _record_of(error: object) -> "Record | None":
    return next((record for record in reversed(failed) if record.error is error), None)


def compared(error: BaseException) -> "tuple[object, ...]":
    """Both sides of the comparison that raised it, or nothing."""
    record = _record_of(error)
    return record.compared if record else ()


def _operand(value: object) -> object:
    _operands.append(value)
    return value


def _outcome(result: object) -> object:
    _compared[:] = () if result is True else _operands[-2:]
    del _operands[-2:]
    return result


def _fail(*message: object) -> "NoReturn":
    """Stands where an `assert` has its message, so it runs only after a failure."""
    error = AssertionError(*message)
    failed.append(Record(error, tuple(_compared)))
    _compared.clear()
    raise error


def _raised() -> None:
    error = sys.exc_info()[1]
    if error and (isinstance(error, AssertionError) or type(error).__name__ == "Failed"):
        if not _record_of(error) and not origins.is_from_solution(error):
            failed.append(Record(error))


def _caught(is_meant: bool, is_harness: bool, catches_all: bool) -> None:
    """At the start of each `except`. An error that cuts a test short is as bad as its failure."""
    error = sys.exc_info()[1]
    record = _record_of(error) if failed else None
    if not record and isinstance(error, Exception) and catches_all and not is_meant:
        if (is_harness or _left_a_test(error)) and type(error).__name__ != "SkipTest":
            failed.append(record := Record(error))
    if record:
        record.is_accounted_for = True
        if is_meant:
            failed.remove(record)


def _left_a_test(error: BaseException) -> bool:
    return any(
        entry.tb_frame.f_code.co_name.startswith("test")
        and not (entry.tb_frame.f_code.co_argcount or entry.tb_frame.f_code.co_flags & NESTED)
        and origins.file_of(entry) in origins.test_files
        for entry in origins.entries(error)[1:]
    )


def _lacking() -> None:
    """Where any exception is expected, which leaving the function out must not satisfy."""
    error = sys.exc_info()[1]
    is_absent = type(error) is NameError or (
        type(error) is AttributeError and str(error).startswith("module ")
    )
    if error and is_absent and not origins.is_from_solution(error):
        failed.append(record := Record(error))
        record.is_accounted_for = record.is_final = True


def watch_threads() -> None:
    """An error that ends a thread ahead of its checks reaches no runner."""
    import threading

    start = threading.Thread.start

    def start_watched(thread: "Any") -> None:
        run = thread.run

        def run_watched() -> None:
            try:
                run()
            except Exception as error:
                frames = [entry.tb_frame for entry in origins.entries(error)]
                has_checks = any({"@fail", "@raised"} & {*each.f_code.co_names} for each in frames)
                if has_checks and not _record_of(error):
                    failed.append(Record(error))
                raise
            finally:
                del thread.run

        thread.run = run_watched
        start(thread)

    threading.Thread.start = start_watched  # type: ignore[assignment]


def _expect() -> None:
    """Before a `raises`. What fails from here on is taken back, unless an exception gets out."""
    _marks.setdefault(get_ident(), []).append(len(failed))


def _unmet() -> None:
    _raised()
    _marks[get_ident()][-1] = sys.maxsize


def _leave() -> None:
    mark = _marks[get_ident()].pop()
    failed[mark:] = [each for each in failed[mark:] if each.is_final or each.thread != get_ident()]


def install() -> None:
    """No program can spell these names, and `globals()` does not show them."""
    probes = (_operand, _outcome, _fail, _raised, _caught, _lacking, _expect, _unmet, _leave)
    vars(builtins).update({"@" + probe.__name__[1:]: probe for probe in probes})
    vars(builtins)["@enter"] = entered.add
