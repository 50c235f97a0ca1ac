"""Studies the test scripts of problems, without running them or their references."""

from __future__ import annotations

import ast
import builtins
import gc
import warnings
from typing import Any, Iterator

from _proctor.testing import libraries, scripts, star_import
from _proctor.testing.source import Source, chain

from .evalplus_script import evalplus_tables
from .literal_tests import literal_calls

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_DATA = (ast.Constant, ast.expr_context)


class _Broken(Exception):
    """No solution could pass this problem."""


def answer(request: dict[str, Any]) -> list[dict[str, Any]]:
    """An analysis, or an `error`, for each of the request's `problems`."""
    gc.disable()
    warnings.simplefilter("ignore")
    analyses = []
    for problem in request["problems"]:
        try:
            analyses.append(_analyse(**problem))
        except _Broken as error:
            analyses.append({"error": str(error)})
    return analyses


def _analyse(prompt: str, script: str, reference: str, entry_point: str) -> dict[str, Any]:
    prelude, prelude_tree = completed(prompt)
    try:
        tests = ast.parse(script)
    except (SyntaxError, ValueError) as error:
        raise _Broken(f"its tests are not valid Python: {error}") from error
    entry_name = _first_name(entry_point)
    ending = ""
    if entry_point and _leaves_check_uncalled(tests):
        ending = f"\n\ncheck({entry_point})\n"
        tests.body += ast.parse(ending).body

    used, called, bound = _names(tests)
    unbound = used.difference(
        _top_names(tests), _imports(tests), _top_names(prelude_tree), _imports(prelude_tree)
    )
    unbound |= star_import.read_before_bound([*prelude_tree.body, *tests.body])
    reference_tree = completed(reference)[1]
    if entry_point:
        found = (unbound & _top_names(reference_tree)) - vars(builtins).keys()
        found.add(entry_name)
    else:
        found = unbound & _top_names(reference_tree)
        found = found or _guess_entry_points(tests, prelude_tree, unbound, called)
    entry_points = sorted(found)
    if not entry_points:
        raise _Broken("its tests use nothing of the solution")

    # Tests that lean on a module which the reference happens to import get their own.
    for name, statement in _imports(reference_tree).items():
        if name in unbound - bound - found:
            prelude += f"\n{statement}\n"
            prelude_tree.body += ast.parse(statement).body

    analysis: dict[str, Any] = {"prelude": prelude, "entry_points": entry_points, "imports": {}}
    if tables := evalplus_tables(tests, entry_points):
        return {**analysis, "tables": tables}
    _require_modules([*prelude_tree.body, *tests.body])
    analysis.update(ending=ending, imports=_imports(tests))
    if not _is_suite(tests) and all(isinstance(s, _DEFINITIONS + _IMPORTS) for s in tests.body):
        raise _Broken("its tests define functions that nothing calls")
    if not prompt and all(_only_shows(statement) for statement in tests.body):
        raise _Broken("its tests compare or print, and assert nothing: any answer would pass")
    if any(scripts.meant_for_solution(statement, used) for statement in tests.body):
        return analysis
    calls = literal_calls(prelude_tree, tests, _top_names(prelude_tree), entry_points)
    return {**analysis, "calls": calls}


def _first_name(entry_point: str) -> str:
    """An entry point may be an expression, such as `Solution().twoSum`."""
    try:
        return chain(ast.parse(entry_point, mode="eval").body)[0] if entry_point else ""
    except (SyntaxError, ValueError, IndexError):
        raise _Broken(f"its entry point '{entry_point}' is not a name") from None


def _guess_entry_points(
    tests: ast.Module, prelude: ast.Module, unbound: set[str], called: set[str]
) -> set[str]:
    """By the rules of a star import, for a problem that names none and has no reference."""
    source = Source("tests.py", tree=ast.Module(prelude.body + tests.body, []))
    own = star_import.module_level_names(source.tree.body)
    theirs = star_import.resolve(source, own, (), ())[0] - source.bound_names()
    theirs |= star_import.read_before_bound(source.tree.body)
    theirs -= star_import.only_inputs(source, theirs & star_import.WELL_KNOWN, theirs)
    # Beside other names, a builtin may only be checking the tests' own data.
    theirs = theirs - star_import.BUILTINS or theirs
    imported = {name for name, path in source.imports.items() if path.startswith("solution")}
    return (theirs & called or theirs & unbound or theirs) | imported


