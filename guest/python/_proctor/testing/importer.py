"""Decides where each import of the tests leads: to a trusted file, the solution or a library."""

import posix
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import PathFinder, SourceFileLoader

from _proctor import failures, layout, loading
from _proctor.interpreter import WORK_FOLDER
from _proctor.testing import fitness, free_names, libraries, mistakes
from _proctor.testing.instruments import Instruments, place_of, probe_statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable

    from _proctor.testing.host import Host
    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite


class Nowhere:
    def find_spec(self, name: str, target: object = None) -> None:
        return None


def _exported(module: "ModuleType") -> "set[str]":
    """The names that a star import may take. Raises AttributeError as that would."""
    present = set(dir(module))
    listed = getattr(module, "__all__", None) if "__all__" in present else None
    if listed is None:
        return present
    # A package may list its submodules.
    for name in () if hasattr(module, "__path__") else set(listed) - present:
        getattr(module, name)
    return present.intersection(listed)


class TrustedLoader(SourceFileLoader):
    importer: "Importer"

    def exec_module(self, module: "ModuleType") -> None:
        try:
            source = self.importer.suite.source(str(failures.users_file(self.path)))
        except SyntaxError as error:
            fitness.leave_unparsed(self.importer.suite.report, error)
        try:
            self.importer.execute(source, module)
        except BaseException as error:
            self.importer.on_error(source.filename, error)
            raise


