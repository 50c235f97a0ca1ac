"""Runs the solution as `python solution.py` would, on real standard streams."""

import _io
import gc
import marshal
import sys

from _proctor import failures, loading, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def run(request: "dict[str, Any]", channel: wire.Channel) -> int:
    return run_as_main(
        request,
        lambda: marshal.loads(request["code"]),
        lambda error: channel.send(("failed", failures.of_solution(error))),
    )


def run_as_main(
    request: "dict[str, Any]", load: "Callable[[], Any]", report: "Callable[[BaseException], None]"
) -> int:
    sys.argv[:] = [request["solution"], *request.get("arguments", ())]
    names = loading.new_module("__main__", request["solution"]).__dict__
    exit_code = 0
    try:
        exec(load(), names)
    except SystemExit as leaving:
        if isinstance(leaving.code, int):
            exit_code = leaving.code & 255
        elif leaving.code is not None:
            print(leaving.code, file=sys.stderr)
            exit_code = 1
    except BaseException as error:
        report(error)
        return 1

    # What the interpreter does on its way out, without the slow teardown of every module.
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    wire.flush_streams()
    flush_files(names)
    del names, sys.modules["__main__"]
    gc.collect()
    return exit_code


def flush_files(names: "dict[str, object]") -> None:
    """Before a collection, which may close a file ahead of the buffer on top of it."""
    for value in tuple(names.values()):
        if isinstance(value, _io._IOBase):
            try:
                value.flush()
            except (OSError, ValueError):
                pass
