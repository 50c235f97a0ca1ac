"""Decides, from the trusted text alone, whether the tests can be sealed and what they expect."""

import _ast
import builtins

from _proctor.testing.source import chain, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.program import Program
    from _proctor.testing.source import Source

# A file with no class, none of these words and no import but the solution's needs no closer look.
SUSPECTS = frozenset(("open", "eval", "exec", "compile", "type", "vars", "setattr", "delattr"))


def obstacle(program: "Program") -> "str | None":
    """Why the tests would not work against a stand-in, or would not be safe from it."""
    tests = program.sources[0]
    is_plain = (
        tests.modules <= {program.solution_module}
        and not tests.starred
        and not tests.all(_ast.ClassDef, _ast.AsyncFunctionDef)
        and not any(word in SUSPECTS or word.startswith("__") for word in tests.words)
        and all(type(node.ctx) is _ast.Load for node in tests.all(_ast.Attribute))
        and not any(node.decorator_list for node in tests.all(_ast.FunctionDef))
    )
    if is_plain:
        return None
    from _proctor.testing import obstacles

    return obstacles.find(program)


def expects_exit(program: "Program") -> bool:
    """Whether the tests check that a call exits, rather than just put up with it."""
    if not program.mentions("SystemExit"):
        return False
    for source in program.sources:
        for call in source.all(_ast.Call):
            if "aises" in "".join(chain(call)[-1:]) and ["SystemExit"] in map(chain, call.args):
                return True
        for block in source.all(_ast.Try):
            catching = [each for each in block.handlers if chain(each.type) == ["SystemExit"]]
            last = block.body[-1]
            unreachable = type(last) is _ast.Raise or (
                type(last) is _ast.Assert and type(last.test) is _ast.Constant
            )
            if catching and (catching[0].name or block.orelse or unreachable):
                return True
    return False


def _free_names(node: "Any", bound: "set[str]") -> "set[str]":
    return {part.id for part in walk(node) if type(part) is _ast.Name} - bound


def _tested_builtins(source: "Source", bound: "set[str]") -> "set[str]":
    """Builtins that are the subject of an assertion in which nothing else could be the solution's.

    Nobody tests Python's own `sum` with `assert sum(1, 2) == 3`.
    """
    pairs = [
        (node.test.left, node.test.comparators[0])
        for node in source.all(_ast.Assert)
        if type(node.test) is _ast.Compare
    ]
    for call in source.all(_ast.Call):
        if getattr(call.func, "attr", "").startswith("assert") and len(call.args) > 1:
            pairs.append((call.args[0], call.args[1]))
    tested = set()
    for subject, answer in pairs:
        if type(subject) is _ast.Call and type(subject.func) is _ast.Name:
            parameters = {part.arg for part in walk(subject) if type(part) is _ast.arg}
            if _free_names(subject, parameters) | _free_names(answer, set()) == {subject.func.id}:
                tested.add(subject.func.id)
    return tested - bound


def star_names_of(source: "Source", solution_module: str) -> "set[str]":
    if solution_module not in source.starred:
        return set()
    bound = source.bound_names()
    own = set(source.imports).union(vars(builtins))
    own.update(node.name for node in source.all(_ast.FunctionDef, _ast.ClassDef))
    for module in source.starred:
        if module != solution_module:
            own.update(_exports(module))
    names = {node.id for node in source.all(_ast.Name) if type(node.ctx) is _ast.Load} - own
    if solution_module in vars(builtins) and solution_module in source.words:
        names.add(solution_module)
    return {name for name in names if name[0] != "_"} | _tested_builtins(source, bound)


def _exports(module: str) -> "list[str]":
    """The names of another starred module, which the solution must not replace."""
    names: dict[str, object] = {}
    try:
        exec(f"from {module} import *", names)
    except Exception:
        pass  # The test file's own import will say so.
    return list(names)


def star_names(program: "Program") -> "list[str] | None":
    """The names that `from solution import *` may bind; None if there is no such import."""
    module = program.solution_module
    if not any(module in source.starred for source in program.sources):
        return None
    return sorted(set().union(*(star_names_of(source, module) for source in program.sources)))
