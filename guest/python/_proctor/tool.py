"""Runs one of the trusted helpers in `tools`."""

import sys

from _proctor import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def warm_up() -> None:
    """A server has its problems analysed one at a time, and the import costs more than that."""
    __import__("_proctor.tools.analyse")


def run(request: "dict[str, Any]", channel: wire.Channel) -> None:
    name = "_proctor.tools." + request["tool"]
    __import__(name)
    channel.send(sys.modules[name].answer(request))
