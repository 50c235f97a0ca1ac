"""Obstacles where one side needs the other's very object, and a stand-in will not do."""

import _ast

from _proctor.proxy.origins import is_special
from _proctor.testing import checks
from _proctor.testing.source import FUNCTIONS, chain, short_name, texts, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.obstacles import Findings, Inspection

TREE_LIBRARIES = ("xml", "ast")
PATCHING = frozenset(("patch", "monkeypatch", "setattr", "delattr"))
FRAME_READERS = frozenset("traceback tb getrepr extract_tb format_tb walk_tb".split())


def library_objects(inspection: "Inspection") -> "Findings":
    """These libraries need their own nodes, parsers and estimators, which are not copied."""
    source = inspection.source
    if source.modules.isdisjoint((*TREE_LIBRARIES, "sklearn", "argparse")):
        return

    def is_one(node: "Any") -> bool:
        path = source.path(node) or [""]
        is_estimator = path[-1][:1].isupper() or path[-1] in ("fit", "make_pipeline")
        if path == ["argparse", "ArgumentParser"]:
            return True
        return path[0] in TREE_LIBRARIES or (path[0] == "sklearn" and is_estimator)

    made = {short_name(node.targets[0]) for node in source.all(_ast.Assign) if is_one(node.value)}
    made.discard("")
    for call in filter(inspection.is_solutions, inspection.calls):
        if any(is_one(each) or short_name(each) in made for each in call.args):
            yield call, "passes the solution a tree, a parser or an estimator"


def connections(inspection: "Inspection") -> "Findings":
    """`sqlite3.Row` takes only a real cursor. A connection that only checks is no obstacle."""
    source = inspection.source
    if "sqlite3" not in source.modules:
        return
    calls = filter(inspection.is_solutions, inspection.calls)
    passed = [node.value for node in source.all(_ast.Return, _ast.Yield)]
    passed += [each for call in calls for each in call.args]
    names = set(map(short_name, passed)) - {""}
    passed += [n.value for n in source.all(_ast.Assign) if short_name(n.targets[0]) in names]
    for node in passed:
        if source.path(node) == ["sqlite3", "connect"]:
            yield node, "passes the solution a connection to a database"


def time_zones(inspection: "Inspection") -> "Findings":
    """`datetime` takes only a real `tzinfo`."""
    source = inspection.source
    if "datetime" not in source.modules:
        return
    for node in source.all(_ast.ClassDef):
        if ["datetime", "tzinfo"] in map(source.path, node.bases):
            yield node, "has a time zone of its own, whose rules would stay behind"
    assignments = source.all(_ast.Assign)
    made = {short_name(n.targets[0]) for n in assignments if inspection.is_solutions(n.value)}
    for call in inspection.calls:
        zones = [keyword.value for keyword in call.keywords if keyword.arg in ("tz", "tzinfo")]
        zones += call.args * (short_name(call.func) in ("astimezone", "now"))
        if any(inspection.is_solutions(each) or short_name(each) in made - {""} for each in zones):
            if not inspection.is_solutions(call):
                inspection.fatal.add(call)
                yield call, "uses a time zone of the solution"


def classes_to_change(inspection: "Inspection") -> "Findings":
    """A call whose result is dropped, or that decorates, is made for what it does to the class."""
    source = inspection.source
    classes = {node.name for node in source.all(_ast.ClassDef)}
    if not classes:
        return
    for node in source.all(_ast.Attribute):
        if node.attr == "__doc__" and getattr(node.value, "id", "") in classes:
            yield node, "reads what the solution may have written on a class of the tests"
    calls = [node.value for node in source.all(_ast.Expr)]
    calls += [each for node in source.all(*FUNCTIONS) for each in node.decorator_list]
    expected = walk(*filter(checks.expectations, source.all(_ast.With)))
    for call in set(calls).intersection(inspection.calls).difference(expected):
        if call.args and getattr(call.args[0], "id", "") in classes:
            if inspection.is_solutions(call):
                yield call, "lets the solution change a class of the tests"


def checks_by_solution(inspection: "Inspection") -> "Findings":
    """A sealed solution may neither swallow a failed check nor see what it is compared with."""
    source = inspection.source
    for block in source.all(_ast.With):
        if any(map(inspection.is_solutions, checks.expectations(block))):
            yield block, "checks with a helper of the solution"
    for node in source.all(_ast.Compare):
        if type(node.left) is _ast.Name and inspection.is_solutions(node.left):
            calls = source.around(node.lineno, _ast.Call)
            if any(inspection.is_solutions(call) and node in walk(*call.args) for call in calls):
                inspection.fatal.add(node)
                yield node, f"passes on a comparison with {node.left.id}"