def completed(prompt: str) -> tuple[str, ast.Module]:
    """The prompt as valid Python: with a body for its last function, or without its last lines."""
    lines = prompt.rstrip().split("\n")
    while True:
        text = "\n".join(lines)
        last = lines[-1] if lines else ""
        indent = last[: len(last) - len(last.lstrip())]
        for ending in ("\n", f"\n{indent}    pass\n", "\n    pass\n"):
            try:
                return text + ending, ast.parse(text + ending)
            except (SyntaxError, ValueError):
                pass
        lines.pop()


def _leaves_check_uncalled(tests: ast.Module) -> bool:
    defined = any(isinstance(part, _DEFINITIONS) and part.name == "check" for part in tests.body)
    calls = (part.value for part in tests.body if isinstance(part, ast.Expr))
    return defined and not any(
        isinstance(call, ast.Call) and getattr(call.func, "id", "") == "check" for call in calls
    )


def _only_shows(statement: ast.stmt) -> bool:
    """An import, a `print`, or a comparison whose result is dropped."""
    if not isinstance(statement, ast.Expr):
        return isinstance(statement, _IMPORTS)
    value = statement.value
    if isinstance(value, ast.Call):
        return getattr(value.func, "id", "") == "print"
    return isinstance(value, (ast.Compare, ast.BoolOp, ast.Constant))


def _is_suite(tests: ast.Module) -> bool:
    """Whether it has classes, or tests for a runner to find, as a test file of its own would."""
    names = [part.name for part in tests.body if isinstance(part, _DEFINITIONS)]
    return any(name.startswith("test") or name == "main" for name in names) or any(
        isinstance(node, ast.ClassDef) for node in _walk(tests)
    )


def _walk(root: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but quick through the long lists of constants that tests have."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        parts = node.elts if isinstance(node, (ast.List, ast.Tuple)) else ast.iter_child_nodes(node)
        waiting += [part for part in parts if not isinstance(part, _DATA)]


def _names(tests: ast.Module) -> tuple[set[str], set[str], set[str]]:
    """The names that the tests use, call and bind, in any scope."""
    used: set[str] = set()
    called: set[str] = set()
    bound: set[str] = set()
    for node in _walk(tests):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            called.add(node.func.id)
        elif isinstance(node, _DEFINITIONS):
            bound.add(node.name)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
    return used, called, bound


def _top_names(module: ast.Module) -> set[str]:
    """The global names that a module defines or assigns."""
    names = set()
    waiting: list[ast.AST] = list(module.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
            waiting += ast.iter_child_nodes(node)
    return names


def _imports(module: ast.Module) -> dict[str, str]:
    """The names that a module imports at its top, each with a statement that imports only it."""
    statements = {}
    for node in module.body:
        if not isinstance(node, _IMPORTS) or getattr(node, "module", "") == "__future__":
            continue
        start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
        for alias in node.names:
            statement = f"{start} {alias.name}" + (f" as {alias.asname}" if alias.asname else "")
            statements[alias.asname or alias.name.partition(".")[0]] = statement
    return statements


def _require_modules(statements: list[ast.stmt]) -> None:
    """A module that is missing here would fail every sample, through no fault of theirs."""
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.name == "check":
            _require_modules(node.body)
        if not isinstance(node, _IMPORTS):
            continue
        for alias in node.names:
            package = (getattr(node, "module", None) or alias.name).partition(".")[0]
            if package != "solution" and not libraries.is_installed(package):
                raise _Broken(
                    f"it imports {package}, which this Python lacks: "
                    "install it, or choose another Python with --python"
                )
