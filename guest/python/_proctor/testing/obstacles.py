"""What keeps a test file from being sealed: whatever needs one process, or one folder.

Each check yields nodes with what is wrong with them. In doubt the answer is `shared`, which runs
every test file as plain Python does.
"""

import _ast
import builtins
import sys
from _frozen_importlib_external import PathFinder

from _proctor.proxy.classes import SPECIAL_ATTRIBUTES, SPECIAL_METHODS, is_special
from _proctor.testing import portable
from _proctor.testing.source import FUNCTIONS, chain, is_test_name, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator, Tuple

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

    Findings = Iterator[Tuple[Any, str]]

MIRRORED = SPECIAL_ATTRIBUTES | SPECIAL_METHODS | portable.SPECIAL_ATTRIBUTES


def _texts(node: "Any") -> "list[str]":
    """The string constants in an expression."""
    parts = [getattr(part, field, None) for part in walk(node) for field in part._fields]
    flat = [node, *(each for part in parts for each in (part if type(part) is list else [part]))]
    return [str(each.value) for each in flat if type(each) is _ast.Constant]


def _is_installed(module: str) -> bool:
    return module in sys.builtin_module_names or PathFinder.find_spec(module) is not None


class Inspection:
    def __init__(self, program: "Suite", source: "Source") -> None:
        self.program = program
        self.source = source
        self.bound = source.bound_names()
        self.solution = min(program.solution_modules)
        self.calls = source.all(_ast.Call)

    def is_solutions(self, node: "Any") -> bool:
        return self.program.is_solutions(self.source, node)

    def builtin_calls(self, *names: str) -> "list[Any]":
        own = set(names) - self.bound
        return [call for call in self.calls if getattr(call.func, "id", None) in own]

    def libraries(self) -> "Findings":
        source, program = self.source, self.program
        inner = {id(node.value) for node in source.all(_ast.Attribute)}
        calls = {id(call.func): call for call in self.calls}
        for node in source.all(_ast.Attribute, _ast.Name):
            path = [] if id(node) in inner else source.path(node)
            if not path or path[0] == self.solution or path[0] in program.support:
                continue
            if path[:3] == ["unittest", "mock", "patch"] and id(node) in calls:
                patched = [".".join(source.path(a) or _texts(a)) for a in calls[id(node)].args]
                if ".".join(patched[: 1 + (path[3:4] == ["object"])]) in portable.STREAMS:
                    continue
            # A helper that has no hold on the solution can only parse text.
            is_helper = source is not program.sources[0]
            if path[0] == "ast" and is_helper and self.solution not in source.modules:
                continue
            if not portable.is_portable(path) and _is_installed(path[0]):
                yield node, "uses " + ".".join(path)
        for node in source.all(_ast.ImportFrom):
            if node.names[0].name == "*" and node.module in (*portable.ONLY, "unittest.mock"):
                yield node, f"imports everything from {node.module}"

    def patches(self) -> "Findings":
        stores = self.source.all(_ast.Attribute, _ast.Subscript)
        changed = [(node, node.value) for node in stores if type(node.ctx) is not _ast.Load]
        calls = self.builtin_calls("setattr", "delattr")
        for node, owner in changed + [(call, call.args[0]) for call in calls if call.args]:
            path = self.source.path(owner)
            whole = ".".join(self.source.path(node))
            if not path or whole.startswith(portable.ASSIGNABLE):
                continue
            if path[0] != self.solution or len(path) == 1:
                yield node, "changes " + (whole or ".".join(path))

    def files(self) -> "Findings":
        """The processes have a folder each, so only the support files are the same in both."""
        attributes = portable.FILE_METHODS if "pathlib" in self.source.modules else ()
        methods = [call for call in self.calls if getattr(call.func, "attr", "") in attributes]
        data = set(self.program.request["support"])
        for call in self.builtin_calls("open") + methods:
            texts = _texts(call)
            name = getattr(call.func, "attr", "open")
            reads = name.startswith(("open", "read_")) and portable.WRITING.isdisjoint(texts)
            if not reads or data.isdisjoint(texts):
                yield call, "uses files"
        if (
            any(not name.endswith(".py") for name in data)
            and not self.builtin_calls("open") + methods
        ):
            for node in self.source.all(_ast.Name):
                if node.id == "__file__":
                    yield node, "may pass the solution a path in the folder of the tests"

    def introspection(self) -> "Findings":
        for call in self.builtin_calls("eval", "exec", "compile", "__import__"):
            is_fixed = call.args and type(call.args[0]) is _ast.Constant
            if not is_fixed or call.func.id == "__import__" or self.source.starred:
                yield call, f"calls {call.func.id}"
        for call in self.builtin_calls("vars"):
            if (
                call.args
                and self.is_solutions(call.args[0])
                and type(call.args[0]) is not _ast.Call
            ):
                yield call, "looks inside the solution"
        for node in self.source.all(_ast.Attribute):
            name = node.attr
            on_class = name == "__dict__" and type(node.value) is not _ast.Call
            if name in portable.OBSERVING or (on_class and self.is_solutions(node)):
                yield node, f"uses {name}"
            elif is_special(name) and name not in MIRRORED:
                if chain(node)[:1] != ["super"] and (name != "__init__" or self.is_solutions(node)):
                    yield node, f"uses {name}"
        for call in self.calls:
            if any(keyword.arg in ("spec", "spec_set") for keyword in call.keywords):
                yield call, "models a mock on a class"
            if "".join(chain(call)[-1:]) in portable.TYPE_CHECKS and len(call.args) > 1:
                for node in walk(call.args[1]):
                    if self.source.path(node)[:1] in (["enum"], ["abc"]):
                        yield call, "checks for an enum or an abstract class"

    def subclasses(self) -> "Findings":
        classes = self.source.all(_ast.ClassDef)
        variables = self.bound - {node.name for node in classes} - set(self.source.imports)
        for node in classes:
            keywords = [keyword.value for keyword in node.keywords]
            for base in (*node.bases, *keywords, *node.decorator_list):
                if self.is_solutions(base) or variables.intersection(chain(base)[:1]):
                    yield node, f"derives {node.name} from what may be a class of the solution"
            methods = [member for member in node.body if isinstance(member, FUNCTIONS)]
            members: list[Any] = [each for method in methods for each in method.decorator_list]
            if not any(is_test_name(method.name) for method in methods):
                members += [getattr(member, "value", None) for member in node.body]
            if any(
                type(each) is not _ast.Attribute and self.is_solutions(each) for each in members
            ):
                yield node, f"builds {node.name} with parts of the solution"
        for call in self.builtin_calls("type"):
            if len(call.args) == 3 and getattr(call.args[1], "elts", True):
                yield call, "derives a class at run time"
        for node in self.source.all(*FUNCTIONS):
            if is_test_name(node.name) and any(map(self.is_solutions, node.decorator_list)):
                yield node, f"lets the solution wrap {node.name}"

    def coroutines(self) -> "Findings":
        """The solution has an event loop of its own, so only the tests may await."""
        called = {id(call.func) for call in self.calls}
        functions = {node.name: node for node in self.source.all(_ast.AsyncFunctionDef)}
        for node in self.source.all(_ast.Name):
            if node.id in functions and id(node) not in called:
                yield node, f"passes on the coroutine function {node.id}"
        for call in self.calls:
            passed = [each for each in call.args if "".join(chain(each)[-1:]) in functions]
            if passed and self.is_solutions(call):
                yield call, "passes a coroutine to the solution"

    def support_state(self) -> "Findings":
        """Each process imports a support file for itself, so they share no class and no state."""
        if self.source is self.program.sources[0]:
            return
        for node in self.source.all(_ast.Global):
            yield node, "keeps state that the solution may share"
        for node in self.source.all(_ast.ClassDef):
            bases = ["".join(chain(base)[-1:]) for base in node.bases]
            is_safe = any(base.endswith(("Error", "Exception", "TestCase")) for base in bases)
            if not is_safe and self.program.mentions(node.name):
                yield node, f"defines {node.name}, a class that the solution may share"
        top_level = [node for node in self.source.tree.body if hasattr(node, "value")]
        state = {node.id for node in walk(*top_level) if type(node) is _ast.Name}
        for node in walk(*self.source.all(*FUNCTIONS)):
            is_store = type(node) is _ast.Subscript and type(node.ctx) is not _ast.Load
            if is_store or getattr(node, "attr", "") in portable.MUTATORS:
                if state.intersection(chain(node)[:1]) - set(vars(builtins)):
                    yield node, "keeps state that the solution may share"


CHECKS = (
    Inspection.libraries,
    Inspection.patches,
    Inspection.files,
    Inspection.introspection,
    Inspection.subclasses,
    Inspection.coroutines,
    Inspection.support_state,
)


def find(program: "Suite") -> "str | None":
    for source in program.sources:
        inspection = Inspection(program, source)
        for check in CHECKS:
            for node, finding in check(inspection):
                return f"{source.filename}:{node.lineno} {finding}"
    return None
