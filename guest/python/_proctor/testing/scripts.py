"""Runs a data set's script, which uses the solution's global names without importing them."""

import _ast
import builtins
import sys

from _proctor import loading
from _proctor.testing import checks, free_names, libraries, star_import
from _proctor.testing.instruments import place_of, probe, probe_statement
from _proctor.testing.source import FUNCTIONS, chain, short_name, texts, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from _proctor.testing.importer import Importer
    from _proctor.testing.report import Report
    from _proctor.testing.source import Source

LONGEST_NAME = 80


class Variables(dict):  # type: ignore[type-arg]
    """Stands in for the builtins, so that a variable of the solution is read anew at each use."""

    solution: object
    names: "set[str]"

    def __missing__(self, name: str) -> object:
        try:
            return getattr(self.solution if name in self.names else builtins, name)
        except AttributeError:
            raise KeyError(name) from None


class Case:
    """Surrounds one assertion of a list, so that the next one runs whatever becomes of it."""

    def __init__(self, report: "Report", names: "list[str]") -> None:
        self.report = report
        self.names = iter(names)

    def __call__(self) -> "Case":
        return self

    def __enter__(self) -> None:
        self.name = next(self.names, "assert")
        self.report.send("start", self.name)

    def __exit__(self, kind: object, error: "BaseException | None", traceback: object) -> bool:
        self.report.case(self.name, self.report.explain(error) if error else None)
        return True


def _checking_function(script: "list[Any]") -> "Any":
    """The `check` that the script's last statement calls, if it runs once and to its end."""
    call = getattr(script[-1], "value", None) if script else None
    name = getattr(getattr(call, "func", None), "id", None)
    found = [node for node in script if type(node) is _ast.FunctionDef and node.name == name]
    uses = [node for node in walk(*script) if type(node) is _ast.Name and node.id == name]
    if len(found) != 1 or len(uses) != 1 or found[0].decorator_list:
        return None
    own = [node for node in found[0].body if not isinstance(node, checks.DEFINITIONS)]
    return None if any(type(node) is _ast.Return for node in walk(*own)) else found[0]


def _case_statements(source: "Source", script: "list[Any]") -> "list[Any]":
    if not source.words.isdisjoint(("exit", "_exit", "quit", "SystemExit")):
        return []
    check = _checking_function(script)
    statements = [*script, *(check.body if check else ())]
    return [
        node
        for node in statements
        if not isinstance(node, checks.DEFINITIONS) and checks.has_check(node)
    ]


def _line_names(source: "Source", statements: "list[Any]") -> "list[str]":
    lines = loading.read_source(source.filename).splitlines()
    texts = [lines[node.lineno - 1].decode("utf-8", "replace").strip() for node in statements]
    return [text if len(text) <= LONGEST_NAME else text[:LONGEST_NAME] + "…" for text in texts]


def _holds_only_data(node: "Any") -> bool:
    methods = [member.name for member in node.body if isinstance(member, FUNCTIONS)]
    is_plain = node.name.endswith("Node") or all(name.startswith("__") for name in methods)
    return is_plain and not checks.is_test(node) and not checks.has_check(node)


def meant_for_solution(statement: "Any", read: "set[str]") -> "list[str]":
    """Globals that the solution would have seen, and that can give no answer away."""
    if isinstance(statement, checks.DEFINITIONS):
        is_unused = not (
            statement.name in read or checks.is_test(statement) or checks.has_check(statement)
        )
        is_data = type(statement) is _ast.ClassDef and _holds_only_data(statement)
        return [statement.name] if is_unused or is_data else []
    targets = statement.targets if type(statement) is _ast.Assign else ()
    names = [target.id for target in targets if type(target) is _ast.Name]
    # HumanEval's scripts say who wrote them in METADATA.
    return [name for name in names if name not in read and name not in ("METADATA", "_")]


def _redirect_patches(source: "Source", module: str) -> None:
    """`patch("__main__.fetch")` means the solution's, if the script itself has no such name."""
    if "patch" not in source.words:
        return
    own = source.words | source.bound_names() | star_import.BUILTINS
    for call in source.all(_ast.Call):
        if chain(call)[-1:] != ["patch"] or not call.args:
            continue
        target = call.args[0]
        path = "".join(texts(target) if type(target) is not _ast.Constant else [str(target.value)])
        if "__name__" in map(short_name, walk(target)):
            path = "__main__" + path
        if path.startswith("__main__.") and path.split(".")[1] not in own:
            call.args[0] = _ast.Constant(module + path[len("__main__") :], **place_of(target))


def _bind(
    importer: "Importer", source: "Source", names: "dict[str, Any]", solution: object
) -> None:
    theirs, paths = importer.suite.free_names[source.filename]
    entry_points = importer.suite.request["entry_points"]
    variables = Variables({key: value for key, value in vars(builtins).items() if key[0] in "_@"})
    variables.solution, variables.names = solution, set()
    names.update((name, libraries.fetch(path)) for name, path in paths.items())
    present = set(dir(solution))
    theirs = theirs | free_names.namesakes(importer.suite, source, solution, present)
    for name in sorted(theirs.intersection([*present, *entry_points])):
        value = getattr(solution, name, variables)
        if callable(value):
            names[name] = value
        elif value is not variables or name in entry_points:
            names.pop(name, None)
            variables.names.add(name)
    if variables.names:
        names["__builtins__"] = variables


def execute(importer: "Importer", source: "Source", module: "ModuleType") -> None:
    suite, names = importer.suite, vars(module)
    module_name = suite.module_of(suite.report.solution)
    _redirect_patches(source, module_name)
    instruments = importer.instruments(source)
    script = [node for node in source.tree.body if node.lineno < suite.request["prompt_line"]]
    prompt = source.tree.body[: len(source.tree.body) - len(script)]

    planned = suite.request.get("assertions")
    if planned:
        statements = [node for node in walk(*script) if type(node) is _ast.Assert]
        statements = list(filter(checks.is_check, statements))
    else:
        statements = [] if checks.defines_tests(source) else _case_statements(source, script)
        planned = _line_names(source, statements)
    for node in statements:
        item = _ast.withitem(probe("@case", place_of(node)), None)
        instruments.surround(node, _ast.With([item], [], None, **place_of(node)))
    read = {node.id for node in source.all(_ast.Name) if type(node.ctx) is _ast.Load}
    for node in script:
        if lent := meant_for_solution(node, read):
            lending = [probe_statement("@lend", place_of(node), name) for name in lent]
            instruments.replacements[node] = [node, *lending]
    vars(builtins)["@case"] = Case(suite.report, planned)
    vars(builtins)["@lend"] = lambda name: setattr(sys.modules[module_name], name, names[name])
    if planned:
        suite.report.send("plan", planned)

    prompt_code, script_code = instruments.compile(prompt, script)
    exec(prompt_code, names)
    __import__(module_name)
    classes = {node.name: names[node.name] for node in prompt if type(node) is _ast.ClassDef}
    importer.host.pair(classes)
    names.update(classes)
    _bind(importer, source, names, sys.modules[module_name])
    exec(script_code, names)
