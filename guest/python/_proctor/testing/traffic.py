"""Obstacles that lie in how often the link is used, and not in what crosses it."""

import _ast

from _proctor.testing import checks
from _proctor.testing.source import FUNCTIONS, chain, short_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.obstacles import Findings, Inspection
    from _proctor.testing.source import Source

# Fewer calls fit into the time that the judge excuses.
MOST_CALLS, MOST_CALLS_IN_THREADS = 200_000, 10_000
CLOCKS = frozenset(("time", "perf_counter", "monotonic"))
LEAST_SECONDS = 0.5
THREADS = frozenset(("Thread", "ThreadPoolExecutor"))
COMPREHENSIONS = (_ast.ListComp, _ast.SetComp, _ast.DictComp, _ast.GeneratorExp)


def _number(node: "Any", variables: "dict[str, int]") -> int:
    """The value of `100_000`, `10**5`, or a variable that is set to one. Else 0."""
    if type(node) is _ast.BinOp and type(node.op) in (_ast.Pow, _ast.Mult):
        left, right = _number(node.left, variables), _number(node.right, variables)
        return int(left ** min(right, 64)) if type(node.op) is _ast.Pow else left * right
    if type(node) is _ast.Name:
        return variables.get(node.id, 0)
    is_count = type(node) is _ast.Constant and type(node.value) is int
    return min(node.value, 1 << 64) if is_count else 0


def _turns(loop: "Any", variables: "dict[str, int]") -> int:
    counts = [each.iter for each in getattr(loop, "generators", [loop])]
    turns = 1
    for count in counts:
        if type(count) is _ast.Call and chain(count) == ["range"] and 0 < len(count.args) < 3:
            *start, stop = (_number(each, variables) for each in count.args)
            turns *= max(1, stop - sum(start))
    return turns


def _scopes(source: "Source", place: "Any") -> "list[Any]":
    """The functions around a place, from the outermost in."""
    return source.around(place.lineno, *FUNCTIONS)


def _counts(source: "Source", place: "Any") -> "dict[str, int]":
    """The numbers in the variables of the file, and of the functions around a place."""
    found: dict[str, int] = {}
    for node in (node for scope in (source.tree, *_scopes(source, place)) for node in scope.body):
        if type(node) is _ast.Assign and type(node.targets[0]) is _ast.Name:
            found[node.targets[0].id] = _number(node.value, found)
    return found


def long_loops(inspection: "Inspection") -> "Findings":
    """Each call is a round trip, and between threads a slow one that also hides their races."""
    source = inspection.source
    for loop in source.all(_ast.For, *COMPREHENSIONS) if "range" in source.words else ():
        turns = _turns(loop, _counts(source, loop))
        if turns >= MOST_CALLS and _calls_solution(inspection, loop):
            yield loop, f"calls the solution {turns:,} times"
        elif turns >= MOST_CALLS_IN_THREADS and not THREADS.isdisjoint(source.words):
            if _is_for_threads(source, loop):
                yield loop, "keeps threads busy with the solution"


def _calls_solution(inspection: "Inspection", loop: "Any") -> bool:
    assignments = inspection.source.all(_ast.Assign)
    made = [node for node in assignments if inspection.is_solutions(node.value)]
    objects = {name for node in made for name in chain(node.targets[0])[-1:]}
    return any(
        inspection.is_solutions(node) or objects.intersection(chain(node)[:-1])
        for node in walk(*(loop.body if type(loop) is _ast.For else [loop]))
        if type(node) is _ast.Call
    )


def _is_for_threads(source: "Source", loop: "Any") -> bool:
    """Whether it is in a function that is nested in one that starts threads, or is their target."""
    starts = [call for call in source.all(_ast.Call) if THREADS.intersection(chain(call)[-1:])]
    targets = {name for call in starts for node in walk(call) for name in chain(node)[-1:]}
    scopes = _scopes(source, loop)
    return any(scope.name in targets for scope in scopes) or any(
        scope.lineno <= call.lineno <= scope.end_lineno for scope in scopes[:-1] for call in starts
    )


def _upper_bounds(nodes: "list[Any]") -> "list[Any]":
    """The expressions that something is checked to stay below."""
    calls = [node for node in nodes if type(node) is _ast.Call and len(node.args) > 1]
    bounds = [call.args[1] for call in calls if short_name(call.func).startswith("assertLess")]
    for node in nodes:
        if type(node) is _ast.Compare and type(node.ops[-1]) in (_ast.Lt, _ast.LtE):
            bounds.append(node.comparators[-1])
        elif type(node) is _ast.Compare and type(node.ops[0]) in (_ast.Gt, _ast.GtE):
            bounds += [node.left] * (type(node.comparators[0]) is not _ast.Constant)
    return bounds


def timings(inspection: "Inspection") -> "Findings":
    """A tight limit on the time of some calls would measure the link."""
    source = inspection.source
    if "time" not in source.modules or not source.words.isdisjoint(("sleep", "patch")):
        return
    for scope in source.all(*FUNCTIONS) or [source.tree]:
        nodes = walk(*scope.body)
        readings = [n for n in nodes if type(n) is _ast.Call and short_name(n.func) in CLOCKS]
        if len(readings) < 2:
            continue
        lines = range(min(n.lineno for n in readings), max(n.lineno for n in readings))
        loops = [n for n in nodes if type(n) in (_ast.For, *COMPREHENSIONS) and n.lineno in lines]
        for bound in _upper_bounds(walk(*filter(checks.is_check, nodes))):
            seconds: Any = bound.value if type(bound) is _ast.Constant else 0
            if loops or (type(seconds) in (int, float) and seconds < LEAST_SECONDS):
                yield readings[0], "times the solution closely"


def counted_hashes(inspection: "Inspection") -> "Findings":
    """The link hashes keys when it likes."""
    for function in inspection.source.all(_ast.FunctionDef):
        if function.name == "__hash__" and any(type(n) is _ast.AugAssign for n in walk(function)):
            if any(type(node) in (_ast.Nonlocal, _ast.Global) for node in function.body):
                yield function, "counts the calls of __hash__"
