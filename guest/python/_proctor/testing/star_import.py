"""Decides from the trusted text whose each name is that the tests use and never import by name.

The same rules serve `from solution import *` and a data set's script, which shares the solution's
globals. A builtin or a library's name stays the tests' own, unless it is what they test.
"""

import _ast
import builtins

from _proctor.testing import checks, libraries
from _proctor.testing.source import chain, short_name, texts, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Collection, Iterable, Iterator

    from _proctor.testing.source import Source

BUILTINS = frozenset(vars(builtins))
# Tests check with these so often that only a test of nothing else makes one the solution's.
CHECKING = frozenset(
    """abs all any approx bool dict float frozenset hasattr getattr int isclose isinstance iter len
    list next print raises range repr round set sorted str tuple type Counter deepcopy
    callable dir eval exec globals id issubclass locals open vars""".split()
)
WELL_KNOWN = BUILTINS.union(libraries.MEMBERS, libraries.MODULES)
REPLACEABLE = WELL_KNOWN - (BUILTINS & CHECKING)  # By a namesake in the solution.
DYNAMIC = frozenset(("eval", "exec", "globals", "locals", "vars", "doctest", "timeit"))
DATETIME_CLASS = frozenset(
    """now today utcnow strptime fromisoformat fromtimestamp utcfromtimestamp combine min
    max""".split()
)


def module_level_names(statements: "Iterable[Any]") -> "set[str]":
    names = set()
    for statement in statements:
        if isinstance(statement, checks.DEFINITIONS):
            names.add(statement.name)
            continue
        for node in walk(statement):
            if type(node) is _ast.Name and type(node.ctx) is _ast.Store:
                names.add(node.id)
            elif type(node) is _ast.alias:
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, checks.DEFINITIONS):
                names.add(node.name)
    return names


def read_before_bound(statements: "Iterable[Any]") -> "set[str]":
    """A script's variables that must first be the solution's, as in `area = area(2)`."""
    found: set[str] = set()
    bound = set(BUILTINS)
    for node in statements:
        if type(node) in (_ast.Assert, _ast.Expr, _ast.Assign):
            found |= checks.free_names(getattr(node, "value", node)) - bound
        bound |= module_level_names([node])
    return found & bound


def used_names(source: "Source") -> "set[str]":
    names = {node.id for node in source.all(_ast.Name) if type(node.ctx) is _ast.Load}
    if not DYNAMIC.isdisjoint(source.words):
        for text in source.strings():
            names.update("".join(c if c.isalnum() or c == "_" else " " for c in text).split())
    return {name for name in names if name.isidentifier() and not name.startswith("__")}


def _units(source: "Source") -> "Iterator[Any]":
    """The functions, the methods and the other top-level statements."""
    for statement in source.tree.body:
        yield from statement.body if type(statement) is _ast.ClassDef else [statement]


def takes_values(unit: "Any") -> bool:
    """Whether fixtures or `self` may bring it a result of the solution."""
    if not hasattr(unit, "args"):
        return False
    if unit.decorator_list:
        spelled = ",".join(texts(*walk(*unit.decorator_list))).replace(" ", "").split(",")
        return any(each.arg not in ("self", *spelled) for each in unit.args.args)
    if [each.arg for each in unit.args.args] == ["self"]:
        reads = [chain(node) for node in walk(unit) if type(node) is _ast.Attribute]
        own = [names[1] for names in reads if names[:1] == ["self"]]
        return not all(name.startswith(("assert", "subTest")) for name in own)
    return bool(unit.args.args)


def _subjects(source: "Source", candidates: "set[str]", sure: "set[str]") -> "set[str]":
    """The candidates that a check calls where nothing that is surely the solution's can reach.

    Nobody tests Python's own `pow` with `assert pow(2, 3) == 8`.
    """
    units = [(unit, checks.free_names(unit)) for unit in _units(source)]
    if sure:
        reached, count = set(sure), 0
        while count != (count := len(reached)):
            for unit, names in units:
                if not names.isdisjoint(reached):
                    reached |= module_level_names([unit]) | (names - candidates - BUILTINS)
        units = [
            each for each in units if reached.isdisjoint(each[1]) and not takes_values(each[0])
        ]
    subjects = set()
    for unit, names in units:
        if names & candidates and (not sure or checks.has_check(unit)):
            subjects |= {
                getattr(call.func, "id", "") for call in walk(unit) if type(call) is _ast.Call
            }
    return subjects & candidates


