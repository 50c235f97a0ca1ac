"""The places in a trusted file that need the solution in the same process.

Each rule yields nodes with what is wrong with them. In doubt the answer is `shared`, which runs
every test as plain Python does.
"""

import _ast
import builtins

from _proctor.proxy.classes import SPECIAL_ATTRIBUTES, SPECIAL_METHODS
from _proctor.proxy.families import LIBRARIES
from _proctor.proxy.origins import is_special
from _proctor.testing import (
    ambience,
    checks,
    libraries,
    mixed_classes,
    portable,
    real_objects,
    settings,
    traffic,
)
from _proctor.testing.source import FUNCTIONS, chain, short_name, texts, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator, Tuple

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

    Findings = Iterator[Tuple[Any, str]]

MIRRORED = SPECIAL_ATTRIBUTES | SPECIAL_METHODS | portable.SPECIAL_ATTRIBUTES
IDENTITY_ASSERTIONS = ("assertIs", "assertIsNot")
NAMES = (_ast.Name, _ast.Attribute)
SHARED_STATE = "keeps state that the solution may share"


def _last_name(node: "Any") -> str:
    return "".join(chain(node)[-1:])


def _writes(call: "Any") -> bool:
    name = short_name(call.func)
    return name in portable.WRITING or (
        name == "open" and not portable.MODES.isdisjoint(texts(call))
    )


def _reads_source(call: "Any", support: "list[str]") -> bool:
    """Support files are in the tests' box too, so reading one is no obstacle."""
    name = short_name(call.func)
    if name not in portable.READING or _writes(call):
        return False
    nodes = walk(call)
    is_temporary = any(getattr(node, "id", "") in portable.TEMPORARY for node in nodes)
    sources = {text for text in texts(*nodes) if text.endswith(".py")}
    return not is_temporary and not sources.issubset(support)


def _is_whole_environment(source: "Source", node: "Any") -> bool:
    """As in `dict(os.environ)`. Only the variables that the tests name flow back."""
    if type(node) is _ast.Compare and type(node.ops[0]) in (_ast.Eq, _ast.NotEq):
        sides = [each for each in (node.left, *node.comparators) if type(each) in NAMES]
        return ["os", "environ"] in map(source.path, sides)
    if type(node) is not _ast.Call:
        return False
    operands = [source.path(each) for each in node.args if type(each) in NAMES]
    is_copy = source.path(node) == ["os", "environ", "copy"]
    is_read = short_name(node.func) in ("dict", "assertEqual", "assertDictEqual")
    return is_copy or (is_read and ["os", "environ"] in operands)


