"""Runs a program that nothing judges, and reports its exception as the interpreter would."""

import sys

from _proctor import loading, script, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def show(error: BaseException) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith("<proctor>"):
        frames = frames.tb_next
    sys.excepthook(type(error), error.with_traceback(frames), frames)


def run(request: "dict[str, Any]", channel: wire.Channel) -> int:
    return script.run_as_main(request, lambda: loading.compile_file(request["solution"]), show)