def _called_on_literals(source: "Source", candidates: "set[str]") -> "set[str]":
    """As in `assert round(2.5) == 3`, where nothing else could be what is tested."""
    pairs: list[tuple[Any, Any]] = [
        (part.left, part.comparators[0])
        for node in source.all(_ast.Assert)
        for part in (node.test.values if type(node.test) is _ast.BoolOp else [node.test])
        if type(part) is _ast.Compare
    ]
    for call in source.all(_ast.Call):
        if getattr(call.func, "attr", "").startswith("assert") and len(call.args) > 1:
            pairs.append((call.args[0], call.args[1]))
    return {
        name
        for subject, answer in pairs
        if (name := getattr(getattr(subject, "func", None), "id", "")) in candidates
        and checks.free_names(subject) | checks.free_names(answer) == {name}
    }


def _used_otherwise(source: "Source", candidates: "set[str]") -> "set[str]":
    """Library classes whose objects the tests ask for what they lack, as `Counter().increment`."""
    found = set()
    for name in candidates.intersection(libraries.CLASSES):
        made = [node for node in source.all(_ast.Assign) if chain(node.value) == [name]]
        owners = {(name,), *(tuple(chain(node.targets[0])) for node in made)}
        uses = [node for node in source.all(_ast.Attribute) if tuple(chain(node.value)) in owners]
        kind = libraries.fetch(f"{libraries.MEMBERS[name]}:{name}")
        direct = [node for node in uses if type(node.value) is not _ast.Subscript]
        if any(type(node.ctx) is _ast.Load and not hasattr(kind, node.attr) for node in direct):
            found.add(name)
    return found


def only_inputs(source: "Source", candidates: "set[str]", sure: "set[str]") -> "set[str]":
    """Those that only make arguments for the solution, as in `add(Fraction(1, 2), 1) == 1.5`."""
    calls = [call for call in source.all(_ast.Call) if getattr(call.func, "id", "") in sure]
    inputs = {each.func for call in calls for each in call.args if type(each) is _ast.Call}
    others = {node.id for node in source.all(_ast.Name) if node not in inputs}
    return candidates.intersection(map(short_name, inputs)) - others - CHECKING


def _tested(source: "Source", candidates: "set[str]", sure: "set[str]") -> "set[str]":
    called = {getattr(call.func, "id", None) for call in source.all(_ast.Call)}
    candidates = {name for name in candidates & called if not name.endswith(("Error", "Exception"))}
    candidates -= {name for name in libraries.MEMBERS if name.startswith("assert_")}
    if not candidates:
        return set()
    tested = _called_on_literals(source, candidates) | _used_otherwise(source, candidates)
    if candidates - CHECKING:
        tested |= _subjects(source, candidates - CHECKING, sure | tested)
    if (sure or tested) and (helpers := candidates & CHECKING - BUILTINS - tested):
        tested |= _subjects(source, helpers, sure | tested)
    return tested if sure or tested else candidates - {"print", "range", "isinstance"}


def _library_path(source: "Source", name: str) -> "str | None":
    if name in libraries.MEMBERS:
        return f"{libraries.MEMBERS[name]}:{name}"
    if name not in libraries.MODULES:
        return None
    read = {
        node.attr for node in source.all(_ast.Attribute) if getattr(node.value, "id", "") == name
    }
    is_called = any(getattr(call.func, "id", "") == name for call in source.all(_ast.Call))
    if name == "datetime" and (is_called or read & DATETIME_CLASS):
        return "datetime:datetime"
    return libraries.MODULES[name] if read and not is_called else None


def resolve(
    source: "Source", own: "Collection[str]", imported: "Collection[str]", known: "Collection[str]"
) -> "tuple[set[str], dict[str, str]]":
    """The names that may be the solution's, and the free ones that are a library's, with its path.

    The tests have bound the names `own` themselves, and `imported` from a library. The names
    `known` are the solution's in any case. One that is in both is the solution's if it has one.
    """
    used = used_names(source).difference(own, known)
    bound = source.bound_names()
    free = used.difference(BUILTINS, imported)
    paths = {name: path for name in free - bound if (path := _library_path(source, name))}
    sure = free.difference(paths, bound).union(known)
    candidates = ((used & BUILTINS) | set(paths)) - bound | used.intersection(imported)
    tested = _tested(source, candidates, sure)
    libraries_own = {name: path for name, path in paths.items() if name not in tested}
    either = only_inputs(source, candidates.difference(imported), sure)
    return free.difference(libraries_own).union(tested, known, either), libraries_own