class Inspection:
    def __init__(self, suite: "Suite", source: "Source") -> None:
        self.suite = suite
        self.source = source
        self.calls = source.all(_ast.Call)
        self.fatal: set[Any] = set()  # Nodes that cannot even be run against a stand-in.

    def is_solutions(self, node: "Any") -> bool:
        return self.suite.is_solutions(self.source, node)

    def builtin_calls(self, *names: str) -> "list[Any]":
        used = self.source.words.intersection(names)
        own = used and used - self.source.bound_names()
        return [call for call in self.calls if getattr(call.func, "id", None) in own] if own else []

    def libraries(self) -> "Findings":
        """Whatever is not known to work across the link."""
        source = self.source
        foreign = source.modules.union(path.partition(".")[0] for path in source.imports.values())
        foreign -= self.suite.solution_modules
        if not foreign:
            return
        if not foreign <= portable.WHOLE_MODULES:
            foreign -= self.suite.trusted_modules
        inner = {id(node.value) for node in source.all(_ast.Attribute)}
        # The size of a literal is the same in every process, unlike that of a stand-in.
        inner.update(
            id(call.func)
            for call in self.calls
            if source.path(call.func) == ["sys", "getsizeof"]
            and not any(type(node) is _ast.Name for node in walk(*call.args))
        )
        for node in source.all(_ast.Attribute, _ast.Name):
            path = [] if id(node) in inner else source.path(node)
            if path and path[0] in foreign and not portable.is_portable(path):
                if libraries.is_installed(path[0]):
                    yield node, "uses " + ".".join(path)
        for node in source.star_imports():
            top = source.origin(node).partition(".")[0]
            if top in foreign and top not in portable.WHOLE_MODULES and libraries.is_installed(top):
                yield node, f"imports everything from {top}"
            elif top in portable.WHOLE_MODULES:
                for use in source.all(_ast.Name):
                    if not portable.is_portable(path := [*source.origin(node).split("."), use.id]):
                        if top != "matplotlib" and use.id not in source.bound_names():
                            yield use, "uses " + ".".join(path)

    def process_state(self) -> "Findings":
        """What the link does not carry from one interpreter to the other."""
        source = self.source
        for node in source.all(_ast.Attribute):
            is_logger = node.attr in portable.LOGGER_STATE and "getLogger" in source.words
            is_archive = node.attr.startswith("extract") and "tarfile" in source.modules
            if node.attr in portable.METHODS or is_logger or is_archive:
                yield node, f"uses {node.attr}"
            elif node.attr in portable.REAL_STREAMS and type(node.ctx) is _ast.Store:
                yield node, f"replaces sys.{node.attr}"
        if not source.modules.isdisjoint(("os", "sys", "pathlib", "logging")):
            for node in walk(*checks.plain_checks(source)):
                if (path := ".".join(source.path(node))).startswith(portable.PROCESS_STATE):
                    yield node, f"checks {path}"
                elif _is_whole_environment(source, node):
                    yield node, "checks the whole environment"
        for call in self.calls:
            names = chain(call)
            if source.path(call) == ["sqlite3", "connect"] and ":memory:" in texts(call):
                yield call, "keeps a database in its own memory"
            if "seed" in _last_name(call).lower() and "random" in source.words:
                if self.is_solutions(call):
                    yield call, "lets the solution seed the generators"
            if "patch" in names or "monkeypatch" in names:
                target = texts(call)[:1] or [".".join(source.path(each)) for each in call.args[:1]]
                if call.args and (owner := source.path(call.args[0])):
                    target = [".".join(owner)]
                is_entry = names[-1] in ("dict", "setitem", "delitem") and target != ["os.environ"]
                top = "".join(target).partition(".")[0]
                if portable.UNPATCHABLE.intersection(target) or (
                    is_entry and top in portable.WHOLE_MODULES
                ):
                    yield call, f"patches {target[0]}"
            elif ["os", "environ"] in map(source.path, (a for a in call.args if type(a) in NAMES)):
                if not _last_name(call).startswith(("assert", "dict")):
                    yield call, "passes on os.environ"
            for keyword in call.keywords:
                is_model = keyword.arg in ("spec", "spec_set") and self.is_solutions(keyword.value)
                if keyword.arg in portable.KEYWORDS or is_model:
                    yield call, f"passes {keyword.arg}"

    def reads_unknown_file(self) -> bool:
        return set(self.source.strings()).isdisjoint(self.suite.request["support"])

    def files(self) -> "Findings":
        """Of all folders, only the scratch folder is in both boxes."""
        source = self.source
        data = [name for name in self.suite.trusted if not name.endswith(".py")]
        data = [name for name in data if settings.base_name(name) not in settings.SECTIONS]
        reads = not portable.READING.isdisjoint(source.words)
        writing = [call for call in self.calls if _writes(call)]
        if "__file__" in source.words and (
            writing or (not reads if data else reads and self.reads_unknown_file())
        ):
            harmless = [
                c for c in self.calls if source.path(c)[:2] in (["sys", "path"], ["pytest", "main"])
            ]
            for node in set(source.all(_ast.Name)).difference(walk(*harmless)):
                if node.id == "__file__":
                    yield node, "may use a path that is not in both boxes"
        if data or "__file__" in source.words:
            from _proctor.testing.data_paths import DataPaths

            for call in DataPaths(self.suite, source, data).passing():
                yield call, "may pass the solution a path in the folder of the tests"
        for call in self.calls if reads else ():
            if _reads_source(call, self.suite.request["support"]):
                yield call, "may read the solution's source"
        is_apart = not self.suite.request.get("starts_in_shared_folder")
        if is_apart and portable.TEMPORARY.isdisjoint(source.words):
            for call in writing:
                yield call, "writes a file in the folder of the tests"
        for call in self.calls if is_apart else ():
            if short_name(call.func) in portable.COPYING | portable.READING and call.args:
                name = getattr(call.args[0], "value", None)
                if type(name) is str and not any(name.endswith(each) for each in data):
                    yield call, f"reads {name}, which may be a file of the solution"
        uses_files = bool(writing or reads or portable.LOOKING & source.words)
        for node in source.all(_ast.Call, _ast.Assign) if uses_files or data else ():
            for text in texts(node):
                if text.startswith(("/tmp", "../", "~/")) and uses_files:
                    yield node, f"uses {text}, which is outside the scratch folder"
                elif reads and text.endswith(".py") and text[:-3] in self.suite.solution_modules:
                    yield node, "may read the solution's source"
                elif (
                    is_apart
                    and not reads
                    and any(name.endswith("/" + text) or name == text for name in data)
                ):
                    yield node, f"may pass the solution {text}, a file of the tests"

    def introspection(self) -> "Findings":
        """The tests would see the stand-in, or run the solution's text beside the answers."""
        for call in self.builtin_calls("exec", "compile", "__import__"):
            if (
                call.func.id == "__import__"
                or not call.args
                or type(call.args[0]) is not _ast.Constant
            ):
                yield call, f"calls {call.func.id}"
        for node in self.source.all(_ast.Attribute):
            name = node.attr
            if name in ("__init__", "__file__"):
                if self.is_solutions(node):
                    yield node, f"uses {name}"
            elif is_special(name) and name not in MIRRORED and chain(node)[:1] != ["super"]:
                if self.is_solutions(node) or not self.source.path(node):
                    yield node, f"uses {name}"
        for call in self.builtin_calls("issubclass"):
            for node in walk(*call.args[1:]):
                top = self.source.path(node)[:1]
                if top and top[0] not in ("collections", "numbers") and not self.is_solutions(node):
                    yield call, "checks for a base class of a library"

    def identities(self) -> "Findings":
        """Each process has its own copy of a plain value, and of a library's function."""
        source = self.source
        sides = [call.args[:2] for call in self.calls if _last_name(call) in IDENTITY_ASSERTIONS]
        for node in source.all(_ast.Compare):
            if type(node.ops[0]) in (_ast.Is, _ast.IsNot):
                sides.append([node.left, node.comparators[0]])
        for node in (side for pair in sides for side in pair if type(side) is not _ast.Call):
            path = source.path(node)
            is_library = path[1:] and path[0] in portable.WHOLE_MODULES and path[0] not in LIBRARIES
            if is_library or path[:1] == ["types"]:
                if not self.is_solutions(node) and path[:2] != ["unittest", "mock"]:
                    yield node, "checks the identity of " + ".".join(path)
        for node in source.all(_ast.Attribute) if "__repr__" in source.words else ():
            if chain(node) == ["object", "__repr__"]:
                yield node, "shows an object's address"
        if "id" in source.words and "id" not in source.bound_names():
            called = {id(call.func) for call in self.calls}
            for node in source.all(_ast.Name):
                if node.id == "id" and id(node) not in called:
                    yield node, "passes on id"

    def coroutines(self) -> "Findings":
        """The solution has an event loop of its own, so only the tests may await."""
        functions = {node.name for node in self.source.all(_ast.AsyncFunctionDef)}
        if not functions:
            return
        called = {id(call.func) for call in self.calls}
        for node in self.source.all(_ast.Name):
            if node.id in functions and id(node) not in called:
                yield node, f"passes on the coroutine function {node.id}"
        for call in self.calls:
            if functions.intersection(map(_last_name, call.args)) and self.is_solutions(call):
                yield call, "passes a coroutine to the solution"

    def support_state(self) -> "Findings":
        """Each process imports a support file for itself, so they share none of its state."""
        source = self.source
        if source.filename not in self.suite.support.values() or source.module == "conftest":
            return
        top_level = [node for node in source.tree.body if hasattr(node, "value")]
        state = {node.id for node in walk(*top_level) if type(node) is _ast.Name}
        state.update(node.name for node in source.all(_ast.ClassDef))
        for node in walk(*source.all(*FUNCTIONS)):
            is_store = (
                type(node) in (_ast.Subscript, _ast.Attribute) and type(node.ctx) is not _ast.Load
            )
            changes = is_store or getattr(node, "attr", "") in portable.MUTATORS
            if type(node) is _ast.Global or (
                changes and state.intersection(chain(node)[:1]) - set(vars(builtins))
            ):
                yield node, SHARED_STATE


RULES = (
    Inspection.libraries,
    Inspection.process_state,
    Inspection.files,
    Inspection.introspection,
    Inspection.identities,
    ambience.own_logs,
    ambience.managed_blocks,
    ambience.own_draws,
    mixed_classes.subclasses,
    mixed_classes.parts,
    real_objects.library_objects,
    real_objects.connections,
    real_objects.time_zones,
    real_objects.classes_to_change,
    real_objects.checks_by_solution,
    real_objects.own_names,
    real_objects.type_hints,
    real_objects.lifetimes,
    real_objects.private_state,
    real_objects.special_patches,
    real_objects.tracebacks,
    real_objects.streams,
    real_objects.buffers,
    Inspection.coroutines,
    traffic.counted_hashes,
    traffic.long_loops,
    traffic.timings,
    Inspection.support_state,
)
