"""Answers the judge's calls of the solution's functions."""

import posix
import sys

from _proctor import bounds, failures, loading, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REHEARSAL = "../drivers/rehearsal"
REHEARSALS = 10  # The interpreter adapts a function after eight runs.


def warm_up() -> None:
    """Fills the interpreter's caches. Each fork would, and copy every page that it wrote."""
    calls = [["words", ["A b", places], []] for places in ([0], [0], [1])]
    for _ in range(REHEARSALS):
        requests, events = posix.pipe(), posix.pipe()
        posix.write(requests[1], b"".join(map(wire.frame, (*calls, None))))
        request = {"solution": REHEARSAL + ".py", "plain_only": True}
        run(request, wire.Channel(requests[0], events[1]))
        for descriptor in (*requests, *events):
            posix.close(descriptor)
    sys.modules.pop(REHEARSAL, None)


def run(request: "dict[str, Any]", channel: wire.Channel) -> None:
    plain_only = request.get("plain_only", False)
    try:
        solution = loading.load_solution(request["solution"])
        imported = dict(vars(solution)) if plain_only else {}
        if "__all__" in imported:
            raise bounds.NotPlain  # A star import may fail by it.
        channel.send(("ready",))
        while call := channel.receive():
            if plain_only:
                # A test program would still hold the function that it has imported.
                if getattr(solution, call[0], None) is not imported.get(call[0]):
                    raise bounds.NotPlain
                call[1] = as_constant(call[1])
            event = answer(solution, *call)
            try:
                channel.send(event, plain_only)
            except bounds.TooLarge as error:
                channel.send(("refused", {"status": "wrong_answer", "message": str(error)}))
    except bounds.NotPlain:
        channel.send(("not_plain",))
    except BaseException as error:
        channel.send(("failed", failures.of_solution(error)))


def as_constant(value: "Any") -> "Any":
    """With its short strings interned, as those in a test's code are."""
    kind = type(value)
    if kind is str:
        return sys.intern(value) if len(value) <= bounds.LONGEST_INTERNED else value
    if kind is dict:
        return dict(map(as_constant, value.items()))
    return kind(map(as_constant, value)) if kind is list or kind is tuple else value


def answer(
    solution: object, name: str, arguments: "list[object]", keywords: "list[str]"
) -> "tuple[str, object]":
    named = {}
    if keywords:
        named = dict(zip(keywords, arguments[-len(keywords) :]))
        del arguments[-len(keywords) :]
    function = None
    try:
        function = find_function(solution, name)
        if not callable(function):
            message = f"the solution defines no function named {name}"
            return "refused", {"status": "runtime_error", "message": message}
        return "value", function(*arguments, **named)
    except MemoryError:
        raise
    except Exception as error:
        entered = function is not None and was_entered(function, arguments, named, error)
        return "raised" if entered else "refused", failures.describe(error, "runtime_error")


def find_function(solution: object, name: str) -> "Any":
    """`Class.method` is taken from a fresh instance."""
    owner, _, name = name.rpartition(".")
    if owner:
        solution = getattr(solution, owner)()
    return getattr(solution, name, None)


def was_entered(
    function: "Any", arguments: "list[object]", named: "dict[str, object]", error: Exception
) -> bool:
    """False where the exception only says that the function does not take these arguments."""
    if type(error) is not TypeError:
        return True
    if type(function) is type(was_entered) and not hasattr(function, "__wrapped__"):
        return error.__traceback__ is not None and error.__traceback__.tb_next is not None
    import inspect

    try:
        inspect.signature(function).bind(*arguments, **named)
    except (TypeError, ValueError):
        return False
    return True