class Importer:
    def __init__(self, suite: "Suite", host: "Host") -> None:
        self.suite = suite
        self.host = host
        self.modules = {
            suite.module_of(name): name for name in suite.trusted if name.endswith(".py")
        }
        # Files of the solution's that bear a library's name.
        self.impostors = set(layout.top_modules(suite.solution_files)) - suite.solution_modules
        self.impostors -= suite.trusted_modules
        self.on_error: Callable[[str, BaseException], None] = lambda filename, error: None
        self._instrumented: set[str] = set()

    def install(self) -> None:
        vars(sys.modules["builtins"])["@star"] = self._import_star
        for name in self.suite.solution_modules | self.suite.trusted_modules - {"test"}:
            if name in self.suite.solution_modules or not libraries.is_standard(name):
                loading.forget_module(name)
        sys.path.insert(0, WORK_FOLDER)
        sys.meta_path.insert(0, self)
        if self.suite.request.get("shared_folder"):
            sys.path_hooks.insert(0, self._avoid_shared_folder)

    def _avoid_shared_folder(self, path: str) -> "Any":
        """The solution can write there, so such an entry of `sys.path` means the tests' folder."""
        shared = self.suite.request["shared_folder"]
        if path.startswith("/") and not layout.is_within(path, shared):
            raise ImportError
        own = WORK_FOLDER + (path[len(shared) :] if path.startswith("/") else "/" + path)
        return sys.path_hooks[-1](own) if posix.access(own + "/", posix.F_OK) else Nowhere()

    def find_spec(self, name: str, path: "Any", target: object = None) -> "ModuleSpec | None":
        top = name.partition(".")[0]
        if top in self.suite.solution_modules:
            if name in self.modules:
                return self._trusted_spec(name, self.modules[name])
            self.suite.report.has_met_solution = True
            return self._folder_of_tests(name) or self.host.find_spec(name, path)
        if name in self.impostors:
            return self._library_spec(name)
        stem = name.rpartition(".")[2]
        if any(module.rpartition(".")[2] == stem for module in self.modules):
            spec = PathFinder.find_spec(name, path)
            filename = failures.users_file(spec.origin or "/") if spec else None
            if filename and filename in self.suite.trusted:
                return self._trusted_spec(name, filename)
            if filename in self.suite.solution_files and name in self.modules:
                return self._trusted_spec(name, self.modules[name])
        return None

    def _library_spec(self, name: str) -> "ModuleSpec | None":
        for finder in sys.meta_path:
            path = libraries.PATH if finder is PathFinder else None
            if finder is PathFinder or isinstance(finder, type) or hasattr(finder, "supplied"):
                if spec := finder.find_spec(name, path):
                    return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def _trusted_spec(self, name: str, filename: str) -> ModuleSpec:
        path = f"{WORK_FOLDER}/{filename}"
        loader = TrustedLoader(name, path)
        loader.importer = self
        spec = ModuleSpec(name, loader, origin=path)
        spec.has_location = True
        if filename.endswith("__init__.py"):
            spec.submodule_search_locations = [path.rpartition("/")[0]]
        return spec

    def _folder_of_tests(self, name: str) -> "ModuleSpec | None":
        """A folder in one of the solution's packages that holds nothing but trusted files."""
        top = name.partition(".")[0]
        folder = layout.join(self.suite.solution_roots[top], name.replace(".", "/")) + "/"
        if name == top or not any(each.startswith(folder) for each in self.suite.trusted):
            return None
        if any(each.startswith(folder) for each in self.suite.solution_files):
            return None
        for each in self.suite.trusted:
            if each.startswith(folder) and each.endswith(".py"):
                self.modules[layout.name_below(self.suite.solution_roots[top], each)] = each
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [f"{WORK_FOLDER}/{folder[:-1]}"]
        return spec

    def new_module(self, source: "Source") -> "ModuleType":
        """An empty module for a test file, placed as pytest's `prepend` mode would place it."""
        root = layout.root_of(source.filename, self.suite.files)
        if (folder := f"{WORK_FOLDER}/{root}".rstrip("/")) not in sys.path:
            sys.path.insert(0, folder)
        package = source.module.rpartition(".")[0]
        if package:
            __import__(package)
        name = source.module
        if name in sys.modules or name in self.suite.solution_modules:
            name = layout.name_below("", source.filename).replace(".", "_") + "_"
        module = loading.new_module(name, source.filename)
        module.__package__ = package
        if package and name == source.module and not self.suite.is_in_solution(package):
            setattr(sys.modules[package], name.rpartition(".")[2], module)
        return module

    def instruments(self, source: "Source") -> Instruments:
        if source.filename not in self._instrumented:
            self._instrumented.add(source.filename)
            self.host.instrument(source)
        instruments = Instruments(source, lambda node: self.suite.is_solutions(source, node))
        if source.filename in self.suite.free_names:
            for node in source.star_imports():
                if self.suite.is_in_solution(origin := source.origin(node)):
                    star = probe_statement("@star", place_of(node), origin, source.filename)
                    instruments.replacements[node] = [star]
        return instruments

    def execute(self, source: "Source", module: "ModuleType") -> None:
        try:
            (code,) = self.instruments(source).compile(source.tree.body)
        except SyntaxError as error:
            fitness.leave_unparsed(self.suite.report, error)
        exec(code, vars(module))

    def _import_star(self, name: str, filename: str) -> None:
        __import__(name)
        module, names = sys.modules[name], sys._getframe(1).f_globals
        theirs, paths = self.suite.free_names[filename]
        # Most are the tests' local variables, and asking for each would be a round trip.
        present = _exported(module)
        source = self.suite.source(filename)
        theirs = theirs | free_names.namesakes(self.suite, source, module, present)
        for each in sorted(theirs & present):
            if not each.startswith("_") and (value := getattr(module, each, self)) is not self:
                names[each] = value
        for each, path in paths.items():
            if each in present and each not in theirs:
                names[each] = libraries.fetch(path)
        if len(source.starred) > 1:
            return  # Another star import may bring what this one lacks.
        # Lent all the same, so that a wrong solution fails by its own fault.
        lacking = paths.keys() - present - theirs - names.keys()
        for node in mistakes.certain_uses(self.suite, source, lacking):
            if libraries.is_installed(paths[node.id].replace(":", ".").partition(".")[0]):
                names[node.id] = libraries.fetch(paths[node.id])
                place = f"{filename}:{node.lineno}"
                self.suite.report.doubt = f"{place}: the tests do not import {node.id}"
