"""Looks for an input on which a mutant and the reference differ.

Many mutants behave just as the reference does, and no test could catch those. Inputs are made by
changing those of the tests a little, within the range of what the tests and the reference mention.
"""

from __future__ import annotations

import ast
import copy
import math
import random
import signal
import time
from typing import Any, Iterator

from .constants import is_plain
from .display import shown
from .examples import example_arguments

_PROBES = 400
_SECONDS_FOR_A_CALL = 0.05
_SECONDS_FOR_A_PROGRAM = 0.3
_SECONDS_FOR_ALL = 3.0


class _TooSlow(BaseException):
    pass


def _interrupt(*_: object) -> None:
    raise _TooSlow


def answer(request: dict[str, Any]) -> list[str | None]:
    """For each of `mutants`, what it does differently, or None; empty if no input is known.

    Where the tests have no `cases`, the examples in the statement stand in for them.
    """
    calls = [(function, arguments) for function, arguments, _ in request["cases"]] or [
        (function, arguments)
        for function in request["entry_points"]
        for arguments in example_arguments(function, request["statement"])
    ]
    if not calls:
        return []
    signal.signal(signal.SIGVTALRM, _interrupt)
    deadline = time.process_time() + _SECONDS_FOR_ALL
    probes = _Prober(request["reference"], calls).probes()
    answers = [
        (probe, result)
        for probe, result in _results(request["reference"], probes)
        if not isinstance(result, BaseException)
    ]
    return [
        _first_difference(mutant, answers) if time.process_time() < deadline else None
        for mutant in request["mutants"]
    ]


def _first_difference(mutant: str, answers: list[tuple[Any, Any]]) -> str | None:
    results = _results(mutant, [probe for probe, _ in answers])
    for ((function, arguments), wanted), (_, got) in zip(answers, results):
        if isinstance(got, _TooSlow) or _same(got, wanted):
            continue
        call = f"{function}({shown(arguments)[1:-1]})"
        if isinstance(got, BaseException):
            return f"{call} raises {type(got).__name__}, not {shown(wanted)}"
        return f"{call} gives {shown(got)}, not {shown(wanted)}"
    return None


def _results(source: str, probes: list[Any]) -> Iterator[tuple[Any, Any]]:
    """What each call returns or raises, for as many as there is time."""
    names: dict[str, Any] = {"__name__": "solution"}
    exec(compile(source, "solution.py", "exec", dont_inherit=True), names)
    deadline = time.process_time() + _SECONDS_FOR_A_PROGRAM
    for probe in probes:
        if time.process_time() > deadline:
            return
        owner, _, name = probe[0].rpartition(".")
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_FOR_A_CALL)
                function = getattr(names[owner](), name) if owner else names[name]
                result = function(*copy.deepcopy(probe[1]))
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except BaseException as error:
            result = error
        yield probe, result


def _same(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, (list, tuple)) and type(got) is type(wanted):
        return len(got) == len(wanted) and all(map(_same, got, wanted))
    if isinstance(wanted, float) and isinstance(got, float):
        return math.isclose(got, wanted, rel_tol=1e-3, abs_tol=1e-6) or repr(got) == repr(wanted)
    # Objects of the two programs are never equal, whatever they hold.
    if not is_plain(wanted, set()) and not isinstance(wanted, (list, tuple, dict)):
        return type(got) is type(wanted)
    return bool(got == wanted)


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, (list, tuple, dict)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)


class _Prober:
    def __init__(self, reference: str, calls: list[Any]) -> None:
        self._random = random.Random(0)
        self._calls = calls
        self._seen = [part for _, arguments in self._calls for part in _parts(arguments)]
        # The edges of the reference's own comparisons are where mutants differ.
        self._edges = [
            side.value + step
            for node in ast.walk(ast.parse(reference))
            if isinstance(node, ast.Compare)
            for side in (node.left, *node.comparators)
            if isinstance(side, ast.Constant) and type(side.value) is int
            for step in (-1, 0, 1)
            if side.value + step >= 0 or not isinstance(node.ops[0], (ast.Eq, ast.NotEq))
        ]

    def probes(self) -> list[Any]:
        """The shortest come first, since those make the clearest report."""
        found = {}
        for _ in range(_PROBES):
            function, arguments = self._random.choice(self._calls)
            arguments = list(arguments)
            for _ in range(self._random.randint(1, 3) if arguments else 0):
                at = self._random.randrange(len(arguments))
                arguments[at] = self._vary(arguments[at])
            found[f"{function}{arguments!r}"] = (function, arguments)
        return [found[text] for text in sorted(found, key=len)]

    def _vary(self, value: Any) -> Any:
        choose = self._random.choice
        alike = [seen for seen in self._seen if type(seen) is type(value)] or [value]
        if type(value) is bool:
            return not value
        if type(value) in (int, float):
            near = [value + step for step in (-2, -1, 1, 2) if value + step > min(*alike, 0)]
            return type(value)(choose([*near, value * 2, choose(alike), *self._edges]))
        if type(value) is dict and value:
            key = choose(list(value))
            return {**value, key: self._vary(value[key])}
        if type(value) not in (list, tuple, str) or not value:
            return value
        items = list(value)
        at, other = (self._random.randrange(len(items)) for _ in range(2))
        change = choose(("drop", "repeat", "swap", "vary", "vary"))
        if change == "drop" and len(items) > 1:
            del items[at]
        elif change == "repeat":
            items.insert(other, items[at])
        elif change == "swap":
            items[at], items[other] = items[other], items[at]
        elif type(value) is str:
            items[at] = choose(choose(alike) or value)
        else:
            items[at] = self._vary(items[at])
        return "".join(items) if type(value) is str else type(value)(items)
