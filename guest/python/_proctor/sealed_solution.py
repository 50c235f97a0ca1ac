"""Serves the solution to the test process. It is loaded when the tests ask for it."""

from _proctor.proxy import families, origins
from _proctor.proxy.solution_side import SolutionSide

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.wire import Channel


def warm_up() -> None:
    families.load_imported()


def run(request: "dict[str, Any]", channel: "Channel") -> None:
    origins.note_support_files(request["support"])
    SolutionSide().serve_forever()