def own_names(inspection: "Inspection") -> "Findings":
    """The solution's box has no module of the tests to import."""
    source = inspection.source
    if not inspection.suite.is_tree:
        return
    for node in source.all(_ast.Call, _ast.List, _ast.Tuple, _ast.Dict):
        spelled = texts(node, *getattr(node, "keywords", ()))
        if any(text.startswith(source.module + ".") and text[-3:] != ".py" for text in spelled):
            if {"patch", "monkeypatch"}.isdisjoint(chain(node)):
                inspection.fatal.add(node)
                yield node, "names its own module to the solution"


def _is_generic_type(node: "Any") -> bool:
    return type(node) is _ast.BinOp or (type(node) is _ast.Subscript and len(chain(node)) == 1)


def type_hints(inspection: "Inspection") -> "Findings":
    if "__annotations__" in inspection.source.words:
        for check in checks.plain_checks(inspection.source):
            nodes = walk(check)
            if "__annotations__" in map(short_name, nodes) and any(map(_is_generic_type, nodes)):
                yield check, "compares a type hint"


def _names(statements: "list[Any]") -> "set[str]":
    return {node.id for node in walk(*statements) if type(node) is _ast.Name}


def lifetimes(inspection: "Inspection") -> "Findings":
    """An object lives on for as long as the link holds it."""
    source = inspection.source
    cleared = [node for node in source.all(_ast.Assign) if getattr(node.value, "value", 0) is None]
    for node in (*source.all(_ast.Delete), *cleared):
        names = {target.id for target in node.targets if type(target) is _ast.Name}
        for function in source.all(*FUNCTIONS) if names else ():
            if node not in function.body:
                continue
            at = function.body.index(node)
            before, after = function.body[:at], function.body[at + 1 :]
            # `x = None` lets go of an object only if `x` held one, and is no argument to come.
            is_dropped = type(node) is _ast.Delete or names & _names(before) - _names(after)
            if is_dropped and checks.has_check(*after):
                yield node, "checks what follows from the end of an object"


def private_state(inspection: "Inspection") -> "Findings":
    """The solution is shown no private attribute, but a check that spells one expects it to be."""
    source = inspection.source
    if not source.all(_ast.ClassDef):
        return
    stored = [node for node in source.all(_ast.Attribute) if type(node.ctx) is _ast.Store]
    private = {node.attr for node in stored if node.attr.startswith("_")}
    for node in source.all(_ast.Dict, _ast.List, _ast.Set) if private else ():
        for name in private.intersection(texts(node)):
            yield node, f"expects the solution to see {name}"


def special_patches(inspection: "Inspection") -> "Findings":
    """A stand-in keeps an assignment to a special name to itself."""
    source = inspection.source
    for call in inspection.calls:
        if call.args and not PATCHING.isdisjoint(chain(call)):
            first = getattr(call.args[0], "value", None)
            owner = first.split(".") if type(first) is str else source.path(call.args[0])
            names = [text.rpartition(".")[2] for text in texts(call)]
            names += [keyword.arg or "" for keyword in call.keywords]
            if not owner or inspection.suite.is_in_solution(".".join(owner)):
                for name in filter(is_special, names):
                    yield call, f"patches {name}"
    for node in source.all(_ast.Attribute):
        if type(node.ctx) is not _ast.Load and is_special(node.attr):
            if inspection.is_solutions(node) or {"type", "__class__"}.intersection(chain(node)):
                yield node, f"patches {node.attr}"


def tracebacks(inspection: "Inspection") -> "Findings":
    """An exception crosses without the solution's frames."""
    source = inspection.source
    if source.words.isdisjoint(("raises", "traceback")):
        return
    in_checks = walk(*checks.plain_checks(source))
    checked = set(map(short_name, in_checks)) - {""}
    kept = [
        node.value for node in source.all(_ast.Assign) if short_name(node.targets[0]) in checked
    ]
    for node in (*in_checks, *walk(*kept)):
        if type(node) is _ast.Call and source.path(node)[:1] == ["traceback"]:
            yield node, "checks a traceback"
    for node in source.all(_ast.Attribute):
        if node.attr in FRAME_READERS and not inspection.is_solutions(node):
            yield node, "reads a traceback"


def streams(inspection: "Inspection") -> "Findings":
    """As in `print_mock.assert_called_with("no", file=sys.stderr)`: each side has its own."""
    source = inspection.source
    if source.words.isdisjoint(("stdin", "stdout", "stderr")):
        return
    roots = checks.plain_checks(source)
    roots += [call for call in inspection.calls if source.path(call)[-1:] == ["call"]]
    nodes = walk(*roots)
    passed = walk(*filter(inspection.is_solutions, (n for n in nodes if type(n) is _ast.Call)))
    inner = [node.value for node in nodes if type(node) is _ast.Attribute]
    for node in set(nodes).difference(inner, passed):
        if (path := ".".join(source.path(node))) in ("sys.stdin", "sys.stdout", "sys.stderr"):
            yield node, f"compares {path}"


def buffers(inspection: "Inspection") -> "Findings":
    if not inspection.source.words.isdisjoint(("bytearray", "array")):
        for call in inspection.builtin_calls("memoryview"):
            yield call, "makes a view of memory that the solution may write to"
