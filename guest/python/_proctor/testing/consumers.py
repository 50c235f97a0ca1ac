"""Lets an iterator's items cross in batches, where nobody could tell.

That is so for the solution's iterator in a builtin that reads it to its end, and for one that the
tests make from `itertools` only to pass it.
"""

import _ast
import builtins
from itertools import chain

from _proctor.proxy import classes, families
from _proctor.proxy.batches import BATCH, Batches
from _proctor.testing.instruments import LOAD, place_of, probe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

    from _proctor.proxy.test_side import TestSide
    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

COLLECTING = frozenset(("list", "tuple", "sorted"))
# These use each item as it comes, before the iterator can change it.
FOLDING = frozenset(("set", "frozenset", "sum", "min", "max"))
CONSUMERS = {name: getattr(builtins, name) for name in COLLECTING | FOLDING}
NO_STAND_IN = (_ast.Starred, _ast.GeneratorExp, _ast.ListComp, _ast.List, _ast.Constant)
# These run no code of the tests for an item.
PURE = ("count", "product", "permutations", "combinations", "combinations_with_replacement")


def _batches(link: "TestSide", iterator: object, folds: bool) -> "Iterator[tuple[Any, ...]]":
    choices = link.choices
    ended = id(iterator) in choices.ended
    while not ended:
        choices.forget(iterators_too=False)
        answer = link.ask("drain", iterator, BATCH, folds)
        if type(answer) is not tuple or not answer:
            raise TypeError("the solution's iterator gave something other than its items")
        ended = answer[0] is True
        yield answer[1:]
    if not link.is_subject(iterator):
        choices.ended[id(iterator)] = iterator


def _whole(link: "TestSide", name: str, consumer: object, items: "Any") -> object:
    kind = type(items)
    if not (classes.is_mirror(kind) and classes.defines(kind, "__next__")):
        return items
    if consumer is not CONSUMERS[name]:  # The name is the tests' own, or the solution's.
        return items
    if families.family_of(kind) or classes.defines(kind, "__len__") or link.withheld(items):
        return items
    is_generator = (str(kind.__module__), kind.__name__) == ("builtins", "generator")
    if not is_generator and (iterator := iter(items)) is not items:
        return iterator
    return chain.from_iterable(_batches(link, items, name in FOLDING))


def rewrite(source: "Source", link: "TestSide") -> None:
    if source.words.isdisjoint(CONSUMERS):
        return
    vars(builtins)["@whole"] = lambda *arguments: _whole(link, *arguments)
    for call in source.all(_ast.Call):
        name = getattr(call.func, "id", "")
        if name in CONSUMERS and len(call.args) == 1 and not isinstance(call.args[0], NO_STAND_IN):
            if name in COLLECTING or not call.keywords:
                place = place_of(call.args[0])
                spelled = _ast.Constant(name, **place), _ast.Name(name, LOAD, **place)
                call.args[0] = probe("@whole", place, *spelled, call.args[0])


def rewrite_arguments(source: "Source", suite: "Suite") -> None:
    if "itertools" not in source.modules:
        return
    vars(builtins)["@batches"] = Batches
    for call in source.all(_ast.Call):
        for index, made in enumerate(call.args):
            path = source.path(made) if type(made) is _ast.Call else []
            if len(path) == 2 and path[0] == "itertools" and path[1] in PURE:
                if suite.is_solutions(source, call):
                    call.args[index] = probe("@batches", place_of(made), made)
