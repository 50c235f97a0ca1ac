"""Decides from the trusted text which names `from solution import *` binds."""

import _ast
import builtins

from _proctor.testing.namespaces import STANDARD_MODULES
from _proctor.testing.source import FUNCTIONS, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _proctor.testing.program import Program
    from _proctor.testing.source import Source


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


def _exports(program: "Program", module: str) -> "set[str]":
    """The names that a star import of something other than the solution binds."""
    for source in program.sources:
        if source.filename == program.support.get(module):
            return _module_level_names(source, before=1 << 30)
    names: dict[str, object] = {}
    try:
        exec(f"from {module} import *", names)
    except Exception:
        pass  # The test file's own import will say so.
    return set(names)


def _module_level_names(source: "Source", before: int) -> "set[str]":
    names = set(source.imports)
    for statement in source.tree.body:
        if isinstance(statement, (*FUNCTIONS, _ast.ClassDef)):
            names.add(statement.name)
        elif statement.lineno < before:
            stores = [node for node in walk(statement) if type(node) is _ast.Name]
            names.update(node.id for node in stores if type(node.ctx) is _ast.Store)
    return names


def names_of(program: "Program", source: "Source") -> "set[str]":
    """Whatever the text uses and has not got from anywhere else."""
    solution = program.solution_module
    if solution not in source.starred:
        return set()
    line = max(node.lineno for node in source.all(_ast.ImportFrom) if node.module == solution)
    own = _module_level_names(source, before=line).union(vars(builtins))
    for module in set(source.starred) - {solution}:
        own |= _exports(program, module)
    names = {node.id for node in source.all(_ast.Name) if type(node.ctx) is _ast.Load} - own
    if solution in vars(builtins) and any(node.id == solution for node in source.all(_ast.Name)):
        names.add(solution)
    tested = _tested_builtins(source, source.bound_names())
    return {name for name in names | tested if not name.startswith("_")}


def wanted_names(program: "Program") -> "dict[str, bool]":
    """The names that may be bound, and whether each is a standard module.

    The `math` of `math.isclose` is the test process's own, even if the solution imported it.
    """
    names = set().union(*(names_of(program, source) for source in program.sources))
    attributes = [node for source in program.sources for node in source.all(_ast.Attribute)]
    modules = STANDARD_MODULES.intersection(getattr(node.value, "id", "") for node in attributes)
    return {name: name in modules for name in sorted(names)}


def restrict(module: "Any", wanted: "dict[str, bool]") -> None:
    module.__all__ = [name for name in wanted if hasattr(module, name)]
    for name in module.__all__:
        if wanted[name]:
            object.__setattr__(module, name, __import__(name))
