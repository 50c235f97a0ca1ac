"""Compiles a program once, for all its cases. Only its own processes load the result."""

import marshal

from _proctor import failures, loading, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: "dict[str, Any]", channel: wire.Channel) -> None:
    try:
        channel.send(marshal.dumps(loading.compile_file(request["solution"])))
    except SyntaxError as error:
        failure = failures.describe(error, "compile_error")
        channel.send(f"{failure['message']}\n{failure['traceback']}")
