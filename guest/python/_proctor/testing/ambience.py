"""Obstacles where the tests' own code is meant to feel what the solution has set up around it."""

import _ast

from _proctor.testing.source import chain, short_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.obstacles import Findings, Inspection

LEVELS = frozenset("debug info warning error critical exception log".split())


def _reads_back(word: str) -> bool:
    """Tests without such a word log only for their reader."""
    return word.startswith(("read", "getvalue", "caplog", "assertLogs", "assert_called", "getsize"))


def own_logs(inspection: "Inspection") -> "Findings":
    """The handlers and levels that the solution gives a logger stay in its process."""
    source = inspection.source
    if "logging" not in source.modules or not any(map(_reads_back, source.words)):
        return
    made = [node for node in source.all(_ast.Assign) if source.path(node.value)[:1] == ["logging"]]
    loggers = {short_name(node.targets[0]) for node in made}
    for call in inspection.calls:
        if short_name(call.func) in LEVELS:
            if source.path(call)[:1] == ["logging"] or loggers.intersection(chain(call)[-2:-1]):
                yield call, "writes a log that the solution may have set up"


def _prints_only(inspection: "Inspection", calls: "list[Any]") -> bool:
    """Other than constants, which the solution may capture sealed, or where it must stop again."""
    prints = [call for call in calls if chain(call) == ["print"]]
    if not prints or any(chain(call) not in (["print"], ["range"]) for call in calls):
        return False
    are_constant = all(type(each) is _ast.Constant for call in prints for each in call.args)
    return not are_constant or "capsys" in inspection.source.words


def managed_blocks(inspection: "Inspection") -> "Findings":
    """As in `with precision(2):`, whose effect on its body is what is tested."""
    source = inspection.source
    for block in source.all(_ast.With):
        if any(inspection.is_solutions(item.context_expr) for item in block.items):
            calls = [node for node in walk(*block.body) if type(node) is _ast.Call]
            paths = [source.path(call)[:2] for call in calls]
            is_felt = ["warnings", "warn"] in paths or ["decimal", "Decimal"] in paths
            if is_felt or _prints_only(inspection, calls):
                yield block, "runs its own code under a context of the solution"


def own_draws(inspection: "Inspection") -> "Findings":
    """A number that the tests draw unseeded is worth a comparison only if the solution seeds."""
    source = inspection.source
    if "random" not in source.words or "seed" in source.words:
        return
    sides = [n.test.left for n in source.all(_ast.Assert) if type(n.test) is _ast.Compare]
    sides += [c.args[0] for c in inspection.calls if c.args and "assert" in short_name(c.func)]
    for node in sides:
        if type(node) is _ast.Call and "random" in source.path(node)[:2]:
            if not inspection.is_solutions(node):
                yield node, "checks a generator that the solution may have seeded"
